find_package(GTest REQUIRED)
find_package(X11 REQUIRED)
include(GoogleTest)

# Tests spend their time in the product, so they are compiled for build speed.
add_compile_options(-O0)
include_directories(${PROJECT_SOURCE_DIR})

add_library(mock_driver SHARED mocks/driver.cpp mocks/external.cpp)
target_include_directories(mock_driver SYSTEM PRIVATE ${CLSCOPE_VULKAN_INCLUDE})
target_link_libraries(mock_driver PRIVATE opencl OpenGL::OpenGL)
set_target_properties(mock_driver PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY mocks)
foreach(mock environment late_hang)
  add_library(mock_${mock} MODULE mocks/${mock}.cpp)
  target_link_libraries(mock_${mock} PRIVATE opencl)
  target_include_directories(mock_${mock} PRIVATE $<TARGET_PROPERTY:platform,INTERFACE_INCLUDE_DIRECTORIES>)
endforeach()

clscope_layer(tests/support features stress GTest::gmock X11::X11)
set_source_files_properties(support/x_picture.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(support PUBLIC CLSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                          CLSCOPE_PROGRAM="$<TARGET_FILE:clscope>"
                                          CLSCOPE_MOCK_DRIVER="$<TARGET_FILE:mock_driver>")

add_library(own_folders OBJECT own_folders.cpp)
target_link_libraries(own_folders PRIVATE core GTest::gtest)

# A test that fails on the program's message about a library that it was built without counts as skipped.
if(CLSCOPE_MEDIA AND CLSCOPE_MISSING_LIBRARIES)
  set(skipping SKIP_REGULAR_EXPRESSION "  SKIPPED |which this build lacks")
endif()

# These link only their own layer, which needs no driver, so that they are cheap to run under a sanitizer.
add_executable(ui_state_tests)
target_link_libraries(ui_state_tests PRIVATE ui_state ui_text GTest::gmock_main)
gtest_discover_tests(ui_state_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 60)

# One program a folder: tests/core builds core_tests.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
foreach(source ${sources})
  get_filename_component(folder ${source} DIRECTORY)
  if(NOT TARGET ${folder}_tests)
    add_executable(${folder}_tests)
    if(folder STREQUAL workers)
      # These need no driver, and have their own main, which is also their worker's.
      target_link_libraries(workers_tests PRIVATE workers GTest::gmock)
    else()
      target_link_libraries(${folder}_tests PRIVATE own_folders support GTest::gmock_main)
    endif()
    gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                         PROPERTIES TIMEOUT 300 ${skipping})
  endif()
  target_sources(${folder}_tests PRIVATE ${source})
endforeach()

# scripts/test-camera runs this in a virtual machine.
add_executable(camera_tests EXCLUDE_FROM_ALL camera/vivid.cpp)
target_link_libraries(camera_tests PRIVATE media GTest::gmock_main)
target_link_libraries(ui_tests PRIVATE ui)
set_source_files_properties(commands/environment_test.cpp PROPERTIES COMPILE_DEFINITIONS
                            CLSCOPE_MOCK_ENVIRONMENT="$<TARGET_FILE:mock_environment>")
set_source_files_properties(commands/optional_libraries_test.cpp PROPERTIES COMPILE_DEFINITIONS
                            "${CLSCOPE_LIBRARY_FLAGS}")
set_source_files_properties(commands/ending_test.cpp PROPERTIES COMPILE_DEFINITIONS
                            CLSCOPE_MOCK_LATE_HANG="$<TARGET_FILE:mock_late_hang>")
add_dependencies(commands_tests mock_environment mock_late_hang)

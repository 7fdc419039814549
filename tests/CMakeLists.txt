find_package(GTest REQUIRED)
include(GoogleTest)

# Tests spend their time in the product, so they are compiled for build speed.
add_compile_options(-O0)
include_directories(${PROJECT_SOURCE_DIR})

clscope_layer(tests/support features stress GTest::gmock)

if(WIN32)
  include(windows.cmake)
else()
  include(linux.cmake)
endif()
target_sources(mock_driver PRIVATE mocks/driver.cpp mocks/external.cpp)
target_include_directories(mock_driver SYSTEM PRIVATE ${CLSCOPE_VULKAN_INCLUDE})
target_compile_definitions(support PUBLIC CLSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                          CLSCOPE_PROGRAM="$<TARGET_FILE:clscope>"
                                          CLSCOPE_MOCK_DRIVER="$<TARGET_FILE:mock_driver>")

set(sources own_folders_linux.cpp own_folders_windows.cpp)
keep_own_system(sources)
add_library(own_folders OBJECT ${sources})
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
keep_own_system(sources)
if(NOT CLSCOPE_MEDIA)
  list(FILTER sources EXCLUDE REGEX "^media/")
endif()
list(REMOVE_ITEM sources "" ${tests_that_need_posix})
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

target_link_libraries(ui_tests PRIVATE ui)
add_dependencies(commands_tests clscope ${mocks})
if(WIN32 AND CLSCOPE_MEDIA)
  target_link_libraries(media_tests PRIVATE mfplat mf)
endif()

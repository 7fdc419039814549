# The mocks, which are preloaded, and what else only Linux's tests need.
find_package(X11 REQUIRED)
target_link_libraries(support PUBLIC X11::X11)
set_source_files_properties(support/x_picture_linux.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(mock_driver SHARED mocks/system_linux.cpp)
target_compile_definitions(mock_driver PRIVATE GL_GLEXT_PROTOTYPES CLSCOPE_MOCK_OPENGL_HEADER="GL/glcorearb.h")
target_link_libraries(mock_driver PRIVATE opencl OpenGL::OpenGL)
set_target_properties(mock_driver PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY mocks)
foreach(mock environment late_hang)
  add_library(mock_${mock} MODULE mocks/${mock}.cpp)
  target_link_libraries(mock_${mock} PRIVATE opencl)
  target_include_directories(mock_${mock} PRIVATE $<TARGET_PROPERTY:platform,INTERFACE_INCLUDE_DIRECTORIES>)
endforeach()
set(mocks mock_driver mock_environment mock_late_hang)

# scripts/test-camera runs this in a virtual machine.
add_executable(camera_tests EXCLUDE_FROM_ALL camera/vivid.cpp)
target_link_libraries(camera_tests PRIVATE media GTest::gmock_main)
set_source_files_properties(commands/environment_test.cpp PROPERTIES COMPILE_DEFINITIONS
                            CLSCOPE_MOCK_ENVIRONMENT="$<TARGET_FILE:mock_environment>")
set_source_files_properties(commands/optional_libraries_test.cpp PROPERTIES COMPILE_DEFINITIONS
                            "${CLSCOPE_LIBRARY_FLAGS}")
set_source_files_properties(commands/ending_test.cpp PROPERTIES COMPILE_DEFINITIONS
                            CLSCOPE_MOCK_LATE_HANG="$<TARGET_FILE:mock_late_hang>")

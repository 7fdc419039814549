# The program with the mocks in it, and the tests that cannot run on Windows.
add_executable(mock_driver WIN32 ${PROJECT_SOURCE_DIR}/app/main.cpp mocks/system_windows.cpp mocks/exports_windows.def)
target_compile_definitions(mock_driver PRIVATE CLSCOPE_MOCK_OPENGL_HEADER="glad/gl.h")
target_link_libraries(mock_driver PRIVATE commands windows_resources glu32)
target_link_options(mock_driver PRIVATE LINKER:--wrap=__imp_LoadLibraryW,--wrap=gladLoadGL,--wrap=glfwCreateWindow)
set_target_properties(mock_driver PROPERTIES OUTPUT_NAME clscope RUNTIME_OUTPUT_DIRECTORY mocks UNITY_BUILD OFF
                      ENABLE_EXPORTS ON)
set(mocks mock_driver)

# The test programs get the manifest too.
link_libraries(windows_resources)

# These are written for a POSIX shell, an X server or Linux's own calls. The *_windows_test.cpp take their place.
file(GLOB candidates RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(FILTER candidates EXCLUDE REGEX "_windows_test")
foreach(test ${candidates})
  file(STRINGS ${test} uses REGEX "support/(program|desktop)|<(unistd|dlfcn).h>|setenv|symlink")
  if(test MATCHES "^commands/" OR (uses AND NOT test MATCHES "^media/"))
    list(APPEND tests_that_need_posix ${test})
  endif()
endforeach()

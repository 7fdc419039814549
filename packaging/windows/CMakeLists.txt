# What makes clscope a Windows program: its icon, version and manifest, and clscope.com. docs/windows.md
# describes them.
enable_language(RC)

configure_file(clscope.rc.in clscope.rc @ONLY)
add_library(windows_resources OBJECT ${CMAKE_CURRENT_BINARY_DIR}/clscope.rc)
# The resource compiler takes none of the C++ compiler's options.
set_target_properties(windows_resources PROPERTIES COMPILE_OPTIONS "")
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/clscope.rc PROPERTIES OBJECT_DEPENDS
                            "${CMAKE_CURRENT_SOURCE_DIR}/clscope.ico;${CMAKE_CURRENT_SOURCE_DIR}/clscope.manifest")
target_link_libraries(clscope PRIVATE windows_resources)

add_executable(starter starter.c)
target_link_libraries(starter PRIVATE windows_resources)
set_target_properties(starter PROPERTIES OUTPUT_NAME clscope SUFFIX .com RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(clscope starter)

install(TARGETS clscope starter)

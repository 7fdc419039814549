# What `cmake --install` puts where, and the Debian package. docs/installing.md describes both.
include(GNUInstallDirs)

set(CPACK_PACKAGE_CONTACT "The clscope authors <authors@clscope.example>" CACHE STRING "The package's maintainer")
set(made ${CMAKE_CURRENT_BINARY_DIR})
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(changelog changelog @ONLY)

# The program itself writes its manual page and its completion.
install(CODE "set(program [[$<TARGET_FILE:clscope>]])\nset(made [[${made}]])")
install(CODE [[
  set(squeeze COMMAND gzip -9n COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${program} --bash-completion OUTPUT_FILE ${made}/clscope COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${program} --man-page ${squeeze} OUTPUT_FILE ${made}/clscope.1.gz)
  execute_process(${squeeze} INPUT_FILE ${made}/changelog OUTPUT_FILE ${made}/changelog.gz)
]])

install(TARGETS clscope)
install(FILES clscope.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES clscope.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES ${made}/clscope.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/clscope DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ../README.md ../CHANGELOG.md ${made}/changelog.gz TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)
install(FILES ../LICENSE TYPE DOC RENAME copyright)
install(FILES ../third_party/NOTICES.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/third_party)
# What is compiled in or embedded takes its licence along.
foreach(package fonts-dejavu-core fonts-inter libcli11-dev libglm-dev libimgui-dev libvulkan-dev nlohmann-json3-dev
                opencl-c-headers opencl-clhpp-headers python3-glad)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/third_party
          RENAME ${package}.txt OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                                WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "live OpenCL and OpenGL demos, stress tests and driver checks")
set(CPACK_PACKAGE_DESCRIPTION
    "clscope computes with OpenCL and shows the results live with OpenGL. Use it
to give a demo, to stress a GPU, or to check a driver change. Every result
that it times is first checked against a reference on the CPU.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# dpkg-shlibdeps finds what is linked. The rest is opened at run time: an OpenCL driver, libGL and the X
# extensions by GLFW, and the Vulkan loader by the external route.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd, libgl1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, libxcursor1, libxi6, libxinerama1, libxrandr2")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "zenity | kdialog")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, clinfo, libheif-plugin-aomenc, libheif-plugin-x265")
include(CPack)

# shellcheck shell=bash disable=SC2034,SC2154
# The libraries that every build for Windows needs. libraries.sh runs each recipe in its unpacked source.

lean_libraries=(cli11 glm nlohmann-json3 khronos-opencl-headers khronos-opencl-clhpp vulkan-loader
  fmtlib glfw3 imgui xxhash imath zlib libpng1.6 pugixml pcre2 glib2.0)

recipe_cli11() { with_cmake -DCLI11_BUILD_{TESTS,EXAMPLES,DOCS}=OFF; }
# GLM's own installation always builds its tests, so only the install rules are kept.
recipe_glm() {
  sed -i '/add_subdirectory(test)/d' CMakeLists.txt
  with_cmake
}
recipe_nlohmann-json3() { with_cmake -DJSON_BuildTests=OFF -DJSON_MultipleHeaders=ON; }
recipe_khronos-opencl-headers() { install -D -m 644 -t "$prefix/include/CL" CL/*.h; }
recipe_khronos-opencl-clhpp() { install -D -m 644 -t "$prefix/include/CL" include/CL/opencl.hpp; }
recipe_vulkan-loader() { cp -r vulkan-headers/include/{vulkan,vk_video} "$prefix/include"; }
recipe_fmtlib() { with_cmake -DFMT_{DOC,TEST}=OFF; }
recipe_imath() { with_cmake; }
recipe_pugixml() { with_cmake; }
recipe_googletest() { with_cmake -DCMAKE_CXX_FLAGS=-O1; }
recipe_pcre2() { with_cmake -DPCRE2_BUILD_{PCRE2GREP,TESTS}=OFF -DPCRE2_SUPPORT_JIT=OFF; }
recipe_libpng1.6() { with_cmake -DPNG_{SHARED,EXECUTABLES,TESTS}=OFF; }

# clscope uses no joystick. Looking for them slows the start, and under Wine it can crash the end.
recipe_glfw3() {
  sed -i '/_glfwInitJoysticksWin32();/d' src/win32_init.c
  with_cmake -DGLFW_BUILD_{DOCS,EXAMPLES,TESTS}=OFF
}

recipe_imgui() {
  CXXFLAGS+=" -I. -DNDEBUG"
  with_compiler imgui imgui{,_draw,_tables,_widgets}.cpp misc/cpp/imgui_stdlib.cpp backends/imgui_impl_{glfw,opengl3}.cpp
  install -D -m 644 -t "$prefix/include/imgui" ./*.h misc/cpp/imgui_stdlib.h
  install -D -m 644 -t "$prefix/include/imgui/backends" backends/imgui_impl_{glfw,opengl3}.h
  describe_to_pkg_config imgui "$(upstream_version)" "-limgui -lglfw3 -limm32" "-I$prefix/include/imgui"
}

recipe_xxhash() {
  with_compiler xxhash xxhash.c
  install -m 644 xxhash.h "$prefix/include"
  describe_to_pkg_config libxxhash "$(upstream_version)" -lxxhash
}

recipe_zlib() {
  CFLAGS="-I. $CFLAGS -D_LARGEFILE64_SOURCE"
  with_compiler z ./*.c
  install -m 644 zlib.h zconf.h "$prefix/include"
  describe_to_pkg_config zlib "$(upstream_version | sed 's/\.dfsg//')" -lz
}

# GLib cannot be built without gettext's library, and clscope has no translations.
build_glib() {
  cp "$root"/scripts/windows/libintl.[ch] .
  with_compiler intl libintl.c
  mv libintl.h "$prefix/include"
  with_meson -Dtests=false -Dglib_debug=disabled
}

# GLib alone. Only libvips needs GObject and GIO, which take three times as long.
recipe_glib2.0() {
  sed -i -E "/^subdir\('(gobject|gthread|gmodule|gio|fuzzing)'\)|^libffi_dep =/d" meson.build
  build_glib
}

# shellcheck shell=bash disable=SC2034
# Cross-builds clscope itself, for scripts/package-windows and scripts/test-windows.
# shellcheck source=scripts/windows/libraries.sh
. "$(dirname "${BASH_SOURCE[0]}")/libraries.sh"

edition=''
has_media=ON
groups=(windows windows-media)
libraries=("${lean_libraries[@]}" "${media_libraries[@]}")
windows_build=$build/windows

choose_lean_build() {
  edition=-lean
  has_media=OFF
  groups=(windows)
  libraries=("${lean_libraries[@]}")
  windows_build+=$edition
}

# build_for_windows TARGET [CMAKE_OPTION...]
build_for_windows() {
  local packages
  mapfile -t packages < <(packages_for "${groups[@]}")
  install_missing "${packages[@]}"
  build_libraries "${libraries[@]}"
  # CMake would remember an earlier run's options, such as CI's, and what the libraries needed at that time.
  cmake -S "$root" -B "$windows_build" "${cross_options[@]}" --log-level=WARNING "-DCLSCOPE_MEDIA=$has_media" \
    -U '__pkg_config_checked_*' -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS= -DCLSCOPE_TESTS=OFF -DCLSCOPE_WERROR=OFF \
    "${@:2}" >&2
  cmake --build "$windows_build" --target "$1" --parallel "$(nproc)" >&2
}

# shellcheck shell=bash disable=SC2154
# How a recipe drives each build system, in the folder of the unpacked source. libraries.sh sets the variables.

use_cross_compiler() {
  export CC=$host-gcc-posix CXX=$host-g++-posix AR=$host-ar RANLIB=$host-ranlib
  export CFLAGS="-O2 -ffile-prefix-map=$cache/work/= -I$prefix/include" LDFLAGS="-static -L$prefix/lib"
  export CXXFLAGS=$CFLAGS PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig PKG_CONFIG_PATH=''
  MAKEFLAGS=-j$(nproc)
  export MAKEFLAGS
}

# with_cmake [OPTION...]
with_cmake() {
  cmake -B cross "${cross_options[@]}" "-DCMAKE_INSTALL_PREFIX=$prefix" -DCMAKE_INSTALL_LIBDIR:PATH=lib \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE=-DNDEBUG -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "$@"
  cmake --build cross --target install --parallel "$(nproc)"
}

# with_meson [OPTION...]
with_meson() {
  cat >cross.ini <<END
[binaries]
c = '$CC'
cpp = '$CXX'
ar = '$AR'
strip = '$host-strip'
windres = '$host-windres'
pkgconfig = ['pkg-config', '--static']
[properties]
needs_exe_wrapper = true
[host_machine]
system = 'windows'
cpu_family = 'x86_64'
cpu = 'x86_64'
endian = 'little'
END
  meson setup cross --cross-file cross.ini --prefix "$prefix" --libdir lib --buildtype plain \
    --default-library static --wrap-mode nodownload --auto-features disabled "$@"
  ninja -C cross -j "$(nproc)" install
}

# with_configure [OPTION...]
with_configure() { ./configure "--host=$host" "--prefix=$prefix" --enable-static --disable-shared "$@"; }

# with_compiler NAME SOURCE... makes libNAME.a, for a library that has no build system worth driving.
with_compiler() {
  local name=$1
  shift
  printf '%s\n' "$@" | sed -E 's/\.[a-z]+$/.o/' >objects
  xargs make --file /dev/null <objects
  rm -f "$prefix/lib/lib$name.a"
  xargs "$AR" rcs "$prefix/lib/lib$name.a" <objects
}

# describe_to_pkg_config NAME VERSION LIBRARY_FLAGS [COMPILER_FLAGS]
describe_to_pkg_config() {
  printf '%s\n' "Name: $1" "Description: $1" "Version: $2" "Libs: -L$prefix/lib $3" \
    "Cflags: -I$prefix/include ${4-}" >"$prefix/lib/pkgconfig/$1.pc"
}

upstream_version() { dpkg-parsechangelog --show-field Version | sed -E 's/^[0-9]+://; s/[-+~].*//'; }

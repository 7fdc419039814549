# shellcheck shell=bash
# Cross-builds static libraries for Windows from Debian's source packages, into a cache outside the checkout.
# A library is built again only when its package's version or its recipe has changed.
# shellcheck source=scripts/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

cache=${CLSCOPE_WINDOWS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/clscope-windows}
prefix=$cache/prefix
host=x86_64-w64-mingw32
cross_options=(-G Ninja --toolchain "$root/cmake/mingw-w64.cmake" "-DCMAKE_FIND_ROOT_PATH=$prefix")
# The recipes are written for the versions in Debian 12, so its sources are used on later releases too.
source_release=bookworm

# shellcheck source=scripts/windows/build-systems.sh
. "$root/scripts/windows/build-systems.sh"
# shellcheck source=scripts/windows/lean-recipes.sh
. "$root/scripts/windows/lean-recipes.sh"

# Runs apt-get with lists of its own, which leaves the system's configuration alone and needs no root.
private_apt() {
  apt-get -qq -o "Dir::Etc::SourceList=$cache/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o "Dir::State::Lists=$cache/apt/lists" -o "Dir::Cache=$cache/apt" -o "APT::Sandbox::User=$(id -un)" "$@"
}

# Fetches the lists of source packages from the Debian mirrors that the system uses.
update_source_lists() {
  mkdir -p "$cache/apt/lists/partial"
  # shellcheck disable=SC2016 # apt expands these.
  apt-get indextargets --format '$(REPO_URI) $(CODENAME)' 'Origin: Debian' 'Identifier: Packages' |
    sed -nE "s/^(\S+) [a-z]+(-security)?$/deb-src \1 $source_release\2 main/p" | sort -u >"$cache/apt/sources.list"
  if [[ ! -s $cache/apt/sources.list ]]; then
    echo "apt knows no Debian mirror. This script needs Debian 12 or later, after apt-get update." >&2
    return 1
  fi
  private_apt update >&2
}

# build_library LIBRARY DSC unpacks the source package that DSC describes, and runs the library's recipe in it.
build_library() {
  local library=$1 dsc=$2 work=$cache/work/$1
  rm -rf "$work"
  (cd "$cache/downloads" && private_apt source --download-only --only-source "${library%%+*}")
  dpkg-source --no-copy --extract "$cache/downloads/$dsc" "$work"
  cd "$work" || return
  use_cross_compiler
  "recipe_$library"
  install -D -m 644 debian/copyright "$prefix/licences/${library%%+*}.txt"
  rm -rf "$work"
}

report_failure() {
  tail -n 30 "$cache/logs/$1.txt" >&2
  echo "$1 did not build. The whole log is $cache/logs/$1.txt." >&2
}

# build_libraries LIBRARY... builds those that the cache lacks, in order.
# A LIBRARY is the name of a source package. PACKAGE+PART is a further recipe for that package.
build_libraries() (
  mkdir -p "$cache"/{built,downloads,logs,work} "$prefix"/{include,lib/pkgconfig}
  exec 9>"$cache/lock"
  flock 9
  update_source_lists
  # apt leaves out what the current folder already holds.
  cd "$cache/work" || return
  files=$(private_apt source --print-uris --only-source "${@%%+*}")
  for library; do
    dsc=$(awk -v start="${library%%+*}_" 'index($2, start) == 1 && $2 ~ /\.dsc$/ {print $2; exit}' <<<"$files")
    wanted=$(echo "$dsc" && declare -f "recipe_$library" use_cross_compiler && "$host-gcc-posix" -dumpversion)
    [[ -f $cache/built/$library && $(<"$cache/built/$library") == "$wanted" ]] && continue
    echo "Building $library for Windows" >&2
    rm -f "$cache/built/$library"
    trap 'report_failure "$library"' EXIT
    (build_library "$library" "$dsc") >"$cache/logs/$library.txt" 2>&1
    trap - EXIT
    echo "$wanted" >"$cache/built/$library"
  done
)

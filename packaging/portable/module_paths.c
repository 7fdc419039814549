// Part of the portable package. libvips and libheif load modules from folders that were fixed
// when they were built. Before main runs, this points them to the package's own modules instead.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static void set_path(const char* variable, const char* lib, const char* folder) {
  char path[PATH_MAX];
  if (snprintf(path, sizeof path, "%s%s", lib, folder) < (int)sizeof path) setenv(variable, path, 1);
}

__attribute__((constructor)) static void set_module_paths(void) {
  Dl_info library;
  char path[PATH_MAX];
  if (dladdr((void*)set_module_paths, &library) == 0 || realpath(library.dli_fname, path) == NULL) return;
  const char* lib = dirname(path);
  set_path("VIPSHOME", lib, "");  // libvips adds x86_64-linux-gnu/vips-modules-VERSION.
  set_path("LIBHEIF_PLUGIN_PATH", lib, "/heif-plugins");
}

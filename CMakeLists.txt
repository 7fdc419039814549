cmake_minimum_required(VERSION 3.24)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

project(clscope VERSION 0.2.0 LANGUAGES C CXX)

option(CLSCOPE_MEDIA "Open users' pictures, videos, cameras and scans, through libvips, FFmpeg, NIfTI and Teem" ON)
# Someone who only wants the program need not have GoogleTest.
find_package(GTest CONFIG QUIET)
if(TARGET GTest::gmock)
  set(has_googletest ON)
endif()
option(CLSCOPE_TESTS "Build the tests" ${has_googletest})
option(CLSCOPE_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_subdirectory(third_party)

# Library headers dominate both compiling and linting, so sources are read several at a time.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
# A whole layer at a time is quickest for a single build on few cores, but makes each edit slow to compile.
if(DEFINED ENV{CI})
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0 CACHE STRING "Sources that are compiled together; 0 is a whole layer")
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers $<$<BOOL:${CLSCOPE_WERROR}>:-Werror>)
# Built-in inputs must come out the same on processors with and without fused multiply-add.
add_compile_options(-ffp-contract=off -fno-math-errno)
if(WIN32)
  set(other_system linux)
  # A unity file may have more sections than the usual object format holds.
  add_compile_options(-Wa,-mbig-obj)
  add_compile_definitions(WIN32_LEAN_AND_MEAN NOMINMAX _POSIX_THREAD_SAFE_FUNCTIONS)
else()
  set(other_system windows)
endif()
add_compile_definitions(CLSCOPE_VERSION="${PROJECT_VERSION}" CLSCOPE_MEDIA=$<BOOL:${CLSCOPE_MEDIA}>)

# expose_headers(TARGET FOLDER) lets TARGET, and whatever links it, include the headers of FOLDER and no others.
# Its include path is a folder that holds only a link to FOLDER, so a layer cannot include what it does not link.
# Windows lets few users make links, so a build that runs there sees all headers.
function(expose_headers target folder)
  if(CMAKE_HOST_WIN32)
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/app ${PROJECT_SOURCE_DIR})
    return()
  endif()
  string(REGEX REPLACE "^app/" "" prefix ${folder})
  set(link ${PROJECT_BINARY_DIR}/layers/${target}/${prefix})
  get_filename_component(parent ${link} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${link} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${PROJECT_BINARY_DIR}/layers/${target})
endfunction()

# keep_own_system(LIST) leaves a file named *_linux.cpp or *_windows.cpp in LIST only on that system.
macro(keep_own_system list)
  list(FILTER ${list} EXCLUDE REGEX "_${other_system}(_test)?\\.cpp$")
  # windows.h defines macros with everyday names.
  foreach(file ${${list}})
    if(file MATCHES "_windows(_test)?\\.cpp$")
      set_source_files_properties(${file} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endmacro()

# clscope_layer(FOLDER DEPENDENCY...) makes a library of every source under FOLDER, such as core for app/core.
# A subfolder that has already been made a layer of its own is left out.
function(clscope_layer folder)
  string(REGEX REPLACE "^(app|tests)/" "" name ${folder})
  string(REPLACE / _ name ${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  get_property(taken GLOBAL PROPERTY clscope_layer_sources)
  list(REMOVE_ITEM sources ${taken})
  set_property(GLOBAL APPEND PROPERTY clscope_layer_sources ${sources})
  if(CLSCOPE_MEDIA)
    list(FILTER sources EXCLUDE REGEX "_lean\\.cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "_(vips|ffmpeg)\\.cpp$")
  endif()
  keep_own_system(sources)
  foreach(suffix ${CLSCOPE_MISSING_LIBRARIES})
    list(FILTER sources EXCLUDE REGEX "_${suffix}\\.cpp$")
  endforeach()
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
  expose_headers(${name} ${folder})
endfunction()

clscope_layer(app/platform ${CMAKE_DL_LIBS} fmt::fmt PkgConfig::xxhash Threads::Threads)
target_link_libraries(platform PRIVATE PkgConfig::glib camera_libraries)
clscope_layer(app/core platform Imath::Imath)
target_link_libraries(core PRIVATE PkgConfig::glib)
clscope_layer(app/workers core nlohmann_json::nlohmann_json)
clscope_layer(assets core glm::glm)
clscope_layer(app/compute core opencl nlohmann_json::nlohmann_json)
clscope_layer(app/filters compute glm::glm)
clscope_layer(app/graphics assets glad glfw)
clscope_layer(app/media core glm::glm PNG::PNG $<$<BOOL:${CLSCOPE_MEDIA}>:PkgConfig::vips>
              $<$<BOOL:${CLSCOPE_MEDIA}>:PkgConfig::ffmpeg> scan_formats)
# This twin stands in for each volume library that is missing.
if(CLSCOPE_MEDIA AND CLSCOPE_MISSING_LIBRARIES)
  target_sources(media PRIVATE app/media/volume/formats_lean.cpp)
endif()
set_source_files_properties(app/media/volume/formats_lean.cpp PROPERTIES COMPILE_DEFINITIONS "${CLSCOPE_LIBRARY_FLAGS}")
# These libraries' headers define macros with everyday names.
set_source_files_properties(app/media/volume/nifti_libnifti.cpp app/media/volume/nrrd_teem.cpp
                            app/media/volume/gzip_isal.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
clscope_layer(app/interop compute graphics)
target_include_directories(interop SYSTEM PRIVATE ${CLSCOPE_VULKAN_INCLUDE})
clscope_layer(app/scenes filters assets)
target_link_libraries(scenes PRIVATE PkgConfig::glib)
clscope_layer(app/features interop PkgConfig::glib)
# The checks of the OpenCL API are C, so that each can be saved as its own reproducer. Exceptions pass through them.
file(GLOB api_checks CONFIGURE_DEPENDS app/features/api/checks/*.c)
target_sources(features PRIVATE ${api_checks})
target_compile_options(features PRIVATE $<$<COMPILE_LANGUAGE:C>:-fexceptions>)
# The host compiles some functions in cl/features too, as the reference for the driver's compiler.
target_include_directories(features SYSTEM PRIVATE cl)
clscope_layer(app/report media nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::glib)
clscope_layer(app/engine scenes interop media report)
target_link_libraries(engine PRIVATE workers)
clscope_layer(app/stress engine)
clscope_layer(app/ui/state scenes report)
clscope_layer(app/ui/text core)
target_link_libraries(ui_text PRIVATE PkgConfig::glib)
clscope_layer(app/ui ui_state ui_text engine PkgConfig::imgui)
target_link_options(ui INTERFACE LINKER:--wrap=glfwCreateStandardCursor)
clscope_layer(app/commands features stress ui workers CLI11::CLI11)
# These two have no inner loops, and optimising them fully would take a quarter of the whole build.
foreach(layer ui commands)
  target_compile_options(${layer} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

# The assembler embeds kernels, shaders, sketches, the HTML reports' parts and the font, each under its own path.
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} cl/* glsl/* assets/camera/* assets/page/* assets/reproducer/*
     assets/sketches/*.cl assets/story.json app/features/*.c app/features/*.h)
include(cmake/embed.cmake)
embed_files(core ${embedded} packaging/clscope.1 packaging/completion.bash ${CLSCOPE_FONTS})

add_executable(clscope WIN32 app/main.cpp)
target_link_libraries(clscope PRIVATE commands)

if(WIN32)
  target_link_libraries(platform PRIVATE ntdll winmm)
  # See standard_streams_windows.cpp, long_folders_windows.cpp and utf8_paths_windows.cpp.
  foreach(function fwrite fflush _wopendir _ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
    target_link_options(platform INTERFACE LINKER:--wrap=${function},--undefined=__wrap_${function})
  endforeach()
  # Each thread gets as much stack as on Linux.
  target_link_options(platform INTERFACE LINKER:--stack=8388608)
  target_link_libraries(interop PUBLIC opengl32)
  add_subdirectory(packaging/windows)
else()
  target_link_libraries(graphics PUBLIC OpenGL::EGL)
  target_link_libraries(interop PUBLIC OpenGL::GLX)
  target_link_options(clscope PRIVATE LINKER:--export-dynamic-symbol=setenv,--export-dynamic-symbol=putenv
                      LINKER:--export-dynamic-symbol=unsetenv)
  add_subdirectory(packaging)
endif()

if(CLSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

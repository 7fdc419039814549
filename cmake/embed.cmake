# embed_files(TARGET ENTRY...) defines embedded_files() of core/sources.hpp in TARGET.
# An ENTRY is a path under the source tree, or NAME=ABSOLUTE_PATH.
function(embed_files target)
  set(index 0)
  foreach(entry ${ARGN})
    if(entry MATCHES "^([^=]+)=(.+)$")
      set(name ${CMAKE_MATCH_1})
      set(path ${CMAKE_MATCH_2})
    else()
      set(name ${entry})
      set(path ${PROJECT_SOURCE_DIR}/${entry})
    endif()
    set(symbol clscope_embedded_${index})
    string(APPEND assembly "${symbol}: .incbin \"${path}\"\n${symbol}_end:\n")
    string(APPEND declarations "extern \"C\" const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND entries "    {\"${name}\", {${symbol}, ${symbol}_end}},\n")
    list(APPEND paths ${path})
    math(EXPR index "${index} + 1")
  endforeach()

  # Only ELF's assembler has a stack of sections.
  if(WIN32)
    set(assembly ".section .rdata,\"dr\"\n${assembly}.text")
  else()
    set(assembly ".pushsection .rodata\n${assembly}.popsection")
  endif()

  set(source ${PROJECT_BINARY_DIR}/embedded.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "core/sources.hpp"
asm(R"(@assembly@)");
@declarations@
const clscope::EmbeddedFiles& clscope::embedded_files() {
  static const EmbeddedFiles files{
@entries@  };
  return files;
}
]])
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${paths}" SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

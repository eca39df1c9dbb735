find_program(GLSLC glslc REQUIRED)

# visbuf_shaders(TARGET SHADERS ...)
# Compiles GLSL to SPIR-V and embeds it: cull/draws.comp becomes the vb_shader named vb_shader_cull_draws_comp.
function(visbuf_shaders target)
  foreach(shader IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER ${shader} name)
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
    add_custom_command(OUTPUT ${stem}.inc
      COMMAND ${GLSLC} --target-env=vulkan1.3 -O -Werror -mfmt=c -I ${PROJECT_SOURCE_DIR}/src -MD -MF ${stem}.d
              -o ${stem}.inc ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
      DEPENDS ${shader} DEPFILE ${stem}.d COMMENT "Compiling ${shader}" VERBATIM)
    file(CONFIGURE OUTPUT ${stem}.c @ONLY CONTENT [[
#include "gpu/pipeline.h"
static const uint32_t code[] =
#include "@name@.inc"
    ;
const vb_shader vb_shader_@name@ = {"@shader@", code, sizeof code};
]])
    target_sources(${target} PRIVATE ${stem}.c ${stem}.inc)
  endforeach()
endfunction()

include(${PROJECT_SOURCE_DIR}/cmake/Shaders.cmake)

# A stage is a folder, with its C beside its GLSL.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.comp *.vert *.frag)

visbuf_module(render SOURCES ${sources} USES gpu cook scene image)
foreach(shader IN LISTS shaders)
  visbuf_shader(vb_render ${shader} "" -O)
endforeach()

# Those that evaluate materials have more builds: see shading/builds.h.
foreach(shader resolve/shade.comp forward/shade.frag forward/route.frag transparent/composite.comp)
  visbuf_shader(vb_render ${shader} _plain -O -DWITHOUT_LAYERS)
endforeach()

include(${PROJECT_SOURCE_DIR}/cmake/Shaders.cmake)

# A stage is a folder, with its C beside its GLSL.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.comp *.vert *.frag)

visbuf_module(render SOURCES ${sources} USES gpu cook scene image)
visbuf_shaders(vb_render ${shaders})

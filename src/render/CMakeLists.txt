include(${PROJECT_SOURCE_DIR}/cmake/Shaders.cmake)

visbuf_module(render
  SOURCES frame.c plan.c renderer.c stats.c
          classify/classify.c
          cull/cull.c cull/pyramid.c
          forward/forward.c
          light/light.c
          post/post.c
          raster/hardware.c raster/raster.c
          resident/draws.c resident/geometry.c resident/materials.c resident/resident.c resident/textures.c
          resolve/resolve.c
          target/target.c target/view.c
  USES gpu cook scene image)

visbuf_shaders(vb_render
  classify/allocate.comp classify/sort.comp
  cull/clusters.comp cull/draws.comp cull/pyramid.comp
  forward/depth.frag forward/shade.frag
  post/color.comp post/export.comp
  raster/cluster.vert raster/clusters.comp raster/large.comp raster/order.comp raster/tiles.comp raster/visibility.frag
  resident/update.comp
  resolve/deferred.comp resolve/shade.comp)

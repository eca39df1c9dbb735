find_package(ZLIB REQUIRED GLOBAL)

visbuf_module(fbx
  SOURCES animation.c binary.c curves.c deformers.c fixtures.c geometry.c import.c looks.c meshes.c nodes.c objects.c
          pose.c records.c takes.c text.c
  USES formats
  LIBRARIES ZLIB::ZLIB)

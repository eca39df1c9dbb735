visbuf_module(demo SOURCES load.c spheres.c USES scene import)

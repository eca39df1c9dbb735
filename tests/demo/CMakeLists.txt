visbuf_test(demo_scenes LABEL cpu SOURCES scenes.c LIBRARIES vb_demo)
visbuf_test(demo_flights LABEL cpu SOURCES flights.c LIBRARIES vb_demo)
visbuf_test(demo_spheres LABEL cpu SOURCES spheres.c LIBRARIES vb_demo)

foreach(name obj mtl ply stl off 3mf numbers polygons)
  visbuf_test(formats_${name} LABEL cpu SOURCES ${name}.c LIBRARIES vb_demo)
endforeach()

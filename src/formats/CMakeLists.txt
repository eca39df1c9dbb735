pkg_check_modules(expat REQUIRED QUIET IMPORTED_TARGET GLOBAL expat)
find_package(miniz CONFIG REQUIRED GLOBAL)

visbuf_module(formats
  SOURCES 3mf.c 3mf_model.c 3mf_slicer.c mtl.c obj.c obj_statements.c off.c package.c ply.c ply_header.c ply_record.c
    stl.c text.c xml.c
  USES convert
  LIBRARIES PkgConfig::expat miniz::miniz)

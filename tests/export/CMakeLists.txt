visbuf_test(export LABEL cpu SOURCES export.c LIBRARIES vb_export vb_demo)
visbuf_test(export_animations LABEL cpu SOURCES animations.c ../import/document.c LIBRARIES vb_export)

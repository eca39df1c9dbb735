visbuf_test(export LABEL cpu SOURCES export.c LIBRARIES vb_export vb_demo)

visbuf_test(base_errors LABEL cpu SOURCES errors.c LIBRARIES vb_base)
visbuf_test(base_files LABEL cpu SOURCES files.c LIBRARIES vb_base)
visbuf_test(base_jobs LABEL cpu SOURCES jobs.c LIBRARIES vb_base)
visbuf_test(base_maths LABEL cpu SOURCES maths.c LIBRARIES vb_base)

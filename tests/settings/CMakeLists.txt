visbuf_test(settings LABEL cpu SOURCES settings.c LIBRARIES visbuf m)

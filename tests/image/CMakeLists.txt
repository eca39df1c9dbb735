pkg_check_modules(webp_encoder REQUIRED QUIET IMPORTED_TARGET libwebp)

visbuf_test(image_load LABEL cpu SOURCES load.c foreign.c LIBRARIES vb_image PkgConfig::webp_encoder)
visbuf_test(image_save LABEL cpu SOURCES save.c LIBRARIES vb_image)
visbuf_test(image_mips LABEL cpu SOURCES mips.c LIBRARIES vb_image)
visbuf_test(image_compare LABEL cpu SOURCES compare.c LIBRARIES vb_image)

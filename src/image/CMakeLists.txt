pkg_check_modules(codecs REQUIRED QUIET IMPORTED_TARGET GLOBAL libpng libjpeg libwebpdecoder libisal zlib)
find_package(OpenEXR 3.3 CONFIG REQUIRED GLOBAL)

visbuf_module(image
  SOURCES compare.c deflate.c exr_decode.c exr_encode.c formats.c hdr.c image.c jpeg.c mips.c npy.c png_decode.c
          png_encode.c webp.c
  USES base
  LIBRARIES PkgConfig::codecs OpenEXR::OpenEXRCore)

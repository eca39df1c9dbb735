// One decoder or encoder for each file format. formats.c chooses among them.
#ifndef VB_IMAGE_CODECS_H
#define VB_IMAGE_CODECS_H

#include "image/image.h"

// A decoder is given a zeroed image, and its caller frees the pixels after a failure.
bool vb_png_decode(vb_bytes file, vb_image *image, vb_error *error);
bool vb_jpeg_decode(vb_bytes file, vb_image *image, vb_error *error);
bool vb_webp_decode(vb_bytes file, vb_image *image, vb_error *error);
bool vb_ktx2_decode(vb_bytes file, vb_image *image, vb_error *error);
bool vb_tiff_decode(vb_bytes file, vb_image *image, vb_error *error);
bool vb_bmp_decode(vb_bytes file, vb_image *image, vb_error *error);
bool vb_tga_decode(vb_bytes file, vb_image *image, vb_error *error);
bool vb_exr_decode(vb_bytes file, vb_image *image, vb_error *error);
bool vb_hdr_decode(vb_bytes file, vb_image *image, vb_error *error);

// These set the width and height from the header, or leave them 0.
void vb_png_measure(vb_bytes file, vb_image *image);
void vb_jpeg_measure(vb_bytes file, vb_image *image);
void vb_webp_measure(vb_bytes file, vb_image *image);
void vb_ktx2_measure(vb_bytes file, vb_image *image);
void vb_tiff_measure(vb_bytes file, vb_image *image);
void vb_bmp_measure(vb_bytes file, vb_image *image);
void vb_tga_measure(vb_bytes file, vb_image *image);

// TGA has no signature, so this asks whether its header makes sense. Only such a file may be measured or decoded.
bool vb_tga_matches(vb_bytes file);
// Fills an image of 4 x VB_UINT8 from a KTX2 file's global data and its first level.
bool vb_etc1s_decode(vb_bytes global, uint32_t level_count, vb_bytes level, const vb_image *image, vb_error *error);

// An encoder is given a checked image of a type that its format holds. It sets `file` only on success.
bool vb_jpeg_encode(const vb_image *image, vb_bytes *file, vb_error *error);
bool vb_exr_encode(const vb_image *image, vb_bytes *file, vb_error *error);
bool vb_npy_encode(const vb_image *image, vb_bytes *file, vb_error *error);

#endif

// TGA, BMP and TIFF.
#include "image/loading.h"

#include <tiffio.h>

// A letter for each pixel of a picture that is 3 wide and 2 high. Capitals are opaque, 'r' is red with an alpha of
// 0x80, and '.' is clear.
static void assert_picture(vb_bytes file, const char *letters) {
    static const char names[] = "RGBWKr.";
    static const uint8_t colors[][4] = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255},
                                        {0, 0, 0, 255},   {255, 0, 0, 128}, {0, 0, 0, 0}};
    vb_image image = decoded(file, 3, 2);
    for (size_t i = 0; i < 6; i++)
        assert_memory_equal(bytes_at(&image, i, 0), colors[strchr(names, letters[i]) - names], 4);
    vb_image_free(&image);
}

static void assert_whole_picture(vb_bytes file, const char *letters) {
    assert_picture(file, letters);
    assert_cuts_are_safe(file);
}

#define R "\0\0\xFF"
#define G "\0\xFF\0"
#define B "\xFF\0\0"
#define W "\xFF\xFF\xFF"
#define K "\0\0\0"

// ---- TGA

#define TGA(type, bits, descriptor) "\x02\0" type "\0\0\0\0\0\0\0\0\0\x03\0\x02\0" bits descriptor "id"
// Its entries are numbered from 5.
#define MAPPED_TGA(type) "\0\x01" type "\x05\0\x02\0\x18\0\0\0\0\x03\0\x02\0\x08\x20" R G

static void every_kind_of_tga_loads(void **state) {
    (void)state;
    assert_whole_picture(LITERAL(TGA("\x02", "\x18", "\0") R G B W K K), "WKKRGB");
    assert_whole_picture(LITERAL(TGA("\x02", "\x18", "\x10") R G B W K K), "KKWBGR");
    assert_whole_picture(LITERAL(TGA("\x02", "\x18", "\x20") R G B W K K), "RGBWKK");
    assert_whole_picture(LITERAL(TGA("\x0A", "\x18", "\x20") "\x83" R "\x01" G B), "RRRRGB");
    assert_whole_picture(LITERAL(TGA("\x0A", "\x20", "\x28") "\x84" R "\x80\0" G "\xFF"), "rrrrrG");
    assert_whole_picture(LITERAL(TGA("\x0A", "\x20", "\x28") "\x85" B "\0"), "BBBBBB");
    assert_whole_picture(LITERAL(TGA("\x0A", "\x10", "\x21") "\x82\0\xFC\x02\xE0\x83\x1F\x80\0\0"), "RRRGB.");
    assert_whole_picture(LITERAL(TGA("\x0A", "\x10", "\x20") "\x82\0\xFC\x82\0\0"), "RRRKKK");
    assert_whole_picture(LITERAL(TGA("\x03", "\x08", "\x20") "\xFF\0\0\0\0\xFF"), "WKKKKW");
    assert_whole_picture(LITERAL(TGA("\x0B", "\x10", "\x28") "\x84\xFF\xFF\0\0\0"), "WWWWW.");
    assert_whole_picture(LITERAL(MAPPED_TGA("\x01") "\x05\x06\x05\x05\x05\x06"), "RGRRRG");
    assert_whole_picture(LITERAL(MAPPED_TGA("\x09") "\x85\x06"), "GGGGGG");
    assert_refused(LITERAL(MAPPED_TGA("\x09") "\x85\x04"), VB_ERROR_FORMAT, "not in the palette");
}

static void a_tga_may_say_what_its_alpha_means(void **state) {
    (void)state;
    static const char start[] = TGA("\x0A", "\x20", "\x28") "\x85\0\0\x80\x80",
                      footer[] = "\x20\0\0\0\0\0\0\0TRUEVISION-XFILE.";
    enum { EXTENSION_AT = 0x20, FOOTER_AT = EXTENSION_AT + 495 };
    uint8_t file[FOOTER_AT + sizeof footer] = {0};
    memcpy(file, start, sizeof start);
    memcpy(file + FOOTER_AT, footer, sizeof footer);
    const uint8_t expected[][4] = {[1] = {128, 0, 0, 255}, [3] = {128, 0, 0, 128}, {255, 0, 0, 128}};
    for (uint8_t meaning = 1; meaning <= 4; meaning += meaning == 1 ? 2 : 1) {
        file[FOOTER_AT - 1] = meaning;
        vb_image image = decoded((vb_bytes){file, sizeof file}, 3, 2);
        assert_memory_equal(image.pixels, expected[meaning], 4);
        vb_image_free(&image);
    }
}

// ---- BMP

#define UP "\x02\0\0\0"
#define DOWN "\xFE\xFF\xFF\xFF"
#define BMP_START(offset, size) "BM\0\0\0\0\0\0\0\0" offset "\0\0\0" size "\0\0\0"
#define BMP(offset, size, height, bits, compression) \
    BMP_START(offset, size)                          \
    "\x03\0\0\0" height "\x01\0" bits "\0" compression "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
#define MAPPED_BMP(bits, compression) BMP("\x42", "\x28", UP, bits, compression) R "\0" G "\0" B "\0"

static void every_kind_of_bmp_loads(void **state) {
    (void)state;
    assert_whole_picture(LITERAL(BMP("\x36", "\x28", UP, "\x18", "\0") R G B "pad" W K K "pad"), "WKKRGB");
    assert_whole_picture(LITERAL(BMP("\x36", "\x28", DOWN, "\x18", "\0") R G B "pad" W K K), "RGBWKK");
    assert_whole_picture(LITERAL(BMP("\x36", "\x28", DOWN, "\x20", "\0") R "\0" G "\0" B "\0" W "\0" K "\0" K "\0"),
                         "RGBWKK");
    assert_whole_picture(LITERAL(BMP("\x36", "\x28", DOWN, "\x10", "\0") "\0\x7C\xE0\x03\x1F\0..\xFF\x7F\0\0\0\x80"),
                         "RGBWKK");
    assert_whole_picture(LITERAL(BMP("\x42", "\x28", DOWN, "\x10", "\x03") "\0\xF8\0\0\xE0\x07\0\0\x1F\0\0\0"
                                                                           "\0\xF8\xE0\x07\x1F\0..\xFF\xFF\0\0\0\0"),
                         "RGBWKK");
    assert_whole_picture(LITERAL(BMP("\x46", "\x38", DOWN, "\x20", "\x03") "\0" R "\0" G "\0" B "\xFF" K "\x80" R
                                                                           "\xFF" G "\xFF" B "\xFF" W "\xFF" K "\0" K),
                         "rGBWK.");
    assert_whole_picture(LITERAL(MAPPED_BMP("\x08", "\0") "\0\x01\x02.\x02\x02\x09."), "BBKRGB");
    assert_whole_picture(LITERAL(MAPPED_BMP("\x04", "\0") "\x01\x20..\x22\0.."), "BBRRGB");
    assert_whole_picture(LITERAL(MAPPED_BMP("\x01", "\0") "\x40...\xC0..."), "GGRRGR");
    assert_whole_picture(LITERAL(BMP_START("\x20", "\x0C") "\x03\0\x02\0\x01\0\x01\0" W B "\x40...\xC0..."), "BBWWBW");
    assert_refused(LITERAL(MAPPED_BMP("\0", "\x05")), VB_ERROR_UNSUPPORTED, "compression 5");
}

static void a_bmp_may_be_in_runs(void **state) {
    (void)state;
    assert_whole_picture(LITERAL(MAPPED_BMP("\x08", "\x01") "\0\x03\0\x01\x02.\0\0\x09\x01\0\x01"), "GGGRGB");
    assert_whole_picture(LITERAL(MAPPED_BMP("\x04", "\x02") "\0\x03\x01\x20\0\0\x03\x12\0\x01"), "GBGRGB");
    assert_whole_picture(LITERAL(MAPPED_BMP("\x08", "\x01") "\x01\x02\0\x02\x01\x01\x01\x01\0\x01"), "..GB..");
}

// ---- TIFF

typedef struct {
    const char *mode;
    int channels, bits, compression, alpha, orientation;
} tiff_kind;

static vb_bytes foreign_tiff(tiff_kind kind) {
    TIFF *tiff = TIFFOpen("foreign.tif", kind.mode);
    const int fields[][2] = {{TIFFTAG_IMAGEWIDTH, WIDTH},
                             {TIFFTAG_IMAGELENGTH, HEIGHT},
                             {TIFFTAG_SAMPLESPERPIXEL, kind.channels},
                             {TIFFTAG_BITSPERSAMPLE, kind.bits},
                             {TIFFTAG_PHOTOMETRIC, kind.channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB},
                             {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
                             {TIFFTAG_COMPRESSION, kind.compression},
                             {TIFFTAG_ORIENTATION, kind.orientation},
                             {TIFFTAG_ROWSPERSTRIP, 8}};
    for (size_t i = 0; i < VB_COUNT_OF(fields); i++)
        assert_true(TIFFSetField(tiff, (uint32_t)fields[i][0], fields[i][1]));
    if (kind.channels % 2 == 0)
        assert_true(TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){(uint16_t)kind.alpha}));
    for (uint32_t y = 0; y < HEIGHT; y++) {
        uint8_t row[WIDTH * 16];
        fill_row(row, kind.orientation == ORIENTATION_BOTLEFT ? HEIGHT - 1 - y : y, (size_t)kind.channels,
                 (size_t)kind.bits / 8);
        assert_int_equal(TIFFWriteScanline(tiff, row, y, 0), 1);
    }
    TIFFClose(tiff);
    vb_error error;
    vb_bytes file;
    assert_succeeds(vb_file_read("foreign.tif", SIZE_MAX, &file, &error), error);
    return file;
}

static void every_kind_of_tiff_loads_with_straight_alpha(void **state) {
    (void)state;
    enum { STRAIGHT = EXTRASAMPLE_UNASSALPHA, UPRIGHT = ORIENTATION_TOPLEFT };
    assert_pattern(foreign_tiff((tiff_kind){"wl", 1, 8, COMPRESSION_NONE, 0, UPRIGHT}), "000-", 0);
    assert_pattern(foreign_tiff((tiff_kind){"wb", 2, 8, COMPRESSION_PACKBITS, STRAIGHT, UPRIGHT}), "0001", 0);
    assert_pattern(foreign_tiff((tiff_kind){"w8", 3, 8, COMPRESSION_LZW, 0, ORIENTATION_BOTLEFT}), "012-", 0);
    for (int bits = 8; bits <= 16; bits += 8)
        assert_pattern(foreign_tiff((tiff_kind){"w", 4, bits, COMPRESSION_ADOBE_DEFLATE, STRAIGHT, UPRIGHT}), "0123",
                       0);

    vb_bytes file = foreign_tiff((tiff_kind){"w", 4, 8, COMPRESSION_LZW, EXTRASAMPLE_ASSOCALPHA, UPRIGHT});
    vb_image image = decoded(file, WIDTH, HEIGHT);
    assert_near(bytes_at(&image, 9, 9)[0], 255.0 * pattern(9, 9, 0) / pattern(9, 9, 3), 0.5);
    vb_image_free(&image);
    assert_cuts_are_safe(file);
    vb_bytes_free(&file);
}

static void a_tiff_that_cannot_be_read_says_why(void **state) {
    (void)state;
    vb_bytes files[] = {foreign_tiff((tiff_kind){"w", 3, 32, COMPRESSION_NONE, 0, ORIENTATION_TOPLEFT}),
                        foreign_tiff((tiff_kind){"w", 3, 8, COMPRESSION_NONE, 0, ORIENTATION_RIGHTTOP})};
    const char *causes[] = {"32-bit", "on its side"};
    for (size_t i = 0; i < VB_COUNT_OF(files); i++) {
        assert_refused(files[i], VB_ERROR_UNSUPPORTED, causes[i]);
        vb_bytes_free(&files[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_tga_loads),
        cmocka_unit_test(a_tga_may_say_what_its_alpha_means),
        cmocka_unit_test(every_kind_of_bmp_loads),
        cmocka_unit_test(a_bmp_may_be_in_runs),
        cmocka_unit_test(every_kind_of_tiff_loads_with_straight_alpha),
        cmocka_unit_test(a_tiff_that_cannot_be_read_says_why),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}

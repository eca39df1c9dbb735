// Radiance HDR files, and our code around the other decoders.
#include "fuzz/fuzz.h"

#include "image/image.h"

#include <arpa/inet.h>
#include <libdeflate.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    vb_error error;
    vb_image image;
    size_t bytes;
    bool is_texture = vb_texture_file_measure((vb_bytes){data, size}, &bytes, NULL);
    if (vb_image_decode((vb_bytes){data, size}, &image, &error)) {
        assert_succeeds(vb_image_check(&image, &error), error);
        assert_int_equal(image.channels, 4);
        assert_true(!is_texture || bytes == vb_image_bytes(&image));
    } else {
        check_refusal(&error);
        assert_null(image.pixels);
    }
    vb_image_free(&image);
    return 0;
}

// Mends a PNG's checksums, which would stop nearly every change.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    enum { SIGNATURE_BYTES = 8, CHUNK_OVERHEAD = 12 };
    size = LLVMFuzzerMutate(data, size, room);
    for (size_t at = SIGNATURE_BYTES; seed % 8 && at + CHUNK_OVERHEAD <= size && memcmp(data, "\x89PNG", 4) == 0;) {
        uint32_t length;
        memcpy(&length, data + at, sizeof length);
        length = ntohl(length);
        if (length > size - at - CHUNK_OVERHEAD)
            break;
        uint32_t checksum = htonl(libdeflate_crc32(0, data + at + 4, length + 4));
        at += CHUNK_OVERHEAD + length;
        memcpy(data + at - sizeof checksum, &checksum, sizeof checksum);
    }
    return size;
}

// A square grid with a ripple.
#ifndef VB_BENCH_SHEET_H
#define VB_BENCH_SHEET_H

#include <math.h>
#include <stdint.h>

// It has `side` vertices each way, and reaches from 0 to about `size` in x and z.
static inline void make_sheet(uint32_t side, float size, float phase, float (*positions)[3], uint32_t *indices) {
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t column = i % side, row = i / side;
        positions[i][0] = (float)column * size / (float)side;
        positions[i][1] = 0.1f * sinf(0.1f * (float)column + phase);
        positions[i][2] = (float)row * size / (float)side;
        const uint32_t corners[] = {0, side, 1, 1, side, side + 1};
        for (int corner = 0; column + 1 < side && row + 1 < side && corner < 6; corner++)
            *indices++ = i + corners[corner];
    }
}

#endif

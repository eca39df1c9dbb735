// BC7, which the Khronos Data Format Specification has as BPTC.
#include "image/block.h"

typedef struct {
    uint8_t subsets;
    // The rest are sizes in bits.
    uint8_t partition, rotation, index_choice, color, alpha;
    uint8_t endpoint_p, shared_p; // a low bit for each endpoint, or for each pair
    uint8_t indices[2];
} mode;

static const mode modes[] = {
    {3, 4, 0, 0, 4, 0, 1, 0, {3, 0}}, {2, 6, 0, 0, 6, 0, 0, 1, {3, 0}}, {3, 6, 0, 0, 5, 0, 0, 0, {2, 0}},
    {2, 6, 0, 0, 7, 0, 1, 0, {2, 0}}, {1, 0, 2, 1, 5, 6, 0, 0, {2, 3}}, {1, 0, 2, 0, 7, 8, 0, 0, {2, 2}},
    {1, 0, 0, 0, 7, 7, 1, 0, {4, 0}}, {2, 6, 0, 0, 5, 5, 1, 0, {2, 0}},
};

// For one, two and three subsets: each texel's subset, in two bits.
static const uint32_t partitions[3][64] = {
    {0},
    {0x50505050, 0x40404040, 0x54545454, 0x54505040, 0x50404000, 0x55545450, 0x55545040, 0x54504000,
     0x50400000, 0x55555450, 0x55544000, 0x54400000, 0x55555440, 0x55550000, 0x55555500, 0x55000000,
     0x55150100, 0x00004054, 0x15010000, 0x00405054, 0x00004050, 0x15050100, 0x05010000, 0x40505054,
     0x00404050, 0x05010100, 0x14141414, 0x05141450, 0x01155440, 0x00555500, 0x15014054, 0x05414150,
     0x44444444, 0x55005500, 0x11441144, 0x05055050, 0x05500550, 0x11114444, 0x41144114, 0x44111144,
     0x15055054, 0x01055040, 0x05041050, 0x05455150, 0x14414114, 0x50050550, 0x41411414, 0x00141400,
     0x00041504, 0x00105410, 0x10541000, 0x04150400, 0x50410514, 0x41051450, 0x05415014, 0x14054150,
     0x41050514, 0x41505014, 0x40011554, 0x54150140, 0x50505500, 0x00555050, 0x15151010, 0x54540404},
    {0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
     0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
     0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
     0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
     0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
     0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
     0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
     0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254}};
// A bit for each texel whose index is a bit shorter: one in each subset.
static const uint16_t anchors[3][64] = {
    {1},
    {0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001,
     0x8001, 0x8001, 0x8001, 0x8001, 0x0005, 0x0101, 0x0005, 0x0005, 0x0101, 0x0101, 0x8001, 0x0005, 0x0101,
     0x0005, 0x0005, 0x0101, 0x0101, 0x0005, 0x0005, 0x8001, 0x8001, 0x0041, 0x0101, 0x0005, 0x0101, 0x8001,
     0x8001, 0x0005, 0x0101, 0x0005, 0x0005, 0x0005, 0x8001, 0x8001, 0x0041, 0x0041, 0x0005, 0x0041, 0x0101,
     0x8001, 0x8001, 0x0005, 0x0005, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x0005, 0x0005, 0x8001},
    {0x8009, 0x0109, 0x8101, 0x8009, 0x8101, 0x8009, 0x8009, 0x8101, 0x8101, 0x8101, 0x8041, 0x8041, 0x8041,
     0x8021, 0x8009, 0x0109, 0x8009, 0x0109, 0x8101, 0x8009, 0x8009, 0x0109, 0x8041, 0x0501, 0x0029, 0x8101,
     0x0141, 0x0441, 0x8101, 0x8021, 0x8401, 0x8101, 0x8101, 0x8009, 0x8009, 0x0421, 0x0441, 0x0501, 0x0301,
     0x8401, 0x8041, 0x8009, 0x8101, 0x8021, 0x8009, 0x8041, 0x8041, 0x8101, 0x8009, 0x8009, 0x8021, 0x8021,
     0x8021, 0x8101, 0x8021, 0x8401, 0x8021, 0x8401, 0x8101, 0xA001, 0x8009, 0x9001, 0x8009, 0x0109}};

static void read_endpoints(vb_block_bits *bits, const mode *of, uint8_t endpoints[6][4]) {
    const unsigned count = 2u * of->subsets, p_size = of->endpoint_p | of->shared_p;
    const unsigned sizes[] = {of->color, of->color, of->color, of->alpha};
    for (int c = 0; c < 4; c++)
        for (unsigned i = 0; i < count; i++)
            endpoints[i][c] = (uint8_t)vb_block_take(bits, sizes[c]);
    for (unsigned i = 0, p = 0; i < count; i++) {
        if (of->endpoint_p || i % 2 == 0)
            p = vb_block_take(bits, p_size);
        for (int c = 0; c < 4; c++)
            endpoints[i][c] = sizes[c] ? vb_widen((uint32_t)endpoints[i][c] << p_size | p, sizes[c] + p_size) : 255;
    }
}

// Weights run from 0 to 64.
static void read_weights(vb_block_bits *bits, unsigned size, uint32_t anchor_bits, uint8_t weights[VB_BLOCK_TEXELS]) {
    const uint32_t top = (1u << size) - 1;
    for (int i = 0; i < VB_BLOCK_TEXELS; i++)
        weights[i] = (uint8_t)((64 * vb_block_take(bits, size - (anchor_bits >> i & 1)) + top / 2) / top);
}

void vb_bc7_decode(const uint8_t *block, vb_block_texels texels) {
    if (!block[0]) { // reserved
        memset(texels, 0, sizeof(vb_block_texels));
        return;
    }
    const int number = __builtin_ctz(block[0]);
    const mode *of = &modes[number];
    vb_block_bits bits = vb_block_load(block) >> (number + 1);
    const uint32_t partition = vb_block_take(&bits, of->partition), rotation = vb_block_take(&bits, of->rotation);
    const uint32_t color_set = vb_block_take(&bits, of->index_choice), alpha_set = of->indices[1] && !color_set;
    uint8_t endpoints[6][4], weights[2][VB_BLOCK_TEXELS] = {0};
    read_endpoints(&bits, of, endpoints);
    for (int set = 0; set < 2 && of->indices[set]; set++)
        read_weights(&bits, of->indices[set], anchors[of->subsets - 1][partition], weights[set]);

    for (int i = 0; i < VB_BLOCK_TEXELS; i++) {
        const size_t subset = partitions[of->subsets - 1][partition] >> 2 * i & 3;
        for (uint32_t c = 0; c < 4; c++) {
            int weight = weights[c < 3 ? color_set : alpha_set][i];
            uint32_t place = c + 1 == rotation ? 3 : c == 3 && rotation ? rotation - 1 : c; // swaps one with alpha
            texels[i][place] =
                (uint8_t)(((64 - weight) * endpoints[2 * subset][c] + weight * endpoints[2 * subset + 1][c] + 32) >> 6);
        }
    }
}

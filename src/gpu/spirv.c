// Reads and trims a shader's SPIR-V.
#include "gpu/pipeline.h"

#include <string.h>

// From the SPIR-V specification.
enum { HEADER_WORDS = 5, CAPABILITY_INT64_ATOMICS = 12, DECORATION_SPEC_ID = 1 };
enum {
    OP_UNDEF = 1,
    OP_CAPABILITY = 17,
    OP_TYPE_INT = 21,
    OP_CONSTANT = 43,
    OP_SPEC_CONSTANT_OP = 52,
    OP_DECORATE = 71,
    OP_BITWISE_AND = 199,
    OP_ATOMIC_UMAX = 239
};

// All bits, if that ID is not a plain constant.
static uint32_t constant_value(const vb_shader *shader, uint32_t id) {
    for (size_t at = HEADER_WORDS; at < shader->size / sizeof *shader->code; at += shader->code[at] >> 16)
        if ((shader->code[at] & 0xFFFF) == OP_CONSTANT && shader->code[at + 2] == id)
            return shader->code[at + 3];
    return ~0u;
}

uint32_t vb_tested_bits(const vb_shader *shader, uint32_t constant) {
    uint32_t id = 0, bits = 0;
    for (size_t at = HEADER_WORDS; at < shader->size / sizeof *shader->code; at += shader->code[at] >> 16) {
        const uint32_t *words = &shader->code[at];
        uint32_t opcode = words[0] & 0xFFFF;
        if (opcode == OP_DECORATE && words[2] == DECORATION_SPEC_ID && words[3] == constant)
            id = words[1];
        const uint32_t *operands = opcode == OP_BITWISE_AND                                      ? &words[3]
                                   : opcode == OP_SPEC_CONSTANT_OP && words[3] == OP_BITWISE_AND ? &words[4]
                                                                                                 : NULL;
        if (operands && operands[0] == id)
            bits |= constant_value(shader, operands[1]);
    }
    return bits;
}

// A device may not even be shown a capability that it lacks, though the code that needs it never runs.
vb_shader vb_without_wide_atomics(const vb_shader *shader, uint32_t *out) {
    size_t count = HEADER_WORDS;
    uint32_t wide_type = 0;
    memcpy(out, shader->code, HEADER_WORDS * sizeof *out);
    for (size_t at = HEADER_WORDS; at < shader->size / sizeof *out; at += shader->code[at] >> 16) {
        const uint32_t *words = &shader->code[at];
        uint32_t opcode = words[0] & 0xFFFF, length = words[0] >> 16;
        if (opcode == OP_TYPE_INT && words[2] == 64 && words[3] == 0) // unsigned
            wide_type = words[1];
        if (opcode == OP_CAPABILITY && words[1] == CAPABILITY_INT64_ATOMICS)
            continue;
        memcpy(&out[count], words, length * sizeof *out);
        if (opcode == OP_ATOMIC_UMAX && words[1] == wide_type)
            out[count] = 3 << 16 | OP_UNDEF; // keeps the type and the result
        count += out[count] >> 16;
    }
    return (vb_shader){.name = shader->name, .code = out, .size = count * sizeof *out};
}

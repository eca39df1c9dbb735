// Uses much of the language, to change nothing but the red of the base colour, which it halves.
#version 460
#include <visbuf/surface.glsl>

layout(constant_id = 3) const int STEPS = 4; // keeps this value, though visbuf has a constant of that ID

struct Term {
    mat3 turn;
    float weights[3];
};

const float TABLE[] = {0.125, 0.25, 0.5, 1};
float total = 0;

void add(Term term, int i, out bool done) {
    switch (i) {
    case 0:
    case 1:
        total += term.weights[i] * determinant(inverse(term.turn));
        break;
    default:
        total += TABLE[i - 2];
    }
    done = i == STEPS - 1;
}

void vb_shade(vb_fragment f, inout vb_surface surface) {
    bool done = false;
    for (int i = 0; !done; i++)
        add(Term(mat3(1), float[](0.0625, 0.0625, 9)), i, done);
    vec4 same = vec4(f.parameters[0]);
    precise float nothing = dFdxFine(same).w + dFdyCoarse(same.xyz).z + fwidthFine(same.xy).y + dFdy(same.x);
    surface.base_color.r *= (total + nothing) * vb_sample(f.draw + VB_TEXTURE_THICKNESS).a;
}

// Measures the finished picture's detail for the next frame, a thread a square. It reads only the first pixel of each
// quad, which is shaded at any rate, so a square that went coarse cannot seem smooth because of that.
#version 460
#include "render/shared/screen.glsl"

void main() {
    uvec2 square = screen_pixel(), size = frame.rate.detail_size;
    if (any(greaterThanEqual(square, size)))
        return;
    const uint POINTS_OR_LINES = DETAIL_SIDE / 2 + 1;
    vec3 rows[3][POINTS_OR_LINES];
    float sum = 0;
    [[unroll]] for (uint y = 0; y < POINTS_OR_LINES; y++) {
        [[unroll]] for (uint x = 0; x < POINTS_OR_LINES; x++) {
            uvec2 pixel = min(square * DETAIL_SIDE + 2 * uvec2(x, y), frame.target.size - 1 & ~1u);
            uint at = (SCREEN_VIEW * frame.target.size.y + pixel.y) * frame.target.size.x + pixel.x;
            vec3 color = rows[y % 3][x] = unpackUnorm4x8(frame.post.outputs[OUTPUT_COLOR].at[at]).rgb;
            // How far the middle of three is from the line through the other two.
            vec3 across = x >= 2 ? rows[y % 3][x - 1] - 0.5 * (color + rows[y % 3][x - 2]) : vec3(0);
            vec3 down = y >= 2 ? rows[(y + 2) % 3][x] - 0.5 * (color + rows[(y + 1) % 3][x]) : vec3(0);
            sum += dot(across, across) + dot(down, down);
        }
    }
    WRITABLE(float, frame.rate.details).at[(SCREEN_VIEW * size.y + square.y) * size.x + square.x] =
        255 * sqrt(sum / (3 * 2 * POINTS_OR_LINES * (POINTS_OR_LINES - 2)));
}

// Occlusion by the host's depth, with a pyramid of the farthest nearness in each square of pixels. Level 0's squares
// are 4 pixels across, and each level's are twice the last's.
layout(std430, binding = HORDE_SLOT(3, 22)) buffer HordePyramid { float horde_pyramid[]; };

ivec2 pyramid_size(int level) {
    return ((HORDE_TARGET_SIZE - 1) >> (level + 2)) + 1;
}

// Each level starts where it would if the target were a power of two on each side, so that no table is needed.
int pyramid_index(int level, ivec2 square) {
    int first = HORDE_PYRAMID_BASE * 2 - (HORDE_PYRAMID_BASE * 2 >> level);
    return first + square.y * pyramid_size(level).x + square.x;
}

#if HORDE_KERNEL == 7
layout(local_size_x = 8, local_size_y = 8) in;
#ifndef HORDE_PORTABLE
uniform highp sampler2D horde_occluders;
uniform int horde_pyramid_level;
#endif

float nearness_at(ivec2 pixel) {
    vec2 screen = (vec2(pixel) + 0.5) / vec2(HORDE_TARGET_SIZE) * 2.0 - 1.0;
    ivec2 texel = HORDE_OCCLUDER_ORIGIN + ivec2(pixel.x, HORDE_OCCLUDERS_FLIPPED ? HORDE_TARGET_SIZE.y - 1 - pixel.y : pixel.y);
    float depth = (texelFetch(horde_occluders, texel, 0).x - HORDE_DEPTH_RANGE.x) / HORDE_DEPTH_RANGE.y;
    // A step of a 16-bit depth further away, so that rounding never hides what would pass the depth test.
    return (depth - dot(HORDE_TO_DEPTH.xyw, vec3(screen, 1.0))) / HORDE_TO_DEPTH.z -
           1.0 / 65535.0 / abs(HORDE_TO_DEPTH.z * HORDE_DEPTH_RANGE.y);
}

void main() {
    ivec2 square = ivec2(gl_GlobalInvocationID.xy);
    int level = horde_pyramid_level, side = level == 0 ? 4 : 2;
    if (any(greaterThanEqual(square, pyramid_size(level)))) {
        return;
    }
    ivec2 last = (level == 0 ? HORDE_TARGET_SIZE : pyramid_size(level - 1)) - 1;
    float farthest = 3e38;
    for (int index = 0; index < side * side; index++) {
        ivec2 part = min(square * side + ivec2(index % side, index / side), last);
        farthest = min(farthest, level == 0 ? nearness_at(part) : horde_pyramid[pyramid_index(level - 1, part)]);
    }
    horde_pyramid[pyramid_index(level, square)] = farthest;
}

#else
// Whether the host has drawn something nearer over every pixel that the sphere may cover.
bool is_occluded(vec3 center, float radius) {
    mat4 rows = transpose(HORDE_TO_RASTER);
    vec4 middle = HORDE_TO_RASTER * vec4(center, 1.0);
    vec4 reach = radius * vec4(length(rows[0].xyz), length(rows[1].xyz), length(rows[2].xyz), length(rows[3].xyz));
    vec4 low = middle - reach, high = middle + reach;
    if (HORDE_PYRAMID_BASE == 0 || low.w <= 0.0) {
        return false;
    }
    vec2 half_size = vec2(HORDE_TARGET_SIZE) * 0.5, last = vec2(HORDE_TARGET_SIZE - 1);
    ivec2 from = ivec2(clamp((min(low.xy / low.w, low.xy / high.w) + 1.0) * half_size, vec2(0.0), last));
    ivec2 to = ivec2(clamp((max(high.xy / low.w, high.xy / high.w) + 1.0) * half_size, vec2(0.0), last));
    // The level at which the box is within 3 by 3 squares.
    int level = max(findMSB(max(to.x - from.x, to.y - from.y)) - 2, 0);
    float farthest = 3e38;
    for (int y = from.y >> (level + 2); y <= to.y >> (level + 2); y++) {
        for (int x = from.x >> (level + 2); x <= to.x >> (level + 2); x++) {
            farthest = min(farthest, horde_pyramid[pyramid_index(level, ivec2(x, y))]);
        }
    }
    return high.z / low.w < farthest;
}
#endif

// Kernels 3 to 6: rasterise meshes and sprites, work out each pixel's surface, and hand the depths over.
HORDE_DECLARE_CLUSTERS;
// A depth key for each pixel, all 0 between passes.
layout(std430, binding = HORDE_SLOT(3, 23)) buffer HordePixels { uint horde_pixels[]; };
// Holds each pixel's triangle id, until the last kernel puts the keys in it.
layout(r32ui, binding = HORDE_SLOT(2, 25)) uniform highp uimage2D horde_pixel_image;
const uint NO_TRIANGLE = 0xFFFFFFFFu;

uint key_index(ivec2 pixel) {
    return uint(pixel.y * HORDE_TARGET_SIZE.x + pixel.x);
}

// A vertex on the screen: x and y in 256ths of a pixel, as the hardware snaps them; the bits of its nearness and of 1/w.
ivec4 project(vec3 position) {
    vec4 raster = HORDE_TO_RASTER * vec4(position, 1.0);
    float inverse_w = 1.0 / raster.w;
    vec2 place = (raster.xy * inverse_w + 1.0) * vec2(HORDE_TARGET_SIZE * 128);
    return ivec4(floor(place + 0.5), floatBitsToInt(raster.z * inverse_w), floatBitsToInt(inverse_w));
}

float cross2(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

// The weights of three projected vertices at a point, corrected for perspective. They are not normalised.
vec3 weights_at(ivec4 a, ivec4 b, ivec4 c, ivec2 pixel) {
    ivec2 point = pixel * 256 + 128;
    vec2 to_a = vec2(a.xy - point), to_b = vec2(b.xy - point), to_c = vec2(c.xy - point);
    return vec3(cross2(to_b, to_c), cross2(to_c, to_a), cross2(to_a, to_b)) * intBitsToFloat(ivec3(a.w, b.w, c.w));
}

#if HORDE_KERNEL == 4 || HORDE_KERNEL == 5
layout(rgba32ui, binding = HORDE_SLOT(1, 26)) writeonly uniform highp uimage2D horde_surface_image;

// 16 bytes: colour and shadow reach as halves, an octahedral normal, and emission as 9 bits each with one exponent.
void store_surface(ivec2 pixel, vec3 normal, vec3 color, vec3 emissive, float shadow_reach) {
    normal /= abs(normal.x) + abs(normal.y) + abs(normal.z);
    vec2 signs = mix(vec2(-1.0), vec2(1.0), greaterThanEqual(normal.xy, vec2(0.0)));
    vec2 folded = normal.z < 0.0 ? (1.0 - abs(normal.yx)) * signs : normal.xy;
    int exponent = clamp((floatBitsToInt(max(emissive.r, max(emissive.g, emissive.b))) >> 23) - 126, -15, 16);
    uvec3 glow = uvec3(clamp(emissive * exp2(float(9 - exponent)) + 0.5, 0.0, 511.0));
    imageStore(horde_surface_image, pixel,
               uvec4(packHalf2x16(color.rg), packHalf2x16(vec2(color.b, shadow_reach)), packSnorm2x16(folded),
                     glow.r | glow.g << 9 | glow.b << 18 | uint(exponent + 15) << 27));
}

// 16 more bytes, in the right half of the image, if the host asked for motion vectors or a surface's identity. The
// material takes the low bytes of the UV.
void store_identity(ivec2 pixel, uint instance, uint material, vec2 uv, vec3 position, vec3 previous) {
    if ((horde_shader & 327680) != 0) {
        uvec2 bits = floatBitsToUint(uv) & ~255u | uvec2(material, material >> 8) & 255u;
        uint motion = (horde_shader & 262144) != 0 ? packHalf2x16(horde_motion_between(previous, position)) : 0u;
        imageStore(horde_surface_image, pixel + ivec2(HORDE_TARGET_SIZE.x, 0), uvec4(instance, motion, bits));
    }
}
#endif

#if HORDE_KERNEL == 3 || HORDE_KERNEL == 4
layout(local_size_x = 64) in;
// One program runs both passes, so that the second computes exactly the depths of the first.
#ifndef HORDE_PORTABLE
uniform bool horde_second_pass;
#endif

// Called for each pixel whose centre a triangle covers, if the triangle may be the nearest so far or, in the second
// pass, is the nearest of all.
void cover(ivec2 pixel, uint key);

// A pixel centre that lies on an edge belongs to just one of the two triangles that share it. The edge functions are
// in units of a whole pixel's step, which keeps them exact and within 32 bits. Threads that share a triangle each take
// the pixels that are `stride` apart, from their own `offset`.
void rasterise(ivec3 a, ivec3 b, ivec3 c, bool cull_clockwise, bool cull_counter_clockwise, ivec2 offset, ivec2 stride) {
    ivec2 first = max((min(a.xy, min(b.xy, c.xy)) + 127) >> 8, 0) + offset;
    ivec2 last = min((max(a.xy, max(b.xy, c.xy)) - 128) >> 8, HORDE_TARGET_SIZE - 1);
    vec2 ab = vec2(b.xy - a.xy), ac = vec2(c.xy - a.xy);
    float area = cross2(ab, ac);
    if (any(greaterThan(first, last)) || area == 0.0 || (area < 0.0 ? cull_clockwise : cull_counter_clockwise)) {
        return;
    }
    ivec3 xs = ivec3(a.x, b.x, c.x) - (first.x * 256 + 128), ys = ivec3(a.y, b.y, c.y) - (first.y * 256 + 128);
    int winding = area < 0.0 ? -1 : 1;
    ivec3 step_x = (ys - ys.yzx) * winding, step_y = (xs.yzx - xs) * winding;
    ivec3 excluded = ivec3(lessThan(step_x, ivec3(0))) | ivec3(equal(step_x, ivec3(0))) & ivec3(lessThan(step_y, ivec3(0)));
    ivec3 row = step_x * (-xs >> 8) + step_y * (-ys >> 8) + ((step_x * (-xs & 255) + step_y * (-ys & 255) - excluded) >> 8);

    float nearness = intBitsToFloat(a.z), to_b = intBitsToFloat(b.z) - nearness, to_c = intBitsToFloat(c.z) - nearness;
    vec2 slopes = vec2(to_b * ac.y - to_c * ab.y, to_c * ab.x - to_b * ac.x) * (256.0 / area);
    nearness += HORDE_SLOPE_OFFSET * max(abs(slopes.x), abs(slopes.y));
    vec2 from_a = vec2(-xs.x, -ys.x) * (1.0 / 256.0);
    step_x *= stride.x;
    step_y *= stride.y;
    ivec3 edges = row;
#if HORDE_KERNEL == 3
    ivec3 falling = (step_x - 1) >> 31;
    vec3 steps_per_unit = vec3(~falling & 1) / vec3(-max(step_x, 1));
    float most_steps = float(last.x - first.x) / float(stride.x);
#endif
    // One loop and not two, so that threads with boxes of other shapes stay in step.
    for (ivec2 pixel = first; pixel.y <= last.y;) {
        if ((edges.x | edges.y | edges.z) >= 0) {
            uint key = horde_key_of(nearness + dot(slopes, from_a + vec2(pixel - first)));
            // An atomic needs no wait, as a read does. Only a sprite gains by reading first: it may skip its texel.
            uint nearest = horde_second_pass || HORDE_KERNEL == 4 ? horde_pixels[key_index(pixel)] : 0u;
            if (horde_second_pass ? key == nearest : key > nearest) {
                cover(pixel, key);
            }
        }
        edges += step_x;
#if HORDE_KERNEL == 3
        // A row ends where it leaves the triangle, and the next starts no later than where it enters. A mesh has long,
        // thin triangles; a sprite's fill half their box, and gain nothing by this.
        ivec3 left = edges & falling;
        if ((pixel.x += stride.x) > last.x || (left.x | left.y | left.z) < 0) {
            vec3 steps = vec3(row += step_y) * steps_per_unit;
            int skipped = int(clamp(max(steps.x, max(steps.y, steps.z)) + 0.99, 0.0, most_steps));
            pixel = ivec2(first.x + skipped * stride.x, pixel.y + stride.y);
            edges = row + step_x * skipped;
        }
#else
        if ((pixel.x += stride.x) > last.x) {
            pixel = ivec2(first.x, pixel.y + stride.y);
            edges = row += step_y;
        }
#endif
    }
}
#endif

#if HORDE_KERNEL == 3
// A group takes one cluster of one instance: it poses the cluster's vertices once each, and shares out its triangles.
shared ivec3 corners[256];
uint triangle_id;

void cover(ivec2 pixel, uint key) {
    if (horde_second_pass) {
        imageStore(horde_pixel_image, pixel, uvec4(triangle_id));
    } else {
        atomicMax(horde_pixels[key_index(pixel)], key);
    }
}

void main() {
    uint group = horde_group_index(), pair = 0u;
    HORDE_UNROLL for (int bit = 4; bit >= 0; bit--) {
        uint stride = 1u << bit;
        pair += group >= horde_state.group_ends[pair + stride - 1u] ? stride : 0u;
    }
    bool in_use = group < horde_state.group_ends[31];
    group -= pair > 0u ? horde_state.group_ends[pair - 1u] : 0u;
    uint level = pair / 2u * 4u, cluster_count = max(horde_clusters[level + 1u], 1u), entry = group / cluster_count;
    uint cluster = horde_clusters[level] + (group - entry * cluster_count) * 4u;
    uint vertices = horde_clusters[cluster], counts = in_use ? horde_clusters[cluster + 1u] : 0u;
    uint slot = in_use ? horde_list_at(horde_state.firsts[pair * 2u + 1u] + entry) : 0u;
    horde_look look = horde_instance_look(slot);
    in_use = in_use && horde_wears(look, horde_clusters[cluster + 3u]);
    uint vertex_count = counts & 0x7FFFu, triangle_count = in_use ? counts >> 16 : 0u;
    if (in_use) {
        horde_instance instance = horde_read_instance(slot);
        horde_clips clips = horde_find_clips(instance, false);
        for (uint index = gl_LocalInvocationIndex; index < vertex_count; index += 64u) {
            uint vertex = horde_clusters[vertices + index];
            if (horde_wears(look, vertex >> 25)) {
                corners[index] = project(horde_pose_source(instance, clips, horde_read_source(vertex & 0x1FFFFFFu)).position).xyz;
            }
        }
    }
    barrier();
    bool clockwise = ((pair & 1u) != 0u) != HORDE_FLIP_WINDING;
    bool casts_cloth = (horde_shader & 4194304) != 0 && HORDE_SHADOW_PASS && (counts & 0x8000u) != 0u;
    uint first_id = horde_state.first_ids[pair] + entry * horde_clusters[level + 3u] + horde_clusters[cluster + 2u];
    for (uint index = gl_LocalInvocationIndex; index < triangle_count; index += 64u) {
        uint three = horde_clusters[vertices + vertex_count + index];
        triangle_id = first_id + index;
        bool one_sided = three >> 31 == 0u && !casts_cloth;
        if (horde_wears(look, three >> 24 & 127u)) {
            rasterise(corners[three & 255u], corners[three >> 8 & 255u], corners[three >> 16 & 255u],
                      one_sided && !clockwise, one_sided && clockwise, ivec2(0), ivec2(1));
        }
    }
}

#elif HORDE_KERNEL == 4
// A thread takes a small sprite, or a share of a large one. The second pass stores surfaces at once, having all it needs.
#define HORDE_VERTEX
#define HORDE_FRAGMENT
#include "horde_sprite.glsl"
horde_look look;
horde_sprite sprite;
ivec4 corner_a, corner_b, corner_c;
mat3 texels, places, past_places;

void cover(ivec2 pixel, uint key) {
    vec3 weights = weights_at(corner_a, corner_b, corner_c, pixel);
    vec3 texel = vec3((texels * weights).xy / (weights.x + weights.y + weights.z), sprite.texel.z);
    if (!horde_sprite_covers(texel, look)) {
        return;
    }
    if (horde_second_pass) {
        uvec4 dyes = horde_instance_dyes(sprite.instance);
        horde_sprite_surface surface = horde_sprite_fragment(texel, sprite.style, look, dyes);
        store_surface(pixel, surface.normal, surface.color, surface.emissive, sprite.shadow_reach);
        weights /= weights.x + weights.y + weights.z;
        store_identity(pixel, sprite.instance, 65535u, vec2(0.0), places * weights, past_places * weights);
        imageStore(horde_pixel_image, pixel, uvec4(NO_TRIANGLE));
    } else {
        atomicMax(horde_pixels[key_index(pixel)], key);
    }
}

void main() {
    uint group = horde_group_index(), large_groups = horde_large_sprite_groups();
    bool large = group < large_groups;
    uint bin = large ? HORDE_LARGE_SPRITE_BIN : HORDE_SMALL_SPRITE_BIN;
    ivec2 stride = large ? HORDE_SPRITE_THREADS : ivec2(1);
    int thread = int(gl_LocalInvocationIndex);
    ivec2 offset = ivec2(thread, thread / stride.x) % stride;
    uint entry = (large ? group * HORDE_LARGE_SPRITES_IN_GROUP : (group - large_groups) * 64u) + uint(thread / (stride.x * stride.y));
    if (entry >= horde_state.counts[bin]) {
        return;
    }
    uint instance = horde_list_at(horde_state.firsts[bin] + entry);
    look = horde_instance_look(instance);
    sprite = horde_sprite_vertex(instance, false, 0u);
    horde_sprite right = horde_sprite_vertex(instance, false, 1u), top = horde_sprite_vertex(instance, false, 2u);
    horde_sprite opposite = horde_sprite_vertex(instance, false, 3u);
    ivec4 last = project(opposite.position);
    corner_a = project(sprite.position);
    corner_b = project(right.position);
    corner_c = project(top.position);
    texels = mat3(sprite.texel, right.texel, top.texel);
    places = past_places = mat3(sprite.position, right.position, top.position);
    // A corner that slid along the ground as far as the eye has no place on the screen.
    if (min(min(corner_a.w, corner_b.w), min(corner_c.w, last.w)) <= 0) {
        return;
    }
    for (int triangle = 0; triangle < 2; triangle++) {
#if (HORDE_POSSIBLE & 262144) != 0
        for (int corner = 0; horde_second_pass && corner < 3; corner++) {
            past_places[corner] = horde_previous_point(instance, places[corner]);
        }
#endif
        rasterise(corner_a.xyz, corner_b.xyz, corner_c.xyz, false, false, offset, stride);
        places[0] = opposite.position;
        corner_a = last;
        texels[0] = opposite.texel;
    }
}

#elif HORDE_KERNEL == 5
// Dispatched once for each set of textures: a thread takes one pixel, if its triangle's material uses that set.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = HORDE_SLOT(2, 24)) readonly buffer HordeVertices { uint horde_vertices[]; }; // five words each
#ifndef HORDE_PORTABLE
uniform uint horde_texture_set;
#endif
int horde_material_shader;
vec4 horde_material[8];
#define HORDE_SAMPLE(image, uv, uv_slopes) textureGrad(image, uv, (uv_slopes)[0], (uv_slopes)[1])
#include "material.glsl"

vec3 normalised(vec3 weights) {
    return weights / (weights.x + weights.y + weights.z);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, HORDE_TARGET_SIZE)) || horde_pixels[key_index(pixel)] == 0u) {
        return;
    }
    uint id = imageLoad(horde_pixel_image, pixel).x, pair = 0u;
    if (id == NO_TRIANGLE) {
        return;
    }
    HORDE_UNROLL for (int bit = 4; bit >= 0; bit--) {
        uint stride = 1u << bit;
        pair += id >= horde_state.first_ids[pair + stride] ? stride : 0u;
    }
    id -= horde_state.first_ids[pair];
    uint level = pair / 2u * 4u, entry = id / horde_clusters[level + 3u];
    uint triangle = horde_clusters[level + 2u] + (id - entry * horde_clusters[level + 3u]) * 4u;
    uint slot = horde_list_at(horde_state.firsts[pair * 2u + 1u] + entry), material = horde_clusters[triangle + 3u];
    uint variant = horde_instance_look(slot).variant;
    material = variant == 0u ? material : horde_clusters[horde_clusters[65] + (variant - 1u) * horde_clusters[66] + material];
    uint rows = horde_clusters[64] + material * 34u;
    if (horde_clusters[rows + 33u] != horde_texture_set) {
        return;
    }
    horde_instance instance = horde_read_instance(slot);
    horde_clips clips = horde_find_clips(instance, false);
    mat3 positions, normals, colors, past = mat3(0.0);
    mat3x2 uvs;
    HORDE_UNROLL for (uint corner = 0u; corner < 3u; corner++) {
        uint at = horde_clusters[triangle + corner] * 5u, vertex = horde_vertices[at];
        horde_pose pose = horde_pose_source(instance, clips, horde_read_source(vertex));
        positions[corner] = pose.position;
#if (HORDE_POSSIBLE & 262144) != 0
        past[corner] = horde_previous_position(slot, vertex);
#endif
        normals[corner] = pose.normal;
        uvs[corner] = uintBitsToFloat(uvec2(horde_vertices[at + 1u], horde_vertices[at + 2u]));
        colors[corner] = vec3(unpackUnorm2x16(horde_vertices[at + 3u]), unpackUnorm2x16(horde_vertices[at + 4u]).x);
    }
    ivec4 a = project(positions[0]), b = project(positions[1]), c = project(positions[2]);
    vec3 weights = weights_at(a, b, c, pixel);
    float area = weights.x + weights.y + weights.z;
    bool front = (area < 0.0) == (((pair & 1u) != 0u) != HORDE_FLIP_WINDING);
    // This program may round a vertex another way than the rasteriser's did, and a sliver then misses the pixel.
    bool flat_triangle = area == 0.0;
    weights = flat_triangle ? vec3(1.0 / 3.0) : weights / area;
    mat2x3 slopes = flat_triangle ? mat2x3(0.0)
                                  : mat2x3(normalised(weights_at(a, b, c, pixel + ivec2(1, 0))) - weights,
                                           normalised(weights_at(a, b, c, pixel + ivec2(0, 1))) - weights);
    weights = normalised(max(weights, 0.0));
    vec2 uv = uvs * weights;
    store_identity(pixel, slot, material, uv, positions * weights, past * weights);
    positions = mat3(vec3(0.0), positions[1] - positions[0], positions[2] - positions[0]);
    horde_material_shader = int(horde_clusters[rows + 32u]);
    HORDE_UNROLL for (uint row = 0u; row < 8u; row++, rows += 4u) {
        horde_material[row] = uintBitsToFloat(uvec4(horde_clusters[rows], horde_clusters[rows + 1u],
                                                    horde_clusters[rows + 2u], horde_clusters[rows + 3u]));
    }
    vec3 normal = normalize(normals * weights), emissive;
    vec3 color = horde_base_color(uv, uvs * slopes).rgb * (colors * weights);
    color = horde_apply_dyes(color, slot, uv, uvs * slopes) * instance.tint;
    horde_apply_material(uv, uvs * slopes, positions * slopes, front, normal, color, emissive);
    store_surface(pixel, normal, color, emissive, 0.0);
}

#else
// Moves the keys to a texture, which any fragment shader can read, and leaves the buffer clear for the next pass.
layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, HORDE_TARGET_SIZE))) {
        imageStore(horde_pixel_image, pixel, uvec4(horde_pixels[key_index(pixel)]));
        horde_pixels[key_index(pixel)] = 0u;
    }
}
#endif

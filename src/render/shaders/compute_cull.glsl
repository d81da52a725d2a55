// Kernels 0 to 2: give each instance a bin, lay the bins out, and list the instances.
uint key_count_at(uint bin) {
    return horde_state.draw_count * 6u + bin * HORDE_LOOK_KEYS;
}

uint key_place_at(uint bin) {
    return key_count_at(HORDE_LOOK_BINS + bin);
}

#if HORDE_KERNEL != 0 && !defined(HORDE_PORTABLE)
layout(r32ui, binding = 0) writeonly uniform highp uimage2DArray horde_list_image;
#define horde_list_store(index, value) imageStore(horde_list_image, horde_list_place(index), uvec4(value))
#endif

#if HORDE_KERNEL != 1
layout(local_size_x = 128) in;

// A byte for each instance: its bin, plus HIDDEN if it is not drawn. It stays for the next frame's choice of level.
// A group has 512 instances, and a thread every 128th of them, so that neighbouring threads read neighbouring rows.
layout(std430, binding = HORDE_SLOT(2, 21)) buffer HordeBins { uint horde_bins[]; };
const uint HIDDEN = 128u;
shared uint bin_counts[HORDE_BINS];

uint instance_of(uint quarter) {
    return horde_group_index() * 512u + quarter * 128u + gl_LocalInvocationIndex;
}

// Counts an instance, or lists it, under the body and under each piece that it wears.
void add_to_keys(uint bin, uint instance) {
    horde_look look = horde_instance_look(instance);
    for (uint piece = 0xFFFFFFFFu; piece != 64u;) {
        uint key = (piece + 1u) * HORDE_VARIANT_COUNT + look.variant;
#if HORDE_KERNEL == 0
        atomicAdd(horde_state.rest[key_count_at(bin) + key], 1u);
#else
        horde_list_store(atomicAdd(horde_state.rest[key_place_at(bin) + key], 1u), instance);
#endif
        uvec2 left = look.pieces;
        piece = left.x != 0u ? uint(findLSB(left.x)) : left.y != 0u ? 32u + uint(findLSB(left.y)) : 64u;
        look.pieces &= left - (left.x != 0u ? uvec2(1u, 0u) : uvec2(0u, 1u));
    }
}
#endif

#if HORDE_KERNEL == 0
// Edge functions are exact in 32 bits for a triangle this far across.
const float MAX_RADIUS_PIXELS = 400.0, MAX_SPRITE_PIXELS = 128.0;
// A dispatch lasts as long as its slowest thread, so one thread fills a whole sprite only up to this size.
const float SMALL_SPRITE_PIXELS = 10.0;

// What to add to the hardware's bin. Compute does no clipping, so it takes only those that are clear of the near plane.
uint choose_rasteriser(horde_instance instance, uint level, float scale, float radius) {
    vec4 center = vec4(instance.position, 1.0);
    bool sprite = level == HORDE_LEVEL_SPRITE;
    float w = dot(HORDE_W_PLANE, center) - length(HORDE_W_PLANE.xyz) * radius;
    float pixels = HORDE_PIXELS_PER_UNIT / w, size = HORDE_ASSET_SIZE * scale * pixels;
    bool small = sprite ? size < min(MAX_SPRITE_PIXELS, HORDE_PIXELS_PER_TRIANGLE)
                        : size * size < HORDE_PIXELS_PER_TRIANGLE * float(HORDE_LEVEL_TRIANGLES(level & 15u));
    bool suits = small && w > 0.0 && radius * pixels < MAX_RADIUS_PIXELS && dot(HORDE_NEAR_PLANE, center) > radius;
    return !suits ? 0u : sprite && size > SMALL_SPRITE_PIXELS ? HORDE_LARGE_SPRITE_BIN - HORDE_SPRITE_BIN : 1u;
}

uint choose_bin(uint index, uint last_bin) {
    uint level = index < HORDE_INSTANCE_COUNT ? horde_cull_instance(index, last_bin / 4u) : HORDE_LEVEL_CULLED;
    if (level == HORDE_LEVEL_CULLED) {
        return last_bin | HIDDEN;
    }
    horde_instance instance = horde_read_record(index);
    float scale = horde_largest_scale(instance), radius = scale * horde_instance_radius(instance);
    radius *= level == HORDE_LEVEL_SPRITE ? 1.5 : 1.0; // a quad's corners stick out of the sphere
    bool mirrored = ((instance.scale.x < 0.0) != (instance.scale.y < 0.0)) != (instance.scale.z < 0.0);
    uint bin = level == HORDE_LEVEL_SPRITE ? HORDE_SPRITE_BIN : level * 4u + (mirrored ? 2u : 0u);
    // Only the hardware can ask the host's hook about each fragment.
    bool hooked = (horde_shader & 131072) != 0 && (horde_instance_look(index).layers & HORDE_DISCARD_LAYERS) != 0u;
    uint rasteriser = hooked ? 0u : choose_rasteriser(instance, level, scale, radius);
    return bin | (is_occluded(instance.position, radius) ? HIDDEN : rasteriser);
}

void main() {
    uint thread = gl_LocalInvocationIndex, word = horde_group_index() * 128u + thread;
    if (thread < HORDE_BINS) {
        bin_counts[thread] = 0u;
    }
    barrier();
    uint last_bins = horde_state.keeps_levels != 0u ? horde_bins[word] : 0u, bins = 0u;
    for (uint quarter = 0u; quarter < 4u; quarter++) {
        uint bin = choose_bin(instance_of(quarter), last_bins >> 8u * quarter & (HIDDEN - 1u));
        bins |= bin << 8u * quarter;
        if (bin < HIDDEN) {
            atomicAdd(bin_counts[bin], 1u);
        }
        if (bin < HORDE_SPRITE_BIN && HORDE_LOOK_KEYS != 0u) {
            add_to_keys(bin, instance_of(quarter));
        }
    }
    horde_bins[word] = bins;
    barrier();
    if (thread < HORDE_BINS && bin_counts[thread] != 0u) {
        atomicAdd(horde_state.counts[thread], bin_counts[thread]);
    }
}

#elif HORDE_KERNEL == 1
// A thread takes one pair of bins, the hardware's and compute's; the last two take the sprites'.
layout(local_size_x = 34) in;
shared uint list_end, left_to_hardware;
HORDE_DECLARE_CLUSTERS;
#ifndef HORDE_TRIANGLE_IDS // a test cannot draw this many
#define HORDE_TRIANGLE_IDS 0xFFFFFFF0u
#endif

uvec2 in_rows(uint groups) {
    return uvec2(min(groups, 32768u), (groups + 32767u) / 32768u);
}

void plan_dispatches() {
    uint groups = 0u, ids = 0u;
    left_to_hardware = 0u;
    for (uint pair = 0u; pair < 32u; pair++) {
        uint count = horde_state.counts[pair * 2u + 1u], triangles = horde_clusters[pair / 2u * 4u + 3u];
        // Each triangle needs an id of 32 bits. When they run out, the hardware draws the bin.
        if (triangles != 0u && count > (HORDE_TRIANGLE_IDS - ids) / triangles) {
            left_to_hardware |= 1u << pair;
            count = 0u;
        }
        horde_state.first_ids[pair] = ids;
        ids += count * triangles;
        groups += count * horde_clusters[pair / 2u * 4u + 1u];
        horde_state.group_ends[pair] = groups;
    }
    uvec2 meshes = in_rows(groups);
    uvec2 sprites = in_rows(horde_large_sprite_groups() + (horde_state.counts[HORDE_SMALL_SPRITE_BIN] + 63u) / 64u);
    horde_state.mesh_groups = uvec4(meshes.x, meshes.y, 1u, 0u);
    horde_state.sprite_groups = uvec4(sprites.x, sprites.y, 1u, 0u);
    uint any_pixels = meshes.x + sprites.x > 0u ? 1u : 0u;
    uvec2 tiles = uvec2(HORDE_TARGET_SIZE + 7) / 8u;
    horde_state.pixel_groups = uvec4(tiles.x, tiles.y, any_pixels, 0u);
    horde_state.pixel_draw = uvec4(3u, any_pixels, 0u, 0u);
    horde_state.left_to_hardware = left_to_hardware;
}

void move_to_hardware(uint bin, uint keys) {
    horde_state.counts[bin] += horde_state.counts[bin + 1u];
    horde_state.counts[bin + 1u] = 0u;
    for (uint at = key_count_at(bin); at < key_count_at(bin) + keys; at++) {
        horde_state.rest[at] += horde_state.rest[at + keys];
        horde_state.rest[at + keys] = 0u;
    }
}

void place_bin(uint bin, uint keys) {
    uint total = horde_state.counts[bin];
    for (uint key = 0u; key < keys; key++) {
        total += horde_state.rest[key_count_at(bin) + key];
    }
    uint next = atomicAdd(list_end, total);
    horde_state.firsts[bin] = next;
    next += horde_state.counts[bin];
    for (uint key = 0u; key < keys; key++) {
        horde_state.rest[key_place_at(bin) + key] = next;
        next += horde_state.rest[key_count_at(bin) + key];
    }
}

void fill_draw(uint draw, uint source, uint keys) {
    uint bin = source & 255u, first = horde_state.firsts[bin], count = horde_state.counts[bin];
    if (keys != 0u) {
        uint key = source >> 16, last = key + (source >> 8 & 255u) - 1u;
        first = horde_state.rest[key_place_at(bin) + key];
        count = horde_state.rest[key_place_at(bin) + last] + horde_state.rest[key_count_at(bin) + last] - first;
    }
    horde_state.rest[draw * 6u + 1u] = bin == HORDE_SPRITE_BIN ? (count + 31u) / 32u : count;
    horde_list_store(draw * 2u, first);
    horde_list_store(draw * 2u + 1u, count);
}

void main() {
    uint pair = gl_LocalInvocationIndex, bin = pair * 2u;
    if (pair == 0u) {
        list_end = horde_state.draw_count * 2u;
        plan_dispatches();
    }
#ifndef VULKAN // where a barrier implies it
    memoryBarrierShared();
#endif
    barrier();
    uint keys = bin < HORDE_LOOK_BINS ? HORDE_LOOK_KEYS : 0u;
    if (pair < 32u && (left_to_hardware >> pair & 1u) != 0u) {
        move_to_hardware(bin, keys);
    }
    place_bin(bin, keys);
    place_bin(bin + 1u, keys);
    // The draws are in the order of their bins.
    uint draw = 0u, count = horde_state.draw_count;
    for (uint stride = 1u << uint(findMSB(count | 1u)); stride > 0u; stride >>= 1) {
        draw += draw + stride <= count && (horde_state.rest[(draw + stride) * 6u - 1u] & 254u) < bin ? stride : 0u;
    }
    for (; draw < count && (horde_state.rest[draw * 6u + 5u] & 254u) == bin; draw++) {
        fill_draw(draw, horde_state.rest[draw * 6u + 5u], keys);
    }
}

#else
shared uint bin_firsts[HORDE_BINS];

void main() {
    uint thread = gl_LocalInvocationIndex, bins = horde_bins[horde_group_index() * 128u + thread];
    for (uint shift = 0u; horde_state.left_to_hardware != 0u && shift < 32u; shift += 8u) {
        uint bin = bins >> shift & 255u;
        bins &= ~((bin < HORDE_SPRITE_BIN ? horde_state.left_to_hardware >> bin / 2u & 1u : 0u) << shift);
    }
    if (thread < HORDE_BINS) {
        bin_counts[thread] = 0u;
    }
    barrier();
    uvec4 places = uvec4(0u);
    HORDE_UNROLL for (uint quarter = 0u; quarter < 4u; quarter++) {
        uint bin = bins >> 8u * quarter & 255u;
        if (bin < HIDDEN) {
            places[quarter] = atomicAdd(bin_counts[bin], 1u);
        }
    }
    barrier();
    if (thread < HORDE_BINS && bin_counts[thread] != 0u) {
        bin_firsts[thread] = horde_state.firsts[thread] + atomicAdd(horde_state.filled[thread], bin_counts[thread]);
    }
    barrier();
    HORDE_UNROLL for (uint quarter = 0u; quarter < 4u; quarter++) {
        uint bin = bins >> 8u * quarter & 255u;
        if (bin < HIDDEN) {
            horde_list_store(bin_firsts[bin] + places[quarter], instance_of(quarter));
        }
        if (bin < HORDE_SPRITE_BIN && HORDE_LOOK_KEYS != 0u) {
            add_to_keys(bin, instance_of(quarter));
        }
    }
}
#endif

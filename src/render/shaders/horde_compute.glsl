// The kernels of the compute path, for GLSL 4.30 or ES 3.10. Define HORDE_KERNEL as a horde_kernel, and HORDE_SHADER as
// the renderer's `crowd_shader`, plus HORDE_SHADER_BONES for an asset that stores bones.
//
// Culling sorts the instances into bins. The hardware draws the bins of large triangles, by indirect draws. The rest
// are rasterised here, twice: first for each pixel's nearest depth, then for the triangle that has that depth. Each
// pixel's material is then worked out once, and a full-screen draw lights it and writes it to the host's target.
#define HORDE_RENDERER
#include "horde_cull.glsl"
#include "compute_common.glsl"

// OpenGL ES has few bindings, so the kernels reuse them. The portable shaders give each buffer and image its own.
#ifdef HORDE_PORTABLE
#define HORDE_SLOT(reused, own) own
#else
#define HORDE_SLOT(reused, own) reused
#endif

// The C struct horde_compute_state. `rest` has six words for each draw: an indirect draw's, and then its bin | its key
// count << 8 | its first key << 16. Then it has a count for each key of each bin, and then each one's place in the list.
layout(std430, binding = HORDE_SLOT(0, 19))
#if defined(HORDE_PORTABLE) && HORDE_KERNEL > 2
readonly // WebGPU lets no dispatch write the buffer that holds its arguments
#endif
buffer HordeState {
    uvec4 mesh_groups, sprite_groups, pixel_groups, pixel_draw; // indirect arguments
    uint draw_count, keeps_levels;
    uint left_to_hardware, unused; // a bit for each pair of bins
    uint counts[68], firsts[68], filled[68];
    uint group_ends[32], first_ids[32]; // of each bin of meshes that compute rasterises
    uint spare[224];
    uint rest[];
} horde_state;

// Dispatches wrap into rows of 32768, since one row holds at most 65535 groups.
uint horde_group_index() {
    return gl_WorkGroupID.y * 32768u + gl_WorkGroupID.x;
}

// They come first in the sprites' dispatch.
uint horde_large_sprite_groups() {
    return (horde_state.counts[HORDE_LARGE_SPRITE_BIN] + HORDE_LARGE_SPRITES_IN_GROUP - 1u) / HORDE_LARGE_SPRITES_IN_GROUP;
}

// Each level's first cluster, cluster count, first triangle and triangle count; then as clusters.c lays them out.
#define HORDE_DECLARE_CLUSTERS layout(std430, binding = HORDE_SLOT(1, 20)) readonly buffer HordeClusters { uint horde_clusters[]; }

#if HORDE_KERNEL == 0 || HORDE_KERNEL == 7
#include "compute_occlusion.glsl"
#endif
#if HORDE_KERNEL <= 2
#include "compute_cull.glsl"
#elif HORDE_KERNEL <= 6
#include "compute_raster.glsl"
#endif

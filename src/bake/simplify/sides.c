/* Most double-sided materials are so only by an exporter's default, and cost a GPU twice the triangles. */
#include "bake/simplify/picture.h"

/* A second draw call must gain at least this fraction of a material's faces, and this many. */
#define WORTH_A_DRAW 0.3f
#define FEWEST_FACES 40.0f

typedef struct tally {
    uint32_t faces, one_sided;
} tally;

/* Marks the points on an open border, which is the only way to see into a surface. Around any other point, each
 * neighbour follows it in as many faces as it precedes it, so sums of their hashes cancel. */
static void find_borders(const horde_shape *shape, uint64_t *borders) {
    for (uint32_t corner = 0; corner < 3 * shape->count; corner++) {
        uint64_t from = shape->corners[corner], to = shape->corners[corner - corner % 3 + (corner + 1) % 3];
        borders[from] += (to + 1) * (to + 1) * (to + 1);
        borders[to] -= (from + 1) * (from + 1) * (from + 1);
    }
}

static bool is_eligible(const horde_source *source, uint32_t material) {
    const horde_levels_input *input = source->input;
    if (material >= input->material_count) {
        return material == input->material_count + 1;
    }
    uint32_t flags = input->materials[material].flags;
    return (flags & HORDE_MATERIAL_DOUBLE_SIDED) && !(flags & HORDE_MATERIAL_MASKED);
}

bool horde_drop_back_sides(const horde_source *source, const horde_shape *shape, const bool *seen_from_behind,
                           horde_mesh *mesh, horde_scratch *scratch) {
    uint32_t plain = source->input->material_count;
    uint64_t *borders;
    bool *needs_back;
    tally *tallies;
    HORDE_ALLOC(scratch, borders, source->point_count);
    HORDE_ALLOC(scratch, needs_back, shape->count);
    HORDE_ALLOC(scratch, tallies, plain + 2);
    if (scratch->failed) {
        return false;
    }
    find_borders(shape, borders);
    for (uint32_t face = 0; face < shape->count; face++) {
        const uint32_t *corners = &shape->corners[3 * face];
        /* A pose that no view has may show the inside of a sleeve or a collar, but only its rim. */
        needs_back[face] = seen_from_behind[face] || borders[corners[0]] || borders[corners[1]] || borders[corners[2]];
        tallies[mesh->materials[face]].faces++;
        tallies[mesh->materials[face]].one_sided += !needs_back[face];
    }
    for (uint32_t face = 0; face < shape->count; face++) {
        uint32_t material = mesh->materials[face];
        tally own = tallies[material];
        bool worth_it = own.one_sided == own.faces ||
                        (float)own.one_sided >= horde_max(WORTH_A_DRAW * (float)own.faces, FEWEST_FACES);
        if (!needs_back[face] && is_eligible(source, material) && worth_it) {
            mesh->materials[face] = material < plain ? plain + 2 + material : plain;
        }
    }
    return true;
}

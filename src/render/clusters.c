/* The mesh as the compute path reads it: each level's opaque triangles, in clusters that one workgroup can pose.
 *
 * All is 32-bit words, and offsets count them.
 *
 * - For each of 16 levels: its first cluster, its cluster count, its first triangle, and its triangle count.
 * - A cluster: its vertices; vertex count | DOUBLE_SIDED | triangle count << 16; its first triangle's number.
 * - A triangle: three drawn vertices, and a material.
 * - A cluster's vertices: animated vertices, and then for each triangle three bytes that index those. */
#include "render/renderer.h"

#include "visibility/frustum.h"

enum {
    MAX_VERTICES = 256,
    MAX_TRIANGLES = 512,
    DOUBLE_SIDED = 0x8000,
    MIN_TRIANGLES = MAX_VERTICES / 3 /* in any cluster but a part's last */
};

typedef struct cluster {
    uint32_t vertices[MAX_VERTICES], triangles[MAX_TRIANGLES];
    uint32_t vertex_count, triangle_count;
} cluster;

static uint32_t local_index(const cluster *self, uint32_t vertex) {
    uint32_t index = self->vertex_count;
    while (index > 0 && self->vertices[index - 1] != vertex) {
        index--;
    }
    return index ? index - 1 : HORDE_NONE;
}

/* Takes triangles in their order, which the baker made local, until the next would not fit. */
static void fill_cluster(cluster *self, const horde_asset_info *info, const uint32_t *indices, uint32_t triangles) {
    self->vertex_count = self->triangle_count = 0;
    for (; self->triangle_count < triangles && self->triangle_count < MAX_TRIANGLES; indices += 3) {
        uint32_t before = self->vertex_count, packed = 0;
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t vertex = info->vertices[indices[corner]].animated, index = local_index(self, vertex);
            if (index == HORDE_NONE && self->vertex_count == MAX_VERTICES) {
                self->vertex_count = before;
                return;
            }
            if (index == HORDE_NONE) {
                self->vertices[index = self->vertex_count++] = vertex;
            }
            packed |= index << 8 * corner;
        }
        self->triangles[self->triangle_count++] = packed;
    }
}

static void append(horde_words *words, const uint32_t *values, uint32_t count) {
    HORDE_ASSERT(words->count + count <= words->capacity);
    memcpy(&words->items[words->count], values, count * sizeof *values);
    words->count += count;
}

static uint32_t most_clusters(const horde_level *level) {
    return level->triangle_count / MIN_TRIANGLES + level->part_count;
}

static void add_level(horde_words *words, uint32_t *header, const horde_asset_info *info, const horde_level *level) {
    header[0] = words->count;
    header[2] = header[0] + 4 * most_clusters(level);
    words->count = header[2] + 4 * level->triangle_count;
    for (uint32_t index = level->first_part; index < level->first_part + level->part_count; index++) {
        const horde_part *part = &info->parts[index];
        uint32_t flags = info->materials[part->material].flags;
        const uint32_t *indices = &info->indices[part->first_index];
        /* A masked part needs its texture to know what it covers, so the hardware draws it. */
        for (uint32_t left = flags & HORDE_MATERIAL_MASKED ? 0 : part->index_count / 3; left > 0;) {
            cluster next;
            fill_cluster(&next, info, indices, left);
            uint32_t *record = &words->items[header[0] + 4 * header[1]++];
            record[0] = words->count;
            record[1] = next.vertex_count | (flags & HORDE_MATERIAL_DOUBLE_SIDED ? DOUBLE_SIDED : 0) |
                        next.triangle_count << 16;
            record[2] = header[3];
            append(words, next.vertices, next.vertex_count);
            append(words, next.triangles, next.triangle_count);
            for (uint32_t triangle = 0; triangle < next.triangle_count; triangle++, indices += 3, left--) {
                record = &words->items[header[2] + 4 * header[3]++];
                memcpy(record, indices, 3 * sizeof *indices);
                record[3] = part->material;
            }
        }
    }
}

bool horde_model_build_clusters(horde_model *model, horde_memory *memory, const horde_asset_info *info) {
    uint32_t levels = info->level_count < HORDE_MAX_MESH_LEVELS ? info->level_count : HORDE_MAX_MESH_LEVELS;
    uint64_t words = 4 * HORDE_MAX_MESH_LEVELS + 4;
    for (uint32_t level = 0; level < levels; level++) {
        words += 4 * (uint64_t)most_clusters(&info->levels[level]) + 8 * (uint64_t)info->levels[level].triangle_count;
    }
    if (words > UINT32_MAX / 4 || !HORDE_RESERVE(memory, model->clusters, words)) {
        return false;
    }
    model->clusters.count = 4 * HORDE_MAX_MESH_LEVELS;
    for (uint32_t level = 0; level < levels; level++) {
        add_level(&model->clusters, &model->clusters.items[4 * (size_t)level], info, &info->levels[level]);
    }
    return true;
}

/* The mesh as the compute path reads it: each level's opaque triangles, in clusters that one workgroup can pose.
 *
 * All is 32-bit words, and offsets count them.
 *
 * - For each of 16 levels: its first cluster, its cluster count, its first triangle, and its triangle count.
 * - Where the materials start, and the table of each variant's materials; and how many materials there are.
 * - A cluster: its vertices; vertex count | whether it has cloth << 15 | triangle count << 16; its first triangle's
 *   number; and its piece, if all of it is one.
 * - A triangle: three drawn vertices, and a material.
 * - A cluster's vertices: animated vertex | piece << 25, and then for each triangle three bytes that index those, its
 *   piece in seven bits, and whether it is double-sided. Pieces share clusters, since a workgroup is slow to start.
 * - A material: its rows, its shader and its set of textures. */
#include "render/renderer.h"

#include "visibility/frustum.h"

enum {
    MAX_VERTICES = 256,
    MAX_TRIANGLES = 512,
    MIN_TRIANGLES = MAX_VERTICES / 3, /* in a full one */
    ANY_PIECE = 127,
    HEADER_WORDS = 4 * HORDE_MAX_MESH_LEVELS + 4,
    MATERIAL_WORDS = 4 * HORDE_MATERIAL_ROWS + 2
};

typedef struct cluster {
    uint32_t vertices[MAX_VERTICES], triangles[MAX_TRIANGLES];
    uint32_t vertex_count, triangle_count, piece;
    bool has_cloth;
} cluster;

static void append(horde_words *words, const void *values, uint32_t count) {
    HORDE_ASSERT(words->count + count <= words->capacity);
    memcpy(&words->items[words->count], values, count * sizeof(uint32_t));
    words->count += count;
}

static void finish_cluster(horde_words *words, uint32_t *header, cluster *self) {
    if (self->triangle_count) {
        const uint32_t record[4] = {words->count,
                                    self->vertex_count | (uint32_t)self->has_cloth << 15 | self->triangle_count << 16,
                                    header[3] - self->triangle_count, self->piece};
        memcpy(&words->items[header[0] + 4 * header[1]++], record, sizeof record);
        append(words, self->vertices, self->vertex_count);
        append(words, self->triangles, self->triangle_count);
    }
    self->vertex_count = self->triangle_count = 0;
    self->has_cloth = false;
}

/* Searches from the newest, since the baker made the order of triangles local. */
static uint32_t local_index(cluster *self, uint32_t vertex) {
    uint32_t index = self->vertex_count;
    while (index > 0 && self->vertices[index - 1] != vertex) {
        index--;
    }
    if (index == 0) {
        self->vertices[self->vertex_count] = vertex;
        index = ++self->vertex_count;
    }
    return index - 1;
}

static uint32_t most_clusters(const horde_level *level) {
    return level->triangle_count / MIN_TRIANGLES + 1;
}

static void add_part(horde_model *model, uint32_t *header, cluster *self, const horde_asset_info *info,
                     uint32_t index) {
    horde_words *words = &model->clusters;
    const horde_part *part = &info->parts[index];
    uint32_t piece = horde_part_piece(info, index) & ANY_PIECE, flags = info->materials[part->material].flags;
    /* A masked part needs its texture to know what it covers, so the hardware draws it. */
    for (uint32_t at = 0; at < part->index_count && !(flags & HORDE_MATERIAL_MASKED); at += 3) {
        const uint32_t *corners = &info->indices[part->first_index + at];
        if (self->vertex_count > MAX_VERTICES - 3 || self->triangle_count == MAX_TRIANGLES) {
            finish_cluster(words, header, self);
        }
        uint32_t packed = piece << 24 | (flags & HORDE_MATERIAL_DOUBLE_SIDED ? 1U << 31 : 0);
        for (uint32_t corner = 0; corner < 3; corner++) {
            packed |= local_index(self, piece << 25 | info->vertices[corners[corner]].animated) << 8 * corner;
        }
        self->piece = self->triangle_count == 0 || self->piece == piece ? piece : ANY_PIECE;
        self->has_cloth |= horde_is_cloth(model, info, part, info->vertices[corners[0]].animated);
        self->triangles[self->triangle_count++] = packed;
        const uint32_t record[4] = {corners[0], corners[1], corners[2], part->material};
        memcpy(&words->items[header[2] + 4 * header[3]++], record, sizeof record);
    }
}

static void add_level(horde_model *model, uint32_t *header, const horde_asset_info *info, const horde_level *level) {
    horde_words *words = &model->clusters;
    header[0] = words->count;
    header[2] = header[0] + 4 * most_clusters(level);
    words->count = header[2] + 4 * level->triangle_count;
    cluster next = {.piece = ANY_PIECE};
    for (uint32_t part = level->first_part; part < level->first_part + level->part_count; part++) {
        add_part(model, header, &next, info, part);
    }
    finish_cluster(words, header, &next);
}

/* Each set costs a pass over the screen, so a material joins any that has its textures or room for them. */
static uint32_t join_texture_set(horde_words *sets, const uint32_t *textures) {
    for (uint32_t first = 0;; first += HORDE_DRAW_TEXTURES) {
        uint32_t *set = &sets->items[first], role = 0;
        while (role < HORDE_DRAW_TEXTURES && (!set[role] || !textures[role] || set[role] == textures[role])) {
            role++;
        }
        if (role == HORDE_DRAW_TEXTURES) {
            for (role = 0; role < HORDE_DRAW_TEXTURES; role++) {
                set[role] |= textures[role];
            }
            sets->count += first == sets->count ? HORDE_DRAW_TEXTURES : 0;
            return first / HORDE_DRAW_TEXTURES;
        }
    }
}

static void add_materials(horde_model *model, const horde_asset_info *info) {
    horde_words *words = &model->clusters;
    uint32_t *header = &words->items[HEADER_WORDS - 4];
    header[0] = words->count;
    for (uint32_t index = 0; index < info->material_count; index++) {
        const horde_draw *material = &model->materials.items[index];
        bool masked = material->shader & HORDE_SHADER_MASKED;
        uint32_t set = masked ? HORDE_NONE : join_texture_set(&model->texture_sets, material->textures);
        append(words, material->material_rows, 4 * HORDE_MATERIAL_ROWS);
        append(words, (const uint32_t[]){material->shader, set}, 2);
    }
    header[1] = words->count;
    header[2] = info->material_count;
    if (info->variant_materials) {
        append(words, info->variant_materials, (info->variant_count - 1) * info->material_count);
    }
}

bool horde_model_build_clusters(horde_model *model, horde_memory *memory, const horde_asset_info *info) {
    uint32_t levels = info->level_count < HORDE_MAX_MESH_LEVELS ? info->level_count : HORDE_MAX_MESH_LEVELS;
    uint64_t words = HEADER_WORDS + (uint64_t)info->material_count * (MATERIAL_WORDS + info->variant_count);
    for (uint32_t level = 0; level < levels; level++) {
        words += 4 * (uint64_t)most_clusters(&info->levels[level]) + 8 * (uint64_t)info->levels[level].triangle_count;
    }
    if (words > UINT32_MAX / 4 ||
        !HORDE_RESERVE(memory, model->texture_sets, HORDE_DRAW_TEXTURES * (uint64_t)info->material_count) ||
        !HORDE_RESERVE(memory, model->clusters, words)) {
        return false;
    }
    model->clusters.count = HEADER_WORDS;
    for (uint32_t level = 0; level < levels; level++) {
        add_level(model, &model->clusters.items[4 * (size_t)level], info, &info->levels[level]);
    }
    add_materials(model, info);
    return true;
}

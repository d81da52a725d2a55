/* Finds one-sided cloth. Shadow passes cull back faces, which loses nothing on a closed surface, but would let light
 * through the back of an open one. */
#include "render/renderer.h"

#include "base/vector.h"

/* A surface is open if its border's length, squared, is this many times its area. A round hole of a twelfth of the
 * area reaches that, so a neck or a pair of eye sockets does not. */
#define OPEN_RATIO 1.0F

/* One for each animated vertex. */
typedef struct point {
    uint32_t welded; /* the first at the same place */
    uint32_t parent; /* in a union-find forest, whose trees are the connected surfaces */
    /* Over its triangles, the next corner less the previous one. This cancels inside a surface, and on a border it
     * spans the two edges that meet here. */
    float across[3];
    float area, border; /* at a root, of the whole surface */
} point;

typedef struct finder {
    const horde_asset_info *info;
    HORDE_ARRAY(float) positions;
    HORDE_ARRAY(point) points;
    horde_words slots; /* a hash table of places: one more than a vertex, or 0 */
} finder;

static const float *position_of(const finder *self, uint32_t vertex) {
    return &self->positions.items[(size_t)vertex * 3];
}

static void weld(finder *self) {
    for (uint32_t vertex = 0; vertex < self->info->animated_vertex_count; vertex++) {
        uint32_t bits[3], *slots = self->slots.items;
        memcpy(bits, position_of(self, vertex), sizeof bits);
        uint64_t hash = 0;
        for (int axis = 0; axis < 3; axis++) {
            hash = (hash ^ hash >> 29 ^ bits[axis]) * UINT64_C(0x9E3779B97F4A7C15);
        }
        /* The search is cut short, so that no file can make it slow. A vertex that is missed only adds border. */
        uint32_t slot = (uint32_t)(hash >> 32) % self->slots.capacity, welded = vertex;
        for (int tries = 0; tries < 64 && welded == vertex && slots[slot] != vertex + 1; tries++) {
            if (!slots[slot]) {
                slots[slot] = vertex + 1;
            } else if (memcmp((const void *)position_of(self, slots[slot] - 1), bits, sizeof bits) == 0) {
                welded = slots[slot] - 1;
            } else {
                slot = (slot + 1) % self->slots.capacity;
            }
        }
        self->points.items[vertex] = (point){.welded = welded, .parent = welded};
    }
}

static point *root_of(point *points, uint32_t vertex) {
    while (points[vertex].parent != vertex) {
        vertex = points[vertex].parent = points[points[vertex].parent].parent;
    }
    return &points[vertex];
}

static void add_triangle(finder *self, const uint32_t *indices) {
    point *points = self->points.items;
    uint32_t corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = points[self->info->vertices[indices[i]].animated].welded;
    }
    float sides[3][3], normal[3];
    for (int i = 0; i < 3; i++) {
        for (int axis = 0; axis < 3; axis++) {
            sides[i][axis] =
                position_of(self, corners[(i + 1) % 3])[axis] - position_of(self, corners[(i + 2) % 3])[axis];
            points[corners[i]].across[axis] += sides[i][axis];
        }
        root_of(points, corners[i])->parent = root_of(points, corners[0])->parent;
    }
    horde_cross(sides[0], sides[1], normal);
    points[corners[0]].area += horde_length(normal) / 2;
}

static bool is_one_sided(const horde_asset_info *info, const horde_part *part) {
    return !(info->materials[part->material].flags & HORDE_MATERIAL_DOUBLE_SIDED);
}

/* Coarser levels use the full mesh's animated vertices, so its answer serves for all. */
static bool mark_cloth(finder *self, bool *cloth) {
    const horde_asset_info *info = self->info;
    const horde_part *end = info->parts + info->levels[0].part_count;
    point *points = self->points.items;
    weld(self);
    for (const horde_part *part = info->parts; part < end; part++) {
        for (uint32_t at = 0; at < part->index_count; at += 3) {
            add_triangle(self, &info->indices[part->first_index + at]);
        }
    }
    for (uint32_t vertex = 0; vertex < info->animated_vertex_count; vertex++) {
        point *root = root_of(points, vertex);
        root->area += root == &points[vertex] ? 0 : points[vertex].area;
        root->border += horde_length(points[vertex].across) / 2;
    }
    bool any = false;
    for (const horde_part *part = info->parts; part < end; part++) {
        for (uint32_t at = 0; at < part->index_count && is_one_sided(info, part); at++) {
            uint32_t vertex = points[info->vertices[info->indices[part->first_index + at]].animated].welded;
            const point *root = root_of(points, vertex);
            any |= cloth[vertex] = root->border * root->border >= OPEN_RATIO * root->area;
        }
    }
    for (uint32_t vertex = 0; vertex < info->animated_vertex_count; vertex++) {
        cloth[vertex] = cloth[points[vertex].welded];
    }
    return any;
}

bool horde_model_find_cloth(horde_model *model, horde_memory *memory, const horde_asset *asset) {
    finder self = {.info = &asset->info};
    uint64_t count = asset->info.animated_vertex_count;
    bool ok = HORDE_RESERVE(memory, model->cloth, count) && HORDE_RESERVE(memory, self.positions, 3 * count) &&
              HORDE_RESERVE(memory, self.points, count) && HORDE_RESERVE(memory, self.slots, 2 * count);
    if (ok) {
        horde_asset_pose(asset, 0, 0, self.positions.items, NULL, NULL);
        model->asset_shader |= mark_cloth(&self, model->cloth.items) ? HORDE_SHADER_CLOTH : 0;
    }
    HORDE_RELEASE(memory, self.positions);
    HORDE_RELEASE(memory, self.points);
    HORDE_RELEASE(memory, self.slots);
    return ok;
}

bool horde_is_cloth(const horde_model *model, const horde_asset_info *info, const horde_part *part, uint32_t animated) {
    return model->cloth.items[animated] && is_one_sided(info, part);
}

/* Follows the tangents that a model supplies. The shaders derive theirs from positions and UVs, which costs no vertex
 * data. Where the two differ, each texel of the normal map is turned by that difference, and so gives the same normal.
 */
#include "bake/textures/plan.h"
#include "raster/mipmaps.h"

#include <stdlib.h>

#define UNNOTICED 0.9994F /* the cosine of 2 degrees */
#define DISAGREES 0.866F  /* of 30 */
#define FULL_TURN 6.2831853F

enum {
    DIRECTIONS = 12,  /* meshes share a map if their mean turns round to the same one of these */
    GRID_SIDE = 1024, /* the most that turns are resolved to */
    MOST_OVERDRAW = 16
};

/* Takes a supplied frame's X and Y to the derived frame's: Y times `flip`, and then a rotation. */
typedef struct turn {
    float cosine, sine, flip;
} turn;

typedef struct triangle {
    float uvs[3][2]; /* in the normal map */
    turn turns[3];
    float area;
} triangle;

/* Leaves the part of `vector` that is at right angles to `normal`, at unit length. */
static bool flatten(const float vector[3], const float normal[3], float result[3]) {
    float along = horde_dot(vector, normal) / horde_dot(normal, normal);
    for (int i = 0; i < 3; i++) {
        result[i] = vector[i] - normal[i] * along;
    }
    float length = horde_length(result);
    for (int i = 0; i < 3; i++) {
        result[i] /= length;
    }
    return horde_all_finite(result, 3);
}

/* As horde_apply_normal_map in material.glsl derives the frame. */
static turn find_turn(const float along_u[3], const float along_v[3], const float normal[3], const float tangent[4]) {
    float derived[3], supplied[3], across[3];
    if (!flatten(along_u, normal, derived) || !flatten(tangent, normal, supplied)) {
        return (turn){1, 0, 1};
    }
    horde_cross(normal, derived, across);
    float side = horde_dot(across, along_v) > 0 ? -1 : 1;
    return (turn){horde_dot(supplied, derived), side * horde_dot(supplied, across) / horde_length(normal),
                  tangent[3] < 0 ? -side : side};
}

static triangle read_triangle(const horde_rig_mesh *mesh, const float to_map[6], const uint32_t corners[3]) {
    triangle result = {.turns = {{1, 0, 1}, {1, 0, 1}, {1, 0, 1}}};
    float sides[2][3], steps[2][2], normal[3], along_u[3], along_v[3];
    for (int i = 0; i < 3; i++) {
        const float *uv = mesh->uvs + (size_t)corners[i] * 2;
        for (int axis = 0; axis < 2; axis++) {
            result.uvs[i][axis] = to_map[axis] * uv[0] + to_map[2 + axis] * uv[1] + to_map[4 + axis];
        }
    }
    for (int i = 0; i < 2; i++) {
        horde_subtract(mesh->positions + (size_t)corners[i + 1] * 3, mesh->positions + (size_t)corners[0] * 3,
                       sides[i]);
        steps[i][0] = result.uvs[i + 1][0] - result.uvs[0][0];
        steps[i][1] = result.uvs[i + 1][1] - result.uvs[0][1];
    }
    horde_cross(sides[0], sides[1], normal);
    result.area = horde_min(horde_length(normal), 1e30F);
    float determinant = steps[0][0] * steps[1][1] - steps[0][1] * steps[1][0];
    for (int i = 0; i < 3; i++) {
        along_u[i] = (sides[0][i] * steps[1][1] - sides[1][i] * steps[0][1]) / determinant;
        along_v[i] = (sides[1][i] * steps[0][0] - sides[0][i] * steps[1][0]) / determinant;
    }
    for (int i = 0; mesh->tangents && i < 3; i++) {
        result.turns[i] = find_turn(along_u, along_v, mesh->normals + (size_t)corners[i] * 3,
                                    mesh->tangents + (size_t)corners[i] * 4);
    }
    return result;
}

/* Weighted by area. The rotation is shorter than 1 if the turns differ. */
static turn mean_turn(const horde_rig_mesh *mesh, const horde_material *material) {
    double sums[3] = {0}, area = 0;
    for (uint32_t at = 0; mesh->tangents && at < mesh->index_count; at += 3) {
        triangle face = read_triangle(mesh, material->normal_transform, mesh->indices + at);
        for (int i = 0; i < 3; i++) {
            sums[0] += (double)face.turns[i].cosine * face.area;
            sums[1] += (double)face.turns[i].sine * face.area;
            sums[2] += (double)face.turns[i].flip * face.area;
            area += face.area;
        }
    }
    return area > 0 ? (turn){(float)(sums[0] / area), (float)(sums[1] / area), (float)(sums[2] / area)}
                    : (turn){1, 0, 1};
}

typedef struct separator {
    const horde_rig *rig;
    uint8_t *first_kinds; /* for each image, one more than the kind of turn that keeps the original; or 0 */
    horde_list copies;    /* pairs of an image and a kind */
} separator;

static void separate(void *context, uint32_t mesh, bool is_own, horde_material *material) {
    separator *self = context;
    uint32_t *image = &material->normal_texture.image;
    (void)is_own;
    if (*image == HORDE_NONE) {
        return;
    }
    turn mean = mean_turn(&self->rig->meshes[mesh], material);
    long direction = lrintf(atan2f(mean.sine, mean.cosine) / FULL_TURN * DIRECTIONS) + DIRECTIONS;
    uint8_t kind = (uint8_t)(1 + direction % DIRECTIONS + (mean.flip < 0 ? DIRECTIONS : 0));
    self->first_kinds[*image] = self->first_kinds[*image] ? self->first_kinds[*image] : kind;
    if (self->first_kinds[*image] != kind) {
        *image = self->rig->image_count + horde_list_intern(&self->copies, (uint32_t[]){*image, kind}, 1);
    }
}

/* An image that is also a colour must not be turned, so it never keeps the original as a normal map that may be. */
static void reserve_colors(const horde_rig *rig, uint8_t *first_kinds) {
    for (const horde_material *material = rig->materials; material < rig->materials + rig->material_count; material++) {
        const uint32_t images[] = {material->base_texture.image, material->emissive_texture.image};
        for (int i = 0; i < 2; i++) {
            if (images[i] != HORDE_NONE) {
                first_kinds[images[i]] = UINT8_MAX;
            }
        }
    }
}

horde_status horde_separate_normal_maps(horde_job *job, const horde_looks *looks) {
    horde_rig *rig = &job->rig;
    bool any_tangents = false;
    for (uint32_t i = 0; i < rig->mesh_count; i++) {
        any_tangents |= rig->meshes[i].tangents != NULL;
    }
    if (!any_tangents) {
        return HORDE_OK;
    }
    separator self = {rig, horde_job_allocate(job, rig->image_count, 1), HORDE_LIST_OF(uint32_t[2])};
    if (!self.first_kinds) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    reserve_colors(rig, self.first_kinds);
    horde_status status = horde_edit_materials(job, looks, separate, &self);
    size_t count = rig->image_count + self.copies.count;
    horde_rig_image *images = self.copies.failed ? NULL : horde_job_allocate(job, count, sizeof *images);
    for (size_t i = 0; images && i < count; i++) {
        images[i] = rig->images[i < rig->image_count ? i : ((uint32_t *)self.copies.items)[(i - rig->image_count) * 2]];
    }
    if (images) {
        rig->images = images;
        rig->image_count = (uint32_t)count;
    }
    horde_list_free(&self.copies);
    return images ? status : HORDE_JOB_OUT_OF_MEMORY(job);
}

/* A kept mesh's material in a variant, if it has a normal map that the variant before does not. */
static const horde_material *mapped_material(const horde_baker *baker, uint32_t mesh, size_t variant) {
    const horde_rig *rig = &baker->job->rig;
    uint32_t own = rig->meshes[mesh].material;
    if (!baker->looks.kept[mesh] || !rig->meshes[mesh].uvs) {
        return NULL;
    }
    const horde_material *material = &rig->materials[horde_look_material(rig, &baker->looks, variant, own)];
    uint32_t before =
        variant ? rig->materials[horde_look_material(rig, &baker->looks, variant - 1, own)].normal_texture.image
                : HORDE_NONE;
    return material->normal_texture.image == HORDE_NONE || material->normal_texture.image == before ? NULL : material;
}

void horde_find_turned_maps(const horde_baker *baker, horde_image_plan *plans, const uint32_t *plan_of) {
    const horde_rig *rig = &baker->job->rig;
    for (uint32_t mesh = 0; mesh < rig->mesh_count; mesh++) {
        for (size_t variant = 0; rig->meshes[mesh].tangents && variant <= baker->looks.variants.count; variant++) {
            const horde_material *material = mapped_material(baker, mesh, variant);
            if (material && plan_of[material->normal_texture.image]) {
                horde_image_plan *plan = &plans[plan_of[material->normal_texture.image] - 1];
                turn mean = mean_turn(&rig->meshes[mesh], material);
                /* A second mesh may be turned differently from the first. */
                plan->turns_vary |=
                    plan->turned || hypotf(mean.cosine, mean.sine) < UNNOTICED || fabsf(mean.flip) < UNNOTICED;
                plan->turned |= mean.cosine < UNNOTICED || mean.flip < UNNOTICED;
            }
        }
    }
}

/* A turn in 127ths. A `flip` of 0 marks a cell that no triangle has reached. */
typedef struct cell {
    int8_t cosine, sine, flip;
} cell;

typedef struct grid {
    int32_t width, height;
    cell *cells;
    int64_t work_left;
    uint64_t painted, disagreeing;
} grid;

static void paint_cell(grid *self, const horde_texture *texture, const triangle *face, const float weights[3]) {
    float uv[2] = {0}, cosine = 0, sine = 0, flip = 0;
    for (int i = 0; i < 3; i++) {
        uv[0] += face->uvs[i][0] * weights[i];
        uv[1] += face->uvs[i][1] * weights[i];
        cosine += face->turns[i].cosine * weights[i];
        sine += face->turns[i].sine * weights[i];
        flip += face->turns[i].flip * weights[i];
    }
    float x = horde_min(horde_wrap_uv(uv[0], texture->wrap_u) * (float)self->width, (float)(self->width - 1));
    float y = horde_min(horde_wrap_uv(uv[1], texture->wrap_v) * (float)self->height, (float)(self->height - 1));
    float scale = INT8_MAX / horde_max(sqrtf(cosine * cosine + sine * sine), 1e-6F);
    cell own = {(int8_t)lrintf(cosine * scale), (int8_t)lrintf(sine * scale), flip < 0 ? -1 : 1};
    cell *there = &self->cells[(size_t)y * (size_t)self->width + (size_t)x];
    float agreement = (float)(there->cosine * own.cosine + there->sine * own.sine) / (INT8_MAX * INT8_MAX);
    self->painted++;
    self->disagreeing += there->flip && (there->flip != own.flip || agreement < DISAGREES);
    *there = there->flip ? *there : own;
}

/* Paints the cells whose centres a triangle covers, up to one tile of the map each way. One that covers none, or comes
 * after much overdraw, paints the cell at its middle. */
static void paint_triangle(grid *self, const horde_texture *texture, const triangle *face) {
    const float sizes[2] = {(float)self->width, (float)self->height};
    float first[2], counts[2], places[3][2];
    for (int axis = 0; axis < 2; axis++) {
        for (int i = 0; i < 3; i++) {
            places[i][axis] = face->uvs[i][axis] * sizes[axis];
        }
        float low = horde_min(places[0][axis], horde_min(places[1][axis], places[2][axis]));
        float high = horde_max(places[0][axis], horde_max(places[1][axis], places[2][axis]));
        counts[axis] = horde_clamp(ceilf(high) - floorf(low), 0, sizes[axis]);
        first[axis] = floorf((floorf(low) + ceilf(high) - counts[axis]) / 2) + 0.5F;
    }
    float ax = places[1][0] - places[0][0], ay = places[1][1] - places[0][1];
    float bx = places[2][0] - places[0][0], by = places[2][1] - places[0][1], inverse = 1 / (ax * by - ay * bx);
    uint64_t painted = self->painted;
    for (int row = 0; row < (int)counts[1] && self->work_left > 0; row++, self->work_left -= (int64_t)counts[0]) {
        for (int column = 0; column < (int)counts[0]; column++) {
            float x = first[0] + (float)column - places[0][0], y = first[1] + (float)row - places[0][1];
            float s = (x * by - y * bx) * inverse, t = (ax * y - ay * x) * inverse;
            if (s >= 0 && t >= 0 && s + t <= 1) {
                paint_cell(self, texture, face, (float[]){1 - s - t, s, t});
            }
        }
    }
    if (painted == self->painted && isfinite(inverse)) {
        paint_cell(self, texture, face, (float[]){1.0F / 3, 1.0F / 3, 1.0F / 3});
    }
}

/* Gives each empty cell the turn of the nearest painted one, since filtering reads past a triangle's edge. */
static void fill_gaps(grid *self, uint32_t *queue) {
    uint32_t width = (uint32_t)self->width, count = width * (uint32_t)self->height, end = 0;
    for (uint32_t at = 0; at < count; at++) {
        queue[end] = at;
        end += self->cells[at].flip != 0;
    }
    for (uint32_t next = 0; next < end && end < count; next++) {
        uint32_t at = queue[next];
        const uint32_t neighbors[] = {at % width ? at - 1 : at, (at + 1) % width ? at + 1 : at, at - width, at + width};
        for (int i = 0; i < 4; i++) {
            if (neighbors[i] < count && !self->cells[neighbors[i]].flip) {
                self->cells[neighbors[i]] = self->cells[at];
                queue[end++] = neighbors[i];
            }
        }
    }
}

static void turn_texels(const grid *self, const horde_image_plan *plan, uint8_t *texel) {
    for (size_t y = 0; y < plan->height; y++) {
        const cell *row = &self->cells[y * (size_t)self->height / plan->height * (size_t)self->width];
        for (uint32_t x = 0; x < plan->width; x++, texel += 4) {
            cell by = row[x * (uint32_t)self->width / plan->width];
            float along = ((float)texel[0] - 127.5F) / INT8_MAX,
                  across = ((float)texel[1] - 127.5F) * (float)by.flip / INT8_MAX;
            if (by.flip) {
                texel[0] = (uint8_t)horde_clamp(along * (float)by.cosine - across * (float)by.sine + 128, 0, UINT8_MAX);
                texel[1] = (uint8_t)horde_clamp(along * (float)by.sine + across * (float)by.cosine + 128, 0, UINT8_MAX);
            }
        }
    }
}

static void paint_meshes(const horde_baker *baker, uint32_t image, grid *self) {
    const horde_rig *rig = &baker->job->rig;
    for (uint32_t index = 0; index < rig->mesh_count; index++) {
        const horde_rig_mesh *mesh = &rig->meshes[index];
        for (size_t variant = 0; variant <= baker->looks.variants.count; variant++) {
            const horde_material *material = mapped_material(baker, index, variant);
            for (uint32_t at = 0; material && material->normal_texture.image == image && at < mesh->index_count;
                 at += 3) {
                triangle face = read_triangle(mesh, material->normal_transform, mesh->indices + at);
                paint_triangle(self, &material->normal_texture, &face);
            }
        }
    }
}

horde_status horde_turn_normal_map(const horde_baker *baker, const horde_image_plan *plan, uint8_t *pixels) {
    horde_job *job = baker->job;
    grid self = {.width = plan->width < GRID_SIDE ? (int32_t)plan->width : GRID_SIDE,
                 .height = plan->height < GRID_SIDE ? (int32_t)plan->height : GRID_SIDE};
    size_t count = (size_t)self.width * (size_t)self.height;
    HORDE_TRY(horde_job_charge(job, count * MOST_OVERDRAW + job->rig.mesh_count * (baker->looks.variants.count + 1)));
    self.work_left = (int64_t)count * MOST_OVERDRAW;
    self.cells = calloc(count, sizeof *self.cells);
    uint32_t *queue = calloc(count + 1, sizeof *queue);
    bool ok = self.cells && queue;
    if (ok) {
        paint_meshes(baker, plan->image, &self);
        fill_gaps(&self, queue);
        turn_texels(&self, plan, pixels);
    }
    if (self.disagreeing > self.painted / 20) {
        horde_job_say(job, HORDE_BAKE_WARNING,
                      "the tangents of %.0f%% of the surface under normal map \"%.200s\" are not followed: triangles "
                      "that share its texels disagree on them",
                      100.0 * (double)self.disagreeing / (double)self.painted, job->rig.images[plan->image].name);
    }
    free(self.cells);
    free(queue);
    return ok ? HORDE_OK : HORDE_JOB_OUT_OF_MEMORY(job);
}

/* The body and each piece are simplified alone, so none merges with another, and no piece hides anything. A level then
 * takes, of each, the coarsest mesh that is within the level's error. */
#include "bake/levels.h"

#include "bake/simplify/chain.h"
#include "base/error.h"

#define OUTFIT_STEP 1.3f

enum {
    COARSEST = 25,
    COARSEST_PIECE = 8,
    MAX_GROUPS = 1 + HORDE_MAX_PIECES
};

/* The body's triangles, or a piece's. */
typedef struct group {
    horde_mesh mesh; /* borrows the full mesh's vertices */
    horde_chain chain;
    uint32_t taken; /* how many of the chain's levels the newest level has passed */
    bool failed;
} group;

typedef struct builder {
    horde_scratch scratch;
    horde_source whole;
    group *groups; /* the body, then the pieces */
    float *until;  /* as in horde_neighbors, for the points of `whole` */
    horde_mesh *levels;
    uint32_t count;
} builder;

void horde_mesh_free(horde_mesh *mesh) {
    free(mesh->vertices);
    free(mesh->indices);
    free(mesh->materials);
    free(mesh->pieces);
    *mesh = (horde_mesh){0};
}

static uint32_t group_of(const horde_mesh *mesh, uint32_t triangle) {
    return mesh->pieces ? mesh->pieces[triangle] + 1 : 0; /* HORDE_NONE wraps to 0 */
}

static bool split_into_groups(builder *self) {
    const horde_mesh *full = self->whole.input->mesh;
    for (uint32_t triangle = 0; triangle < full->triangle_count; triangle++) {
        self->groups[group_of(full, triangle)].mesh.triangle_count++;
    }
    for (uint32_t i = 0; i < MAX_GROUPS; i++) {
        horde_mesh *mesh = &self->groups[i].mesh;
        uint32_t count = mesh->triangle_count;
        *mesh = (horde_mesh){.vertices = full->vertices, .vertex_count = full->vertex_count};
        if (count && (!HORDE_ALLOC(&self->scratch, mesh->indices, 3 * (size_t)count) ||
                      !HORDE_ALLOC(&self->scratch, mesh->materials, count))) {
            return false;
        }
    }
    for (uint32_t triangle = 0; triangle < full->triangle_count; triangle++) {
        horde_mesh *mesh = &self->groups[group_of(full, triangle)].mesh;
        memcpy(&mesh->indices[3 * mesh->triangle_count], &full->indices[3 * triangle], 3 * sizeof *mesh->indices);
        mesh->materials[mesh->triangle_count++] = full->materials[triangle];
    }
    return true;
}

static void simplify_group(const builder *self, uint32_t index) {
    group *own = &self->groups[index];
    horde_scratch scratch = {0};
    horde_levels_input input = *self->whole.input;
    input.mesh = &own->mesh;
    horde_source source = {
        .input = &input, .work_limit = self->whole.work_limit, .wearer = index ? &self->whole : NULL};
    horde_neighbors neighbors = {&self->whole, self->until};
    own->failed = own->mesh.triangle_count > 0 &&
                  !(horde_source_weld(&source, &scratch) && horde_source_copy_poses(&source, &self->whole, &scratch) &&
                    horde_chain_build(&own->chain, &source, &neighbors, index ? COARSEST_PIECE : COARSEST));
    horde_scratch_free(&scratch);
}

static const horde_mesh *mesh_after(const group *own, uint32_t steps) {
    return steps ? &own->chain.levels[steps - 1] : &own->mesh;
}

static void set_until(builder *self, const horde_mesh *mesh, float until) {
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        self->until[horde_source_point(&self->whole, mesh->vertices[mesh->indices[corner]].animated)] = until;
    }
}

/* The body must stay under every piece in full detail. Each piece must then stay over the body's actual levels. */
static bool simplify_groups(builder *self) {
    for (uint32_t i = 1; i < MAX_GROUPS; i++) {
        set_until(self, &self->groups[i].mesh, HORDE_FAR);
    }
    simplify_group(self, 0);
    const group *body = &self->groups[0];
    if (body->failed) {
        return false;
    }
    memset(self->until, 0, self->whole.point_count * sizeof *self->until);
    for (uint32_t steps = 0; steps <= body->chain.count; steps++) {
        set_until(self, mesh_after(body, steps),
                  steps < body->chain.count ? body->chain.levels[steps].error / self->whole.size : HORDE_FAR);
    }
#pragma omp taskgroup
    for (uint32_t i = 1; i < MAX_GROUPS; i++) {
#pragma omp task
        simplify_group(self, i);
    }
    bool done = true;
    for (uint32_t i = 1; i < MAX_GROUPS; i++) {
        done = done && !self->groups[i].failed;
    }
    return done;
}

/* Copies only the vertices in use. `numbers` has room for the mesh's. */
static void append(horde_mesh *level, const horde_mesh *mesh, uint32_t piece, uint32_t *numbers) {
    horde_fill_with_none(numbers, mesh->vertex_count);
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        uint32_t vertex = mesh->indices[corner];
        if (numbers[vertex] == HORDE_NONE) {
            numbers[vertex] = level->vertex_count;
            level->vertices[level->vertex_count++] = mesh->vertices[vertex];
        }
        level->indices[3 * level->triangle_count + corner] = numbers[vertex];
    }
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++, level->triangle_count++) {
        level->materials[level->triangle_count] = mesh->materials[triangle];
        if (level->pieces) {
            level->pieces[level->triangle_count] = piece;
        }
    }
    level->error = horde_max(level->error, mesh->error);
}

static bool add_level(builder *self, size_t triangles) {
    const horde_mesh *full = self->whole.input->mesh;
    horde_mesh *level = &self->levels[self->count++];
    *level = (horde_mesh){.vertices = calloc(3 * triangles, sizeof *level->vertices),
                          .indices = calloc(3 * triangles, sizeof *level->indices),
                          .materials = calloc(triangles, sizeof *level->materials),
                          .pieces = full->pieces ? calloc(triangles, sizeof *level->pieces) : NULL};
    uint32_t *numbers = calloc(3 * triangles + full->vertex_count, sizeof *numbers);
    bool done = level->vertices && level->indices && level->materials && (level->pieces || !full->pieces) && numbers;
    for (uint32_t i = 0; done && i < MAX_GROUPS; i++) {
        if (self->groups[i].mesh.triangle_count > 0) {
            append(level, mesh_after(&self->groups[i], self->groups[i].taken), i - 1, numbers);
        }
    }
    free(numbers);
    return done;
}

/* The group whose next mesh has the least error, or NULL if none has another. A piece wins a tie, so that it is in the
 * body's level. */
static group *next_to_coarsen(builder *self) {
    group *best = NULL;
    for (group *own = self->groups; own < self->groups + MAX_GROUPS; own++) {
        if (own->taken < own->chain.count &&
            (!best || own->chain.levels[own->taken].error <= best->chain.levels[best->taken].error)) {
            best = own;
        }
    }
    return best;
}

/* In the newest level, and in an outfit of half the pieces. */
static uint32_t count_triangles(const builder *self, float *worn) {
    uint32_t all = 0;
    for (const group *own = self->groups; own < self->groups + MAX_GROUPS; own++) {
        all += mesh_after(own, own->taken)->triangle_count;
    }
    *worn = (float)(all + mesh_after(self->groups, self->groups[0].taken)->triangle_count) / 2;
    return all;
}

/* A body alone has a level for each of its meshes. With pieces there are too many to choose from, so a level is made
 * wherever an outfit has shrunk by a step, and has shrunk all that it can within that error. */
static bool combine_groups(builder *self) {
    float previous, worn;
    bool has_pieces = count_triangles(self, &previous) > self->groups[0].mesh.triangle_count;
    for (group *own = next_to_coarsen(self); own; own = next_to_coarsen(self)) {
        float error = own->chain.levels[own->taken++].error;
        uint32_t triangles = count_triangles(self, &worn);
        const group *next = next_to_coarsen(self);
        uint32_t levels_left = HORDE_MAX_COARSE_LEVELS - self->count;
        float step = horde_max(OUTFIT_STEP, powf(previous / COARSEST, 1 / (float)levels_left));
        bool settled = !next || (levels_left > 1 && next->chain.levels[next->taken].error > error);
        if (!has_pieces || (settled && worn * (next ? step : OUTFIT_STEP) <= previous)) {
            if (!add_level(self, triangles)) {
                return false;
            }
            previous = worn;
        }
    }
    return true;
}

static bool build(builder *self) {
    return horde_source_weld(&self->whole, &self->scratch) && horde_source_choose_poses(&self->whole, &self->scratch) &&
           HORDE_ALLOC(&self->scratch, self->groups, MAX_GROUPS) &&
           HORDE_ALLOC(&self->scratch, self->until, self->whole.point_count) && split_into_groups(self) &&
           simplify_groups(self) && combine_groups(self);
}

horde_status horde_make_levels(const horde_levels_input *input, horde_mesh levels[HORDE_MAX_COARSE_LEVELS],
                               uint32_t *level_count, horde_error *error) {
    *level_count = 0;
    if (!horde_worth_simplifying(input->mesh->triangle_count, COARSEST)) {
        return HORDE_OK;
    }
    horde_work_limit unlimited = {.steps = UINT64_MAX};
    builder self = {.whole = {.input = input, .work_limit = input->work_limit ? input->work_limit : &unlimited},
                    .levels = levels};
    bool done = false;
#pragma omp parallel num_threads(input->threads ? input->threads : 1)
#pragma omp single
    done = build(&self);
    for (uint32_t i = 0; self.groups && i < MAX_GROUPS; i++) {
        for (uint32_t level = 0; level < self.groups[i].chain.count; level++) {
            horde_mesh_free(&self.groups[i].chain.levels[level]);
        }
    }
    horde_scratch_free(&self.scratch);
    bool spent = horde_work_exceeded(self.whole.work_limit);
    if (spent || !done) {
        for (uint32_t i = 0; i < self.count; i++) {
            horde_mesh_free(&levels[i]);
        }
        return spent ? HORDE_FAIL(error, HORDE_ERROR_LIMIT, "simplifying is more work than the limit")
                     : HORDE_OUT_OF_MEMORY(error);
    }
    *level_count = self.count;
    return HORDE_OK;
}

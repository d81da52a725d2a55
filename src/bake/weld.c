/* Merges vertices with equal rest positions, joint weights and morph offsets, which are bit-identical in every pose. */
#include "bake/skinned_mesh.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

/* Normals are rounded to this many steps before they are compared, which is far finer than they are stored. */
#define NORMAL_STEPS 4096.0F

typedef struct welder {
    horde_skinned_mesh *skin;
    const horde_looks *looks;
    uint32_t piece; /* of the mesh that is being added */
    bool keep_order, stores_bones;
    const char **changed_by; /* for each of the rig's weights, a clip that moves it from its rest value */
    uint32_t *joint_of;      /* for each of the rig's joints, one more than the mesh's */
    horde_list scratch_influences, scratch_morphs;
    horde_list distinct_materials;
    uint32_t *first_material; /* for each distinct material, one more than the rig's first that is like it */
} welder;

static void find_changed_weights(welder *self, const horde_baked_clip *clip) {
    const horde_rig *rig = self->skin->rig;
    for (uint32_t c = 0; c < clip->source->channel_count; c++) {
        const horde_rig_channel *channel = &clip->source->channels[c];
        bool cubic = channel->interpolation == HORDE_RIG_CUBIC;
        size_t count = channel->path == HORDE_RIG_WEIGHTS ? (size_t)channel->key_count * (cubic ? 3 : 1) : 0;
        for (size_t i = 0; i < count * channel->width; i++) {
            size_t weight = rig->nodes[channel->node].first_weight + channel->first_weight + i % channel->width;
            bool is_tangent = cubic && i / channel->width % 3 != 1;
            if (channel->values[i] != (is_tangent ? 0 : rig->weights[weight])) {
                self->changed_by[weight] = clip->name;
            }
        }
    }
}

static int compare_influences(const void *left, const void *right) {
    const horde_influence *a = left;
    const horde_influence *b = right;
    return a->joint != b->joint ? (a->joint < b->joint ? -1 : 1) : (a->weight > b->weight) - (a->weight < b->weight);
}

static horde_range add_influences(welder *self, const horde_rig_mesh *mesh, uint32_t vertex) {
    horde_skinned_mesh *skin = self->skin;
    self->scratch_influences.count = 0;
    horde_influence *list = horde_list_grow(&self->scratch_influences, mesh->influence_count);
    uint32_t count = 0;
    for (size_t i = 0; list && i < mesh->influence_count; i++) {
        uint32_t joint = mesh->joints[(size_t)vertex * mesh->influence_count + i];
        float weight = mesh->weights[(size_t)vertex * mesh->influence_count + i];
        if (weight > 0) {
            if (!self->joint_of[joint]) {
                self->joint_of[joint] = horde_list_intern(&skin->joints, &skin->rig->joints[joint], 1) + 1;
            }
            list[count++] = (horde_influence){self->joint_of[joint] - 1, weight};
        }
    }
    if (count == 0) {
        return (horde_range){0, 0};
    }
    qsort(list, count, sizeof *list, compare_influences);
    uint32_t last = 0;
    for (uint32_t i = 1; i < count; i++) {
        if (list[i].joint == list[last].joint) {
            list[last].weight += list[i].weight;
        } else {
            list[++last] = list[i];
        }
    }
    return (horde_range){horde_list_intern(&skin->influences, list, last + 1), last + 1};
}

/* Targets whose weight no clip changes go straight into `value`; the others are listed. */
static horde_range add_morphs(welder *self, const horde_rig_mesh *mesh, const float *targets, uint32_t vertex,
                              float value[3]) {
    horde_skinned_mesh *skin = self->skin;
    self->scratch_morphs.count = 0;
    for (uint32_t target = 0; targets && target < mesh->target_count; target++) {
        const float *offset = targets + ((size_t)target * mesh->vertex_count + vertex) * 3;
        uint32_t weight = skin->rig->nodes[mesh->node].first_weight + target;
        if (!self->changed_by[weight]) {
            glm_vec3_muladds((float *)offset, skin->rig->weights[weight], value);
        } else if (offset[0] != 0 || offset[1] != 0 || offset[2] != 0) {
            horde_morph morph = {.weight = horde_list_intern(&skin->weights, &weight, 1)};
            glm_vec3_adds((float *)offset, 0, morph.offset);
            horde_list_add(&self->scratch_morphs, &morph, 1);
            const char *node_name = skin->rig->nodes[mesh->node].name;
            skin->morphed_mesh = *node_name ? node_name : *mesh->name ? mesh->name : "(unnamed)";
            skin->morphing_clip = self->changed_by[weight];
        }
    }
    size_t count = self->scratch_morphs.count;
    return (horde_range){horde_list_intern(&skin->morphs, self->scratch_morphs.items, count), (uint32_t)count};
}

static uint32_t add_point(welder *self, const horde_rig_mesh *mesh, uint32_t vertex) {
    horde_point point = {.influences = add_influences(self, mesh, vertex), .piece = self->piece};
    if (mesh->dual_quaternion && mesh->dual_quaternion[vertex] > 0 && point.influences.count > 1) {
        point.dual_quaternion = self->stores_bones ? 0 : mesh->dual_quaternion[vertex];
        self->skin->dual_quaternion_mesh = mesh->name;
    }
    glm_vec3_copy(mesh->positions + (size_t)vertex * 3, point.position);
    point.morphs = add_morphs(self, mesh, mesh->target_positions, vertex, point.position);
    glm_vec3_adds(point.position, 0, point.position); /* -0 becomes 0 */
    return horde_list_intern(&self->skin->points, &point, 1);
}

static uint32_t add_vertex(welder *self, const horde_rig_mesh *mesh, uint32_t source, horde_animated_vertex animated) {
    uint32_t (*add)(horde_list *, const void *, size_t) = self->keep_order ? horde_list_add : horde_list_intern;
    if (!animated.normal_morphs.count) {
        glm_vec3_normalize(animated.normal);
    }
    for (int axis = 0; axis < 3; axis++) {
        animated.normal[axis] = roundf(animated.normal[axis] * NORMAL_STEPS) / NORMAL_STEPS + 0.0F;
    }
    horde_vertex vertex = {.animated = add(&self->skin->animated, &animated, 1)};
    for (size_t i = 0; mesh->uvs && i < 2; i++) {
        vertex.uv[i] = mesh->uvs[(size_t)source * 2 + i] + 0.0F;
    }
    for (size_t i = 0; i < 4; i++) {
        float value = mesh->colors ? glm_clamp_zo(mesh->colors[(size_t)source * 4 + i]) : 1;
        vertex.color[i] = (uint16_t)lrintf(value * UINT16_MAX);
    }
    return add(&self->skin->vertices, &vertex, 1);
}

static bool has_normal(const horde_rig_mesh *mesh, uint32_t vertex) {
    return mesh->normals && glm_vec3_norm2(mesh->normals + (size_t)vertex * 3) > 0;
}

static uint32_t add_smooth_vertex(welder *self, const horde_rig_mesh *mesh, uint32_t vertex, uint32_t point) {
    horde_animated_vertex animated = {.point = point};
    glm_vec3_copy(mesh->normals + (size_t)vertex * 3, animated.normal);
    animated.normal_morphs = add_morphs(self, mesh, mesh->target_normals, vertex, animated.normal);
    return add_vertex(self, mesh, vertex, animated);
}

/* A flat-shaded vertex. A rigid triangle shares it with coplanar neighbours; one that deforms needs its own. */
static horde_animated_vertex flat_vertex(const horde_skinned_mesh *skin, const uint32_t face[3]) {
    horde_point *points = skin->points.items;
    horde_animated_vertex animated = {0};
    vec3 sides[2];
    bool bends = false;
    for (int i = 0; i < 3; i++) {
        const horde_point *point = &points[face[i]];
        bends |= point->morphs.count || point->dual_quaternion > 0 ||
                 point->influences.first != points[face[0]].influences.first;
    }
    for (int i = 0; i < 2; i++) {
        glm_vec3_sub(points[face[i + 1]].position, points[face[0]].position, sides[i]);
        glm_vec3_normalize(sides[i]);
    }
    glm_vec3_cross(sides[0], sides[1], animated.normal);
    if (bends) {
        memcpy(animated.face, face, sizeof animated.face);
    }
    return animated;
}

static uint32_t first_equal_material(welder *self, uint32_t material) {
    if (self->looks->varies && self->looks->varies[material]) {
        return material;
    }
    uint32_t distinct = horde_list_intern(&self->distinct_materials, &self->skin->rig->materials[material], 1);
    if (!self->first_material[distinct]) {
        self->first_material[distinct] = material + 1;
    }
    return self->first_material[distinct] - 1;
}

typedef struct source_vertex {
    bool used;
    uint32_t point, vertex;
} source_vertex;

static void add_triangles(welder *self, const horde_rig_mesh *mesh, const source_vertex *sources) {
    uint32_t material = first_equal_material(self, mesh->material);
    for (const uint32_t *triangle = mesh->indices; triangle < mesh->indices + mesh->index_count; triangle += 3) {
        uint32_t face[3] = {sources[triangle[0]].point, sources[triangle[1]].point, sources[triangle[2]].point};
        for (int i = 0; i < 3; i++) {
            uint32_t vertex = sources[triangle[i]].vertex;
            if (!has_normal(mesh, triangle[i])) {
                horde_animated_vertex animated = flat_vertex(self->skin, face);
                animated.point = face[i];
                vertex = add_vertex(self, mesh, triangle[i], animated);
            }
            horde_list_add(&self->skin->indices, &vertex, 1);
        }
        horde_list_add(&self->skin->materials, &material, 1);
        horde_list_add(&self->skin->pieces, &self->piece, self->looks->pieces.count ? 1 : 0);
    }
}

static bool add_mesh(welder *self, const horde_rig_mesh *mesh) {
    source_vertex *sources = calloc((size_t)mesh->vertex_count + 1, sizeof *sources);
    if (!sources) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        sources[mesh->indices[i]].used = true;
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        if (sources[i].used) {
            sources[i].point = add_point(self, mesh, i);
            sources[i].vertex = has_normal(mesh, i) ? add_smooth_vertex(self, mesh, i, sources[i].point) : 0;
        }
    }
    if (!self->skin->points.failed) {
        add_triangles(self, mesh, sources);
    }
    free(sources);
    return true;
}

horde_status horde_skinned_mesh_weld(horde_job *job, const horde_baked_clips *clips, const horde_looks *looks,
                                     horde_skinned_mesh *skin) {
    const horde_rig *rig = &job->rig;
    welder self = {.skin = skin,
                   .looks = looks,
                   .keep_order = job->desc.keep_order,
                   .stores_bones = job->desc.store == HORDE_STORE_BONES,
                   .changed_by = horde_job_allocate(job, rig->weight_count, sizeof(const char *)),
                   .joint_of = horde_job_allocate(job, rig->joint_count, sizeof(uint32_t)),
                   .scratch_influences = HORDE_LIST_OF(horde_influence),
                   .scratch_morphs = HORDE_LIST_OF(horde_morph),
                   .distinct_materials = HORDE_LIST_OF(horde_material),
                   .first_material = horde_job_allocate(job, rig->material_count, sizeof(uint32_t))};
    bool ok = self.changed_by && self.joint_of && self.first_material;
    for (uint32_t i = 0; ok && i < clips->count; i++) {
        find_changed_weights(&self, &clips->items[i]);
    }
    for (uint32_t i = 0; ok && i < rig->mesh_count; i++) {
        self.piece = looks->mesh_pieces[i];
        ok = !looks->kept[i] || add_mesh(&self, &rig->meshes[i]);
    }
    ok = ok && !self.scratch_influences.failed && !self.scratch_morphs.failed && !self.distinct_materials.failed &&
         !skin->joints.failed && !skin->weights.failed && !skin->influences.failed && !skin->morphs.failed &&
         !skin->points.failed && !skin->animated.failed && !skin->vertices.failed && !skin->indices.failed &&
         !skin->materials.failed && !skin->pieces.failed;
    horde_list_free(&self.scratch_influences);
    horde_list_free(&self.scratch_morphs);
    horde_list_free(&self.distinct_materials);
    skin->joint_count = (uint32_t)skin->joints.count;
    return ok ? HORDE_OK : HORDE_JOB_OUT_OF_MEMORY(job);
}

/* FBX's models as the rig's nodes: pivots, rotation orders, scale inheritance, units and axes. */
#include "import/fbx/scene.h"
#include "import/parts.h"

#include <stdio.h>

const char *const horde_fbx_factor_names[HORDE_FBX_FACTORS] = {"Lcl Translation", "Lcl Rotation",  "Lcl Scaling",
                                                               "PreRotation",     "PostRotation",  "RotationOffset",
                                                               "RotationPivot",   "ScalingOffset", "ScalingPivot"};

enum {
    ROTATION_ORDERS = 6 /* a seventh, spheric, turns like the first */
};

#define LEAST_SCALE 1e-9

/* ---- Transforms ---- */

void horde_fbx_quaternion(const double degrees[3], uint32_t order, versor rotation) {
    static const uint8_t axes[ROTATION_ORDERS][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};
    glm_quat_identity(rotation);
    for (int i = 0; i < 3; i++) {
        int axis = axes[order][i];
        if (degrees[axis] != 0) {
            double half = degrees[axis] * (GLM_PI / 360);
            versor turn = {0, 0, 0, (float)cos(half)}, before;
            turn[axis] = (float)sin(half);
            glm_quat_copy(rotation, before);
            glm_quat_mul(turn, before, rotation);
        }
    }
}

void horde_fbx_slerp(const float from[4], const float to[4], double fraction, float between[4]) {
    versor a, b, result;
    memcpy(a, from, sizeof a);
    memcpy(b, to, sizeof b);
    float cosine = glm_vec4_dot(a, b);
    glm_vec4_scale(b, cosine < 0 ? -1 : 1, b);
    if (fabsf(cosine) < 0.999F) {
        glm_quat_slerp(a, b, (float)fraction, result);
    } else { /* cglm does not interpolate between rotations that are close */
        glm_vec4_lerp(a, b, (float)fraction, result);
    }
    glm_quat_normalize(result);
    memcpy(between, result, sizeof result);
}

/* The scale that a model takes from its ancestors along its own axes. */
static void inherited_scale(const horde_fbx_scene *scene, uint32_t index, horde_fbx_factor_reader *read, void *context,
                            double scale[3]) {
    scale[0] = scale[1] = scale[2] = 1;
    for (const horde_fbx_model *model = &scene->models[index]; model->inheritance != HORDE_FBX_SCALE_PLAINLY;
         model = &scene->models[model->parent]) {
        double parents[3] = {1, 1, 1};
        if (model->inheritance == HORDE_FBX_SCALE_BY_AXIS) {
            read(context, model->parent, HORDE_FBX_SCALING, parents);
        }
        for (int i = 0; i < 3; i++) {
            scale[i] *= parents[i];
        }
    }
}

/* Rig nodes multiply plainly, so the other kinds of inheritance must undo the parent's scale. What is even in that
 * scale is undone in the model's own node, which leaves the unscaling node at rest in most skeletons. */
static void inherit(const horde_fbx_scene *scene, uint32_t index, horde_fbx_factor_reader *read, void *context,
                    horde_fbx_pose *pose) {
    const horde_fbx_model *model = &scene->models[index];
    double above[3], parents[3];
    horde_fbx_spend(scene->file, model->depth);
    inherited_scale(scene, model->parent, read, context, above);
    read(context, model->parent, HORDE_FBX_SCALING, parents);
    double even = fabs(above[0] * parents[0]) > LEAST_SCALE ? fabs(above[0] * parents[0]) : 1;
    for (int i = 0; i < 3; i++) {
        double whole = above[i] * parents[i];
        pose->unscale[i] = fabs(whole) > LEAST_SCALE ? (float)(even / whole) : 1;
        pose->translation[i] *= (float)(whole / even);
        pose->scale[i] *= (float)((model->inheritance == HORDE_FBX_SCALE_BY_AXIS ? whole : above[i]) / even);
    }
}

/* The product T Roff Rp Rpre R Rpost' Rp' Soff Sp S Sp', where ' inverts, is again a translation, rotation and scale.
 */
horde_fbx_pose horde_fbx_pose_model(const horde_fbx_scene *scene, uint32_t index, versor rotation,
                                    horde_fbx_factor_reader *read, void *context) {
    const horde_fbx_model *model = &scene->models[index];
    double factors[HORDE_FBX_FACTORS][3];
    for (int factor = 0; factor < HORDE_FBX_FACTORS; factor++) {
        if (factor != HORDE_FBX_ROTATION) {
            read(context, index, (horde_fbx_factor)factor, factors[factor]);
        }
    }
    versor whole, before, after, partial;
    glm_quat_copy(rotation, whole);
    if (model->oriented) {
        horde_fbx_quaternion(factors[HORDE_FBX_PRE_ROTATION], 0, before);
        horde_fbx_quaternion(factors[HORDE_FBX_POST_ROTATION], 0, after);
        glm_quat_conjugate(after, after);
        glm_quat_mul(before, rotation, partial);
        glm_quat_mul(partial, after, whole);
    }
    horde_fbx_pose pose = {.unscale = {1, 1, 1}};
    vec3 arm;
    for (int i = 0; i < 3; i++) {
        pose.scale[i] = (float)factors[HORDE_FBX_SCALING][i];
        arm[i] = (float)(factors[HORDE_FBX_SCALING_PIVOT][i] * (1 - factors[HORDE_FBX_SCALING][i]) +
                         factors[HORDE_FBX_SCALING_OFFSET][i] - factors[HORDE_FBX_ROTATION_PIVOT][i]);
    }
    glm_quat_rotatev(whole, arm, arm);
    for (int i = 0; i < 3; i++) {
        pose.translation[i] = (float)(factors[HORDE_FBX_TRANSLATION][i] + factors[HORDE_FBX_ROTATION_OFFSET][i] +
                                      factors[HORDE_FBX_ROTATION_PIVOT][i] + arm[i]);
    }
    memcpy(pose.rotation, whole, sizeof pose.rotation);
    if (model->inheritance != HORDE_FBX_SCALE_PLAINLY) {
        inherit(scene, index, read, context, &pose);
    }
    return pose;
}

void horde_fbx_geometric_matrix(horde_fbx_file *file, const horde_fbx_model *model, mat4 matrix) {
    double move[3] = {0}, degrees[3] = {0}, scale[3] = {1, 1, 1};
    horde_fbx_numbers(file, model->object, "GeometricTranslation", move, 3);
    horde_fbx_numbers(file, model->object, "GeometricRotation", degrees, 3);
    horde_fbx_numbers(file, model->object, "GeometricScaling", scale, 3);
    versor rotation;
    horde_fbx_quaternion(degrees, 0, rotation);
    horde_compose_matrix((float[]){(float)move[0], (float)move[1], (float)move[2]}, rotation,
                         (float[]){(float)scale[0], (float)scale[1], (float)scale[2]}, (float *)matrix);
}

/* ---- The hierarchy ---- */

static bool is_parenting(const horde_fbx_link *link) {
    return !link->property.size && horde_fbx_is_a(link->from, "Model", NULL) && horde_fbx_is_a(link->to, "Model", NULL);
}

static horde_status add_model(horde_fbx_scene *scene, horde_fbx_object *object, uint32_t parent, bool coarse) {
    object->index = scene->model_count++;
    horde_fbx_model *model = &scene->models[object->index];
    *model = (horde_fbx_model){.object = object, .parent = parent, .depth = scene->models[parent].depth + 1};
    model->coarse = coarse || scene->models[parent].coarse;
    return horde_check_limit(scene->file->source, model->depth, HORDE_MAX_DEPTH, "levels in its hierarchy");
}

/* The children of a level-of-detail group are its levels, the finest first. */
static horde_status add_children(horde_fbx_scene *scene, uint32_t parent) {
    const horde_fbx_object *object = scene->models[parent].object;
    bool levels = horde_fbx_is(object->subclass, "LodGroup") ||
                  horde_fbx_linked(scene->file, object, "NodeAttribute", "LodGroup");
    uint32_t first = scene->model_count;
    HORDE_FBX_EACH_LINK(scene->file, link, object, "Model", NULL) {
        if (horde_fbx_is(link->property, "LookAtProperty") && !horde_fbx_is(object->subclass, "Camera") &&
            !horde_fbx_is(object->subclass, "Light")) {
            HORDE_WARN(scene->file->source, "node \"%.*s\" is not turned to look at its target" HORDE_FBX_WAY_OUT,
                       HORDE_FBX_PRINT(object->name));
        } else if (is_parenting(link) && link->from->index == HORDE_NONE) {
            HORDE_TRY(add_model(scene, link->from, parent, levels && scene->model_count > first));
        } else if (is_parenting(link) && scene->models[link->from->index].parent != parent) {
            HORDE_WARN(scene->file->source, "node \"%.*s\" has several parents, and is baked under only one",
                       HORDE_FBX_PRINT(link->from->name));
        }
    }
    return HORDE_OK;
}

static horde_status list_models(horde_fbx_scene *scene) {
    horde_fbx_objects *objects = &scene->objects;
    horde_source *source = scene->file->source;
    bool *has_parent;
    HORDE_FBX_TEMPORARY(scene->file, has_parent, objects->count);
    for (uint32_t i = 0; i < objects->link_count; i++) {
        has_parent[objects->links[i].from - objects->items] |= is_parenting(&objects->links[i]);
    }
    uint32_t count = 1;
    for (uint32_t i = 0; i < objects->count; i++) {
        count += horde_fbx_is_a(&objects->items[i], "Model", NULL);
    }
    HORDE_TRY(horde_check_limit(source, count, HORDE_MAX_NODES, "nodes"));
    HORDE_SCRATCH(source, scene->models, count);
    scene->models[scene->model_count++] =
        (horde_fbx_model){.parent = HORDE_NONE, .inheritance = HORDE_FBX_SCALE_PLAINLY, .world_scale = 1};
    for (uint32_t i = 0; i < objects->count; i++) {
        if (!has_parent[i] && horde_fbx_is_a(&objects->items[i], "Model", NULL)) {
            HORDE_TRY(add_model(scene, &objects->items[i], 0, false));
        }
    }
    for (uint32_t i = 1; i < scene->model_count; i++) {
        HORDE_TRY(add_children(scene, i));
    }
    return scene->model_count == count ? HORDE_OK : HORDE_DAMAGED(source, "its nodes form a cycle");
}

static void read_properties(horde_fbx_scene *scene, horde_fbx_model *model) {
    horde_fbx_file *file = scene->file;
    const horde_fbx_object *object = model->object;
    double *scale = model->factors[HORDE_FBX_SCALING];
    scale[0] = scale[1] = scale[2] = 1;
    for (int factor = 0; factor < HORDE_FBX_FACTORS; factor++) {
        horde_fbx_numbers(file, object, horde_fbx_factor_names[factor], model->factors[factor], 3);
    }
    model->world_scale =
        scene->models[model->parent].world_scale * fmax(fabs(scale[0]), fmax(fabs(scale[1]), fabs(scale[2])));
    model->oriented = horde_fbx_number(file, object, "RotationActive", 1) != 0 &&
                      horde_fbx_number(file, object, "RotationSpaceForLimitOnly", 0) == 0;
    uint32_t order = horde_fbx_index(horde_fbx_number(file, object, "RotationOrder", 0), ROTATION_ORDERS);
    model->rotation_order = model->oriented && order != HORDE_NONE ? order : 0;
    uint32_t inheritance = horde_fbx_index(horde_fbx_number(file, object, "InheritType", 1), 3);
    model->inheritance =
        model->parent && inheritance != HORDE_NONE ? (horde_fbx_inheritance)inheritance : HORDE_FBX_SCALE_PLAINLY;
    model->geometry = model->coarse ? NULL : horde_fbx_linked(file, object, "Geometry", "Mesh");
    file->source->has_meshes |= model->geometry != NULL;
}

/* ---- The rig ---- */

static horde_status add_node(horde_source *source, const char *name, uint32_t parent, const horde_fbx_pose *pose,
                             uint32_t *index) {
    *index = source->rig.node_count++;
    horde_rig_node *node = &source->rig.nodes[*index];
    node->parent = parent;
    memcpy(node->translation, pose->translation, sizeof node->translation);
    memcpy(node->rotation, pose->rotation, sizeof node->rotation);
    memcpy(node->scale, pose->scale, sizeof node->scale);
    HORDE_TRY(horde_source_name(source, name, &node->name));
    return horde_check_node(source, node);
}

/* The root converts the file's units and axes to metres, with Y up and Z to the front. */
static horde_status add_root(horde_fbx_scene *scene) {
    static const char *const axes[] = {"CoordAxis", "UpAxis", "FrontAxis"};
    static const char *const signs[] = {"CoordAxisSign", "UpAxisSign", "FrontAxisSign"};
    horde_fbx_file *file = scene->file;
    horde_fbx_object settings = {.record = horde_fbx_child(file, &file->root, "GlobalSettings")};
    float metres = (float)(horde_fbx_number(file, &settings, "UnitScaleFactor", 1) / 100);
    float matrix[16] = {[15] = 1};
    uint32_t seen = 0;
    for (int row = 0; row < 3; row++) {
        double axis = horde_fbx_number(file, &settings, axes[row], row);
        int column = axis == 2 ? 2 : axis == 1;
        matrix[column * 4 + row] = horde_fbx_number(file, &settings, signs[row], 1) < 0 ? -metres : metres;
        seen |= 1U << column;
    }
    if (seen != 7 || !(metres > 0)) {
        return HORDE_DAMAGED(file->source, "its units or axes are not valid");
    }
    HORDE_TRY(add_node(file->source, "RootNode", HORDE_NONE, &(horde_fbx_pose){0}, &scene->models->node));
    horde_set_node_matrix(file->source->rig.nodes, matrix);
    return horde_check_node(file->source, file->source->rig.nodes);
}

static void read_rest_factor(void *scene, uint32_t model, horde_fbx_factor factor, double value[3]) {
    memcpy(value, ((const horde_fbx_scene *)scene)->models[model].factors[factor], 3 * sizeof *value);
}

static horde_status add_nodes(horde_fbx_scene *scene, uint32_t index) {
    horde_source *source = scene->file->source;
    horde_fbx_model *model = &scene->models[index];
    versor rotation;
    horde_fbx_quaternion(model->factors[HORDE_FBX_ROTATION], model->rotation_order, rotation);
    horde_fbx_pose pose = horde_fbx_pose_model(scene, index, rotation, read_rest_factor, scene);
    uint32_t parent = scene->models[model->parent].node;
    char *name;
    HORDE_TRY(horde_fbx_copy_text(scene->file, model->object->name, &name));
    model->unscaling_node = HORDE_NONE;
    if (model->inheritance != HORDE_FBX_SCALE_PLAINLY) {
        char label[1024];
        snprintf(label, sizeof label, "%.1000s (unscale)", name);
        horde_fbx_pose unscale = {.rotation = {0, 0, 0, 1}};
        glm_vec3_copy(pose.unscale, unscale.scale);
        HORDE_TRY(add_node(source, label, parent, &unscale, &model->unscaling_node));
        parent = model->unscaling_node;
    }
    return add_node(source, name, parent, &pose, &model->node);
}

horde_status horde_fbx_read_nodes(horde_fbx_scene *scene) {
    horde_source *source = scene->file->source;
    HORDE_TRY(list_models(scene));
    HORDE_KEEP(source, source->rig.nodes, (uint64_t)scene->model_count * 2);
    HORDE_TRY(add_root(scene));
    for (uint32_t i = 1; i < scene->model_count; i++) {
        read_properties(scene, &scene->models[i]);
        HORDE_TRY(add_nodes(scene, i));
    }
    return HORDE_OK;
}

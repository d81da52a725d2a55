#include "bake/simplify/surface.h"

#include <cglm/vec3.h>

#define REACH 0.1f /* of the size: layers further apart cross only in levels a few pixels tall */
/* Errors for each unit of depth. A point that sinks or comes through leaves a spot several times wider than it is deep.
 * A piece is held strictest, since nothing can be painted over where the body comes through: it may not be worn. */
#define SUNKEN 4.0f
#define THROUGH_COVER 10.0f
#define THROUGH_PIECE 100.0f
#define FAINT 0.1f /* contrast between layers whose order does not matter */

static horde_ray ray_from(const horde_source *source, uint32_t point, bool outwards) {
    horde_ray ray = {0};
    horde_first_pose(&source->posed[0][point], ray.origin);
    for (uint32_t at = source->first_corner[point]; at != HORDE_NONE; at = source->next_corner[at]) {
        vec3 normal;
        horde_source_face_normal(source, &source->shape.corners[at - at % 3], normal);
        glm_vec3_muladds(normal, outwards ? 1 : -1, ray.direction);
    }
    glm_vec3_divs(ray.direction, glm_vec3_norm(ray.direction) + HORDE_TINY, ray.direction);
    return ray;
}

/* The triangle that the ray should guard, or HORDE_NONE: the outermost layer over a point, or the first under it. */
static uint32_t find_layer(const horde_source *source, const horde_ray *ray, uint32_t own_component, bool outwards) {
    uint32_t triangle = horde_tree_cast(&source->trees[0], ray, REACH, outwards ? HORDE_LAST_HIT : HORDE_FIRST_HIT,
                                        source->components, own_component);
    if (triangle == HORDE_NONE) {
        return HORDE_NONE;
    }
    vec3 normal;
    horde_source_face_normal(source, &source->shape.corners[3 * triangle], normal);
    /* Any other side belongs to a limb nearby, but a piece that is one sheet may face either way. */
    bool is_sheet = outwards && own_component == HORDE_NONE && horde_source_double_sided(source, triangle);
    return is_sheet || (horde_dot(normal, ray->direction) > 0) == outwards ? triangle : HORDE_NONE;
}

static void attach(horde_layers *layers, uint32_t guard, uint32_t face) {
    layers->guards[guard].next = layers->first_guard[face];
    layers->first_guard[face] = guard;
}

static void guard_own_point(horde_layers *layers, const horde_source *source, uint32_t point, bool outwards) {
    uint32_t own = source->first_corner[point] / 3, index = 2 * point + !outwards;
    horde_ray ray = ray_from(source, point, outwards);
    uint32_t other =
        outwards || source->visible[own] ? find_layer(source, &ray, source->components[own], outwards) : HORDE_NONE;
    if (other == HORDE_NONE) {
        return;
    }
    layers->covered[point] |= outwards && !source->appearances[other].cut_out;
    float contrast = horde_source_contrast(source, own, other);
    if (contrast > FAINT) {
        float until = outwards ? HORDE_FAR : contrast * source->appearances[own].width;
        layers->guards[index] =
            (horde_guard){ray, (outwards ? THROUGH_COVER : SUNKEN) * contrast, until, .point = point};
        attach(layers, index, other);
    }
}

bool horde_layers_create(horde_layers *layers, const horde_source *source, const horde_neighbors *neighbors,
                         horde_scratch *scratch) {
    uint32_t neighbor_count = neighbors->source ? neighbors->source->point_count : 0;
    HORDE_ALLOC(scratch, layers->guards, 2 * (size_t)source->point_count + neighbor_count);
    HORDE_ALLOC(scratch, layers->first_guard, source->shape.count);
    HORDE_ALLOC(scratch, layers->covered, source->point_count);
    if (scratch->failed) {
        return false;
    }
    horde_fill_with_none(layers->first_guard, source->shape.count);
    for (uint32_t point = 0; point < source->point_count; point++) {
        guard_own_point(layers, source, point, true);
        guard_own_point(layers, source, point, false);
    }
    layers->guard_count = 2 * source->point_count;
    bool beneath = source->wearer != NULL; /* a piece has the body under it, and the body has pieces over it */
    for (uint32_t point = 0; point < neighbor_count; point++) {
        if (neighbors->until[point] == 0) {
            continue;
        }
        horde_ray ray = ray_from(neighbors->source, point, beneath);
        uint32_t face = find_layer(source, &ray, HORDE_NONE, beneath);
        if (face != HORDE_NONE) {
            layers->guards[layers->guard_count] =
                (horde_guard){ray, beneath ? THROUGH_PIECE : SUNKEN, neighbors->until[point], .point = HORDE_NONE};
            attach(layers, layers->guard_count++, face);
        }
    }
    return true;
}

/* Returns the guard's error against the patch, and the face that it meets last. With no such face, the layer has drawn
 * back from the point, which the distance between the meshes accounts for. */
static float cross_patch(const horde_surface *surface, const horde_patch *patch, const horde_guard *guard,
                         uint32_t *face) {
    float farthest = -HORDE_FAR;
    uint32_t met = HORDE_NONE;
    for (uint32_t triangle = 0; triangle < patch->new_count; triangle++) {
        float distance = horde_ray_meets(&guard->ray, surface->source->posed[0], patch->corners[triangle]);
        met = distance > farthest ? triangle : met;
        farthest = horde_max(farthest, distance);
    }
    *face = met == HORDE_NONE ? HORDE_NONE : patch->slots[met];
    if (met == HORDE_NONE || farthest >= 0) {
        return 0;
    }
    vec3 normal;
    horde_source_face_normal(surface->source, patch->corners[met], normal);
    float depth = -farthest * fabsf(horde_dot(normal, guard->ray.direction)) / (glm_vec3_norm(normal) + HORDE_TINY);
    return horde_min(depth * guard->weight, guard->until);
}

float horde_layers_patch_error(const horde_surface *surface, const horde_patch *patch) {
    const horde_layers *layers = &surface->layers;
    float error = 0;
    if (patch->placed != HORDE_NONE) {
        error = horde_max(layers->guards[2 * patch->placed].error, layers->guards[2 * patch->placed + 1].error);
    }
    for (uint32_t old = 0; old < patch->old_count; old++) {
        for (uint32_t at = layers->first_guard[patch->old_faces[old]]; at != HORDE_NONE; at = layers->guards[at].next) {
            const horde_guard *guard = &layers->guards[at];
            uint32_t face;
            if (guard->until > error && (guard->point == HORDE_NONE || surface->valences[guard->point] > 0)) {
                error = horde_max(error, cross_patch(surface, patch, guard, &face));
            }
        }
    }
    return error * error;
}

void horde_layers_apply(horde_surface *surface, const horde_patch *patch) {
    horde_layers *layers = &surface->layers;
    uint32_t lists[HORDE_MAX_PATCH];
    for (uint32_t old = 0; old < patch->old_count; old++) {
        lists[old] = layers->first_guard[patch->old_faces[old]];
        layers->first_guard[patch->old_faces[old]] = HORDE_NONE;
    }
    for (uint32_t old = 0; old < patch->old_count; old++) {
        for (uint32_t at = lists[old], next, face; at != HORDE_NONE; at = next) {
            next = layers->guards[at].next;
            layers->guards[at].error = cross_patch(surface, patch, &layers->guards[at], &face);
            if (face != HORDE_NONE) {
                attach(layers, at, face);
            }
        }
    }
}

float horde_layers_neighbor_error(const horde_surface *surface) {
    float error = 0;
    for (uint32_t i = 2 * surface->source->point_count; i < surface->layers.guard_count; i++) {
        error = horde_max(error, surface->layers.guards[i].error);
    }
    return error;
}

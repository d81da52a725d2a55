#include "bake/simplify/surface.h"

#include <cglm/vec3.h>

/* A ray starts this far behind its triangle, in widths of the spot, whose own faces sink as they are simplified. */
#define SINKING 0.2f
#define REACH 0.1f /* of the size */

enum {
    RAYS_PER_SPOT = 4
};

/* The place of the ray to drop for a new one: the weakest of the same spot if that has enough, or else the spare. */
static uint32_t place_to_reuse(const horde_spots *spots, const horde_source *source, uint32_t region) {
    for (uint32_t i = 0, found = 0; i < spots->count; i++) {
        if (source->appearances[spots->rays[i].triangle].region == region && ++found == RAYS_PER_SPOT) {
            return i;
        }
    }
    return spots->count;
}

static horde_ray ray_of(const horde_source *source, uint32_t triangle) {
    const uint32_t *corners = &source->shape.corners[3 * triangle];
    horde_ray ray = {0};
    horde_vec3_lanes middle;
    horde_point_in_triangle(&middle, source->posed[0], corners, 1.0f / 3, 1.0f / 3);
    horde_first_pose(&middle, ray.origin);
    horde_source_face_normal(source, corners, ray.direction);
    glm_vec3_divs(ray.direction, glm_vec3_norm(ray.direction) + HORDE_TINY, ray.direction);
    glm_vec3_muladds(ray.direction, -SINKING * source->appearances[triangle].width, ray.origin);
    return ray;
}

void horde_spots_find(horde_spots *spots, const horde_source *source) {
    for (uint32_t triangle = 0; triangle < source->shape.count; triangle++) {
        const horde_appearance *own = &source->appearances[triangle];
        float priority = (own->emphasis - 1) * own->width * sqrtf(source->exposures[triangle]);
        uint32_t place = priority > 0 ? place_to_reuse(spots, source, own->region) : 0;
        if (priority <= 0 || (place < spots->count && spots->rays[place].priority >= priority)) {
            continue;
        }
        spots->count += place == spots->count && place < HORDE_MAX_SPOT_RAYS;
        for (; place > 0 && spots->rays[place - 1].priority < priority; place--) {
            spots->rays[place] = spots->rays[place - 1];
        }
        spots->rays[place] = (horde_spot_ray){ray_of(source, triangle), triangle, priority};
    }
}

/* The squared error of a face with these corners, if it crosses the ray. */
static float covering(const horde_source *source, const horde_spot_ray *spot, uint32_t face, const uint32_t *corners) {
    float distance = horde_ray_meets(&spot->ray, source->posed[0], corners);
    float emphasis = source->appearances[spot->triangle].emphasis;
    return distance > 0 && distance < REACH ? emphasis * emphasis * horde_source_mismatch(source, spot->triangle, face)
                                            : 0;
}

float horde_spots_patch_error(const horde_surface *surface, const horde_patch *patch, float floor) {
    const horde_source *source = surface->source;
    vec3 low = {HORDE_FAR, HORDE_FAR, HORDE_FAR}, high = {-HORDE_FAR, -HORDE_FAR, -HORDE_FAR};
    for (uint32_t corner = 0; corner < 3 * patch->new_count && surface->spots.count; corner++) {
        vec3 position;
        horde_first_pose(&source->posed[0][patch->corners[corner / 3][corner % 3]], position);
        glm_vec3_minv(low, position, low);
        glm_vec3_maxv(high, position, high);
    }
    for (const horde_spot_ray *spot = surface->spots.rays; spot < surface->spots.rays + surface->spots.count; spot++) {
        bool near = true;
        for (int axis = 0; axis < 3; axis++) {
            float from = spot->ray.origin[axis], to = from + REACH * spot->ray.direction[axis];
            near = near && horde_min(from, to) <= high[axis] && horde_max(from, to) >= low[axis];
        }
        float error = 0, before = 0;
        for (uint32_t triangle = 0; near && triangle < patch->new_count; triangle++) {
            error = horde_max(error, covering(source, spot, patch->slots[triangle], patch->corners[triangle]));
        }
        for (uint32_t old = 0; error > floor && old < patch->old_count; old++) {
            uint32_t face = patch->old_faces[old];
            before = horde_max(before, covering(source, spot, face, &surface->faces.corners[3 * face]));
        }
        floor = error > floor && before < error / 4 ? error : floor;
    }
    return floor;
}

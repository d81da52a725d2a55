/* Collects colour samples, and chooses the UVs with which each simplified face reproduces them best. */
#include "bake/simplify/attributes.h"

enum {
    SAMPLES_PER_FACE = 16,
    MIN_SAMPLES = 3000,
    MAX_WALK = 256,
    SEEDS = 6 /* triangles of the full mesh whose UV islands a face tries */
};

#define UNSEEN_IMPORTANCE 0.05f

static void add_sample(horde_attribute_fit *fit, uint32_t face, horde_color_sample sample) {
    sample.next = fit->first_sample[face];
    fit->first_sample[face] = fit->sample_count;
    fit->samples[fit->sample_count++] = sample;
}

/* Skin must not take the holes of a decal over it, nor a dyed cape the material of the back beneath. Nor must an eye
 * take the colour of the lid that covers it in some poses. */
static bool may_show(const horde_attribute_fit *fit, uint32_t face, uint32_t triangle) {
    const horde_source *source = fit->source;
    const horde_appearance *own = &source->appearances[fit->shape->origins[face]];
    if (own->kind != source->appearances[triangle].kind) {
        return false;
    }
    if (own->emphasis == 1 ||
        horde_source_contrast(source, fit->shape->origins[face], triangle) < HORDE_SPOT_CONTRAST) {
        return true;
    }
    float normal[3];
    horde_source_face_normal(source, &fit->shape->corners[3 * face], normal);
    return horde_length(normal) / 2 > own->exposure; /* the face has outgrown its spot */
}

/* A corner of the full mesh at a face's point, on the triangle that faces most like `normal`. If the face may show none
 * of those, it is a corner of the face's origin. */
static uint32_t corner_facing(const horde_attribute_fit *fit, uint32_t face, uint32_t point, const float *normal) {
    const horde_source *source = fit->source;
    uint32_t best = 3 * fit->shape->origins[face];
    float best_product = -HORDE_FAR;
    for (uint32_t corner = source->first_corner[point]; corner != HORDE_NONE; corner = source->next_corner[corner]) {
        float other[3];
        horde_source_face_normal(source, &source->shape.corners[corner - corner % 3], other);
        float product = horde_dot(normal, other);
        if (product > best_product && may_show(fit, face, corner / 3)) {
            best_product = product;
            best = corner;
        }
    }
    return best;
}

static bool is_unchanged(const horde_attribute_fit *fit, uint32_t face) {
    return memcmp(&fit->shape->corners[3 * face], &fit->source->shape.corners[3 * fit->shape->origins[face]],
                  3 * sizeof(uint32_t)) == 0;
}

static void sample_unseen_face(horde_attribute_fit *fit, uint32_t face) {
    const horde_source *source = fit->source;
    const uint32_t *points = &fit->shape->corners[3 * face];
    float normal[3];
    horde_source_face_normal(source, points, normal);
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t corner =
            is_unchanged(fit, face) ? 3 * fit->shape->origins[face] + i : corner_facing(fit, face, points[i], normal);
        uint32_t first = corner - corner % 3, corners[3] = {corner, first + (corner + 1) % 3, first + (corner + 2) % 3};
        horde_color_sample sample = {{0.1f, 0.1f, 0.1f}, .importance = UNSEEN_IMPORTANCE, .triangle = corner / 3};
        sample.weights[i] = 0.8f;
        horde_source_color(source, horde_source_material(source, corner / 3), corners, 0.1f, 0.1f, sample.color);
        add_sample(fit, face, sample);
    }
}

/* The mean of the corners' normals. */
static void shading_normal(const horde_source *source, uint32_t triangle, float *normal) {
    for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        for (int axis = 0; axis < 3; axis++) {
            normal[axis] += source->normals[horde_source_vertex(source, corner)->animated][axis] / 3;
        }
    }
}

bool horde_fit_collect_samples(horde_attribute_fit *fit, float error, horde_scratch *scratch) {
    const horde_source *source = fit->source;
    uint32_t face_count = fit->shape->count, area = source->resolution * source->resolution;
    /* About a third of a view is covered. An odd stride avoids visiting only a few columns. */
    uint32_t stride = (uint32_t)(HORDE_VIEWS * area / 3 / ((size_t)face_count * SAMPLES_PER_FACE + MIN_SAMPLES)) | 1;
    horde_raster raster;
    HORDE_ALLOC(scratch, fit->samples, HORDE_VIEWS * (area / stride + 1) + 3 * (size_t)face_count);
    HORDE_ALLOC(scratch, fit->first_sample, face_count);
    if (!horde_source_raster(source, fit->shape, &raster, scratch)) {
        return false;
    }
    horde_fill_with_none(fit->first_sample, face_count);
    for (uint32_t view = 0; view < HORDE_VIEWS; view++) {
        horde_source_draw(source, &raster, view);
        for (uint32_t i = view % stride; i < area; i += stride) {
            const horde_raster_pixel *ours = &raster.pixels[i], *full = &source->pixels[view * area + i];
            /* Where the depths are far apart, the two show different limbs. */
            if (ours->triangle != HORDE_NONE && full->triangle != HORDE_NONE &&
                fabsf(ours->nearness - full->nearness) < 2 * error + 1e-3f &&
                may_show(fit, ours->triangle, full->triangle)) {
                float s, t;
                horde_pixel_weights(&raster, i, &s, &t);
                horde_color_sample sample = {{1 - s - t, s, t}, .importance = 1, .triangle = full->triangle};
                memcpy(sample.color, source->colors[view * area + i], sizeof sample.color);
                shading_normal(source, full->triangle, sample.normal);
                add_sample(fit, ours->triangle, sample);
            }
        }
    }
    fit->vertex_cost = HORDE_VERTEX_COST * ((float)fit->sample_count + 1) / (float)face_count;
    for (uint32_t face = 0; face < face_count; face++) {
        if (fit->first_sample[face] == HORDE_NONE) {
            sample_unseen_face(fit, face);
        }
    }
    return true;
}

static float squared_distance(const horde_source *source, uint32_t corner, uint32_t point) {
    const horde_vec3_lanes *a = &source->posed[0][source->shape.corners[corner]], *b = &source->posed[0][point];
    float x = a->axes[0][0] - b->axes[0][0], y = a->axes[1][0] - b->axes[1][0], z = a->axes[2][0] - b->axes[2][0];
    return x * x + y * y + z * z;
}

/* Walks the full mesh from a triangle towards a point without crossing a seam, and returns the wedge where the walk
 * ends. This keeps a face that spans a seam within one UV island. */
static uint32_t walk_to(const horde_source *source, uint32_t triangle, uint32_t point) {
    uint32_t best = 3 * triangle, from = HORDE_NONE;
    float best_gap = squared_distance(source, best, point);
    for (int steps = 0; steps < MAX_WALK && best != from && source->shape.corners[best] != point; steps++) {
        from = best;
        for (uint32_t at = source->first_corner[source->shape.corners[from]]; at != HORDE_NONE;
             at = source->next_corner[at]) {
            for (uint32_t step = 1; step < 3 && source->wedges[at] == source->wedges[from]; step++) {
                uint32_t neighbour = at - at % 3 + (at + step) % 3;
                float gap = squared_distance(source, neighbour, point);
                best = gap < best_gap ? neighbour : best;
                best_gap = horde_min(gap, best_gap);
            }
        }
    }
    return source->wedges[best];
}

static float mapping_error(const horde_attribute_fit *fit, uint32_t face, const uint32_t *wedges, float limit) {
    const horde_material *material = &fit->source->input->materials[fit->materials[face]];
    float sum = 0;
    for (uint32_t at = fit->first_sample[face]; at != HORDE_NONE && sum < limit; at = fit->samples[at].next) {
        const horde_color_sample *sample = &fit->samples[at];
        float color[4];
        horde_source_color(fit->source, material, wedges, sample->weights[1], sample->weights[2], color);
        float hole = material->flags & HORDE_MATERIAL_MASKED ? color[3] - sample->color[3] : 0;
        sum += sample->importance * (horde_color_error(color, sample->color) + hole * hole);
    }
    return sum;
}

/* The Boyer-Moore vote: the majority's material if there is one, and that of some sample in any case. */
static uint32_t vote_for_material(const horde_attribute_fit *fit, uint32_t face) {
    uint32_t leader = 0, lead = 0;
    for (uint32_t at = fit->first_sample[face]; at != HORDE_NONE; at = fit->samples[at].next) {
        uint32_t material = fit->source->input->mesh->materials[fit->samples[at].triangle];
        leader = lead == 0 ? material : leader;
        lead = material == leader ? lead + 1 : lead - 1;
    }
    return leader;
}

/* Using another point's wedge makes a drawn vertex that neighbouring faces may be unable to share. */
static float wedge_penalty(const horde_attribute_fit *fit, uint32_t face, const uint32_t *wedges) {
    float penalty = 0;
    for (uint32_t i = 0; i < 3; i++) {
        bool own = fit->source->shape.corners[wedges[i]] == fit->shape->corners[3 * face + i];
        penalty += own ? 0 : fit->vertex_cost / 2;
    }
    return penalty;
}

float horde_fit_map_face(horde_attribute_fit *fit, uint32_t face) {
    const horde_source *source = fit->source;
    const uint32_t *materials = source->input->mesh->materials, origin = fit->shape->origins[face];
    uint32_t *chosen = &fit->wedges[3 * face];
    if (is_unchanged(fit, face)) {
        fit->materials[face] = materials[origin];
        memcpy(chosen, &source->wedges[3 * origin], 3 * sizeof *chosen);
        return mapping_error(fit, face, chosen, INFINITY);
    }
    fit->materials[face] = vote_for_material(fit, face);
    float best = INFINITY, best_error = 0;
    uint32_t seeds = 0, previous = HORDE_NONE;
    for (uint32_t at = fit->first_sample[face]; at != HORDE_NONE && seeds < SEEDS; at = fit->samples[at].next) {
        uint32_t seed = fit->samples[at].triangle, wedges[3];
        if (materials[seed] != fit->materials[face] || seed == previous) {
            continue;
        }
        previous = seed;
        for (uint32_t i = 0; i < 3; i++) {
            wedges[i] = walk_to(source, seed, fit->shape->corners[3 * face + i]);
        }
        if (seeds++ > 0 && memcmp(wedges, chosen, sizeof wedges) == 0) {
            continue;
        }
        float penalty = wedge_penalty(fit, face, wedges);
        float error = mapping_error(fit, face, wedges, best - penalty);
        if (seeds == 1 || error + penalty < best) {
            best = error + penalty;
            best_error = error;
            memcpy(chosen, wedges, sizeof wedges);
        }
    }
    return best_error;
}

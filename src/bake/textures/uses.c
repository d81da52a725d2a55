/* Finds how the materials use each image, and how much surface it covers. */
#include "bake/skinning.h"
#include "bake/textures/plan.h"
#include "base/vector.h"

#include <stdlib.h>

typedef struct finder {
    horde_image_plans *plans;
    uint32_t *plan_of;   /* for each of the rig's images, one more than its place in `plans`, or 0 */
    horde_list textures; /* of gpu_texture */
} finder;

/* As the render layer tells textures apart. */
typedef struct gpu_texture {
    horde_texture sampling;
    uint32_t srgb;
} gpu_texture;

static horde_image_plan *add_use(finder *self, horde_texture texture, uint32_t role, double area) {
    if (texture.image == HORDE_NONE) {
        return NULL;
    }
    if (!self->plan_of[texture.image]) {
        self->plan_of[texture.image] = (uint32_t)++self->plans->count;
    }
    horde_image_plan *plan = &self->plans->items[self->plan_of[texture.image] - 1];
    plan->image = texture.image;
    plan->roles |= role;
    plan->area += area;
    const uint32_t single_pixels = HORDE_MINIFY_NEAREST | HORDE_MINIFY_NO_MIPMAPS;
    plan->unfiltered |= texture.nearest || (texture.minify & single_pixels) == single_pixels;
    size_t known = self->textures.count;
    horde_list_intern(&self->textures, &(gpu_texture){texture, role == HORDE_ROLE_COLOR}, 1);
    *(texture.minify & HORDE_MINIFY_NO_MIPMAPS ? &plan->without_mipmaps : &plan->with_mipmaps) +=
        self->textures.count > known;
    return plan;
}

static void add_material(finder *self, const horde_baker *baker, uint32_t index, double area) {
    const horde_material *material = &baker->job->rig.materials[index];
    horde_image_plan *base = add_use(self, material->base_texture, HORDE_ROLE_COLOR, area);
    if (base && (material->flags & HORDE_MATERIAL_MASKED) && material->alpha_cutoff > 0) {
        base->cutoff = horde_min(material->alpha_cutoff / material->base_color[3], 1);
    }
    add_use(self, material->normal_texture, HORDE_ROLE_NORMAL, area);
    add_use(self, material->emissive_texture, HORDE_ROLE_COLOR, area);
    if (baker->looks.dyeings) {
        add_use(self, baker->looks.dyeings[index].mask, HORDE_ROLE_DYE, area);
    }
}

typedef struct material_use {
    double area;
    bool drawn;
    uint32_t counted_for; /* one more than the last material that it stood in for */
} material_use;

static void measure_materials(const horde_skinned_mesh *skin, float (*positions)[4], material_use *uses) {
    const horde_mesh mesh = horde_skinned_mesh_triangles(skin);
    const horde_animated_vertex *animated = skin->animated.items;
    for (size_t i = 0; i < skin->points.count; i++) {
        float matrix[HORDE_MATRIX_FLOATS];
        horde_skin_point(skin, skin->rest_pose, (const horde_point *)skin->points.items + i, matrix, positions[i]);
    }
    for (size_t i = 0; i < mesh.triangle_count; i++) {
        const float *corners[3];
        for (size_t k = 0; k < 3; k++) {
            corners[k] = positions[animated[mesh.vertices[mesh.indices[i * 3 + k]].animated].point];
        }
        float sides[2][3], normal[3];
        horde_subtract(corners[1], corners[0], sides[0]);
        horde_subtract(corners[2], corners[0], sides[1]);
        horde_cross(sides[0], sides[1], normal);
        uses[mesh.materials[i]].area += hypotf(hypotf(normal[0], normal[1]), normal[2]) / 2;
        uses[mesh.materials[i]].drawn = true;
    }
}

static void add_materials(finder *self, const horde_baker *baker, material_use *uses) {
    const horde_rig *rig = &baker->job->rig;
    for (uint32_t own = 0; own < rig->material_count; own++) {
        for (size_t variant = 0; uses[own].drawn && variant <= baker->looks.variants.count; variant++) {
            uint32_t index = horde_look_material(rig, &baker->looks, variant, own);
            if (uses[index].counted_for != own + 1) {
                uses[index].counted_for = own + 1;
                add_material(self, baker, index, uses[own].area);
            }
        }
    }
}

horde_status horde_find_image_uses(const horde_baker *baker, horde_image_plans *plans) {
    horde_job *job = baker->job;
    *plans = (horde_image_plans){horde_job_allocate(job, job->rig.image_count, sizeof *plans->items), 0};
    finder self = {plans, horde_job_allocate(job, job->rig.image_count, sizeof *self.plan_of),
                   HORDE_LIST_OF(gpu_texture)};
    material_use *uses = horde_job_allocate(job, job->rig.material_count, sizeof *uses);
    float(*positions)[4] = calloc(baker->skin.points.count + 1, sizeof *positions);
    bool ok = plans->items && self.plan_of && uses && positions;
    if (ok) {
        measure_materials(&baker->skin, positions, uses);
        add_materials(&self, baker, uses);
        horde_find_turned_maps(baker, plans->items, self.plan_of);
    }
    ok = ok && !self.textures.failed;
    free(positions);
    horde_list_free(&self.textures);
    return ok ? HORDE_OK : HORDE_JOB_OUT_OF_MEMORY(job);
}

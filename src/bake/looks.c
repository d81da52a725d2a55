/* Dyes and variants. They are chosen mesh by mesh, and meshes that come out alike share one new material. */
#include "bake/looks.h"

/* A material with its dye. Equal ones have equal bytes. */
typedef struct finish {
    horde_material material;
    horde_dyeing dyeing;
} finish;

/* A material to append to the rig's: indices into the finishes, for the model's own look and then each variant. */
typedef struct copy {
    uint32_t finishes[HORDE_MAX_VARIANTS];
} copy;

typedef struct chooser {
    horde_job *job;
    horde_looks *looks;
    const char **variant_names;
    /* For each mesh. */
    bool *chosen;
    horde_dyeing *dyeings;
    uint32_t *images[HORDE_MAX_VARIANTS - 1]; /* the base image that the options give it in a variant; or NULL */
    horde_list finishes, copies;
} chooser;

horde_status horde_require_uvs(const horde_job *job, const bool *chosen, const char *image) {
    const horde_rig *rig = &job->rig;
    const char *name = "";
    for (uint32_t i = 0; i < rig->mesh_count; i++) {
        if (chosen[i] && rig->meshes[i].uvs) {
            return HORDE_OK;
        }
        name = chosen[i] ? horde_mesh_name(rig, &rig->meshes[i]) : name;
    }
    return HORDE_JOB_FAIL(job, HORDE_ERROR_ARGUMENT, "mesh '%s' has no UVs to place %s with", name, image);
}

/* `images` holds those of the earlier entries, so that a file is stored once. */
static horde_status read_mask(horde_job *job, size_t entry, uint32_t *images) {
    const horde_bake_dye *dyes = job->extras.dyes;
    for (size_t i = 0; i < entry; i++) {
        if (dyes[i].mask && strcmp(dyes[i].mask, dyes[entry].mask) == 0) {
            images[entry] = images[i];
            return HORDE_OK;
        }
    }
    HORDE_TRY(horde_add_option_image(job, dyes[entry].mask, true, &images[entry]));
    if (!horde_convert_dye_mask(&job->rig.images[images[entry]])) {
        horde_job_say(job, HORDE_BAKE_WARNING, "the dye mask %s marks nothing: it is all black", dyes[entry].mask);
    }
    return HORDE_OK;
}

static horde_status choose_dyes(chooser *self) {
    horde_job *job = self->job;
    uint32_t *images = horde_job_allocate(job, job->extras.dye_count, sizeof *images);
    struct {
        bool slot, mask;
    } *set_by_mesh = horde_job_allocate(job, job->rig.mesh_count, sizeof *set_by_mesh);
    if (!images || !set_by_mesh) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    for (uint32_t i = 0; i < job->rig.mesh_count; i++) {
        self->dyeings[i] = HORDE_UNDYED;
    }
    for (size_t entry = 0; entry < job->extras.dye_count; entry++) {
        const horde_bake_dye *dye = &job->extras.dyes[entry];
        bool is_material;
        HORDE_TRY(horde_find_target(job, self->looks, dye->target, self->chosen, &is_material));
        HORDE_TRY(dye->mask ? horde_require_uvs(job, self->chosen, dye->mask) : HORDE_OK);
        HORDE_TRY(dye->mask ? read_mask(job, entry, images) : HORDE_OK);
        for (uint32_t i = 0; i < job->rig.mesh_count; i++) {
            if (self->chosen[i] && dye->slot && !(is_material && set_by_mesh[i].slot)) {
                self->dyeings[i].slot = dye->slot;
                set_by_mesh[i].slot = !is_material;
            }
            if (self->chosen[i] && dye->mask && job->rig.meshes[i].uvs && !(is_material && set_by_mesh[i].mask)) {
                self->dyeings[i].mask = job->rig.materials[job->rig.meshes[i].material].base_texture;
                self->dyeings[i].mask.image = images[entry];
                set_by_mesh[i].mask = !is_material;
            }
        }
    }
    return HORDE_OK;
}

static uint32_t base_image(const horde_rig *rig, uint32_t mesh) {
    return rig->materials[rig->meshes[mesh].material].base_texture.image;
}

/* Chooses the meshes whose base image is on the most triangles; all, if none has an image. */
static horde_status choose_main_texture(chooser *self, const char *variant) {
    horde_job *job = self->job;
    const horde_rig *rig = &job->rig;
    uint32_t *uses = horde_job_allocate(job, rig->image_count, sizeof *uses), best = HORDE_NONE, example = 0;
    if (!uses) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    uint32_t image_count = 0;
    for (uint32_t i = 0; i < rig->mesh_count; i++) {
        uint32_t image = base_image(rig, i);
        if (self->looks->kept[i] && image != HORDE_NONE) {
            image_count += uses[image] == 0;
            uses[image] += rig->meshes[i].index_count;
            if (best == HORDE_NONE || uses[image] > uses[best]) {
                best = image;
                example = i;
            }
        }
    }
    for (uint32_t i = 0; i < rig->mesh_count; i++) {
        self->chosen[i] = self->looks->kept[i] && base_image(rig, i) == best;
    }
    if (image_count > 1) {
        horde_job_say(job, HORDE_BAKE_NOTE,
                      "of its %u base textures, variant '%s' replaces that of material '%s', which is on the most "
                      "triangles; --variant-of names another",
                      image_count, variant, self->looks->material_names[example]);
    }
    return HORDE_OK;
}

/* Finds or adds a variant, and gives the images of its meshes. */
static horde_status find_variant(chooser *self, const char *name, uint32_t **images) {
    size_t variant = 0, *count = &self->looks->variants.count;
    while (variant < *count && strcmp(self->variant_names[variant], name) != 0) {
        variant++;
    }
    if (variant == HORDE_MAX_VARIANTS - 1) {
        return HORDE_JOB_FAIL(self->job, HORDE_ERROR_LIMIT, "'%s' is one variant too many: the limit is %d", name,
                              HORDE_MAX_VARIANTS - 1);
    }
    self->variant_names[variant] = name;
    *count += variant == *count;
    if (!self->images[variant]) {
        self->images[variant] = horde_job_allocate(self->job, self->job->rig.mesh_count, sizeof **images);
        if (!self->images[variant]) {
            return HORDE_JOB_OUT_OF_MEMORY(self->job);
        }
        memset(self->images[variant], 0xFF, self->job->rig.mesh_count * sizeof **images); /* HORDE_NONE */
    }
    *images = self->images[variant];
    return HORDE_OK;
}

static horde_status read_variant_image(horde_job *job, size_t entry, uint32_t *images) {
    const horde_bake_variant *variants = job->extras.variants;
    for (size_t i = 0; i < entry; i++) {
        if (strcmp(variants[i].image, variants[entry].image) == 0) {
            images[entry] = images[i];
            return HORDE_OK;
        }
    }
    return horde_add_option_image(job, variants[entry].image, false, &images[entry]);
}

static horde_status choose_variants(chooser *self) {
    horde_job *job = self->job;
    uint32_t *images = horde_job_allocate(job, job->extras.variant_count, sizeof *images);
    if (!images) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    for (uint32_t i = 0; i < job->rig.variant_count; i++) {
        self->variant_names[self->looks->variants.count++] = job->rig.variant_names[i];
    }
    for (size_t entry = 0; entry < job->extras.variant_count; entry++) {
        const horde_bake_variant *variant = &job->extras.variants[entry];
        uint32_t *mesh_images = NULL;
        bool is_material;
        HORDE_TRY(find_variant(self, variant->name, &mesh_images));
        HORDE_TRY(variant->target ? horde_find_target(job, self->looks, variant->target, self->chosen, &is_material)
                                  : choose_main_texture(self, variant->name));
        HORDE_TRY(horde_require_uvs(job, self->chosen, variant->image));
        HORDE_TRY(read_variant_image(job, entry, images));
        for (uint32_t i = 0; i < job->rig.mesh_count; i++) {
            mesh_images[i] = self->chosen[i] && job->rig.meshes[i].uvs ? images[entry] : mesh_images[i];
        }
    }
    return HORDE_OK;
}

/* Variant 0 is the model's own look. */
static horde_material material_in(const chooser *self, uint32_t index, size_t variant) {
    const horde_rig *rig = &self->job->rig;
    horde_material material = rig->materials[horde_rig_material(rig, &rig->meshes[index], variant)];
    const uint32_t *images = variant ? self->images[variant - 1] : NULL;
    if (images && images[index] != HORDE_NONE) {
        horde_set_base_image(&material, images[index]);
    }
    return material;
}

static uint32_t add_plain_copy(chooser *self, uint32_t finish_index) {
    copy plain;
    for (size_t i = 0; i < HORDE_MAX_VARIANTS; i++) {
        plain.finishes[i] = finish_index;
    }
    return horde_list_intern(&self->copies, &plain, 1);
}

/* Returns an index into the copies, or HORDE_NONE if the mesh always looks the same. */
static uint32_t copy_material(chooser *self, uint32_t mesh) {
    size_t count = self->looks->variants.count + 1;
    uint32_t shared_flags = 0;
    for (size_t variant = 0; variant < count; variant++) {
        shared_flags |= material_in(self, mesh, variant).flags & (HORDE_MATERIAL_DOUBLE_SIDED | HORDE_MATERIAL_MASKED);
    }
    copy result = {0};
    bool varies = horde_takes_dye(&self->dyeings[mesh]);
    for (size_t variant = 0; variant < HORDE_MAX_VARIANTS; variant++) {
        if (variant >= count) {
            result.finishes[variant] = result.finishes[0];
            continue;
        }
        /* All variants are drawn together, so all are masked if one is. A cutoff of 0 makes no holes. */
        finish own = {material_in(self, mesh, variant), self->dyeings[mesh]};
        own.material.alpha_cutoff =
            shared_flags & ~own.material.flags & HORDE_MATERIAL_MASKED ? 0 : own.material.alpha_cutoff;
        own.material.flags |= shared_flags;
        result.finishes[variant] = horde_list_intern(&self->finishes, &own, 1);
        varies |= result.finishes[variant] != result.finishes[0];
    }
    for (size_t variant = 1; variant < count; variant++) {
        if (result.finishes[variant] != result.finishes[0]) {
            add_plain_copy(self, result.finishes[variant]);
        }
    }
    return varies ? horde_list_intern(&self->copies, &result, 1) : HORDE_NONE;
}

static bool append_copies(chooser *self) {
    horde_job *job = self->job;
    horde_looks *looks = self->looks;
    uint32_t first = job->rig.material_count, count = first + (uint32_t)self->copies.count;
    horde_material *materials = horde_job_allocate(job, count, sizeof *materials);
    looks->varies = horde_job_allocate(job, count, sizeof *looks->varies);
    looks->dyeings = horde_job_allocate(job, count, sizeof *looks->dyeings);
    looks->variant_materials = horde_job_allocate(job, looks->variants.count * count, sizeof *looks->variant_materials);
    if (!materials || !looks->varies || !looks->dyeings || !looks->variant_materials) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        copy own = i < first ? (copy){0} : ((const copy *)self->copies.items)[i - first];
        finish look = i < first ? (finish){job->rig.materials[i], HORDE_UNDYED}
                                : ((const finish *)self->finishes.items)[own.finishes[0]];
        materials[i] = look.material;
        looks->dyeings[i] = look.dyeing;
        looks->varies[i] = i >= first;
        for (size_t variant = 0; variant < looks->variants.count; variant++) {
            uint32_t other = own.finishes[variant + 1];
            looks->variant_materials[variant * count + i] =
                other == own.finishes[0] ? i : first + add_plain_copy(self, other);
        }
    }
    job->rig.materials = materials;
    job->rig.material_count = count;
    job->rig.material_names = NULL; /* too short now; `looks` has each mesh's */
    return !self->copies.failed;
}

static horde_status choose(chooser *self) {
    horde_rig *rig = &self->job->rig;
    HORDE_TRY(choose_dyes(self));
    HORDE_TRY(choose_variants(self));
    for (uint32_t i = 0; i < rig->mesh_count; i++) {
        uint32_t index = self->looks->kept[i] ? copy_material(self, i) : HORDE_NONE;
        rig->meshes[i].material = index == HORDE_NONE ? rig->meshes[i].material : rig->material_count + index;
    }
    bool ok = !self->finishes.failed && !self->copies.failed && append_copies(self);
    return ok ? HORDE_OK : HORDE_JOB_OUT_OF_MEMORY(self->job);
}

static horde_status choose_variety(horde_job *job, horde_looks *looks) {
    if (job->extras.no_variety && (job->extras.pieces.count || job->extras.dye_count || job->extras.variant_count)) {
        horde_job_say(job, HORDE_BAKE_NOTE, "it is baked with one look: every piece is worn, with no dye or variant");
    }
    if (job->extras.no_variety || (!job->extras.dye_count && !job->extras.variant_count && !job->rig.variant_count)) {
        return HORDE_OK;
    }
    chooser self = {.job = job,
                    .looks = looks,
                    .variant_names = horde_job_allocate(job, HORDE_MAX_VARIANTS, sizeof *self.variant_names),
                    .chosen = horde_job_allocate(job, job->rig.mesh_count, sizeof *self.chosen),
                    .dyeings = horde_job_allocate(job, job->rig.mesh_count, sizeof *self.dyeings),
                    .finishes = HORDE_LIST_OF(finish),
                    .copies = HORDE_LIST_OF(copy)};
    looks->variants.names = self.variant_names;
    horde_status status =
        self.variant_names && self.chosen && self.dyeings ? choose(&self) : HORDE_JOB_OUT_OF_MEMORY(job);
    horde_list_free(&self.finishes);
    horde_list_free(&self.copies);
    return status;
}

horde_status horde_choose_looks(horde_job *job, horde_looks *looks) {
    bool *unseen = horde_job_allocate(job, job->rig.mesh_count, sizeof *unseen);
    if (!unseen) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    HORDE_TRY(horde_choose_meshes(job, looks));
    HORDE_TRY(horde_choose_textures(job, looks));
    HORDE_TRY(horde_find_clear_meshes(job, looks, unseen));
    HORDE_TRY(horde_separate_normal_maps(job, looks));
    HORDE_TRY(choose_variety(job, looks));
    /* Last, so that the options can name them. */
    for (uint32_t i = 0; i < job->rig.mesh_count; i++) {
        looks->kept[i] &= !unseen[i];
    }
    return HORDE_OK;
}

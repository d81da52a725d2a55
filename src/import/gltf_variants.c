/* KHR_materials_variants: for each primitive, the material that it has in each variant.
 *
 * A vertex has one UV, which fits the base texture of the primitive's own material. A variant's material that places
 * its textures in another way is adapted to those UVs. */
#include "import/gltf.h"
#include "import/materials.h"

#include <math.h>

#define EXTENSION "KHR_materials_variants"

static bool has_variant(const horde_rig *rig, const char *name) {
    for (uint32_t i = 0; i < rig->variant_count; i++) {
        if (strcmp(rig->variant_names[i], name) == 0) {
            return true;
        }
    }
    return false;
}

horde_status horde_gltf_read_variant_names(horde_gltf *gltf) {
    horde_source *source = gltf->source;
    horde_rig *rig = &source->rig;
    const horde_bake_extras *extras = source->import->desc->extras;
    const json_t *variants = json_object_get(horde_gltf_extension(gltf->root, EXTENSION), "variants");
    size_t count = extras && extras->no_variety ? 0 : json_array_size(variants);
    if (count >= HORDE_MAX_VARIANTS) {
        HORDE_WARN(source, "only the first %d of its %zu variants are baked", HORDE_MAX_VARIANTS - 1, count);
        count = HORDE_MAX_VARIANTS - 1;
    }
    HORDE_KEEP(source, rig->variant_names, count);
    for (uint32_t i = 0; i < count; i++) {
        char *given;
        HORDE_TRY(horde_source_name(source, horde_gltf_text(json_array_get(variants, i), "name", NULL), &given));
        char *name = given;
        for (uint32_t number = i; !*name || has_variant(rig, name); number++) {
            size_t size = strlen(given) + 32;
            HORDE_KEEP(source, name, size);
            snprintf(name, size, "%s#%u", *given ? given : "variant", number);
        }
        rig->variant_names[rig->variant_count++] = name;
    }
    return HORDE_OK;
}

/* Sets `references`, for each variant, to its material's index in the file, or leaves NULL. */
static horde_status read_mappings(horde_gltf *gltf, const json_t *mappings, const horde_rig_mesh *mesh,
                                  const json_t **references) {
    size_t declared = horde_gltf_count(horde_gltf_extension(gltf->root, EXTENSION), "variants");
    bool damaged = false;
    for (size_t i = 0; i < json_array_size(mappings); i++) {
        const json_t *mapping = json_array_get(mappings, i), *variants = json_object_get(mapping, "variants");
        uint64_t material = horde_gltf_size(mapping, "material", HORDE_GLTF_BAD_SIZE);
        /* Many nodes may share this primitive. */
        HORDE_TRY(horde_source_charge(gltf->source, 1 + json_array_size(variants), sizeof(uint64_t)));
        for (size_t k = 0; k < json_array_size(variants); k++) {
            uint64_t variant = horde_gltf_size(json_array_get(variants, k), NULL, HORDE_GLTF_BAD_SIZE);
            if (variant >= declared || material >= horde_gltf_count(gltf->root, "materials")) {
                damaged = true;
            } else if (variant < gltf->source->rig.variant_count && !references[variant]) {
                references[variant] = json_object_get(mapping, "material");
            }
        }
    }
    if (damaged) {
        HORDE_WARN(gltf->source, "a variant of mesh \"%s\" is left out: its mapping has an index that is out of range",
                   mesh->name);
    }
    return HORDE_OK;
}

horde_status horde_gltf_find_variants(horde_gltf *gltf, const json_t *primitive, const horde_rig_mesh *mesh,
                                      horde_gltf_material *own, horde_gltf_variants *variants) {
    *variants = (horde_gltf_variants){0};
    const json_t *mappings = json_object_get(horde_gltf_extension(primitive, EXTENSION), "mappings");
    if (!json_array_size(mappings) || !gltf->source->rig.variant_count) {
        return HORDE_OK;
    }
    variants->count = gltf->source->rig.variant_count;
    HORDE_TRY(read_mappings(gltf, mappings, mesh, variants->references));
    for (uint32_t i = 0; i < variants->count && !own->textured; i++) {
        horde_gltf_material other = {0};
        HORDE_TRY(variants->references[i] ? horde_gltf_read_material(gltf, variants->references[i], &other) : HORDE_OK);
        if (other.textured) {
            other.index = own->index;
            *own = other;
        }
    }
    return HORDE_OK;
}

static uint32_t wrap_texel(double place, uint32_t size, uint8_t wrap) {
    if (wrap == HORDE_WRAP_MIRROR) {
        place = 1 - fabs(place - 2 * floor(place / 2) - 1);
    } else if (wrap == HORDE_WRAP_REPEAT) {
        place -= floor(place);
    }
    return (uint32_t)fmin(fmax(place * size, 0), size - 1);
}

/* Makes an image that shows at each UV from 0 to 1 what `texture` shows at `move` times that UV, with as much detail.
 */
static horde_status resample(horde_source *source, const float move[6], horde_texture *texture) {
    const uint32_t original = texture->image;
    horde_rig_image from = source->rig.images[original];
    uint32_t sides[2];
    for (size_t i = 0; i < 2; i++) {
        double texels = hypot((double)move[i * 2] * from.width, (double)move[i * 2 + 1] * from.height);
        sides[i] = (uint32_t)fmin(fmax(round(texels), 1), HORDE_MAX_IMAGE_SIDE);
    }
    HORDE_TRY(horde_add_blank_image(source, sides[0], sides[1], &texture->image));
    source->rig.images[texture->image].name = from.name;
    uint8_t *to = source->rig.images[texture->image].pixels;
    horde_open_image opened;
    horde_status status = horde_source_open_image(source, original, &opened);
    if (status != HORDE_OK) {
        texture->image = HORDE_NONE;
        return horde_texture_error_to_warning(source, status);
    }
    for (uint32_t row = 0; row < sides[1]; row++) {
        for (uint32_t column = 0; column < sides[0]; column++, to += 4) {
            double u = (column + 0.5) / sides[0], v = (row + 0.5) / sides[1];
            size_t x = wrap_texel(move[0] * u + move[2] * v + move[4], from.width, texture->wrap_u);
            size_t y = wrap_texel(move[1] * u + move[3] * v + move[5], from.height, texture->wrap_v);
            memcpy(to, opened.image.pixels + (y * from.width + x) * 4, 4);
        }
    }
    horde_image_close(&opened);
    return HORDE_OK;
}

/* Whether the resampled image is right at all of the mesh's UVs: it is if they stay inside it, or if it tiles. */
static bool covers(const horde_rig_mesh *mesh, const float move[6], horde_texture texture) {
    const float slack = 1e-3F;
    bool tiles = texture.wrap_u == HORDE_WRAP_REPEAT && texture.wrap_v == HORDE_WRAP_REPEAT, inside = true;
    for (int i = 0; i < 4; i++) {
        tiles &= fabsf(move[i] - roundf(move[i])) < slack;
    }
    for (size_t i = 0; mesh->uvs && i < (size_t)mesh->vertex_count * 2; i++) {
        inside &= mesh->uvs[i] > -slack && mesh->uvs[i] < 1 + slack;
    }
    return tiles || inside;
}

static void apply_first(const float first[6], float transform[6]) {
    float result[6];
    for (int i = 0; i < 6; i++) {
        const float *column = first + (i - i % 2);
        result[i] = transform[i % 2] * column[0] + transform[2 + i % 2] * column[1] + (i < 4 ? 0 : transform[i]);
    }
    memcpy(transform, result, sizeof result);
}

static bool are_equal(const float a[6], const float b[6]) {
    bool equal = true;
    for (int i = 0; i < 6; i++) {
        equal &= a[i] == b[i];
    }
    return equal;
}

/* Makes a copy of `known` for UVs that `move` turns into its own. The latest copy is used again. */
static horde_status adapt(horde_source *source, horde_gltf_material *known, const float move[6]) {
    if (known->adapted && are_equal(known->adapted_move, move)) {
        return HORDE_OK;
    }
    horde_material material = source->rig.materials[known->index];
    apply_first(move, material.normal_transform);
    apply_first(move, material.emissive_transform);
    HORDE_TRY(material.base_texture.image == HORDE_NONE ? HORDE_OK : resample(source, move, &material.base_texture));
    HORDE_TRY(horde_add_material(source, NULL, &known->adapted));
    source->rig.materials[known->adapted] = material;
    memcpy(known->adapted_move, move, sizeof known->adapted_move);
    return HORDE_OK;
}

static horde_status read_variant(horde_gltf *gltf, const json_t *reference, const horde_gltf_material *own,
                                 horde_rig_mesh *mesh, uint32_t variant) {
    horde_source *source = gltf->source;
    horde_gltf_material other;
    HORDE_TRY(horde_gltf_read_material(gltf, reference, &other));
    if (!other.textured || (other.uv_set == own->uv_set && are_equal(other.uv_transform, own->uv_transform))) {
        mesh->variant_materials[variant] = other.index;
        return HORDE_OK;
    }
    float move[6];
    horde_texture base = source->rig.materials[other.index].base_texture;
    if (other.uv_set != own->uv_set || !horde_gltf_relative_transform(other.uv_transform, own->uv_transform, move)) {
        HORDE_WARN(source,
                   "mesh \"%s\" keeps its own material in variant \"%s\": Horde keeps one set of UVs, and the variant "
                   "needs another",
                   mesh->name, source->rig.variant_names[variant]);
        return HORDE_OK;
    }
    if (base.image != HORDE_NONE && !covers(mesh, move, base)) {
        HORDE_WARN(source,
                   "in variant \"%s\", the texture of mesh \"%s\" is misplaced where UVs are outside 0 to 1; give its "
                   "variants the same texture transform",
                   source->rig.variant_names[variant], mesh->name);
    }
    horde_gltf_material *known = &gltf->materials[horde_gltf_size(reference, NULL, 0)];
    HORDE_TRY(adapt(source, known, move));
    mesh->variant_materials[variant] = known->adapted;
    return HORDE_OK;
}

horde_status horde_gltf_read_variants(horde_gltf *gltf, const horde_gltf_variants *variants,
                                      const horde_gltf_material *own, horde_rig_mesh *mesh) {
    if (variants->count) {
        HORDE_KEEP(gltf->source, mesh->variant_materials, variants->count);
    }
    for (uint32_t i = 0; i < variants->count; i++) {
        mesh->variant_materials[i] = mesh->material;
        HORDE_TRY(variants->references[i] ? read_variant(gltf, variants->references[i], own, mesh, i) : HORDE_OK);
    }
    return HORDE_OK;
}

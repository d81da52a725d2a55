/* The parts of the glTF reader. Buffers, accessors and images are decoded once, and only when something needs them. */
#ifndef HORDE_IMPORT_GLTF_H
#define HORDE_IMPORT_GLTF_H

#include "import/source.h"

#include <jansson.h>

/* An accessor's elements, in the rig's memory. */
typedef struct horde_gltf_array {
    uint32_t count, width;
    float *floats;
    uint32_t *integers;
    const uint8_t *unpacked; /* from Draco, in place of a buffer view */
    bool finite;
} horde_gltf_array;

/* A material of the rig, with what its meshes need to know. */
typedef struct horde_gltf_material {
    bool read;
    uint32_t index;
    uint64_t uv_set;
    float uv_transform[6];
    bool textured;    /* without any texture, the two above mean nothing */
    uint32_t adapted; /* 0, or a copy of it for UVs that `adapted_move` turns into its own */
    float adapted_move[6];
} horde_gltf_material;

/* The rig's index for an image, or for a skin's first joint, once it has been read. */
typedef struct horde_gltf_mapping {
    bool read;
    uint32_t index;
} horde_gltf_mapping;

typedef struct horde_gltf {
    horde_source *source;
    json_t *root;
    horde_bytes binary_chunk;
    /* By index in the file. */
    horde_bytes *buffers, *views;
    horde_gltf_array *arrays;
    horde_gltf_material *materials; /* with the default material last */
    horde_gltf_mapping *images, *skins;
    uint32_t *rig_nodes;
    /* By index in the rig. */
    const json_t **nodes;
} horde_gltf;

/* ---- JSON. Jansson's getters take NULL, so a missing member reads as empty. ---- */

/* Too large for any buffer or list, yet safe to add and to multiply by a stride. */
#define HORDE_GLTF_BAD_SIZE (UINT64_C(1) << 40)

/* Reads a member, or for a NULL key the value itself, as a uint32_t. Anything else gives HORDE_GLTF_BAD_SIZE. */
static inline uint64_t horde_gltf_size(const json_t *object, const char *key, uint64_t fallback) {
    const json_t *value = key ? json_object_get(object, key) : object;
    if (!value) {
        return fallback;
    }
    double number = json_is_number(value) ? json_number_value(value) : -1;
    return number >= 0 && number <= UINT32_MAX && number == (uint32_t)number ? (uint32_t)number : HORDE_GLTF_BAD_SIZE;
}

static inline const char *horde_gltf_text(const json_t *object, const char *key, const char *fallback) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : fallback;
}

static inline json_t *horde_gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

static inline size_t horde_gltf_count(const json_t *object, const char *list) {
    return json_array_size(json_object_get(object, list));
}

typedef struct horde_gltf_item {
    json_t *json;
    uint32_t index;
} horde_gltf_item;

/* Looks up `reference`, a JSON index, in the top-level array `list`. Fails if it is out of range. */
horde_status horde_gltf_lookup(const horde_gltf *gltf, const json_t *reference, const char *list,
                               horde_gltf_item *item);
/* Leaves `*value` alone if `json` is NULL. `key` is for messages. */
horde_status horde_gltf_number(const horde_gltf *gltf, const json_t *json, const char *key, float *value);
/* Reads a number (a `count` of 1) or a list of them, and leaves `values` alone if there is no such member. */
horde_status horde_gltf_numbers(const horde_gltf *gltf, const json_t *object, const char *key, float *values,
                                size_t count);

/* ---- Data ---- */

/* The bytes of a buffer view, decompressed if need be. */
horde_status horde_gltf_view(horde_gltf *gltf, const json_t *reference, horde_bytes *bytes);
/* These decode an accessor. `use` names it in errors. It must have `width` components an element, unless that is 0. */
horde_status horde_gltf_floats(horde_gltf *gltf, const json_t *reference, const char *use, uint32_t width,
                               horde_gltf_array *array);
horde_status horde_gltf_integers(horde_gltf *gltf, const json_t *reference, const char *use, uint32_t width,
                                 horde_gltf_array *array);
/* Gives the primitive's accessors their data, if it is compressed. `triangles` is then its indices. */
horde_status horde_gltf_unpack_draco(horde_gltf *gltf, const json_t *primitive, horde_gltf_array *triangles);

/* ---- The rig ---- */

horde_status horde_gltf_read_nodes(horde_gltf *gltf);
/* Fills in source->humanoid from the extensions of VRM. */
horde_status horde_gltf_read_humanoid(horde_gltf *gltf);
/* Reads the joints of a lender's largest skin, if it has one that can be read. */
horde_status horde_gltf_read_bind_pose(horde_gltf *gltf);
horde_status horde_gltf_read_meshes(horde_gltf *gltf);
/* Fills in the mesh's joints and weights, from its node's skin or else rigidly. */
horde_status horde_gltf_bind(horde_gltf *gltf, const json_t *attributes, horde_rig_mesh *mesh);
void horde_gltf_repair_winding(const horde_rig *rig, horde_rig_mesh *mesh);
horde_status horde_gltf_read_material(horde_gltf *gltf, const json_t *reference, horde_gltf_material *material);
horde_status horde_gltf_read_clips(horde_gltf *gltf);

/* Sets `relative` to `own` times the inverse of `base`. Returns false if `base` has no inverse. */
bool horde_gltf_relative_transform(const float own[6], const float base[6], float relative[6]);

typedef struct horde_gltf_variants {
    uint32_t count;                               /* 0 for a primitive that has none */
    const json_t *references[HORDE_MAX_VARIANTS]; /* to the material in each; NULL for the primitive's own */
} horde_gltf_variants;

horde_status horde_gltf_read_variant_names(horde_gltf *gltf);
/* If `own` has no texture, it takes the UV set and transform of the first variant that has. */
horde_status horde_gltf_find_variants(horde_gltf *gltf, const json_t *primitive, const horde_rig_mesh *mesh,
                                      horde_gltf_material *own, horde_gltf_variants *variants);
/* Sets the mesh's `variant_materials`, once it has its UVs. */
horde_status horde_gltf_read_variants(horde_gltf *gltf, const horde_gltf_variants *variants,
                                      const horde_gltf_material *own, horde_rig_mesh *mesh);

typedef struct horde_gltf_instances {
    uint32_t count;         /* 0 for a node that has none */
    const float *values[3]; /* by horde_rig_path; or NULL */
} horde_gltf_instances;

horde_status horde_gltf_read_instances(horde_gltf *gltf, const json_t *node, horde_gltf_instances *instances);
/* Copies the rig's meshes from index `first` on, all of one node, to each instance. The rig must have room. */
horde_status horde_gltf_repeat_meshes(horde_gltf *gltf, const horde_gltf_instances *instances, uint32_t first);

/* Reads an attribute that must have an element for each vertex. */
horde_status horde_gltf_attribute(horde_gltf *gltf, const json_t *attributes, const char *name, uint32_t width,
                                  const horde_rig_mesh *mesh, horde_gltf_array *array);

#endif

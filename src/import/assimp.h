/* The parts of the adapter that reads Collada through Assimp. */
#ifndef HORDE_IMPORT_ASSIMP_H
#define HORDE_IMPORT_ASSIMP_H

#include "import/source.h"

#include <assimp/scene.h>
#include <cglm/cglm.h>

/* A node of the file. It has the same index among the rig's nodes. */
typedef struct horde_assimp_object {
    const struct aiNode *node;
    uint32_t parent; /* an earlier object, or HORDE_NONE */
    uint32_t rig_node;
} horde_assimp_object;

typedef struct horde_assimp {
    horde_source *source;
    horde_bytes file;
    const struct aiScene *scene;
    uint32_t object_count;
    horde_assimp_object *objects;
    const horde_assimp_object **by_name;
    bool warned_of_names, warned_of_curves, warned_of_shapes;
} horde_assimp;

/* How every warning about a pose ends. */
#define HORDE_ASSIMP_WAY_OUT "; for exact poses, export glTF"

bool horde_assimp_file_holds(const horde_assimp *assimp, const char *text);

horde_status horde_assimp_read_nodes(horde_assimp *assimp);
/* The object of that name, or NULL. Bones are preferred unless `mesh` is set. */
const horde_assimp_object *horde_assimp_find(horde_assimp *assimp, const char *name, bool mesh);
void horde_assimp_matrix(const struct aiMatrix4x4 *rows, mat4 matrix);

horde_status horde_assimp_read_weights(horde_assimp *assimp);
horde_status horde_assimp_read_morph_channel(horde_assimp *assimp, const struct aiMeshMorphAnim *track,
                                             double ticks_per_second, const horde_rig_channel *timeline,
                                             horde_rig_clip *clip);

typedef struct horde_assimp_material {
    bool read, textured;
    uint32_t index, uv_set;
    struct aiUVTransform uv_transform;
} horde_assimp_material;

enum {
    HORDE_ASSIMP_IMAGES_A_MATERIAL = 4
};

/* `paths` holds that of each of the rig's images. */
horde_status horde_assimp_read_material(horde_assimp *assimp, const struct aiMaterial *from, const char **paths,
                                        horde_assimp_material *material);
horde_status horde_assimp_read_meshes(horde_assimp *assimp);
horde_status horde_assimp_read_clips(horde_assimp *assimp);

/* Warns, once, if two keys that differ are so far apart that the curve between them, which Assimp drops, matters. */
void horde_assimp_check_gap(horde_assimp *assimp, const horde_rig_clip *clip, double ticks, double ticks_per_second);

#endif

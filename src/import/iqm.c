/* The Inter-Quake Model format, version 2. Assimp's reader drops its skins and clips, and trusts its offsets. */
#include "import/files.h"
#include "import/materials.h"
#include "import/parts.h"

#include <cglm/cglm.h>

/* The file's own records, all made of little-endian words. */
typedef struct iqm_table {
    uint32_t count, offset;
} iqm_table;

typedef struct iqm_header {
    uint32_t magic[4], version, file_size, flags;
    iqm_table text, meshes;
    uint32_t array_count, vertex_count, array_offset;
    iqm_table triangles;
    uint32_t adjacency_offset;
    iqm_table joints, poses, clips;
    uint32_t frame_count, frame_width, frame_offset, bounds_offset;
    iqm_table comments, extensions;
} iqm_header;

typedef struct iqm_mesh {
    uint32_t name, material, first_vertex, vertex_count, first_triangle, triangle_count;
} iqm_mesh;

typedef struct iqm_array {
    uint32_t type, flags, format, width, offset;
} iqm_array;

/* A transform is ten numbers: translation, rotation and scale. */
typedef struct iqm_joint {
    uint32_t name, parent;
    float transform[10];
} iqm_joint;

typedef struct iqm_pose {
    uint32_t parent, moving; /* a bit for each number that the frames hold */
    float offset[10], scale[10];
} iqm_pose;

typedef struct iqm_clip {
    uint32_t name, first_frame, frame_count;
    float frames_per_second;
    uint32_t flags;
} iqm_clip;

enum {
    IQM_POSITION = 0,
    IQM_UV = 1,
    IQM_NORMAL = 2,
    IQM_JOINTS = 4,
    IQM_WEIGHTS = 5,
    IQM_COLOR = 6,
    IQM_FORMAT_UNSIGNED_BYTE = 1,
    IQM_FORMAT_UNSIGNED_SHORT = 3,
    IQM_FORMAT_FLOAT = 7
};

typedef struct iqm_reader {
    horde_source *source;
    horde_bytes file;
    iqm_header header;
    const char *text;
    iqm_array *arrays;
    iqm_pose *poses;
    uint16_t *frames;
} iqm_reader;

/* Copies a table, since the file's offsets need not be aligned. One zeroed record is added at the end. */
static horde_status load(const iqm_reader *iqm, uint64_t offset, uint64_t count, size_t size, void **records) {
    if (count > iqm->file.size || offset + count * size > iqm->file.size) {
        return HORDE_DAMAGED(iqm->source, "is damaged or cut short: a table runs past the end of the file");
    }
    HORDE_ASSIGN(iqm->source, *records, horde_source_allocate(iqm->source, &iqm->source->scratch, count + 1, size));
    memcpy(*records, iqm->file.data + offset, (size_t)count * size);
    return HORDE_OK;
}

#define LOAD(iqm, offset, count, pointer)                                                                              \
    do {                                                                                                               \
        void *records;                                                                                                 \
        HORDE_TRY(load(iqm, offset, count, sizeof *(pointer), &records));                                              \
        (pointer) = records;                                                                                           \
    } while (0)

static const char *text_at(const iqm_reader *iqm, uint32_t offset) {
    return offset < iqm->header.text.count ? iqm->text + offset : "";
}

/* Node 0 turns Z up into Y up and carries the meshes; joint i is node i + 1. */
static horde_status read_joint(const iqm_reader *iqm, uint32_t index, const iqm_joint *joint, mat4 *worlds) {
    horde_rig *rig = &iqm->source->rig;
    horde_rig_node *node = &rig->nodes[rig->node_count++];
    char numbered[32];
    snprintf(numbered, sizeof numbered, "joint %u", index);
    const char *name = text_at(iqm, joint->name);
    HORDE_TRY(horde_source_name(iqm->source, *name ? name : numbered, &node->name));
    node->parent = joint->parent > INT32_MAX ? 0 : joint->parent + 1;
    if (node->parent > index) {
        return HORDE_DAMAGED(iqm->source, "joint \"%s\" comes before its parent, or is part of a cycle", node->name);
    }
    versor rotation;
    memcpy(rotation, joint->transform + 3, sizeof rotation);
    glm_quat_normalize(rotation);
    memcpy(node->translation, joint->transform, sizeof node->translation);
    memcpy(node->rotation, rotation, sizeof rotation);
    memcpy(node->scale, joint->transform + 7, sizeof node->scale);
    mat4 matrix;
    horde_compose_matrix(node->translation, node->rotation, node->scale, (float *)matrix);
    glm_mat4_mul(worlds[node->parent], matrix, worlds[index + 1]);
    glm_mat4_inv(worlds[index + 1], matrix);
    rig->joints[rig->joint_count].node = index + 1;
    memcpy(rig->joints[rig->joint_count++].inverse_bind, matrix, sizeof matrix);
    return horde_check_node(iqm->source, node);
}

static horde_status read_nodes(const iqm_reader *iqm) {
    static const float z_up[16] = {1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1};
    horde_source *source = iqm->source;
    const iqm_header *header = &iqm->header;
    source->joints_by_order = !header->joints.count; /* a file of clips alone need not name them */
    uint32_t count = source->joints_by_order ? header->poses.count : header->joints.count;
    HORDE_TRY(horde_check_limit(source, count, HORDE_MAX_NODES, "nodes in its hierarchy"));
    if (header->poses.count && header->poses.count != count) {
        return HORDE_DAMAGED(source, "has %u joints, but its clips move %u", count, header->poses.count);
    }
    iqm_joint *joints;
    mat4 *worlds;
    LOAD(iqm, header->joints.offset, header->joints.count, joints);
    HORDE_SCRATCH(source, worlds, count + 1);
    HORDE_KEEP(source, source->rig.nodes, count + 1);
    HORDE_TRY(horde_reserve_meshes(source, header->meshes.count, count));
    glm_mat4_identity(worlds[0]);
    horde_rig_node *root = &source->rig.nodes[source->rig.node_count++];
    root->parent = HORDE_NONE;
    horde_set_node_matrix(root, z_up);
    HORDE_TRY(horde_source_name(source, "", &root->name));
    for (uint32_t i = 0; i < count; i++) {
        iqm_joint joint = source->joints_by_order
                              ? (iqm_joint){UINT32_MAX, iqm->poses[i].parent, {0, 0, 0, 0, 0, 0, 1, 1, 1, 1}}
                              : joints[i];
        HORDE_TRY(read_joint(iqm, i, &joint, worlds));
    }
    return HORDE_OK;
}

/* ---- Meshes ---- */

/* Leaves `*values` NULL if the file has no such array. Integers, other than joint indices, are normalised. */
static horde_status read_array(const iqm_reader *iqm, const iqm_mesh *mesh, uint32_t type, uint32_t width,
                               float **values) {
    const iqm_array *array = iqm->arrays, *end = array + iqm->header.array_count;
    while (array < end && array->type != type) {
        array++;
    }
    if (array == end) {
        return HORDE_OK;
    }
    size_t size = array->format == IQM_FORMAT_FLOAT            ? 4
                  : array->format == IQM_FORMAT_UNSIGNED_SHORT ? 2
                                                               : array->format == IQM_FORMAT_UNSIGNED_BYTE;
    if (!size || !array->width || array->width > 4) {
        return HORDE_REFUSE(iqm->source, HORDE_ERROR_UNSUPPORTED,
                            "has vertex data that is not floats, unsigned bytes or unsigned shorts; export glTF");
    }
    uint64_t stride = size * array->width;
    uint8_t *bytes;
    LOAD(iqm, array->offset + mesh->first_vertex * stride, mesh->vertex_count * stride, bytes);
    HORDE_KEEP(iqm->source, *values, (uint64_t)mesh->vertex_count * width);
    float unit = type == IQM_JOINTS ? 1 : size == 1 ? UINT8_MAX : UINT16_MAX;
    for (size_t i = 0; i < (size_t)mesh->vertex_count * width; i++) {
        const uint8_t *at = bytes + i / width * stride + i % width % array->width * size;
        if (i % width >= array->width) {
            (*values)[i] = (float)(type == IQM_COLOR);
        } else if (size == sizeof(float)) {
            memcpy(*values + i, at, size);
        } else {
            (*values)[i] = (float)(size == 1 ? at[0] : at[0] | at[1] << 8) / unit;
        }
    }
    return HORDE_OK;
}

static horde_status bind(const iqm_reader *iqm, const iqm_mesh *from, horde_rig_mesh *mesh) {
    float *joints = NULL, *weights = NULL;
    HORDE_TRY(read_array(iqm, from, IQM_JOINTS, 4, &joints));
    HORDE_TRY(read_array(iqm, from, IQM_WEIGHTS, 4, &weights));
    if (!joints || !weights || !iqm->header.joints.count) {
        return horde_bind_rigidly(iqm->source, mesh);
    }
    HORDE_TRY(horde_allocate_influences(iqm->source, mesh, 4));
    for (size_t i = 0; i < (size_t)mesh->vertex_count * 4; i++) {
        bool in_range = joints[i] >= 0 && joints[i] < (float)iqm->header.joints.count;
        if (!in_range && weights[i] > 0) {
            return HORDE_DAMAGED(iqm->source, "mesh \"%s\" has a joint index that is out of range", mesh->name);
        }
        mesh->joints[i] = in_range ? (uint32_t)joints[i] : 0;
        mesh->weights[i] = weights[i];
    }
    mesh->skinned = true;
    horde_normalize_weights(mesh);
    return HORDE_OK;
}

/* A material is only a name: by custom that of an image, often without its extension. */
static horde_status read_texture(horde_source *source, const char *name, uint32_t *image) {
    static const char *const endings[] = {".png", ".jpg", ".tga", ""};
    horde_bytes file;
    horde_status status = HORDE_ERROR_IO;
    for (size_t i = 0; status == HORDE_ERROR_IO && i < sizeof endings / sizeof *endings; i++) {
        char path[1024];
        snprintf(path, sizeof path, "%.1000s%s", name, endings[i]);
        status = horde_load_reference(source, path, true, &file);
    }
    return status == HORDE_OK ? horde_add_image(source, name, file, image) : status;
}

static horde_status read_mesh(const iqm_reader *iqm, const iqm_mesh *from, horde_rig_mesh *mesh) {
    horde_source *source = iqm->source;
    HORDE_TRY(horde_source_name(source, text_at(iqm, from->name), &mesh->name));
    HORDE_TRY(horde_charge_mesh(source, from->vertex_count, from->triangle_count));
    mesh->vertex_count = from->vertex_count;
    mesh->index_count = from->triangle_count * 3;
    uint32_t *corners;
    LOAD(iqm, iqm->header.triangles.offset + (uint64_t)from->first_triangle * 3 * sizeof *corners, mesh->index_count,
         corners);
    HORDE_KEEP(source, mesh->indices, mesh->index_count);
    for (uint32_t i = 0; i < mesh->index_count; i++) { /* the file's front faces are clockwise */
        mesh->indices[i] = corners[i - i % 3 + (3 - i % 3) % 3] - from->first_vertex;
    }
    HORDE_TRY(read_array(iqm, from, IQM_POSITION, 3, &mesh->positions));
    HORDE_TRY(read_array(iqm, from, IQM_NORMAL, 3, &mesh->normals));
    HORDE_TRY(read_array(iqm, from, IQM_UV, 2, &mesh->uvs));
    HORDE_TRY(read_array(iqm, from, IQM_COLOR, 4, &mesh->colors));
    if (!mesh->positions) {
        return HORDE_DAMAGED(source, "mesh \"%s\" has no positions", mesh->name);
    }
    for (size_t i = 0; mesh->colors && i < mesh->vertex_count; i++) {
        horde_color_from_srgb(mesh->colors + i * 4, mesh->colors + i * 4);
    }
    HORDE_TRY(bind(iqm, from, mesh));
    return horde_check_mesh(source, mesh);
}

static horde_status read_meshes(iqm_reader *iqm) {
    horde_rig *rig = &iqm->source->rig;
    iqm_mesh *meshes;
    uint32_t *material_names;
    HORDE_TRY(horde_check_limit(iqm->source, iqm->header.array_count, 256, "vertex arrays"));
    LOAD(iqm, iqm->header.meshes.offset, iqm->header.meshes.count, meshes);
    LOAD(iqm, iqm->header.array_offset, iqm->header.array_count, iqm->arrays);
    HORDE_SCRATCH(iqm->source, material_names, iqm->header.meshes.count);
    for (const iqm_mesh *from = meshes; from < meshes + iqm->header.meshes.count; from++) {
        if (!from->triangle_count) {
            continue;
        }
        horde_rig_mesh *mesh = &rig->meshes[rig->mesh_count++];
        HORDE_TRY(read_mesh(iqm, from, mesh));
        while (mesh->material < rig->material_count && material_names[mesh->material] != from->material) {
            mesh->material++;
        }
        if (mesh->material == rig->material_count) {
            material_names[rig->material_count] = from->material;
            const char *name = text_at(iqm, from->material);
            HORDE_TRY(horde_add_material(iqm->source, name, &mesh->material));
            horde_material *material = &rig->materials[mesh->material];
            horde_status status = *name ? read_texture(iqm->source, name, &material->base_texture.image) : HORDE_OK;
            HORDE_TRY(horde_texture_error_to_warning(iqm->source, status));
        }
    }
    return HORDE_OK;
}

/* ---- Clips ---- */

/* `column` is where the pose's numbers start in a frame, and is moved past them. */
static horde_status read_pose(const iqm_reader *iqm, const iqm_clip *from, horde_rig_channel channel, uint32_t *column,
                              horde_rig_clip *clip) {
    const iqm_pose *pose = &iqm->poses[channel.node - 1];
    uint32_t number = 0;
    for (int path = HORDE_RIG_TRANSLATION; path <= HORDE_RIG_SCALE; path++) {
        channel.path = (horde_rig_path)path;
        channel.width = path == HORDE_RIG_ROTATION ? 4 : 3;
        channel.key_count = pose->moving >> number & ((1U << channel.width) - 1) ? from->frame_count : 1;
        HORDE_KEEP(iqm->source, channel.values, (uint64_t)channel.key_count * channel.width);
        for (uint32_t i = 0; i < channel.width; i++, number++) {
            bool moves = pose->moving >> number & 1;
            if (moves && *column >= iqm->header.frame_width) {
                return HORDE_DAMAGED(iqm->source, "its frames are too short for its joints");
            }
            for (size_t key = 0; key < channel.key_count; key++) {
                size_t at = (from->first_frame + key) * iqm->header.frame_width + *column;
                channel.values[key * channel.width + i] =
                    pose->offset[number] + (moves ? pose->scale[number] * (float)iqm->frames[at] : 0);
            }
            *column += moves;
        }
        HORDE_TRY(horde_add_channel(iqm->source, clip, &channel));
    }
    return HORDE_OK;
}

static horde_status read_clip(const iqm_reader *iqm, const iqm_clip *from, horde_rig_clip *clip) {
    horde_source *source = iqm->source;
    HORDE_TRY(horde_source_name(source, text_at(iqm, from->name), &clip->name));
    if (!from->frame_count || (uint64_t)from->first_frame + from->frame_count > iqm->header.frame_count) {
        return HORDE_DAMAGED(source, "the frames of clip \"%s\" are out of range", clip->name);
    }
    horde_rig_channel channel = {.interpolation = HORDE_RIG_LINEAR};
    HORDE_KEEP(source, channel.times, from->frame_count);
    for (uint32_t i = 0; i < from->frame_count; i++) {
        channel.times[i] = (float)i / (from->frames_per_second > 0 ? from->frames_per_second : 24);
    }
    HORDE_TRY(horde_extend_clip(source, clip, channel.times, from->frame_count, true));
    HORDE_KEEP(source, clip->channels, (uint64_t)iqm->header.poses.count * 3);
    uint32_t column = 0;
    for (channel.node = 1; channel.node <= iqm->header.poses.count; channel.node++) {
        HORDE_TRY(read_pose(iqm, from, channel, &column, clip));
    }
    return HORDE_OK;
}

horde_status horde_read_iqm(horde_source *source, horde_bytes file) {
    iqm_reader iqm = {.source = source, .file = file};
    const iqm_header *header = &iqm.header;
    memcpy(&iqm.header, file.data, file.size < sizeof *header ? file.size : sizeof *header);
    if (file.size < sizeof *header || header->file_size > file.size) {
        return HORDE_DAMAGED(source, "is cut short");
    }
    if (header->version != 2) {
        return HORDE_REFUSE(source, HORDE_ERROR_UNSUPPORTED, "is IQM version %u; export version 2, or glTF",
                            header->version);
    }
    source->has_meshes = header->meshes.count > 0;
    iqm_clip *clips;
    LOAD(&iqm, header->text.offset, header->text.count, iqm.text);
    LOAD(&iqm, header->poses.offset, header->poses.count, iqm.poses);
    LOAD(&iqm, header->clips.offset, header->clips.count, clips);
    LOAD(&iqm, header->frame_offset, (uint64_t)header->frame_count * header->frame_width, iqm.frames);
    HORDE_TRY(read_nodes(&iqm));
    HORDE_TRY(source->lender ? HORDE_OK : read_meshes(&iqm));
    HORDE_TRY(horde_check_limit(source, header->clips.count, HORDE_MAX_CLIPS, "clips"));
    HORDE_KEEP(source, source->rig.clips, header->clips.count);
    for (uint32_t i = 0; i < header->clips.count; i++) {
        HORDE_TRY(read_clip(&iqm, &clips[i], &source->rig.clips[source->rig.clip_count++]));
    }
    return HORDE_OK;
}

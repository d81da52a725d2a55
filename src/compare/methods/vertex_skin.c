/* Skinning in the vertex shader, again in every pass: weights are attributes, and bones come from a texture. */
#include "compare/methods/vertex_skin.h"

#include "base/error.h"

#include <epoxy/gl.h>
#include <stdlib.h>
#include <string.h>

enum {
    INFLUENCE_LOCATION = HORDE_METHOD_LOCATION + 2,
    MAX_GROUPS = 16 - INFLUENCE_LOCATION
};

static const char pose_shader[] = {
#include "vertex_skin.glsl.inc"
};

/* OpenGL ES has no arrays of attributes, so each group of influences is spelled out. */
static void declare_influences(const horde_skeleton *skeleton, char *text, size_t size) {
    int length = snprintf(text, size, "#define JOINTS %uu\n", skeleton->joint_count);
    for (uint32_t i = 0; i < skeleton->influence_groups; i++) {
        length += snprintf(text + length, size - (size_t)length, "layout(location = %u) in uvec4 influences%u;\n",
                           INFLUENCE_LOCATION + i, i);
    }
    length += snprintf(text + length, size - (size_t)length, "#define ADD_ALL_INFLUENCES");
    for (uint32_t i = 0; i < skeleton->influence_groups; i++) {
        length += snprintf(text + length, size - (size_t)length, " add_influences(influences%u, sum);", i);
    }
    snprintf(text + length, size - (size_t)length, "\n");
}

static GLuint attach_skin(GLuint vertex_array, const horde_skeleton *skeleton, const void *records, size_t count) {
    size_t stride = skeleton->stride;
    GLuint buffer = horde_buffer_create(GL_ARRAY_BUFFER, count * stride, records, GL_STATIC_DRAW);
    glBindVertexArray(vertex_array);
    horde_attribute(HORDE_METHOD_LOCATION, 3, GL_FLOAT, HORDE_PER_VERTEX, stride, 0);
    horde_attribute(HORDE_METHOD_LOCATION + 1, 2, GL_SHORT, HORDE_PER_VERTEX, stride,
                    offsetof(horde_skin_vertex, normal));
    for (uint32_t i = 0; i < skeleton->influence_groups; i++) {
        horde_attribute(INFLUENCE_LOCATION + i, 4, GL_UNSIGNED_INT, HORDE_PER_VERTEX, stride,
                        sizeof(horde_skin_vertex) + i * sizeof(horde_influences));
    }
    return buffer;
}

static horde_status upload_skins(horde_vertex_skin *self, const horde_skeleton *skeleton, horde_error *error) {
    const horde_mesh *mesh = &self->base.mesh;
    const horde_asset_info *info = horde_asset_get_info(self->base.asset);
    uint8_t *records = calloc(info->vertex_count, skeleton->stride);
    if (!records) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < info->vertex_count; i++) {
        memcpy(records + i * skeleton->stride, skeleton->skin + info->vertices[i].animated * skeleton->stride,
               skeleton->stride);
    }
    self->drawn_skin = attach_skin(mesh->drawn_array, skeleton, records, info->vertex_count);
    self->welded_skin = attach_skin(mesh->welded_array, skeleton, skeleton->skin, skeleton->vertex_count);
    free(records);
    return HORDE_OK;
}

static void bind(void *self, uint32_t program) {
    horde_bind_texture(program, "bones", HORDE_METHOD_UNIT, GL_TEXTURE_2D, ((horde_vertex_skin *)self)->bones);
}

static horde_status create(void *method, const horde_method_input *input, horde_scene_renderer *renderer,
                           horde_error *error) {
    horde_vertex_skin *self = method;
    horde_skeleton skeleton = horde_skeleton_of(input->asset);
    if (skeleton.influence_groups > MAX_GROUPS) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "has attributes for %d influences a vertex", 4 * MAX_GROUPS);
    }
    char declarations[128 * MAX_GROUPS];
    declare_influences(&skeleton, declarations, sizeof declarations);
    const horde_asset_info *info = horde_asset_get_info(input->asset);
    size_t drawn_bytes = info->vertex_count * skeleton.stride;
    horde_baseline_desc desc = {.pose = {declarations, horde_skinning_shader, pose_shader},
                                .bytes = skeleton.bone_bytes + skeleton.skin_bytes + drawn_bytes};
    HORDE_TRY(horde_baseline_create(&self->base, input, &desc, renderer, error));
    self->base.bind = bind;
    for (uint32_t level = 0; level < info->level_count; level++) {
        HORDE_TRY(horde_skinning_cost_of(input->asset, level, &self->base.skinning[level], error));
    }
    HORDE_TRY(horde_skeleton_upload(&skeleton, &self->bones, error));
    return upload_skins(self, &skeleton, error);
}

static void destroy(void *method) {
    horde_vertex_skin *self = method;
    glDeleteTextures(1, &self->bones);
    glDeleteBuffers(1, &self->drawn_skin);
    glDeleteBuffers(1, &self->welded_skin);
    horde_baseline_destroy(&self->base);
}

const horde_method horde_vertex_skin_method = {
    .name = "vertex-skin",
    .summary = "Skinned in the vertex shader from a texture of bones, again in every pass",
    .source = HORDE_SOURCE_BONES,
    .size = sizeof(horde_vertex_skin),
    .create = create,
    .destroy = destroy,
};

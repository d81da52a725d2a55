#include "compare/skin_cache.h"

#include "base/error.h"
#include "stage/context.h"
#include "stage/program.h"

#include <epoxy/gl.h>
#include <math.h>

enum {
    LAYER_ROWS = 256,       /* as in skin_cache.glsl */
    MAX_SHARED_JOINTS = 320 /* every device has 16 KiB of shared memory */
};

static const char table_shader[] = {
#include "skin_cache.glsl.inc"
};
static const char pose_shader[] = {
#include "skin_cache_read.glsl.inc"
};
static const char skin_shader[] = {
#include "skin.comp.inc"
};

static void bind_table(const horde_skin_cache *self, GLuint program) {
    glUniform4f(glGetUniformLocation(program, "quantization"), self->corner[0], self->corner[1], self->corner[2],
                self->step);
    glUniform1ui(glGetUniformLocation(program, "vertex_count"), self->skeleton.vertex_count);
}

void horde_skin_cache_bind(void *self, uint32_t program) {
    bind_table(self, program);
    horde_bind_texture(program, "skin_cache", HORDE_METHOD_UNIT, GL_TEXTURE_2D_ARRAY,
                       ((horde_skin_cache *)self)->texture);
}

horde_status horde_skin_cache_create(horde_skin_cache *self, const horde_method_input *input, uint32_t poses,
                                     horde_baseline_desc desc, horde_scene_renderer *renderer, horde_error *error) {
    self->skeleton = horde_skeleton_of(input->asset);
    const horde_bounds *bounds = &horde_asset_get_info(input->asset)->bounds;
    for (int i = 0; i < 3; i++) {
        self->corner[i] = bounds->min[i];
        self->step = fmaxf(self->step, (bounds->max[i] - bounds->min[i]) / UINT16_MAX);
    }
    uint64_t rows = ((uint64_t)poses * self->skeleton.vertex_count + HORDE_DATA_WIDTH - 1) / HORDE_DATA_WIDTH;
    uint64_t layers = (rows + LAYER_ROWS - 1) / LAYER_ROWS;
    self->rows = rows < LAYER_ROWS ? (int)rows : LAYER_ROWS;
    desc.bytes += layers * (uint64_t)self->rows * HORDE_DATA_WIDTH * sizeof(uint16_t[4]);
    desc.pose[1] = table_shader;
    desc.pose[2] = pose_shader;
    HORDE_TRY(horde_baseline_create(&self->base, input, &desc, renderer, error));
    self->base.bind = horde_skin_cache_bind;

    GLint limit = 0;
    glGetIntegerv(GL_MAX_ARRAY_TEXTURE_LAYERS, &limit);
    if (layers > (uint64_t)limit) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "needs %s for its poses, more than a texture holds on this device",
                          horde_format_bytes((double)desc.bytes).text);
    }
    self->layers = (int)layers;
    self->texture = horde_data_texture_create(GL_TEXTURE_2D_ARRAY);
    if (epoxy_is_desktop_gl()) {
        glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA16UI, HORDE_DATA_WIDTH, self->rows, self->layers, 0,
                     GL_RGBA_INTEGER, GL_UNSIGNED_SHORT, NULL);
    } else {
        /* OpenGL ES writes only to immutable textures, which OpenGL 3.3 lacks. */
        glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA16UI, HORDE_DATA_WIDTH, self->rows, self->layers);
    }
    return horde_context_check("making room for the poses", error);
}

void horde_skin_cache_destroy(void *method) {
    horde_skin_cache *self = method;
    glDeleteTextures(1, &self->texture);
    glDeleteTextures(1, &self->bones);
    glDeleteBuffers(1, &self->skin);
    glDeleteProgram(self->compute_program);
    horde_baseline_destroy(&self->base);
}

horde_status horde_skin_cache_start_compute(horde_skin_cache *self, const char *frames_shader, horde_error *error) {
    const horde_skeleton *skeleton = &self->skeleton;
    self->base.counters.gpu_bytes += skeleton->bone_bytes + skeleton->skin_bytes;
    HORDE_TRY(horde_skeleton_upload(skeleton, &self->bones, error));
    self->skin = horde_buffer_create(GL_SHADER_STORAGE_BUFFER, skeleton->skin_bytes, skeleton->skin, GL_STATIC_DRAW);
    char defines[128];
    snprintf(defines, sizeof defines, "#define JOINTS %uu\n#define GROUPS %uu\n%s", skeleton->joint_count,
             skeleton->influence_groups, skeleton->joint_count <= MAX_SHARED_JOINTS ? "#define SHARE_PALETTE\n" : "");
    horde_program_desc desc = {"skinning", .compute = {defines, horde_group_index_shader, horde_clock_shader,
                                                       horde_octahedron_shader, horde_skinning_shader, table_shader,
                                                       frames_shader, skin_shader}};
    return horde_program_create(&self->compute_program, &desc, error);
}

void horde_skin_cache_compute(horde_skin_cache *self, uint32_t buffer, uint32_t poses) {
    GLuint program = self->compute_program;
    glUseProgram(program);
    bind_table(self, program);
    horde_baseline_bind_clock(&self->base, program);
    horde_bind_texture(program, "bones", HORDE_METHOD_UNIT, GL_TEXTURE_2D, self->bones);
    glUniform1ui(glGetUniformLocation(program, "pose_count"), poses);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, self->skin);
    glBindImageTexture(0, self->texture, 0, GL_TRUE, 0, GL_WRITE_ONLY, GL_RGBA16UI);
    horde_dispatch(poses);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    self->base.counters.skinned_vertices += (uint64_t)poses * self->skeleton.vertex_count;
}

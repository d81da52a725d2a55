/* Skinning on the CPU, with SIMD and all cores, and an upload of every vertex each frame. */
#include "asset/packing.h"
#include "base/error.h"
#include "compare/skin_cache.h"

#include <cglm/cglm.h>
#include <epoxy/gl.h>
#include <omp.h>
#include <stdlib.h>

enum {
    RUN = 64 /* vertices that are packed together */
};

typedef struct rest_vertex {
    vec4 position, normal;
} rest_vertex;

/* Skinned vertices, an array for each coordinate. */
typedef struct run {
    float position[3][RUN], normal[3][RUN];
} run;

typedef struct cpu_skin {
    horde_skin_cache cache;
    mat4 *bones;    /* scaled to give positions in the skin cache's 16-bit steps */
    mat4 *palettes; /* one for each thread */
    rest_vertex *rest;
    uint16_t (*texels)[4];
} cpu_skin;

static inline void add_scaled(mat4 matrix, float weight, mat4 sum) {
    for (int column = 0; column < 4; column++) {
        glm_vec4_muladds(matrix[column], weight, sum[column]);
    }
}

static void skin_run(const cpu_skin *self, mat4 *palette, uint32_t first, uint32_t count, run *out) {
    const horde_skeleton *skeleton = &self->cache.skeleton;
    for (uint32_t i = 0; i < count; i++) {
        const uint16_t *influence =
            (const uint16_t *)(skeleton->skin + (first + i) * skeleton->stride + sizeof(horde_skin_vertex));
        mat4 sum = GLM_MAT4_ZERO_INIT;
        for (uint32_t k = 0; k < 4 * skeleton->influence_groups && influence[1]; k++, influence += 2) {
            add_scaled(palette[influence[0]], (float)influence[1] * (1.0F / UINT16_MAX), sum);
        }
        rest_vertex posed;
        glm_mat4_mulv(sum, self->rest[first + i].position, posed.position);
        glm_mat4_mulv(sum, self->rest[first + i].normal, posed.normal);
        for (int axis = 0; axis < 3; axis++) {
            out->position[axis][i] = posed.position[axis];
            out->normal[axis][i] = posed.normal[axis];
        }
    }
}

static inline int to_steps(float position) {
    position = position > 0 ? position : 0;
    return (int)(position < UINT16_MAX ? position + 0.5F : UINT16_MAX);
}

static void pack_run(const run *in, uint32_t count, uint16_t (*texels)[4]) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        float x = in->normal[0][i];
        float y = in->normal[1][i];
        float z = in->normal[2][i];
        float scale = 127 / (fabsf(x) + fabsf(y) + fabsf(z) + 1e-30F);
        float under = z < 0 ? -z : 0;
        int u = (int)((x + copysignf(under, x)) * scale + 127.5F);
        int v = (int)((y + copysignf(under, y)) * scale + 127.5F);
        texels[i][0] = (uint16_t)to_steps(in->position[0][i]);
        texels[i][1] = (uint16_t)to_steps(in->position[1][i]);
        texels[i][2] = (uint16_t)to_steps(in->position[2][i]);
        texels[i][3] = (uint16_t)(u | v << 8);
    }
}

static void skin_instance(const cpu_skin *self, uint32_t instance, mat4 *palette) {
    size_t joints = self->cache.skeleton.joint_count;
    horde_frame_pair frames = horde_baseline_frames(&self->cache.base, instance);
    for (size_t joint = 0; joint < joints; joint++) {
        glm_mat4_zero(palette[joint]);
        add_scaled(self->bones[frames.from * joints + joint], 1 - frames.weight, palette[joint]);
        add_scaled(self->bones[frames.to * joints + joint], frames.weight, palette[joint]);
    }
    uint32_t vertices = self->cache.skeleton.vertex_count;
    for (uint32_t first = 0; first < vertices; first += RUN) {
        uint32_t count = vertices - first < RUN ? vertices - first : RUN;
        run skinned;
        skin_run(self, palette, first, count, &skinned);
        pack_run(&skinned, count, self->texels + (size_t)instance * vertices + first);
    }
}

static void upload(horde_skin_cache *cache, uint16_t (*texels)[4], size_t count) {
    size_t rows = (count + HORDE_DATA_WIDTH - 1) / HORDE_DATA_WIDTH;
    cache->base.counters.upload_bytes += rows * HORDE_DATA_WIDTH * sizeof *texels;
    glBindTexture(GL_TEXTURE_2D_ARRAY, cache->texture);
    for (int layer = 0; layer < cache->layers; layer++) {
        size_t height = rows < (size_t)cache->rows ? rows : (size_t)cache->rows;
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, layer, HORDE_DATA_WIDTH, (GLsizei)height, 1, GL_RGBA_INTEGER,
                        GL_UNSIGNED_SHORT, texels);
        texels += height * HORDE_DATA_WIDTH;
        rows -= height;
    }
}

static horde_status skin(void *method, const horde_camera *eye, const horde_camera *sun, horde_error *error) {
    (void)eye, (void)sun, (void)error;
    cpu_skin *self = method;
    const horde_skeleton *skeleton = &self->cache.skeleton;
#pragma omp parallel for schedule(dynamic, 32)
    for (uint32_t i = 0; i < self->cache.base.count; i++) {
        skin_instance(self, i, self->palettes + (size_t)omp_get_thread_num() * skeleton->joint_count);
    }
    size_t count = (size_t)self->cache.base.count * skeleton->vertex_count;
    self->cache.base.counters.skinned_vertices += count;
    upload(&self->cache, self->texels, count);
    return HORDE_OK;
}

static void convert_skeleton(cpu_skin *self, size_t bone_count) {
    const horde_skin_cache *cache = &self->cache;
    for (size_t i = 0; i < bone_count; i++) {
        glm_mat4_zero(self->bones[i]);
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 4; column++) {
                float shift = column == 3 ? cache->corner[row] : 0;
                self->bones[i][column][row] = (cache->skeleton.bones[i].rows[row][column] - shift) / cache->step;
            }
        }
    }
    for (size_t i = 0; i < cache->skeleton.vertex_count; i++) {
        const horde_skin_vertex *in = (const horde_skin_vertex *)(cache->skeleton.skin + i * cache->skeleton.stride);
        self->rest[i] = (rest_vertex){.position = {in->position[0], in->position[1], in->position[2], 1}};
        horde_unpack_normal(in->normal[0], in->normal[1], INT16_MAX, self->rest[i].normal);
    }
}

static horde_status create(void *method, const horde_method_input *input, horde_scene_renderer *renderer,
                           horde_error *error) {
    cpu_skin *self = method;
    horde_baseline_desc desc = {.pose = {HORDE_OWN_POSE}, .prepare = skin};
    HORDE_TRY(horde_skin_cache_create(&self->cache, input, input->scene->desc.count, desc, renderer, error));
    const horde_skeleton *skeleton = &self->cache.skeleton;
    size_t bone_count = skeleton->bone_bytes / sizeof(horde_affine);
    self->bones = aligned_alloc(sizeof(mat4), bone_count * sizeof(mat4));
    self->palettes = aligned_alloc(sizeof(mat4), (size_t)omp_get_max_threads() * skeleton->joint_count * sizeof(mat4));
    self->rest = calloc(skeleton->vertex_count, sizeof *self->rest);
    self->texels =
        calloc((size_t)self->cache.layers * (size_t)self->cache.rows, HORDE_DATA_WIDTH * sizeof *self->texels);
    if (!self->bones || !self->palettes || !self->rest || !self->texels) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    convert_skeleton(self, bone_count);
    return HORDE_OK;
}

static void destroy(void *method) {
    cpu_skin *self = method;
    free(self->bones);
    free(self->palettes);
    free(self->rest);
    free(self->texels);
    horde_skin_cache_destroy(&self->cache);
}

const horde_method horde_cpu_skin_method = {
    .name = "cpu-skin",
    .summary = "Skinned on the CPU with SIMD and all cores, and uploaded every frame",
    .source = HORDE_SOURCE_BONES,
    .size = sizeof(cpu_skin),
    .create = create,
    .destroy = destroy,
};

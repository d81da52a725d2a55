/* Instances that show the same frame share one skinned pose, which they find through a table. Sharing means that
 * frames do not blend. */
#include "base/error.h"
#include "compare/skin_cache.h"

#include <epoxy/gl.h>
#include <stdlib.h>
#include <string.h>

typedef struct compute_shared {
    horde_skin_cache cache;
    uint32_t *pose_of_frame, *frame_of_pose;
    uint32_t max_poses;
    GLsizei table_width, table_rows;
    GLuint table, list;
} compute_shared;

static const char index_shader[] = "uniform usampler2D pose_of_frame;\n"
                                   "uint pose_index() {\n"
                                   "    uint frame = nearest_frame(instance_play);\n"
                                   "    return texelFetch(pose_of_frame, ivec2(frame & 2047u, frame >> 11), 0).r;\n"
                                   "}\n";
static const char frames_shader[] =
    "layout(std430, binding = 0) readonly buffer list { uint frame_of_pose[]; };\n"
    "frame_pair frames_to_skin(uint pose) { return frame_pair(frame_of_pose[pose], frame_of_pose[pose], 0.0); }\n";

static size_t table_bytes(const compute_shared *self) {
    return (size_t)self->table_width * (size_t)self->table_rows * sizeof(uint32_t);
}

/* In a large crowd every frame is soon found to be in use, and the search stops there. */
static uint32_t assign_poses(compute_shared *self) {
    memset(self->pose_of_frame, 0xFF, table_bytes(self));
    uint32_t poses = 0;
    for (uint32_t i = 0; i < self->cache.base.count && poses < self->max_poses; i++) {
        uint32_t frame = horde_baseline_nearest_frame(&self->cache.base, i);
        if (self->pose_of_frame[frame] == HORDE_NONE) {
            self->pose_of_frame[frame] = poses;
            self->frame_of_pose[poses++] = frame;
        }
    }
    return poses;
}

static horde_status skin(void *method, const horde_camera *eye, const horde_camera *sun, horde_error *error) {
    (void)eye, (void)sun, (void)error;
    compute_shared *self = method;
    uint32_t poses = assign_poses(self);
    glBindTexture(GL_TEXTURE_2D, self->table);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, self->table_width, self->table_rows, GL_RED_INTEGER, GL_UNSIGNED_INT,
                    self->pose_of_frame);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, self->list);
    glBufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)(poses * sizeof(uint32_t)), self->frame_of_pose, GL_STREAM_DRAW);
    self->cache.base.counters.upload_bytes += table_bytes(self) + poses * sizeof(uint32_t);
    horde_skin_cache_compute(&self->cache, self->list, poses);
    return HORDE_OK;
}

static void bind(void *self, uint32_t program) {
    horde_skin_cache_bind(self, program);
    horde_bind_texture(program, "pose_of_frame", HORDE_METHOD_UNIT + 1, GL_TEXTURE_2D, ((compute_shared *)self)->table);
}

static uint32_t count_poses(const horde_method_input *input) {
    uint32_t frames = 0;
    for (uint32_t slot = 0; slot < input->scene->clip_count; slot++) {
        frames += horde_asset_get_clip(input->asset, input->scene->clips[slot])->frame_count;
    }
    return frames < input->scene->desc.count ? frames : input->scene->desc.count;
}

static horde_status create(void *method, const horde_method_input *input, horde_scene_renderer *renderer,
                           horde_error *error) {
    compute_shared *self = method;
    GLsizei frames = (GLsizei)horde_asset_get_info(input->asset)->frame_count;
    self->table_width = frames < HORDE_DATA_WIDTH ? frames : HORDE_DATA_WIDTH;
    self->table_rows = (frames + HORDE_DATA_WIDTH - 1) / HORDE_DATA_WIDTH;
    self->max_poses = count_poses(input);
    HORDE_TRY(horde_require_compute(table_bytes(self), error));
    horde_baseline_desc desc = {
        .pose = {index_shader}, .bytes = table_bytes(self) + self->max_poses * sizeof(uint32_t), .prepare = skin};
    HORDE_TRY(horde_skin_cache_create(&self->cache, input, self->max_poses, desc, renderer, error));
    self->cache.base.bind = bind;
    self->pose_of_frame = malloc(table_bytes(self));
    self->frame_of_pose = malloc(table_bytes(self));
    if (!self->pose_of_frame || !self->frame_of_pose) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    self->table = horde_data_texture_create(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_R32UI, self->table_width, self->table_rows);
    glGenBuffers(1, &self->list);
    return horde_skin_cache_start_compute(&self->cache, frames_shader, error);
}

static void destroy(void *method) {
    compute_shared *self = method;
    glDeleteTextures(1, &self->table);
    glDeleteBuffers(1, &self->list);
    free(self->pose_of_frame);
    free(self->frame_of_pose);
    horde_skin_cache_destroy(&self->cache);
}

const horde_method horde_compute_shared_method = {
    .name = "compute-shared",
    .summary = "The same as compute-skin, with the instances on one frame sharing a pose through a table",
    .source = HORDE_SOURCE_BONES,
    .size = sizeof(compute_shared),
    .create = create,
    .destroy = destroy,
};

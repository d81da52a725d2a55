/* As Ant Engine does it: a vertex buffer holds every frame as floats, and each instance is an indirect draw whose base
 * vertex picks its frame. A compute shader writes those draws. */
#include "base/error.h"
#include "compare/baseline.h"
#include "gl/renderer.h"
#include "stage/program.h"

#include <epoxy/gl.h>
#include <stdlib.h>
#include <string.h>

enum {
    COMMAND_BYTES = 20,
    GROUP_SIZE = 64
};

/* A base vertex moves every attribute, so each frame repeats the UVs and colours. */
typedef struct frame_vertex {
    float position[3], normal[3], uv[2];
    uint16_t color[4];
} frame_vertex;

typedef struct ant {
    horde_baseline base;
    GLuint frames, commands, program;
} ant;

static const char pose_shader[] = {
#include "ant.glsl.inc"
};
static const char commands_shader[] = {
#include "ant_commands.comp.inc"
};

static void unpack_clip(const horde_asset *asset, uint32_t clip, float *pose, frame_vertex *vertices) {
    const horde_asset_info *info = horde_asset_get_info(asset);
    horde_even_clip even = horde_even_clip_of(asset, clip);
    double interval = even.intervals ? (double)horde_asset_get_clip(asset, clip)->duration / even.intervals : 0;
    float *normals = pose + 3 * info->animated_vertex_count;
    frame_vertex *out = vertices + (size_t)even.first_frame * info->levels->vertex_count;
    for (uint32_t frame = 0; frame < even.frame_count; frame++) {
        horde_asset_pose(asset, clip, frame * interval, pose, normals, NULL);
        for (const horde_vertex *in = info->vertices; in < info->vertices + info->levels->vertex_count; in++, out++) {
            memcpy(out->position, pose + 3 * in->animated, sizeof out->position);
            memcpy(out->normal, normals + 3 * in->animated, sizeof out->normal);
            memcpy(out->uv, in->uv, sizeof out->uv);
            memcpy(out->color, in->color, sizeof out->color);
        }
    }
}

static horde_status upload_frames(ant *self, size_t bytes, horde_error *error) {
    const horde_asset_info *info = horde_asset_get_info(self->base.asset);
    frame_vertex *vertices = malloc(bytes);
    float *pose = calloc(info->animated_vertex_count, 6 * sizeof *pose);
    if (vertices && pose) {
        for (uint32_t clip = 0; clip < info->clip_count; clip++) {
            unpack_clip(self->base.asset, clip, pose, vertices);
        }
        self->frames = horde_buffer_create(GL_ARRAY_BUFFER, bytes, vertices, GL_STATIC_DRAW);
    }
    free(vertices);
    free(pose);
    return self->frames ? HORDE_OK : HORDE_OUT_OF_MEMORY(error);
}

static void attach_frames(const ant *self) {
    const size_t stride = sizeof(frame_vertex);
    glBindVertexArray(self->base.mesh.drawn_array);
    glDisableVertexAttribArray(HORDE_ANIMATED_LOCATION);
    horde_attribute(HORDE_UV_LOCATION, 2, GL_FLOAT, HORDE_PER_VERTEX, stride, offsetof(frame_vertex, uv));
    horde_attribute(HORDE_COLOR_LOCATION, 4, GL_UNSIGNED_SHORT, HORDE_PER_VERTEX, stride,
                    offsetof(frame_vertex, color));
    horde_attribute(HORDE_METHOD_LOCATION, 3, GL_FLOAT, HORDE_PER_VERTEX, stride, offsetof(frame_vertex, position));
    horde_attribute(HORDE_METHOD_LOCATION + 1, 3, GL_FLOAT, HORDE_PER_VERTEX, stride, offsetof(frame_vertex, normal));
}

static horde_status write_commands(void *method, const horde_camera *eye, const horde_camera *sun, horde_error *error) {
    (void)eye, (void)sun, (void)error;
    const ant *self = method;
    const horde_mesh *mesh = &self->base.mesh;
    glUseProgram(self->program);
    horde_baseline_bind_clock(&self->base, self->program);
    glUniform1ui(glGetUniformLocation(self->program, "count"), self->base.count);
    glUniform1ui(glGetUniformLocation(self->program, "vertex_count"), mesh->vertex_count);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, self->base.instance_buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, self->commands);
    const horde_part *parts = horde_asset_get_info(self->base.asset)->parts;
    for (uint32_t i = 0; i < mesh->part_count; i++) {
        glUniform3ui(glGetUniformLocation(self->program, "part"), i, parts[i].first_index, parts[i].index_count);
        horde_dispatch((self->base.count + GROUP_SIZE - 1) / GROUP_SIZE);
    }
    glMemoryBarrier(GL_COMMAND_BARRIER_BIT);
    return HORDE_OK;
}

static void draw_part(void *method, const horde_mesh_part *part) {
    const ant *self = method;
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, self->commands);
    glMultiDrawElementsIndirect(GL_TRIANGLES, part->index_type,
                                horde_gl_offset((size_t)part->number * self->base.count * COMMAND_BYTES),
                                (GLsizei)self->base.count, 0);
}

static horde_status create(void *method, const horde_method_input *input, horde_scene_renderer *renderer,
                           horde_error *error) {
    if (!epoxy_is_desktop_gl() || epoxy_gl_version() < 43) {
        return HORDE_FAIL(error, HORDE_ERROR_UNSUPPORTED, "needs multi-draw indirect: OpenGL 4.3");
    }
    ant *self = method;
    const horde_asset_info *info = horde_asset_get_info(input->asset);
    size_t count = input->scene->desc.count;
    size_t frame_bytes = sizeof(frame_vertex) * info->levels->vertex_count * info->frame_count;
    size_t command_bytes = count * info->levels->part_count * COMMAND_BYTES;
    horde_baseline_desc desc = {{pose_shader}, frame_bytes + command_bytes, true, write_commands};
    HORDE_TRY(horde_baseline_create(&self->base, input, &desc, renderer, error));
    HORDE_TRY(horde_require_compute(command_bytes, error));
    HORDE_TRY(horde_require_compute(count * sizeof(horde_baseline_instance), error));
    HORDE_TRY(upload_frames(self, frame_bytes, error));
    attach_frames(self);
    self->base.draw_part = draw_part;
    self->commands = horde_buffer_create(GL_DRAW_INDIRECT_BUFFER, command_bytes, NULL, GL_DYNAMIC_COPY);
    horde_program_desc program = {"ant", .compute = {horde_group_index_shader, horde_clock_shader, commands_shader}};
    return horde_program_create(&self->program, &program, error);
}

static void destroy(void *method) {
    ant *self = method;
    glDeleteBuffers(1, &self->frames);
    glDeleteBuffers(1, &self->commands);
    glDeleteProgram(self->program);
    horde_baseline_destroy(&self->base);
}

const horde_method horde_ant_method = {
    .name = "ant",
    .summary = "Float vertices of every frame, one indirect draw an instance, in the file's index order",
    .source = HORDE_SOURCE_FILE_ORDER,
    .size = sizeof(ant),
    .create = create,
    .destroy = destroy,
};

const horde_method horde_ant_ordered_method = {
    .name = "ant-ordered",
    .summary = "The same as ant, with the indices in vertex-cache order",
    .source = HORDE_SOURCE_EVEN,
    .size = sizeof(ant),
    .create = create,
    .destroy = destroy,
};

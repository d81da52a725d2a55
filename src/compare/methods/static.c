/* The cost of drawing alone: Horde's mesh, index lists, instance data and 8-byte vertices, with no animation. */
#include "base/error.h"
#include "compare/mesh.h"
#include "stage/scene_crowd.h"

#include <epoxy/gl.h>

static const char static_shader[] = {
#include "static.glsl.inc"
};

typedef struct static_method {
    horde_scene_crowd scene_crowd;
    horde_mesh mesh;
    GLuint list;
    uint32_t list_version;
    uint64_t draw_calls, triangles;
} static_method;

static void upload_list(static_method *self, const horde_draw_list *list) {
    glDeleteBuffers(1, &self->list);
    self->list_version = list->version;
    self->list =
        horde_buffer_create(GL_ARRAY_BUFFER, list->entry_count * sizeof *list->entries, list->entries, GL_STATIC_DRAW);
    const GLuint arrays[] = {self->mesh.drawn_array, self->mesh.welded_array};
    for (int i = 0; i < 2; i++) {
        glBindVertexArray(arrays[i]);
        horde_attribute(HORDE_LIST_LOCATION, 1, GL_UNSIGNED_INT, HORDE_PER_INSTANCE, 0, 0);
    }
}

static horde_status draw(void *method, const horde_camera *camera, const horde_gl_pass *pass, horde_error *error) {
    static_method *self = method;
    const horde_crowd_renderer *renderer = &self->scene_crowd.renderer;
    const horde_draw_list *list = horde_crowd_renderer_list(renderer, camera);
    /* At full detail, both views list every instance. */
    if (!self->list || self->list_version != renderer->eye_list->version) {
        upload_list(self, renderer->eye_list);
    }
    for (uint32_t i = 0; i < self->mesh.part_count; i++) {
        horde_mesh_part part = horde_mesh_bind_part(&self->mesh, i, camera, pass);
        HORDE_TRY(horde_gl_bind_pose(renderer->gl, list, part.program, error));
        horde_mesh_draw_part(&part, list->entry_count);
        self->draw_calls++;
        self->triangles += (uint64_t)list->entry_count * part.index_count / 3;
    }
    horde_mesh_unbind();
    return HORDE_OK;
}

static horde_counters count(const void *method) {
    const static_method *self = method;
    horde_counters counters = horde_scene_crowd_count(&self->scene_crowd);
    counters.draw_calls = self->draw_calls;
    counters.triangles = self->triangles;
    return counters;
}

static horde_status create(void *method, const horde_method_input *input, horde_scene_renderer *renderer,
                           horde_error *error) {
    static_method *self = method;
    *renderer = horde_scene_crowd_renderer(&self->scene_crowd);
    renderer->drawable.draw = draw;
    renderer->count = count;
    horde_crowd_desc crowd = {.host = input->host};
    HORDE_TRY(horde_scene_crowd_create(&self->scene_crowd, input->scene, input->asset, &crowd, error));
    horde_mesh_desc mesh = {.pose = {horde_shader_source("horde_pose.glsl"), static_shader}};
    return horde_mesh_create(&self->mesh, input->asset, &mesh, error);
}

static void destroy(void *method) {
    static_method *self = method;
    glDeleteBuffers(1, &self->list);
    horde_mesh_destroy(&self->mesh);
    horde_scene_crowd_destroy(&self->scene_crowd);
}

const horde_method horde_static_method = {
    .name = "static",
    .summary = "Horde's mesh and vertex size with no animation: what drawing alone costs",
    .source = HORDE_SOURCE_VERTICES,
    .is_static = true,
    .size = sizeof(static_method),
    .create = create,
    .destroy = destroy,
};

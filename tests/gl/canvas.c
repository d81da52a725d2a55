#include "gl/canvas.h"

#include "stage/context.h"

static horde_headless *context;
static horde_target target;

int canvas_open(void **state) {
    (void)state;
    horde_error error;
    context =
        horde_headless_create(getenv("MESA_GLES_VERSION_OVERRIDE") ? HORDE_CONTEXT_ES : HORDE_CONTEXT_CORE, &error);
    if (!context || horde_target_create(&target, CANVAS_SIDE, CANVAS_SIDE, &error) != HORDE_OK) {
        print_error("%s\n", error.message);
        return 1;
    }
    return 0;
}

int canvas_close(void **state) {
    (void)state;
    horde_target_destroy(&target);
    horde_headless_destroy(context);
    return 0;
}

void canvas_clear(void) {
    horde_target_bind(&target);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

horde_picture canvas_read(void) {
    horde_picture picture;
    assert_int_equal(glGetError(), GL_NO_ERROR);
    assert_ok(horde_target_read(&target, &picture, &error));
    return picture;
}

const uint8_t *pixel_at(const horde_picture *picture, int x, int y) {
    return &picture->pixels[(size_t)(y * picture->width + x) * 4];
}

int covered_pixels(const horde_picture *picture) {
    int count = 0;
    for (int i = 0; i < picture->width * picture->height; i++) {
        const uint8_t *pixel = pixel_at(picture, i, 0);
        count += (pixel[0] | pixel[1] | pixel[2]) != 0;
    }
    return count;
}

int changed_pixels(const horde_picture *truth, horde_picture picture) {
    int count = 0;
    for (int i = 0; i < truth->width * truth->height; i++) {
        const uint8_t *a = pixel_at(truth, i, 0), *b = pixel_at(&picture, i, 0);
        count += abs(a[0] - b[0]) > 2 || abs(a[1] - b[1]) > 2 || abs(a[2] - b[2]) > 2;
    }
    horde_picture_destroy(&picture);
    return count;
}

static void attach(GLuint program, GLenum stage, const char *const *sources) {
    const char *pieces[8] = {epoxy_is_desktop_gl() ? "#version 330 core\n" : "#version 300 es\n"};
    GLsizei count = 1;
    while (*sources) {
        require(count < 8);
        pieces[count++] = *sources++;
    }
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, count, pieces, NULL);
    glCompileShader(shader);
    char log[500] = "";
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (strstr(log, "error")) {
        fail_msg("%s", log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint link_program(const char *const *vertex, const char *const *fragment, const char *const *captured) {
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex);
    attach(program, GL_FRAGMENT_SHADER, fragment ? fragment : (const char *const[]){"void main() {}", NULL});
    GLsizei count = 0;
    while (captured && captured[count]) {
        count++;
    }
    glTransformFeedbackVaryings(program, count, captured, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glUseProgram(program);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return program;
}

void capture_points(uint32_t count, size_t size, void *outputs) {
    GLuint vertex_array, buffer;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, (GLsizeiptr)(count * size), NULL, GL_STREAM_READ);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, (GLsizei)count);
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
    const void *mapped = glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLsizeiptr)(count * size), GL_MAP_READ_BIT);
    require(mapped);
    memcpy(outputs, mapped, count * size);
    glDeleteBuffers(1, &buffer);
    glDeleteVertexArrays(1, &vertex_array);
}

fixture fixture_of(horde_asset *asset, const horde_gl_desc *desc) {
    fixture scene = {.asset = asset};
    assert_made(scene.crowd = horde_crowd_create(asset, NULL, &error));
    assert_made(scene.view = horde_view_create(scene.crowd, &error));
    assert_made(scene.gl = horde_gl_create(scene.crowd, desc, &error));
    return scene;
}

fixture fixture_create(const puppet_desc *model, const horde_gl_desc *desc) {
    return fixture_of(puppet_asset(model), desc);
}

void fixture_add_sprites(fixture *scene, uint32_t resolution) {
    horde_sprites_desc desc = {.max_resolution = resolution};
    assert_made(scene->sprites = horde_sprites_create(scene->asset, &desc, &error));
    assert_ok(horde_crowd_set_asset(scene->crowd, scene->asset, scene->sprites, &error));
}

void fixture_destroy(fixture *scene) {
    horde_gl_destroy(scene->gl);
    horde_view_destroy(scene->view);
    horde_crowd_destroy(scene->crowd);
    horde_sprites_destroy(scene->sprites);
    horde_asset_destroy(scene->asset);
}

const horde_draw_list *fixture_cull(const fixture *scene, const horde_camera *camera) {
    const horde_draw_list *list;
    assert_made(list = horde_view_cull(scene->view, camera, &error));
    return list;
}

horde_picture fixture_picture(const fixture *scene, const horde_camera *camera, const horde_gl_pass *pass) {
    canvas_clear();
    assert_ok(horde_gl_draw(scene->gl, fixture_cull(scene, camera), pass, &error));
    return canvas_read();
}

fixture varied_fixture(horde_store store, horde_camera *camera) {
    fixture scene = fixture_create(&(puppet_desc){.store = store, .sides = 16}, NULL);
    fixture_add_sprites(&scene, 12);
    test_random random = {5};
    for (int i = 0; i < VARIED_COUNT; i++) {
        horde_spawn_desc desc = random_spawn(&random, 20);
        desc.transform.position[2] -= i % 2 ? 0 : 30;
        play_one(scene.crowd, spawn_one(scene.crowd, desc), random_play(&random));
    }
    advance_by(scene.crowd, 0.1);
    *camera = horde_viewpoint_camera(&(horde_viewpoint){.eye = {0, 5, 22}}, CANVAS_SIDE, CANVAS_SIDE);
    const horde_draw_list *list = fixture_cull(&scene, camera);
    assert_true(list->batches[0].level < HORDE_LEVEL_SPRITE_GROUPS);
    assert_int_equal(list->batches[list->batch_count - 2].level, HORDE_LEVEL_SPRITE);
    assert_int_equal(list->batches[list->batch_count - 1].level, HORDE_LEVEL_SPRITE_GROUPS);
    return scene;
}

horde_camera front_camera(float span) {
    horde_viewpoint viewpoint = {.eye = {0, 1, 20}, .target = {0, 1, 0}, .span = span, .near = 1, .far = 40};
    horde_camera camera = horde_viewpoint_camera(&viewpoint, CANVAS_SIDE, CANVAS_SIDE);
    camera.full_detail = true;
    return camera;
}

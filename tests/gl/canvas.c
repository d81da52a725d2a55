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

troupe troupe_of(horde_asset *asset, const horde_gl_desc *desc) {
    troupe cast = {.asset = asset};
    assert_made(cast.crowd = horde_crowd_create(asset, NULL, &error));
    assert_made(cast.view = horde_view_create(cast.crowd, &error));
    assert_made(cast.gl = horde_gl_create(cast.crowd, desc, &error));
    return cast;
}

troupe troupe_create(const puppet_desc *model, const horde_gl_desc *desc) {
    return troupe_of(puppet_asset(model), desc);
}

void troupe_destroy(troupe *cast) {
    horde_gl_destroy(cast->gl);
    horde_view_destroy(cast->view);
    horde_crowd_destroy(cast->crowd);
    horde_asset_destroy(cast->asset);
}

const horde_draw_list *troupe_cull(const troupe *cast, const horde_camera *camera) {
    const horde_draw_list *list;
    assert_made(list = horde_view_cull(cast->view, camera, &error));
    return list;
}

horde_picture troupe_picture(const troupe *cast, const horde_camera *camera, const horde_gl_pass *pass) {
    canvas_clear();
    assert_ok(horde_gl_draw(cast->gl, troupe_cull(cast, camera), pass, &error));
    return canvas_read();
}

horde_camera front_camera(float span) {
    horde_viewpoint viewpoint = {.eye = {0, 1, 20}, .target = {0, 1, 0}, .span = span, .near = 1, .far = 40};
    horde_camera camera = horde_viewpoint_camera(&viewpoint, CANVAS_SIDE, CANVAS_SIDE);
    camera.full_detail = true;
    return camera;
}

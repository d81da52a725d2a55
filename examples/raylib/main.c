/* A crowd in a raylib scene, with raylib's camera and depth buffer. Click a character to remove it.
 * example-raylib FILE.horde [PICTURE.png]: with a picture, it saves its third frame there and stops. */
#include <horde/gl.h>

#include <raylib.h>
#include <raymath.h>
#include <rlgl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static horde_error error;

static void check(bool succeeded) {
    if (!succeeded) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

/* Call it between BeginMode3D and EndMode3D. */
static void draw_crowd(horde_gl *gl, horde_view *view) {
    rlDrawRenderBatchActive(); /* what raylib has queued comes first */
    horde_camera camera = {.height = (float)GetRenderHeight()};
    memcpy(camera.view, MatrixToFloatV(rlGetMatrixModelview()).v, sizeof camera.view);
    memcpy(camera.projection, MatrixToFloatV(rlGetMatrixProjection()).v, sizeof camera.projection);
    const horde_draw_list *list = horde_view_cull(view, &camera, &error);
    check(list && horde_gl_draw(gl, list, NULL, &error) == HORDE_OK);
}

static void remove_clicked(horde_crowd *crowd, Camera3D camera) {
    Ray ray = GetScreenToWorldRay(GetMousePosition(), camera);
    float3 origin = Vector3ToFloatV(ray.position), direction = Vector3ToFloatV(ray.direction);
    horde_hit hit;
    check(horde_crowd_pick(crowd, origin.v, direction.v, INFINITY, NULL, &hit, &error) == HORDE_OK);
    check(!hit.id || horde_crowd_remove(crowd, hit.id, &error) == HORDE_OK);
}

int main(int argc, char **argv) {
    if (argc != 2 && argc != 3) {
        fputs("usage: example-raylib FILE.horde [PICTURE.png]\n", stderr);
        return 2;
    }
    horde_asset *asset = horde_asset_load(argv[1], NULL, &error);
    horde_crowd *crowd = asset ? horde_crowd_create(asset, NULL, &error) : NULL;
    check(crowd);
    uint32_t walk = horde_asset_find_clip(asset, "walk");
    float scale = 1.8F / horde_asset_get_info(asset)->size;
    for (int row = 0; row < 15; row++) {
        for (int column = 0; column < 15; column++) {
            horde_spawn_desc spawn = {
                .transform = {.position = {(float)column - 7, 0, (float)row - 7}, .scale = {scale, scale, scale}},
                .play = {.clip = walk == HORDE_NONE ? 0 : walk, .phase = 0.37F * (float)(15 * row + column)}};
            check(horde_crowd_spawn(crowd, &spawn, &error));
        }
    }

    InitWindow(960, 540, "Horde in raylib");
    SetTargetFPS(60);
    horde_gl *gl = horde_gl_create(crowd, NULL, &error);
    horde_view *view = gl ? horde_view_create(crowd, &error) : NULL;
    check(view);
    Camera3D camera = {.position = {6, 5, 13}, .target = {0, 1, 0}, .up = {0, 1, 0}, .fovy = 45};
    bool saved = false, still = argc == 3;
    for (int frame = 1; !WindowShouldClose(); frame++) {
        UpdateCamera(&camera, still ? CAMERA_CUSTOM : CAMERA_ORBITAL);
        check(horde_crowd_advance(crowd, still ? 0.125 : GetFrameTime(), &error) == HORDE_OK);
        if (IsMouseButtonPressed(MOUSE_BUTTON_LEFT)) {
            remove_clicked(crowd, camera);
        }
        BeginDrawing();
        ClearBackground(SKYBLUE);
        BeginMode3D(camera);
        DrawCube((Vector3){0, -0.5F, 0}, 20, 1, 20, GRAY);
        draw_crowd(gl, view);
        DrawCube((Vector3){0, 1.5F, 0.8F}, 6, 3, 0.2F, MAROON); /* it hides some, and others hide it */
        EndMode3D();
        DrawText("Click a character", 10, 10, 20, BLACK);
        if (still && frame == 3) {
            rlDrawRenderBatchActive();
            saved = ExportImage(LoadImageFromScreen(), argv[2]);
            break;
        }
        EndDrawing();
    }

    horde_gl_destroy(gl); /* while the context is there */
    CloseWindow();
    horde_view_destroy(view);
    horde_crowd_destroy(crowd);
    horde_asset_destroy(asset);
    return still && !saved;
}

/* What a prop on each of many walking parents adds to a frame, with no GPU: advancing, culling and handing out the
 * uploads of the props' crowd. Free props that walk by themselves are measured beside them.
 * usage: bench-attachments PARENT.horde PROP.horde [COUNT]; the parent needs a socket. */
#include "cpu_time.h"
#include "require.h"

#include <horde/render.h>

#include <cglm/cglm.h>
#include <string.h>

typedef struct scene {
    const char *name;
    horde_path path;
    bool attached;
    double changing; /* the fraction of the parents that turn in each frame; unless it is 1, they start a fade too */
} scene;

typedef struct models {
    horde_asset *parent, *prop;
    horde_sprites *sprites; /* the prop's */
} models;

typedef struct army {
    horde_crowd *parents, *props;
    horde_id *ids, *prop_ids;
    uint32_t count;
    horde_play_desc play;
} army;

/* One a square metre, 1.8 m tall, walking at 1 m/s. */
static army army_create(const models *assets, uint32_t count, bool attached) {
    army self = {.ids = calloc(2 * (size_t)count, sizeof(horde_id)), .count = count, .play.mode = HORDE_MODE_LOOP};
    self.parents = horde_crowd_create(assets->parent, &(horde_crowd_desc){.capacity = count}, &error);
    self.props =
        horde_crowd_create(assets->prop, &(horde_crowd_desc){.capacity = count, .sprites = assets->sprites}, &error);
    require(self.ids && self.parents && self.props);
    self.prop_ids = self.ids + count;
    const horde_bounds *rest = &horde_asset_get_info(assets->parent)->rest_bounds;
    float scale = 1.8F / (rest->max[1] - rest->min[1]), side = sqrtf((float)count);
    for (uint32_t i = 0; i < count; i++) {
        horde_spawn_desc desc = {.transform.scale = {scale, scale, scale}, .play = self.play};
        desc.yaw = 2 * GLM_PIf * (float)drand48();
        desc.transform.position[0] = side * ((float)drand48() - 0.5F);
        desc.transform.position[2] = -side * (float)drand48();
        glm_vec3_copy((vec3){sinf(desc.yaw), 0, cosf(desc.yaw)}, desc.velocity);
        self.ids[i] = horde_crowd_spawn(self.parents, &desc, &error);
        self.prop_ids[i] = horde_crowd_spawn(self.props, &desc, &error);
        require(self.ids[i] && self.prop_ids[i]);
    }
    require(!attached ||
            horde_crowd_attach_many(self.parents, self.ids, count, 0, self.props, self.prop_ids, &error) == HORDE_OK);
    return self;
}

static void move_parents(army *self, double changing) {
    horde_play_desc play = self->play;
    play.fade = 0.2F;
    for (uint32_t i = 0; i < (uint32_t)(changing * self->count); i++) {
        horde_id id = self->ids[changing < 1 ? lrand48() % self->count : i];
        float yaw = 2 * GLM_PIf * (float)drand48();
        vec3 velocity = {sinf(yaw), 0, cosf(yaw)};
        require(horde_crowd_set(self->parents, id, HORDE_YAW, &yaw, &error) == HORDE_OK);
        require(horde_crowd_set(self->parents, id, HORDE_VELOCITY, velocity, &error) == HORDE_OK);
        require(changing == 1 || horde_crowd_play(self->parents, id, &play, &error) == HORDE_OK);
    }
    require(horde_crowd_advance(self->parents, 1 / 60.0, &error) == HORDE_OK);
    horde_crowd_get_info(self->parents); /* ends their fades, which is not the props' cost */
}

static horde_camera field_camera(horde_path path) {
    mat4 view, projection;
    glm_look((vec3){0}, (vec3){0, -sinf(glm_rad(20)), -cosf(glm_rad(20))}, GLM_YUP, view);
    glm_perspective(glm_rad(60), 16.0F / 9, 0.25F, 8000, projection);
    horde_camera camera = {.origin = {0, 12, 0}, .height = 1080, .path = path};
    memcpy(camera.view, view, sizeof view);
    memcpy(camera.projection, projection, sizeof projection);
    return camera;
}

static void measure(const models *assets, uint32_t count, const scene *kind) {
    srand48(1);
    army self = army_create(assets, count, kind->attached);
    horde_view *view = horde_view_create(self.props, &error);
    horde_renderer *renderer = horde_renderer_create(self.props, NULL, &error);
    require(view && renderer);
    horde_camera camera = field_camera(kind->path);
    double seconds = 0, bytes = 0;
    int frames = kind->changing < 1 ? 1200 : 60;
    for (int frame = -frames / 20; frame < frames; frame++) {
        move_parents(&self, kind->changing);
        double start = cpu_seconds();
        require(horde_crowd_advance(self.props, 1 / 60.0, &error) == HORDE_OK);
        const horde_draw_list *list = horde_view_cull(view, &camera, &error);
        require(list && horde_renderer_upload(renderer, list, &error) == HORDE_OK);
        for (const horde_upload *upload; (upload = horde_renderer_next_upload(renderer));) {
            bytes += frame >= 0 && upload->buffer == HORDE_BUFFER_CROWD ? (double)upload->size : 0;
        }
        seconds += frame >= 0 ? cpu_seconds() - start : 0;
    }
    printf("%-8s %-26s %8.4f ms %9.0f bytes uploaded %5.0f bytes a prop\n",
           kind->path == HORDE_PATH_COMPUTE ? "compute" : "raster", kind->name, seconds / frames * 1e3, bytes / frames,
           (double)horde_crowd_get_info(self.props)->cpu_bytes / count);
    horde_renderer_destroy(renderer);
    horde_view_destroy(view);
    horde_crowd_destroy(self.props);
    horde_crowd_destroy(self.parents);
    free(self.ids);
}

int main(int argc, char **argv) {
    static const scene scenes[] = {
        {"attached", HORDE_PATH_COMPUTE, true, 0},         {"1% of parents change", HORDE_PATH_COMPUTE, true, 0.01},
        {"all parents turn", HORDE_PATH_COMPUTE, true, 1}, {"free", HORDE_PATH_RASTER, false, 0},
        {"attached", HORDE_PATH_RASTER, true, 0},
    };
    long count = argc == 4 ? strtol(argv[3], NULL, 10) : 50000;
    if (argc < 3 || argc > 4 || count < 1 || count > 10000000) {
        fputs("usage: bench-attachments PARENT.horde PROP.horde [COUNT]\n", stderr);
        return EXIT_FAILURE;
    }
    models assets = {horde_asset_load(argv[1], NULL, &error), horde_asset_load(argv[2], NULL, &error), NULL};
    require(assets.parent && assets.prop);
    assets.sprites = horde_sprites_create(assets.prop, NULL, &error);
    require(assets.sprites);
    printf("%ld props, for each frame; the uploads leave out the draw list\n", count);
    for (size_t index = 0; index < sizeof scenes / sizeof *scenes; index++) {
        measure(&assets, (uint32_t)count, &scenes[index]);
    }
    horde_sprites_destroy(assets.sprites);
    horde_asset_destroy(assets.prop);
    horde_asset_destroy(assets.parent);
    return EXIT_SUCCESS;
}

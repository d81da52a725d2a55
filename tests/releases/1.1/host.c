/* A program as it was written for release 1.1. usage: host ZOMBIE.glb, in this folder.
 * The release ran it once with a second argument, `record`, which wrote values.txt, the saves and the sprites. */
#include "horde/bake.h"
#include "horde/gl.h"
#include "horde/render.h"
#include "horde/steer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WALKERS = 6,
    MAX_VERTICES = 2048
};

/* Steered walkers, and a rider on the first one's head. */
typedef struct game {
    horde_crowd *crowds[2];
    horde_world *world;
} game;

typedef struct bytes {
    void *data;
    size_t size;
} bytes;

static horde_error error;
static FILE *values;
static bool recording;

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == HORDE_OK)

static void expect(bool holds, const char *condition, int line) {
    if (!holds) {
        fprintf(stderr, "host.c:%d: %s failed; the last error was: %s\n", line, condition, error.message);
        exit(EXIT_FAILURE);
    }
}

/* Writes the next line of values.txt, or checks it. */
static void numbers(const char *name, const float *actual, int count, double tolerance) {
    if (recording) {
        fputs(name, values);
        for (int i = 0; i < count; i++) {
            fprintf(values, " %.9g", round(actual[i] * 1e5) / 1e5 + 0.0);
        }
        fputc('\n', values);
        return;
    }
    char line[512];
    EXPECT(fgets(line, sizeof line, values) && strncmp(line, name, strlen(name)) == 0);
    char *next = line + strlen(name);
    for (int i = 0; i < count; i++) {
        if (!(fabs(strtod(next, &next) - actual[i]) <= tolerance)) {
            fprintf(stderr, "number %d is now %g in: %s", i, actual[i], line);
            exit(EXIT_FAILURE);
        }
    }
    EXPECT(*next == '\n');
}

#define VALUES(name, ...)                                                                                              \
    numbers(name, (float[]){__VA_ARGS__}, (int)(sizeof(float[]){__VA_ARGS__} / sizeof(float)), 1e-3)

static bytes allocate(size_t size) {
    bytes result = {malloc(size), size};
    EXPECT(result.data);
    return result;
}

static bytes read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    EXPECT(file && fseek(file, 0, SEEK_END) == 0);
    bytes result = allocate((size_t)ftell(file));
    EXPECT(fseek(file, 0, SEEK_SET) == 0 && fread(result.data, 1, result.size, file) == result.size);
    fclose(file);
    return result;
}

static void write_file(const char *path, bytes contents) {
    FILE *file = fopen(path, "wb");
    EXPECT(file && fwrite(contents.data, 1, contents.size, file) == contents.size && fclose(file) == 0);
}

static horde_asset *load(const char *path) {
    horde_asset *asset = horde_asset_load(path, NULL, &error);
    EXPECT(asset);
    numbers(path, NULL, 0, 0);
    return asset;
}

static uint32_t find(const horde_asset *asset, horde_name_kind kind, const char *name) {
    uint32_t index = horde_asset_find(asset, kind, name, &error);
    EXPECT(index != HORDE_NONE);
    return index;
}

static void check_poses(const horde_asset *asset) {
    static float pose[2][MAX_VERTICES][3];
    const horde_asset_info *info = horde_asset_get_info(asset);
    EXPECT(info->animated_vertex_count <= MAX_VERTICES);
    for (uint32_t clip = 0; clip < info->clip_count; clip++) {
        const horde_clip *about = horde_asset_get_clip(asset, clip);
        VALUES(about->name, about->duration, about->loop, about->ground_velocity[2]);
        OK(horde_asset_pose(asset, clip, 0.37, pose[0][0], pose[1][0], &error));
        for (uint32_t vertex = 0; vertex < info->animated_vertex_count; vertex += 150) {
            numbers("  position", pose[0][vertex], 3, 1e-4);
            numbers("  normal", pose[1][vertex], 3, 1e-4);
        }
    }
}

static void check_variety(const horde_asset *asset) {
    const horde_asset_info *info = horde_asset_get_info(asset);
    for (int kind = HORDE_NAME_PIECE; kind <= HORDE_NAME_MATERIAL; kind++) {
        uint32_t count = 0;
        while (horde_asset_get_name(asset, (horde_name_kind)kind, count)) {
            count++;
        }
        EXPECT(count > 0);
        VALUES(horde_asset_get_name(asset, (horde_name_kind)kind, count - 1), (float)count);
    }
    for (uint32_t part = 0; part < info->levels[0].part_count; part++) {
        uint32_t material = info->parts[part].material;
        VALUES("part", (float)(int32_t)info->part_pieces[part], (float)info->dyeings[material].slot,
               (float)info->variant_materials[material]);
    }
}

/* A masked clip and an aim, which read every section of a mask. */
static void check_mask(const horde_asset *asset) {
    static float pose[MAX_VERTICES][3];
    horde_crowd *crowd = horde_crowd_create(asset, NULL, &error);
    horde_spawn_desc spawn = {.play.clip = find(asset, HORDE_NAME_CLIP, "walk")};
    horde_id id = horde_crowd_spawn(crowd, &spawn, &error);
    horde_play_desc attack = {.clip = find(asset, HORDE_NAME_CLIP, "attack"),
                              .mask = find(asset, HORDE_NAME_MASK, "upper")};
    OK(horde_crowd_play(crowd, id, &attack, &error));
    OK(horde_crowd_set(crowd, id, HORDE_AIM, (float[]){0.5F, 0.2F}, &error));
    OK(horde_crowd_advance(crowd, 0.4, &error));
    OK(horde_crowd_pose(crowd, id, pose[0], &error));
    for (uint32_t vertex = 0; vertex < horde_asset_get_info(asset)->animated_vertex_count; vertex += 100) {
        numbers("masked", pose[vertex], 3, 1e-3);
    }
    horde_crowd_destroy(crowd);
}

static void check_textures(void) {
    horde_asset *asset = load("textures.horde");
    horde_crowd *crowd = horde_crowd_create(asset, NULL, &error);
    horde_renderer *renderer = horde_renderer_create(crowd, &(horde_renderer_desc){.image_formats = 15}, &error);
    EXPECT(renderer);
    OK(horde_renderer_upload(renderer, NULL, &error));
    const horde_renderer_info *info = horde_renderer_get_info(renderer);
    uint32_t formats = 0;
    for (uint32_t i = 0; i < info->texture_count; i++) {
        formats |= 1U << info->textures[i].format;
    }
    EXPECT(formats == (1 << HORDE_IMAGE_RGBA | 1 << HORDE_IMAGE_BC1 | 1 << HORDE_IMAGE_BC3 | 1 << HORDE_IMAGE_BC5));

    const horde_asset_info *contents = horde_asset_get_info(asset);
    EXPECT(contents->dyeings[0].mask.image < contents->image_count);
    for (const horde_image *image = contents->images; image < contents->images + contents->image_count; image++) {
        VALUES("image", (float)image->width, (float)image->height);
        for (size_t third = 0; third < 3; third++) {
            const uint8_t *pixel = image->pixels + 4 * (third * image->width * image->height / 3);
            /* Decoders of the block formats may round differently. */
            numbers("  pixel", (float[]){pixel[0], pixel[1], pixel[2], pixel[3]}, 4, 2);
        }
    }
    horde_renderer_destroy(renderer);
    horde_crowd_destroy(crowd);
    horde_asset_destroy(asset);
}

static void play(const game *self, int steps) {
    for (int step = 0; step < steps; step++) {
        OK(horde_world_step(self->world, 0.05, &error));
        OK(horde_crowd_advance(self->crowds[0], 0.05, &error));
        OK(horde_crowd_advance(self->crowds[1], 0.05, &error));
    }
}

/* The game is left with a fade, a mask, a push and events under way. */
static game start_game(const horde_asset *walker, const horde_asset *rider) {
    game self = {{horde_crowd_create(walker, NULL, &error), horde_crowd_create(rider, NULL, &error)},
                 horde_world_create(&(horde_world_desc){.min = {-8, -4}, .max = {8, 4}, .cell_size = 1}, &error)};
    EXPECT(self.crowds[0] && self.crowds[1] && self.world);
    horde_id ids[WALKERS];
    for (uint32_t i = 0; i < WALKERS; i++) {
        horde_look look = {.pieces = i + 1, .variant = i % 4, .layers = 1 + i, .custom = {(float)i, 0, 0, 7}};
        memcpy(look.dyes[i % HORDE_DYE_SLOTS], (float[]){1, 0.2F, 0, 1}, sizeof *look.dyes);
        horde_spawn_desc spawn = {.transform.position = {-6, 0, (float)i - 3}, .look = &look};
        /* As Lua and JavaScript save a number, since their programs read this save too. */
        memcpy(&spawn.user, &(double){100 + i}, sizeof spawn.user);
        spawn.user = ~spawn.user;
        ids[i] = horde_crowd_spawn(self.crowds[0], &spawn, &error);
    }
    horde_id child = horde_crowd_spawn(self.crowds[1], NULL, &error);
    OK(horde_crowd_attach(self.crowds[0], ids[0], find(walker, HORDE_NAME_SOCKET, "head"), self.crowds[1], child,
                          &error));
    OK(horde_crowd_set(self.crowds[1], child, HORDE_POSITION, (float[]){0, 0.25F, 0}, &error));

    horde_heights_desc slope = {.heights = (float[]){0, 2, 0, 2}, .columns = 2, .rows = 2};
    OK(horde_world_set_heights(self.world, &slope, &error));
    EXPECT(horde_world_add_block(self.world, -1, -4, 1, 1, &error));
    horde_goal_desc place = {.position = {5, -1}, .radius = 2.5F};
    horde_agent_desc agent = {.goal = horde_world_add_goal(self.world, &place, &error), .speed = 1.25F};
    OK(horde_world_add(self.world, self.crowds[0], ids, WALKERS, &agent, 0, &error));
    play(&self, 30);

    horde_play_desc attack = {.clip = find(walker, HORDE_NAME_CLIP, "attack"),
                              .mode = HORDE_MODE_RELEASE,
                              .mask = find(walker, HORDE_NAME_MASK, "upper")};
    OK(horde_crowd_play(self.crowds[0], ids[1], &attack, &error));
    play(&self, 11);
    horde_play_desc run = {.clip = find(rider, HORDE_NAME_CLIP, "run"), .fade = 0.4F};
    OK(horde_crowd_play(self.crowds[1], child, &run, &error));
    OK(horde_world_push(self.world, self.crowds[0], &ids[2], 1, (float[]){-3, 0}, 0, &error));
    play(&self, 2);
    return self;
}

static void save_game(const game *self, bytes saves[2]) {
    size_t size = 0;
    OK(horde_crowd_save_many(self->crowds, 2, NULL, 0, &size, &error));
    saves[0] = allocate(size);
    OK(horde_crowd_save_many(self->crowds, 2, saves[0].data, size, &size, &error));
    OK(horde_world_save(self->world, self->crowds, 2, NULL, 0, &size, &error));
    saves[1] = allocate(size);
    OK(horde_world_save(self->world, self->crowds, 2, saves[1].data, size, &size, &error));
}

/* Frees the saves. */
static game restore_game(const horde_asset *walker, const horde_asset *rider, bytes saves[2]) {
    game self = {0};
    horde_restore_desc descs[2] = {{.asset = walker}, {.asset = rider}};
    OK(horde_crowd_restore_many(descs, 2, saves[0].data, saves[0].size, self.crowds, &error));
    self.world = horde_world_restore(NULL, self.crowds, 2, saves[1].data, saves[1].size, &error);
    EXPECT(self.world);
    free(saves[0].data);
    free(saves[1].data);
    return self;
}

static void check_instance(horde_crowd *crowd, horde_id id) {
    horde_instance body = {0}, upper = {0};
    horde_attachment parent = {0};
    horde_look look = {0};
    float motion[8] = {0}, hand[16] = {0};
    OK(horde_crowd_get_instance(crowd, id, &body, &error));
    OK(horde_crowd_get_mask(crowd, id, &upper, &error));
    OK(horde_crowd_get_attachment(crowd, id, &parent, &error));
    OK(horde_crowd_get(crowd, id, HORDE_PIECES, &look.pieces, &error));
    OK(horde_crowd_get(crowd, id, HORDE_VARIANT, &look.variant, &error));
    OK(horde_crowd_get(crowd, id, HORDE_LAYERS, &look.layers, &error));
    OK(horde_crowd_get(crowd, id, HORDE_DYES, look.dyes, &error));
    OK(horde_crowd_get(crowd, id, HORDE_CUSTOM, look.custom, &error));
    OK(horde_crowd_get(crowd, id, HORDE_MOTION, motion, &error));
    OK(horde_crowd_socket(crowd, id, 0, hand, &error));
    VALUES("instance", (float)(body.user >> 44), (float)body.clip, (float)body.time, body.fade, (float)upper.mask,
           (float)upper.time, parent.crowd != NULL, parent.offset.position[1]);
    VALUES("  look", (float)look.pieces, (float)look.variant, (float)look.layers, look.custom[0], look.custom[3]);
    numbers("  dyes", (const float *)look.dyes, 16, 1e-3);
    numbers("  motion", motion, 8, 1e-3);
    numbers("  hand", &hand[12], 3, 1e-3);
}

static void check_game(const game *self) {
    horde_id ids[WALKERS], child = 0;
    EXPECT(horde_crowd_list(self->crowds[0], ids, WALKERS) == WALKERS && horde_crowd_list(self->crowds[1], &child, 1));
    check_instance(self->crowds[1], child);
    for (int i = 0; i < WALKERS; i++) {
        check_instance(self->crowds[0], ids[i]);
        horde_agent agent = {0};
        horde_goal_desc goal = {0};
        OK(horde_world_get_agent(self->world, self->crowds[0], ids[i], &agent, &error));
        OK(horde_world_get_goal(self->world, agent.goal, &goal, &error));
        VALUES("  agent", (float)agent.state, agent.position[0], agent.position[1], agent.position[2], agent.yaw,
               agent.velocity[0], agent.speed, agent.radius, goal.position[0], goal.radius);
    }
    horde_ground ground = {0};
    OK(horde_world_get_ground(self->world, 0, 0, &ground, &error));
    VALUES("world", (float)horde_world_get_info(self->world)->time, ground.height, ground.blocked);

    horde_event events[4];
    size_t count = 0;
    OK(horde_crowd_poll(self->crowds[0], events, 4, &count, &error));
    EXPECT(count == 1 && events[0].kind == HORDE_EVENT_MASK_MARKER && strcmp(events[0].marker, "hit") == 0);
}

/* A later release may take other routes, but everyone must get round the block. */
static void finish_game(game *self) {
    play(self, 600);
    horde_arrival arrivals[WALKERS];
    size_t count = 0;
    OK(horde_world_poll(self->world, arrivals, WALKERS, &count, &error));
    EXPECT(count == WALKERS);
    horde_query_desc beyond = {.shape = HORDE_QUERY_BOX, .box = {{1.5F, 1, -4}, {8, 2, 4}}};
    OK(horde_crowd_find_all(self->crowds[0], &beyond, NULL, 0, &count, &error));
    EXPECT(count == WALKERS);
    horde_world_destroy(self->world);
    horde_crowd_destroy(self->crowds[0]);
    horde_crowd_destroy(self->crowds[1]);
}

static void check_saves(const horde_asset *walker, const horde_asset *rider) {
    bytes saves[2];
    game live = start_game(walker, rider);
    save_game(&live, saves);
    if (recording) {
        write_file("crowds.save", saves[0]);
        write_file("world.save", saves[1]);
        check_game(&live);
    } else {
        game released = restore_game(walker, rider, (bytes[]){read_file("crowds.save"), read_file("world.save")});
        check_game(&released);
        finish_game(&released);
    }
    game copy = restore_game(walker, rider, saves);
    finish_game(&copy);
    finish_game(&live);
}

/* Saved sprites are a cache. A later release may refuse them as unsupported, but not as damaged. */
static horde_sprites *open_sprites(const horde_asset *asset) {
    horde_sprites_desc small = {.frames_per_second = 1, .directions = 4, .max_resolution = 8};
    horde_sprites *made = horde_sprites_create(asset, &small, &error);
    EXPECT(made);
    if (recording) {
        bytes file = allocate((size_t)horde_sprites_get_info(made)->file_bytes);
        OK(horde_sprites_save(made, file.data, file.size, &error));
        write_file("vertices.sprites", file);
        free(file.data);
    }
    horde_sprites *saved = horde_sprites_load(asset, "vertices.sprites", NULL, &error);
    if (!saved) {
        EXPECT(error.status == HORDE_ERROR_UNSUPPORTED && strcmp(horde_version(), HORDE_VERSION) != 0);
        numbers("sprites", (float[4]){0}, 4, INFINITY);
        return made;
    }
    const horde_sprites_info *info = horde_sprites_get_info(saved);
    VALUES("sprites", (float)info->frame_count, (float)info->view_count, info->texel_size, info->error);
    horde_sprites_destroy(made);
    return saved;
}

/* The render layer's commands for one character that is near, and one that is a sprite. */
static void check_drawing(const horde_asset *asset) {
    horde_sprites *sprites = open_sprites(asset);
    horde_crowd *crowd = horde_crowd_create(asset, &(horde_crowd_desc){.sprites = sprites}, &error);
    horde_spawn_desc spawns[] = {{.transform.position = {0, 0, -3}}, {.transform.position = {0, 0, -900}}};
    OK(horde_crowd_spawn_many(crowd, spawns, 2, sizeof *spawns, NULL, &error));
    horde_camera camera = {.view = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                           .projection = {[0] = 1, [5] = 1, [10] = -1, [11] = -1, [14] = -0.2F},
                           .height = 200};
    horde_view *view = horde_view_create(crowd, &error);
    horde_renderer *renderer = horde_renderer_create(crowd, NULL, &error);
    const horde_draw_list *list = horde_view_cull(view, &camera, &error);
    EXPECT(renderer && list && list->drawn == 2 && list->look_starts);
    OK(horde_renderer_upload(renderer, list, &error));
    uint64_t created = 0;
    for (const horde_upload *upload; (upload = horde_renderer_next_upload(renderer));) {
        created |= (uint64_t)(upload->kind == HORDE_UPLOAD_CREATE) << upload->buffer;
    }
    const horde_pass *pass = horde_renderer_pass(renderer, list, NULL, &error);
    EXPECT(pass && pass->sprites == 1 && created == (1U << HORDE_BUFFER_LISTS) - 1 + (1ULL << pass->list_buffer));
    EXPECT(pass->draws[0].instance_count == 1 && pass->draws[pass->draw_count - 1].shader & HORDE_SHADER_SPRITE);
    EXPECT(strstr(horde_gl_source("horde_look.glsl"), "horde_instance_look"));
    horde_renderer_destroy(renderer);
    horde_view_destroy(view);
    horde_crowd_destroy(crowd);
    horde_sprites_destroy(sprites);
}

static void check_bake(const char *path) {
    bytes model = read_file(path);
    horde_bake_file file = {.path = "memory.glb", .bytes = model.data, .size = model.size};
    horde_bake_extras extras = {.pieces = {(const char *[]){"zombie"}, 1},
                                .dyes = &(horde_bake_dye){.target = "material:zombie", .slot = 2},
                                .dye_count = 1,
                                .masks = &(horde_bake_mask){.name = "upper", .joint = "spine"},
                                .mask_count = 1,
                                .scale = 2,
                                .files = &file,
                                .file_count = 1};
    horde_bake_desc desc = {
        .inputs = {&file.path, 1}, .keep_clips = {(const char *[]){"walk"}, 1}, .no_levels = true, .extras = &extras};
    horde_asset *asset = horde_bake(&desc, &error);
    EXPECT(asset);
    const horde_asset_info *info = horde_asset_get_info(asset);
    EXPECT(info->piece_count == 1 && info->dyeings[0].slot == 2 && info->mask_count == 2 && info->size > 3);
    horde_asset_destroy(asset);
    extras.cancel = &(uint32_t){1};
    EXPECT(!horde_bake(&desc, &error) && error.status == HORDE_ERROR_CANCELLED);
    free(model.data);
}

int main(int argc, char **argv) {
    recording = argc == 3 && strcmp(argv[2], "record") == 0;
    EXPECT(argc == 2 || recording);
    values = fopen("values.txt", recording ? "w" : "r");
    EXPECT(values);
    horde_asset *assets[2];
    for (int i = 0; i < 2; i++) {
        assets[i] = load(i == 0 ? "vertices.horde" : "bones.horde");
        check_poses(assets[i]);
        check_variety(assets[i]);
        check_mask(assets[i]);
    }
    check_textures();
    check_saves(assets[0], assets[1]);
    check_drawing(assets[0]);
    check_bake(argv[1]);
    EXPECT(recording || fgetc(values) == EOF);
    EXPECT(fclose(values) == 0);
    horde_asset_destroy(assets[0]);
    horde_asset_destroy(assets[1]);
    return 0;
}

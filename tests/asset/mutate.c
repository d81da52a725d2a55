#include "asset/mutate.h"

#include "asset/packing.h"
#include "asset/reader.h"
#include "sprites/builder.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    LARGEST_ALLOCATION = 64 << 20,
    INSTANCES = 8
};

#define EXPECT(condition) ((condition) ? (void)0 : (fputs("expected " #condition "\n", stderr), abort()))

static void *reallocate_within_limit(void *user, void *memory, size_t old_size, size_t new_size) {
    (void)user, (void)old_size;
    if (new_size == 0) {
        free(memory);
        return NULL;
    }
    return new_size <= LARGEST_ALLOCATION ? realloc(memory, new_size) : NULL;
}

static const horde_host host = {.reallocate = reallocate_within_limit};

static void pose_clips(const horde_asset *asset, float *positions, float *normals) {
    const horde_asset_info *info = horde_asset_get_info(asset);
    for (uint32_t i = 0; i < info->clip_count; i++) {
        const horde_clip *clip = horde_asset_get_clip(asset, i);
        EXPECT(horde_asset_find_clip(asset, clip->name) <= i);
        for (int step = 0; step <= 3; step++) {
            EXPECT(horde_asset_pose(asset, i, step / 3.0 * clip->duration, positions, normals, NULL) == HORDE_OK);
            for (size_t j = 0; j < (size_t)info->animated_vertex_count * 3; j++) {
                EXPECT(isfinite(positions[j]) && fabsf(normals[j]) <= 1);
            }
        }
    }
}

static void read_names_and_looks(const horde_asset *asset) {
    const horde_asset_info *info = horde_asset_get_info(asset);
    for (horde_name_kind kind = HORDE_NAME_CLIP; kind <= HORDE_NAME_MATERIAL; kind++) {
        const char *name = NULL;
        for (uint32_t i = 0; (name = horde_asset_get_name(asset, kind, i)) != NULL; i++) {
            EXPECT(strcmp(horde_asset_get_name(asset, kind, horde_asset_find(asset, kind, name, NULL)), name) == 0);
        }
    }
    for (uint32_t part = 0; part < info->part_count; part++) {
        uint32_t piece = horde_part_piece(info, part);
        EXPECT(piece == HORDE_NONE || horde_asset_get_name(asset, HORDE_NAME_PIECE, piece));
    }
    for (uint32_t i = 0; i < info->material_count; i++) {
        for (uint32_t variant = 0; variant < info->variant_count; variant++) {
            EXPECT(horde_variant_material(info, variant, i) < info->material_count);
        }
        const horde_dyeing *dyeing = info->dyeings ? &info->dyeings[i] : NULL;
        EXPECT(!dyeing || (dyeing->slot <= HORDE_DYE_SLOTS &&
                           (dyeing->mask.image == HORDE_NONE || dyeing->mask.image < info->image_count)));
    }
}

static void cull(horde_view *view, const horde_asset_info *info, bool perspective) {
    horde_camera camera = {
        .view = {[0] = 1, [5] = 1, [10] = 1, [14] = -5, [15] = 1},
        .projection = {[0] = 1, [5] = 1, [10] = -1, [11] = -1, [14] = -0.2f},
        .height = 100,
    };
    if (!perspective) {
        memcpy(camera.projection, (float[16]){[0] = 0.1f, [5] = 0.1f, [10] = -0.01f, [15] = 1}, sizeof camera.view);
    }
    const horde_draw_list *list = horde_view_cull(view, &camera, NULL);
    for (uint32_t i = 0; list && i < list->batch_count; i++) {
        const horde_batch *batch = &list->batches[i];
        EXPECT(batch->level < info->level_count || batch->level >= HORDE_LEVEL_SPRITE_GROUPS);
        EXPECT(batch->first + batch->count <= list->entry_count);
    }
}

/* Any of these calls may refuse an asset's odd numbers; none may fault. */
static void run_crowd(horde_crowd *crowd, horde_view *view, const horde_asset_info *info, float *positions) {
    horde_id ids[INSTANCES];
    for (uint32_t i = 0; i < INSTANCES; i++) {
        horde_look look = {.pieces = i & ((UINT64_C(1) << info->piece_count % 64) - 1),
                           .variant = i % info->variant_count};
        horde_spawn_desc desc = {.transform.position = {0, 0, -(float)(i * i)},
                                 .velocity = {(float)(i % 2)},
                                 .play = {.clip = i % info->clip_count, .phase = 0.3f},
                                 .look = &look};
        ids[i] = horde_crowd_spawn(crowd, &desc, NULL);
    }
    for (uint32_t step = 0; step < INSTANCES; step++) {
        horde_play_desc play = {.clip = (step * 5) % info->clip_count,
                                .mode = (horde_mode)(step % 4),
                                .fade = 0.3f,
                                .speed = step % 3 ? 1 : -2,
                                .next_clip = info->clip_count - 1};
        horde_crowd_play(crowd, ids[step], &play, NULL);
        play.mask = info->mask_count - 1;
        horde_crowd_play(crowd, ids[step], &play, NULL);
        horde_crowd_set(crowd, ids[step], HORDE_AIM, (float[]){1, 0.5F}, NULL);
        horde_crowd_advance(crowd, 0.2, NULL);
        cull(view, info, step % 2);
        horde_event events[16];
        size_t count = 0;
        horde_crowd_poll(crowd, events, 16, &count, NULL);
        float matrix[16];
        horde_crowd_socket(crowd, ids[step], 0, matrix, NULL);
        horde_crowd_pose(crowd, ids[step], positions, NULL);
    }
    horde_hit hit;
    horde_crowd_pick(crowd, (float[]){0, 1, 5}, (float[]){0, 0, -1}, INFINITY, NULL, &hit, NULL);
}

static void use(const horde_asset *asset) {
    const horde_asset_info *info = horde_asset_get_info(asset);
    size_t floats = (size_t)info->animated_vertex_count * 3;
    float *positions = calloc(floats * 2, sizeof *positions);
    EXPECT(positions);
    pose_clips(asset, positions, positions + floats);
    read_names_and_looks(asset);
    horde_sprites_desc small = {
        .host = host, .budget = 128 << 10, .frames_per_second = 0.5f, .directions = 1, .max_resolution = 6};
    horde_sprites *sprites = horde_sprites_create(asset, &small, NULL);
    EXPECT(!sprites || horde_sprites_get_info(sprites)->bytes <= small.budget);
    EXPECT(!horde_timeline_validate(asset) && !(sprites && horde_sprites_validate(sprites)));
    horde_crowd *crowd = horde_crowd_create(asset, &(horde_crowd_desc){.host = host, .sprites = sprites}, NULL);
    horde_view *view = crowd ? horde_view_create(crowd, NULL) : NULL;
    if (view) {
        run_crowd(crowd, view, info, positions);
    }
    horde_view_destroy(view);
    horde_crowd_destroy(crowd);
    horde_sprites_destroy(sprites);
    free(positions);
}

bool use_or_refuse(const void *bytes, size_t size) {
    size -= size % HORDE_FILE_ALIGNMENT;
    if (size < sizeof(horde_file_header)) {
        return false;
    }
    horde_file_header *header = malloc(size);
    EXPECT(header);
    memcpy(header, bytes, size);
    header->size = size;
    header->checksum = horde_checksum(header, size);
    horde_error error = {0};
    horde_asset *asset = horde_asset_open(header, size, &(horde_asset_desc){.host = host}, &error);
    free(header);
    if (!asset) {
        EXPECT(error.status != HORDE_OK && error.message[0]);
        return false;
    }
    use(asset);
    horde_asset_destroy(asset);
    return true;
}

static uint32_t mutated(test_random *random, uint32_t word) {
    static const float numbers[] = {1e15f, -1e15f, 1e-38f, 1e-7f, 1e7f, -1, NAN, INFINITY};
    uint32_t choices[] = {0, UINT32_MAX, word + 1, word - 1, word ^ 1u << random_below(random, 32), 0, 0};
    memcpy(&choices[5], &numbers[random_below(random, 7)], 2 * sizeof numbers[0]);
    return choices[random_below(random, sizeof choices / sizeof choices[0])];
}

/* Each section is as likely as any other, and as the table of them. Any of it may be damaged already. */
static uint64_t choose_word(test_random *random, const horde_file_header *header, size_t size) {
    const horde_file_section *sections = (const void *)(header + 1);
    size_t room = (size - sizeof *header) / sizeof *sections;
    uint32_t count = header->section_count < room ? header->section_count : (uint32_t)room;
    uint32_t index = random_below(random, count + 1);
    if (index == count) {
        return random_below(random, (uint32_t)(sizeof *header + count * sizeof *sections) / 4);
    }
    return sections[index].offset / 4 + random_below(random, (uint32_t)sections[index].size / 4);
}

void mutate_asset(void *bytes, size_t size, test_random *random) {
    if (size >= sizeof(horde_file_header)) {
        uint32_t *word = (uint32_t *)bytes + choose_word(random, bytes, size) % (size / 4);
        *word = mutated(random, *word);
    }
}

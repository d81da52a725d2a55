/* Puts the baked data together as the bytes of a file. */
#include "bake/serialize.h"
#include "bake/steps.h"

#include <stdlib.h>
#include <string.h>

static uint32_t add_text(horde_list *text, const char *string) {
    return horde_list_intern(text, string, strlen(string) + 1);
}

static horde_file_clip describe_clip(const horde_baked_clip *clip, float size, float rounding, horde_list *text) {
    horde_file_clip stored = {.name = add_text(text, clip->name),
                              .flags = (clip->loop ? HORDE_CLIP_LOOP : 0U) | (clip->closed ? HORDE_CLIP_CLOSED : 0U),
                              .start = (float)clip->start,
                              .duration = (float)(clip->end - clip->start),
                              .first_frame = clip->first_frame,
                              .frame_count = clip->frame_count,
                              .first_key = clip->first_key,
                              .error = (clip->error + rounding) / size * 100,
                              .radius = clip->radius + rounding};
    for (int axis = 0; axis < 3; axis++) {
        stored.bounds.min[axis] = clip->bounds.min[axis] - rounding;
        stored.bounds.max[axis] = clip->bounds.max[axis] + rounding;
        stored.ground_velocity[axis] = clip->ground_velocity[axis];
    }
    return stored;
}

/* Clips, markers and sockets. */
static horde_status store_named(const horde_baker *baker, float rounding, horde_list *text, horde_contents *contents) {
    horde_file_clip *records = horde_job_allocate(baker->job, baker->clips.count, sizeof *records);
    horde_file_marker *markers = horde_job_allocate(baker->job, baker->clips.marker_count, sizeof *markers);
    uint32_t *socket_names = horde_job_allocate(baker->job, baker->skin.socket_count, sizeof *socket_names);
    if (!records || !markers || !socket_names) {
        return HORDE_JOB_OUT_OF_MEMORY(baker->job);
    }
    for (uint32_t i = 0; i < baker->clips.count; i++) {
        records[i] = describe_clip(&baker->clips.items[i], baker->skin.size, rounding, text);
    }
    for (uint32_t i = 0; i < baker->clips.marker_count; i++) {
        const horde_baked_marker *marker = &baker->clips.markers[i];
        markers[i] = (horde_file_marker){add_text(text, marker->name), marker->clip, marker->time};
    }
    const horde_rig_joint *sockets = (const horde_rig_joint *)baker->skin.joints.items + baker->skin.joint_count;
    for (uint32_t i = 0; i < baker->skin.socket_count; i++) {
        socket_names[i] = add_text(text, baker->job->rig.nodes[sockets[i].node].name);
    }
    contents->clips = records;
    contents->clip_count = baker->clips.count;
    contents->markers = markers;
    contents->marker_count = baker->clips.marker_count;
    contents->socket_names = socket_names;
    contents->socket_count = baker->skin.socket_count;
    HORDE_TRY(horde_store_name_list(baker, text, contents));
    contents->text = text->items;
    contents->text_bytes = text->count;
    return text->failed ? HORDE_JOB_OUT_OF_MEMORY(baker->job) : HORDE_OK;
}

static horde_status serialize_and_check(const horde_job *job, horde_contents *contents, horde_asset **asset) {
    horde_error error = {0};
    void *bytes = NULL;
    size_t size = 0;
    if (horde_serialize(contents, &bytes, &size, &error) == HORDE_OK) {
        *asset = horde_asset_open(bytes, size, &(horde_asset_desc){.borrow = true}, &error);
    }
    if (!*asset) {
        free(bytes);
        return HORDE_JOB_FAIL(job, error.status, "it cannot be stored: %s", error.message);
    }
    /* Handing the bytes over spares a copy, which may be of gigabytes. */
    (*asset)->owned.bytes = bytes;
    (*asset)->owned.size = size;
    return HORDE_OK;
}

static horde_status assemble(horde_baker *baker, horde_store store, horde_list *text, horde_contents *contents) {
    HORDE_TRY(store_named(baker, horde_store_rounding(baker, store), text, contents));
    HORDE_TRY_IN_ZONE(bake_store_frames, horde_store_frames(baker, store, contents));
    HORDE_TRY(horde_store_masks(baker, horde_store_rounding(baker, store), contents));
    HORDE_TRY_IN_ZONE(bake_levels, horde_store_geometry(baker, contents));
    horde_job_progress(baker->job, 0.95F);
    HORDE_TRY_IN_ZONE(bake_serialize, serialize_and_check(baker->job, contents, &baker->asset));
    return HORDE_OK;
}

horde_status horde_assemble(horde_baker *baker, horde_store store) {
    horde_asset_destroy(baker->asset);
    baker->asset = NULL;
    horde_contents contents = {.keys = baker->frames.keys.items, .key_count = baker->frames.keys.count};
    horde_list text = HORDE_LIST_OF(char);
    horde_status status = assemble(baker, store, &text, &contents);
    free((void *)contents.frames);
    horde_list_free(&text);
    return status;
}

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
        stored.ground_velocity[axis] = clip->velocity[axis];
    }
    return stored;
}

/* Clips, markers and sockets: all that has a name. */
static horde_status store_named(horde_job *job, const horde_baked_clips *clips, const horde_skinned_mesh *skin,
                                float rounding, horde_list *text, horde_contents *contents) {
    horde_file_clip *records = horde_job_allocate(job, clips->count, sizeof *records);
    horde_file_marker *markers = horde_job_allocate(job, clips->marker_count, sizeof *markers);
    uint32_t *socket_names = horde_job_allocate(job, skin->socket_count, sizeof *socket_names);
    if (!records || !markers || !socket_names) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    for (uint32_t i = 0; i < clips->count; i++) {
        records[i] = describe_clip(&clips->items[i], skin->size, rounding, text);
    }
    for (uint32_t i = 0; i < clips->marker_count; i++) {
        const horde_baked_marker *marker = &clips->markers[i];
        markers[i] = (horde_file_marker){add_text(text, marker->name), marker->clip, marker->time};
    }
    const horde_rig_joint *sockets = (const horde_rig_joint *)skin->joints.items + skin->joint_count;
    for (uint32_t i = 0; i < skin->socket_count; i++) {
        socket_names[i] = add_text(text, job->rig.nodes[sockets[i].node].name);
    }
    contents->clips = records;
    contents->clip_count = clips->count;
    contents->markers = markers;
    contents->marker_count = clips->marker_count;
    contents->socket_names = socket_names;
    contents->socket_count = skin->socket_count;
    contents->text = text->items;
    contents->text_bytes = text->count;
    return text->failed ? HORDE_JOB_OUT_OF_MEMORY(job) : HORDE_OK;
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
    (*asset)->owned_bytes = bytes;
    (*asset)->owned_size = size;
    return HORDE_OK;
}

horde_status horde_assemble(horde_job *job, horde_store store, const horde_baked_clips *clips,
                            const horde_skinned_mesh *skin, const horde_frames *frames, horde_asset **asset) {
    horde_asset_destroy(*asset);
    *asset = NULL;
    horde_contents contents = {.keys = frames->keys.items, .key_count = frames->keys.count};
    horde_list text = HORDE_LIST_OF(char);
    float rounding = horde_store_rounding(store, skin, &frames->bounds);
    horde_status status = store_named(job, clips, skin, rounding, &text, &contents);
    if (status == HORDE_OK) {
        status = horde_store_frames(job, store, skin, frames, &contents);
    }
    if (status == HORDE_OK) {
        status = horde_store_geometry(job, skin, frames, &contents);
    }
    if (status == HORDE_OK) {
        horde_job_progress(job, 0.95F);
        status = serialize_and_check(job, &contents, asset);
    }
    free((void *)contents.frames);
    horde_list_free(&text);
    return status;
}

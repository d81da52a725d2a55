#include "support/puppet_parts.h"

#include "bake/serialize.h"

puppet *puppet_create(const puppet_desc *desc) {
    puppet_desc full = desc ? *desc : (puppet_desc){0};
    full.store = full.store ? full.store : HORDE_STORE_VERTICES;
    full.sides = full.sides ? full.sides : 4;
    full.segments = full.segments ? full.segments : 8;
    full.clip_count = full.clip_count ? full.clip_count : PUPPET_CLIP_COUNT;
    full.stretch = full.stretch > 0 ? full.stretch : 1;
    puppet *model = puppet_allocate(1, sizeof *model);
    puppet_build_mesh(model, &full);
    puppet_build_clips(model, &full);
    puppet_build_masks(model, &full);
    return model;
}

void puppet_destroy(puppet *model) {
    void *arrays[] = {model->rest, model->clips,       model->keys,         model->frames,
                      model->skin, model->vertices,    model->indices,      model->socket_frames,
                      model->text, model->mask_frames, model->mask_weights, model};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++) {
        free(arrays[i]);
    }
}

void *contents_bytes(const horde_contents *contents, size_t *size) {
    horde_contents copy = *contents;
    copy.frames = memcpy(puppet_allocate(contents->frame_bytes + 1, 1), contents->frames, contents->frame_bytes);
    void *bytes = NULL;
    require(horde_serialize(&copy, &bytes, size, NULL) == HORDE_OK);
    return bytes;
}

horde_asset *contents_open(const horde_contents *contents, horde_error *error) {
    size_t size = 0;
    void *bytes = contents_bytes(contents, &size);
    horde_asset *asset = horde_asset_open(bytes, size, NULL, error);
    free(bytes);
    return asset;
}

horde_asset *puppet_asset(const puppet_desc *desc) {
    puppet *model = puppet_create(desc);
    horde_error error = {0};
    horde_asset *asset = contents_open(&model->contents, &error);
    puppet_destroy(model);
    assert_string_equal(error.message, "");
    require(asset);
    return asset;
}

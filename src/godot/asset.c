#include "godot/asset.h"

enum {
    DATA,
    SPRITE_DATA
};

struct gd_asset {
    gd_instance base;
    gd_model *model;
    horde_error failure; /* from opening the present bytes */
};

gd_model *gd_asset_model(gd_asset *asset, horde_error *error) {
    const gd_value *members = asset->base.members;
    if (!asset->model && asset->failure.status == HORDE_OK) {
        horde_set_error(&asset->failure, HORDE_ERROR_ARGUMENT, "the HordeAsset is empty");
        if (gd_size(&members[DATA]) > 0) {
            asset->model = gd_model_open(&members[DATA], &members[SPRITE_DATA], &asset->failure);
        }
    }
    if (!asset->model) {
        *error = asset->failure;
    }
    return asset->model;
}

static void close_model(void *self) {
    gd_asset *asset = self;
    gd_model_release(asset->model);
    asset->model = NULL;
    asset->failure.status = HORDE_OK;
}

static horde_status member_changed(void *self, size_t member, horde_error *error) {
    (void)member;
    (void)error;
    close_model(self);
    return HORDE_OK;
}

static horde_status open_model(void *self, horde_error *error) {
    return gd_asset_model(self, error) ? HORDE_OK : error->status;
}

horde_status gd_read_name(const horde_asset *asset, horde_name_kind kind, const gd_value *value, uint32_t *index,
                          horde_error *error) {
    char name[1024];
    gd_text(value, name, sizeof name);
    if (gd_type_of(value) != GD(INT)) {
        *index = horde_asset_find(asset, kind, name, error);
        return *index == HORDE_NONE ? HORDE_ERROR_ARGUMENT : HORDE_OK;
    }
    int64_t number = gd_take_int(gd_copy(value));
    *index = (uint32_t)number;
    if (*index != number || !horde_asset_get_name(asset, kind, *index)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the index %.20s is out of range", name);
    }
    return HORDE_OK;
}

static const horde_asset *opened(const gd_request *request) {
    return ((gd_asset *)request->self)->model->asset;
}

static horde_status get_info(gd_request *request) {
    static const char *const lists[] = {"clips", "sockets", "pieces", "variants",
                                        "masks", "meshes",  "joints", "materials"};
    const horde_asset_info *info = horde_asset_get_info(opened(request));
    request->result = gd_empty(GD(DICTIONARY));
    for (uint32_t kind = 0; kind < sizeof lists / sizeof *lists; kind++) {
        gd_value names = gd_empty(GD(PACKED_STRING_ARRAY));
        const char *name = NULL;
        for (uint32_t index = 0; (name = horde_asset_get_name(opened(request), (horde_name_kind)kind, index));
             index++) {
            gd_do(&names, "append", gd_string(name));
        }
        gd_put(&request->result, lists[kind], names);
    }
    gd_put(&request->result, "size", gd_float(info->size));
    gd_put(&request->result, "bounds", gd_bounds(&info->bounds));
    gd_put(&request->result, "rest_bounds", gd_bounds(&info->rest_bounds));
    gd_put(&request->result, "triangles", gd_int(info->levels[0].triangle_count));
    return HORDE_OK;
}

static horde_status get_clip(gd_request *request) {
    uint32_t index = 0;
    HORDE_TRY(gd_read_name(opened(request), HORDE_NAME_CLIP, &request->arguments[0], &index, request->error));
    const horde_clip *clip = horde_asset_get_clip(opened(request), index);
    request->result = gd_empty(GD(DICTIONARY));
    gd_put(&request->result, "name", gd_string(clip->name));
    gd_put(&request->result, "index", gd_int(index));
    gd_put(&request->result, "duration", gd_float(clip->duration));
    gd_put(&request->result, "loop", gd_bool(clip->loop));
    gd_put(&request->result, "ground_velocity", gd_make(GD(VECTOR3), clip->ground_velocity));
    gd_put(&request->result, "bounds", gd_bounds(&clip->bounds));
    return HORDE_OK;
}

static horde_status make_sprites(gd_request *request) {
    gd_asset *asset = request->self;
    int64_t budget = gd_take_int(gd_copy(&request->arguments[0]));
    if (budget < 0) {
        return HORDE_FAIL(request->error, HORDE_ERROR_ARGUMENT, "the budget is below 0");
    }
    horde_sprites_desc desc = {.host = gd_host(), .budget = (size_t)budget};
    horde_sprites *sprites = horde_sprites_create(opened(request), &desc, request->error);
    if (!sprites) {
        return request->error->status;
    }
    gd_value bytes = gd_packed(GD(PACKED_BYTE_ARRAY), NULL, (size_t)horde_sprites_get_info(sprites)->file_bytes);
    horde_status status = horde_sprites_save(sprites, gd_writable_items(&bytes), gd_size(&bytes), request->error);
    horde_sprites_destroy(sprites);
    if (status == HORDE_OK) {
        gd_assign(&asset->base.members[SPRITE_DATA], gd_copy(&bytes));
        close_model(asset);
    }
    gd_free(bytes);
    return status;
}

static const char reference[] = {
#include "HordeAsset.xml.inc"
};
static const gd_member members[] = {
    [DATA] = {.name = "data", .hidden = true},
    [SPRITE_DATA] = {.name = "sprite_data", .hidden = true},
    {0},
};
static const gd_method methods[] = {
    {"get_info", get_info}, {"get_clip", get_clip}, {"make_sprites", make_sprites}, {0}};
static const gd_method *const method_lists[] = {methods, NULL};

const gd_class gd_asset_class = {
    .name = "HordeAsset",
    .parent = "Resource",
    .reference = reference,
    .size = sizeof(gd_asset),
    .members = members,
    .methods = method_lists,
    .before_method = open_model,
    .changed = member_changed,
    .release = close_model,
};

/* HordeCrowd's methods that find instances, and ask about their poses. */
#include "godot/arguments.h"
#include "godot/crowd.h"

#include <math.h>
#include <string.h>

static horde_crowd *crowd_of(const gd_request *request) {
    return ((gd_crowd *)request->self)->horde;
}

typedef struct query {
    horde_query_desc desc;
    gd_value exclude; /* a PackedInt64Array, or null */
    gd_ids excluded;
    bool no_layers; /* to Horde, that means all */
} query;

static bool accept(void *context, horde_id id, uint64_t user) {
    (void)user;
    const query *asked = context;
    size_t index = 0;
    while (index < asked->excluded.count && asked->excluded.items[index] != id) {
        index++;
    }
    return index == asked->excluded.count && !asked->no_layers;
}

static horde_status read_query_option(void *context, const char *key, const gd_value *value, horde_error *error) {
    query *asked = context;
    if (strcmp(key, "touching") == 0) {
        return gd_read(key, value, GD(BOOL), &asked->desc.touching, sizeof asked->desc.touching, error);
    }
    if (strcmp(key, "layers") == 0) {
        HORDE_TRY(gd_read_word(key, value, &asked->desc.layers, error));
        asked->no_layers = asked->desc.layers == 0;
    } else if (strcmp(key, "exclude") == 0) {
        asked->exclude = gd_convert(GD(PACKED_INT64_ARRAY), gd_copy(value));
        HORDE_TRY(gd_type_of(&asked->exclude) ? HORDE_OK : gd_wrong_type(key, "a list of ids", value, error));
        asked->excluded = gd_read_ids(&asked->exclude);
    } else {
        return gd_unknown_option(key, error);
    }
    asked->desc.filter = (horde_filter){asked->no_layers || asked->excluded.count ? accept : NULL, asked};
    return HORDE_OK;
}

static horde_status find_all(gd_request *request, const horde_query_desc *desc) {
    horde_id few[1024];
    size_t count = 0, room = sizeof few / sizeof *few;
    HORDE_TRY(horde_crowd_find_all(crowd_of(request), desc, few, room, &count, request->error));
    request->result = gd_packed(GD(PACKED_INT64_ARRAY), count <= room ? few : NULL, count);
    return count <= room ? HORDE_OK
                         : horde_crowd_find_all(crowd_of(request), desc, gd_writable_items(&request->result),
                                                gd_size(&request->result), &count, request->error);
}

static horde_status find_first(gd_request *request, const horde_query_desc *desc) {
    horde_hit hit = {0};
    HORDE_TRY(horde_crowd_find_first(crowd_of(request), desc, &hit, request->error));
    request->result = gd_empty(GD(DICTIONARY));
    if (hit.id) {
        gd_put(&request->result, "id", gd_int((int64_t)hit.id));
        gd_put(&request->result, "distance", gd_float(hit.distance));
        gd_put(&request->result, "position", gd_make(GD(VECTOR3), hit.position));
    }
    if (hit.id && desc->shape == HORDE_QUERY_RAY) {
        gd_put(&request->result, "normal", gd_make(GD(VECTOR3), hit.normal));
    }
    return HORDE_OK;
}

static horde_status run_query(gd_request *request, horde_query_desc desc, size_t options,
                              horde_status (*find)(gd_request *, const horde_query_desc *)) {
    query asked = {.desc = desc};
    horde_status status = gd_read_options(&request->arguments[options], read_query_option, &asked, request->error);
    status = status == HORDE_OK ? find(request, &asked.desc) : status;
    gd_free(asked.exclude);
    return status;
}

/* From a point, and the argument that is its distance. */
static horde_query_desc reaching(const gd_request *request, horde_query_shape shape, size_t distance) {
    horde_query_desc desc = {.shape = shape, .distance = (float)gd_take_float(request->arguments[distance])};
    memcpy(desc.point, gd_native(&request->arguments[0]), sizeof desc.point);
    return desc;
}

static horde_status within(gd_request *request) {
    return run_query(request, reaching(request, HORDE_QUERY_SPHERE, 1), 2, find_all);
}

static horde_status nearest(gd_request *request) {
    return run_query(request, reaching(request, HORDE_QUERY_SPHERE, 1), 2, find_first);
}

static horde_status pick(gd_request *request) {
    horde_query_desc desc = reaching(request, HORDE_QUERY_RAY, 2);
    memcpy(desc.direction, gd_native(&request->arguments[1]), sizeof desc.direction);
    return run_query(request, desc, 3, find_first);
}

static horde_status in_box(gd_request *request) {
    const float *box = gd_native(&request->arguments[0]);
    horde_query_desc desc = {.shape = HORDE_QUERY_BOX};
    for (int axis = 0; axis < 3; axis++) {
        desc.box.min[axis] = fminf(box[axis], box[axis] + box[3 + axis]);
        desc.box.max[axis] = fmaxf(box[axis], box[axis] + box[3 + axis]);
    }
    return run_query(request, desc, 1, find_all);
}

static horde_status in_screen_rect(gd_request *request) {
    gd_value self = gd_object(((gd_instance *)request->self)->object);
    gd_transform node = {0};
    gd_camera camera;
    if (gd_take_int(gd_ask(&self, "is_inside_tree"))) {
        gd_take(gd_ask(&self, "get_global_transform"), &node, sizeof node);
    }
    if (!gd_read_camera(&request->arguments[0], &node, &camera)) {
        return HORDE_FAIL(request->error, HORDE_ERROR_ARGUMENT, "the crowd and the camera must be in the scene tree");
    }
    float screen[4];
    gd_take(gd_then(gd_ask(&request->arguments[0], "get_viewport"), "get_visible_rect"), screen, sizeof screen);
    const float *rect = gd_native(&request->arguments[1]);
    horde_query_desc desc = {.shape = HORDE_QUERY_FRUSTUM, .camera = &camera.horde};
    for (int index = 0; index < 4; index++) {
        int axis = index % 2;
        float pixel = rect[axis] + (index < 2 ? 0 : rect[2 + axis]);
        desc.rectangle[index] = (2 * pixel / screen[2 + axis] - 1) * (axis ? -1.0F : 1.0F);
    }
    return run_query(request, desc, 2, find_all);
}

static horde_status get_socket(gd_request *request) {
    gd_ids ids = gd_read_ids(&request->arguments[0]);
    uint32_t socket = 0;
    HORDE_TRY(gd_read_name(((gd_crowd *)request->self)->model->asset, HORDE_NAME_SOCKET, &request->arguments[1],
                           &socket, request->error));
    request->result = gd_packed(GD(PACKED_FLOAT32_ARRAY), NULL, 12 * ids.count);
    float *rows = gd_writable_items(&request->result), matrix[16];
    for (size_t index = 0; rows && index < ids.count; index++) {
        HORDE_TRY(horde_crowd_socket(crowd_of(request), ids.items[index], socket, matrix, request->error));
        for (int at = 0; at < 12; at++) {
            *rows++ = matrix[at % 4 * 4 + at / 4];
        }
    }
    if (gd_type_of(&request->arguments[0]) == GD(INT)) {
        gd_assign(&request->result, gd_convert(GD(TRANSFORM3D), gd_make(GD(PROJECTION), matrix)));
    }
    return HORDE_OK;
}

static horde_status get_bounds(gd_request *request) {
    horde_bounds bounds;
    HORDE_TRY(
        horde_crowd_bounds(crowd_of(request), (horde_id)gd_take_int(request->arguments[0]), &bounds, request->error));
    request->result = gd_bounds(&bounds);
    return HORDE_OK;
}

const gd_method gd_query_methods[] = {
    {"within", within},
    {"nearest", nearest},
    {"pick", pick},
    {"in_box", in_box},
    {"in_screen_rect", in_screen_rect},
    {"get_socket", get_socket},
    {"get_socket_many", get_socket},
    {"get_bounds", get_bounds},
    {0},
};

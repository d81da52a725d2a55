#include "bake/model.h"

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) {
        abort();
    }
    return memory;
}

void model_begin(model *self, const char *folder) {
    snprintf(self->path, sizeof self->path, "%s/model.bin", folder);
    self->buffer = fopen(self->path, "wb");
    if (!self->buffer) {
        perror(self->path);
        abort();
    }
    snprintf(self->path, sizeof self->path, "%s/model.gltf", folder);
    self->root = json_pack("{s{ss} s[{s[i]}]}", "asset", "version", "2.0", "scenes", "nodes", 0);
}

bool model_finish(model *self) {
    model_add(self, "buffers", json_pack("{ss sI}", "uri", "model.bin", "byteLength", (json_int_t)ftell(self->buffer)));
    bool written = fclose(self->buffer) == 0 && json_dump_file(self->root, self->path, 0) == 0;
    json_decref(self->root);
    return written;
}

static int append(json_t *object, const char *list, json_t *value) {
    if (!json_object_get(object, list)) {
        json_object_set_new(object, list, json_array());
    }
    if (json_array_append_new(json_object_get(object, list), value) != 0) {
        abort();
    }
    return (int)json_array_size(json_object_get(object, list)) - 1;
}

int model_add(model *self, const char *list, json_t *value) {
    return append(self->root, list, value);
}

int model_add_text(model *self, const char *list, const char *text) {
    char *quoted = allocate(strlen(text) + 1, 1);
    for (size_t i = 0; text[i]; i++) {
        quoted[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    }
    json_t *value = json_loads(quoted, JSON_DECODE_ANY, NULL);
    free(quoted);
    return model_add(self, list, value);
}

typedef enum component {
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126
} component;

static size_t size_of(component type) {
    return type == UNSIGNED_SHORT ? 2 : 4;
}

static int add_accessor(model *self, const void *values, size_t count, size_t width, component type) {
    static const char *const types[] = {[1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    size_t bytes = count * width * size_of(type);
    int view = model_add(self, "bufferViews",
                         json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)ftell(self->buffer),
                                   "byteLength", (json_int_t)bytes));
    fwrite(values, 1, bytes, self->buffer);
    fwrite("\0\0", 1, bytes % 4, self->buffer);
    return model_add(self, "accessors",
                     json_pack("{si si sI ss}", "bufferView", view, "componentType", (int)type, "count",
                               (json_int_t)count, "type", types[width]));
}

int model_floats(model *self, const float *values, size_t count, size_t width) {
    return add_accessor(self, values, count, width, FLOAT);
}

int model_shorts(model *self, const unsigned short *values, size_t count, size_t width) {
    return add_accessor(self, values, count, width, UNSIGNED_SHORT);
}

void model_channel(model *self, const char *clip, model_keys keys) {
    json_t *clips = json_object_get(self->root, "animations");
    json_t *last = json_array_get(clips, json_array_size(clips) - 1);
    if (!last || strcmp(json_string_value(json_object_get(last, "name")), clip) != 0) {
        last = json_pack("{ss}", "name", clip);
        model_add(self, "animations", last);
    }
    const char *interpolation = keys.interpolation ? keys.interpolation : "LINEAR";
    size_t width = strcmp(keys.path, "rotation") == 0 ? 4 : strcmp(keys.path, "weights") == 0 ? 1 : 3;
    int input = model_floats(self, keys.times, keys.count, 1);
    int output = model_floats(self, keys.values, keys.count * (*interpolation == 'C' ? 3 : 1), width);
    int sampler = append(last, "samplers",
                         json_pack("{si si ss}", "input", input, "output", output, "interpolation", interpolation));
    append(last, "channels",
           json_pack("{si s{si ss}}", "sampler", sampler, "target", "node", keys.node, "path", keys.path));
}

typedef struct worm_vertex {
    float position[3], normal[3], uv[2], weights[4];
    unsigned short joints[4];
} worm_vertex;

static worm_vertex vertex_of(worm shape, int index) {
    int ring = index / (shape.sides + 1);
    int side = index % (shape.sides + 1);
    float turn = (float)(2 * M_PI * (side % shape.sides) / shape.sides);
    float height = (float)ring / (float)(shape.rings - 1) * (float)shape.joints;
    float between = fminf(fmaxf(height - 0.5F, 0), (float)shape.joints - 1);
    unsigned short lower = (unsigned short)between;
    float upper = between - (float)lower;
    return (worm_vertex){{cosf(turn) / 4, height, -sinf(turn) / 4},
                         {cosf(turn), 0, -sinf(turn)},
                         {(float)side / (float)shape.sides, height},
                         {1 - upper, upper},
                         {lower, (unsigned short)(upper > 0 ? lower + 1 : 0)}};
}

static int add_attribute(model *self, worm shape, size_t offset, size_t width, component type) {
    size_t size = size_of(type);
    int count = worm_vertex_count(shape);
    char *values = allocate((size_t)count, width * size);
    for (int i = 0; i < count; i++) {
        worm_vertex vertex = vertex_of(shape, i);
        memcpy(values + (size_t)i * width * size, (char *)&vertex + offset, width * size);
    }
    int accessor = add_accessor(self, values, (size_t)count, width, type);
    free(values);
    return accessor;
}

static int add_tube_indices(model *self, worm shape) {
    size_t count = (size_t)(shape.rings - 1) * (size_t)shape.sides * 6;
    uint32_t *indices = allocate(count, sizeof *indices);
    int up = shape.sides + 1;
    const int corners[6] = {0, 1, up + 1, 0, up + 1, up};
    for (int i = 0; i < (int)count; i++) {
        indices[i] = (uint32_t)(i / 6 / shape.sides * up + i / 6 % shape.sides + corners[i % 6]);
    }
    int accessor = add_accessor(self, indices, count, 1, UNSIGNED_INT);
    free(indices);
    return accessor;
}

static void add_skin(model *self, worm shape) {
    float(*inverse_binds)[16] = allocate((size_t)shape.joints, sizeof *inverse_binds);
    json_t *skin = json_object();
    for (int i = 0; i < shape.joints; i++) {
        char name[32];
        snprintf(name, sizeof name, "joint%d", i);
        json_t *node = json_pack("{ss s[iii]}", "name", name, "translation", 0, i > 0, 0);
        if (i + 1 < shape.joints) {
            append(node, "children", json_integer(WORM_FIRST_JOINT + i + 1));
        }
        append(skin, "joints", json_integer(model_add(self, "nodes", node)));
        memcpy(inverse_binds[i], (float[16]){[0] = 1, [5] = 1, [10] = 1, [13] = (float)-i, [15] = 1},
               sizeof(float[16]));
    }
    json_object_set_new(skin, "inverseBindMatrices",
                        json_integer(model_floats(self, inverse_binds[0], (size_t)shape.joints, 16)));
    model_add(self, "skins", skin);
    free(inverse_binds);
}

void worm_add(model *self, worm shape) {
    model_add_text(self, "nodes", "{'children': [1, 2]}");
    model_add_text(self, "nodes", "{'name': 'worm', 'mesh': 0, 'skin': 0}");
    add_skin(self, shape);
    int position = add_attribute(self, shape, offsetof(worm_vertex, position), 3, FLOAT);
    int normal = add_attribute(self, shape, offsetof(worm_vertex, normal), 3, FLOAT);
    int uv = add_attribute(self, shape, offsetof(worm_vertex, uv), 2, FLOAT);
    int weights = add_attribute(self, shape, offsetof(worm_vertex, weights), 4, FLOAT);
    int joints = add_attribute(self, shape, offsetof(worm_vertex, joints), 4, UNSIGNED_SHORT);
    int indices = add_tube_indices(self, shape);
    model_add(self, "meshes",
              json_pack("{s[{si s{si si si si si}}]}", "primitives", "indices", indices, "attributes", "POSITION",
                        position, "NORMAL", normal, "TEXCOORD_0", uv, "WEIGHTS_0", weights, "JOINTS_0", joints));
}

void worm_bend(model *self, const char *clip, int joint, size_t count, const float *times, const float *angles) {
    float(*turns)[4] = allocate(count, sizeof *turns);
    for (size_t i = 0; i < count; i++) {
        turns[i][2] = sinf(angles[i] / 2);
        turns[i][3] = cosf(angles[i] / 2);
    }
    model_channel(self, clip, (model_keys){WORM_FIRST_JOINT + joint, "rotation", NULL, count, times, turns[0]});
    free(turns);
}

void worm_carry(const double *angles, int joint, const double local[3], double position[3]) {
    memcpy(position, local, 3 * sizeof *position);
    for (int i = joint; i >= 0; i--) {
        double x = position[0];
        position[0] = cos(angles[i]) * x - sin(angles[i]) * position[1];
        position[1] = sin(angles[i]) * x + cos(angles[i]) * position[1] + (i > 0);
    }
}

void worm_position(worm shape, const double *angles, int vertex, double position[3]) {
    worm_vertex rest = vertex_of(shape, vertex);
    memset(position, 0, 3 * sizeof *position);
    for (int i = 0; i < 2; i++) {
        double local[3] = {rest.position[0], (double)rest.position[1] - rest.joints[i], rest.position[2]};
        double moved[3];
        worm_carry(angles, rest.joints[i], local, moved);
        for (int axis = 0; axis < 3; axis++) {
            position[axis] += rest.weights[i] * moved[axis];
        }
    }
}

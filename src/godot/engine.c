#include "godot/engine.h"

#include <string.h>

struct gd_engine gd;

/* The packed arrays of numbers. */
static struct {
    const char *name;
    size_t item_size;
    void *(*write)(GDExtensionTypePtr, GDExtensionInt);
    const void *(*read)(GDExtensionConstTypePtr, GDExtensionInt);
} packed[GD(VARIANT_MAX)] = {
    [GD(PACKED_BYTE_ARRAY)] = {.name = "byte", .item_size = 1},
    [GD(PACKED_INT32_ARRAY)] = {.name = "int32", .item_size = 4},
    [GD(PACKED_INT64_ARRAY)] = {.name = "int64", .item_size = 8},
    [GD(PACKED_FLOAT32_ARRAY)] = {.name = "float32", .item_size = 4},
    [GD(PACKED_VECTOR2_ARRAY)] = {.name = "vector2", .item_size = 8},
    [GD(PACKED_VECTOR3_ARRAY)] = {.name = "vector3", .item_size = 12},
    [GD(PACKED_VECTOR4_ARRAY)] = {.name = "vector4", .item_size = 16},
    [GD(PACKED_COLOR_ARRAY)] = {.name = "color", .item_size = 16},
};

static bool load_function(void *function, const char *name) {
    GDExtensionInterfaceFunctionPtr found = gd.find(name);
    memcpy(function, &found, sizeof found);
    return found != NULL;
}

bool gd_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library) {
    gd.find = find;
    gd.library = library;
    bool loaded = true;
#define LOAD(type, name) loaded &= load_function(&gd.name, #name);
    GD_FUNCTIONS(LOAD)
    for (int type = 0; type < GD(VARIANT_MAX); type++) {
        if (packed[type].name) {
            char name[64];
            snprintf(name, sizeof name, "packed_%s_array_operator_index", packed[type].name);
            loaded &= load_function(&packed[type].write, name);
            snprintf(name, sizeof name, "packed_%s_array_operator_index_const", packed[type].name);
            loaded &= load_function(&packed[type].read, name);
        }
    }
    return loaded;
}

static void parallel_for(void *user, uint32_t count, void (*task)(void *context, uint32_t index), void *context) {
    (void)user;
    if (count == 1) {
        task(context, 0);
    } else if (count > 1) {
        gd_value pool = gd_singleton("WorkerThreadPool"), description = gd_string("Horde");
        int64_t group = gd.worker_thread_pool_add_native_group_task(gd_pointer(&pool), task, context, (int32_t)count,
                                                                    -1, true, gd_native(&description));
        gd_do(&pool, "wait_for_group_task_completion", gd_int(group));
        gd_free(description);
    }
}

horde_host gd_host(void) {
    return (horde_host){.parallel_for = parallel_for};
}

bool gd_in_editor(void) {
    return gd_take_int(gd_then(gd_singleton("Engine"), "is_editor_hint"));
}

void gd_report(const char *where, const horde_error *error) {
    char text[sizeof error->message + 128];
    snprintf(text, sizeof text, "%s: %s", where, error->message);
    gd.print_error(text, where, "horde", 0, true);
}

gd_value gd_make(gd_type type, const void *native) {
    gd_value value;
    gd.get_variant_from_type_constructor(type)(&value, (void *)native);
    return value;
}

static gd_value construct(gd_type type, const gd_value *argument) {
    gd_value value = {0};
    GDExtensionConstVariantPtr arguments[] = {argument};
    gd.variant_construct(type, &value, arguments, argument != NULL, &(GDExtensionCallError){0});
    return value;
}

gd_value gd_empty(gd_type type) {
    return construct(type, NULL);
}

gd_value gd_convert(gd_type type, gd_value value) {
    if (gd_type_of(&value) != type) {
        gd_assign(&value, construct(type, &value));
    }
    return value;
}

gd_value gd_bool(bool value) {
    return gd_make(GD(BOOL), &(GDExtensionBool){value});
}

gd_value gd_int(int64_t value) {
    return gd_make(GD(INT), &value);
}

gd_value gd_float(double value) {
    return gd_make(GD(FLOAT), &value);
}

gd_value gd_bounds(const horde_bounds *bounds) {
    float box[6] = {0};
    for (int axis = 0; axis < 3 && bounds->min[0] <= bounds->max[0]; axis++) {
        box[axis] = bounds->min[axis];
        box[3 + axis] = bounds->max[axis] - bounds->min[axis];
    }
    return gd_make(GD(AABB), box);
}

/* A String or a StringName is one pointer. */
static gd_value wrap_text(gd_type type, void *text) {
    gd_value value = gd_make(type, &text);
    gd.variant_get_ptr_destructor(type)(&text);
    return value;
}

gd_value gd_string(const char *text) {
    void *string = NULL;
    gd.string_new_with_utf8_chars_and_len2(&string, text, (GDExtensionInt)strlen(text));
    return wrap_text(GD(STRING), string);
}

gd_value gd_name(const char *text) {
    void *name = NULL;
    gd.string_name_new_with_utf8_chars(&name, text);
    return wrap_text(GD(STRING_NAME), name);
}

gd_value gd_object(GDExtensionObjectPtr object) {
    return gd_make(GD(OBJECT), &object);
}

gd_value gd_singleton(const char *name) {
    gd_value key = gd_name(name), singleton = gd_object(gd.global_get_singleton(gd_native(&key)));
    gd_free(key);
    return singleton;
}

gd_value gd_new(const char *class_name) {
    gd_value classes = gd_singleton("ClassDB");
    return gd_call(&classes, "instantiate", gd_name(class_name));
}

gd_value gd_packed(gd_type type, const void *items, size_t count) {
    gd_value array = gd_empty(type);
    gd_do(&array, "resize", gd_int((int64_t)count));
    void *room = items ? gd_writable_items(&array) : NULL;
    if (room) {
        memcpy(room, items, count * packed[type].item_size);
    }
    return array;
}

gd_value gd_copy(const gd_value *value) {
    gd_value copy;
    gd.variant_new_copy(&copy, value);
    return copy;
}

gd_value gd_evaluate(gd_value left, GDExtensionVariantOperator operation, gd_value right) {
    gd_value result = {0};
    gd.variant_evaluate(operation, &left, &right, &result, &(GDExtensionBool){0});
    gd_free(left);
    gd_free(right);
    return result;
}

void gd_free(gd_value value) {
    gd.variant_destroy(&value);
}

void gd_assign(gd_value *slot, gd_value value) {
    gd_value old = *slot;
    *slot = value;
    gd_free(old);
}

gd_type gd_type_of(const gd_value *value) {
    return gd.variant_get_type(value);
}

void *gd_native(const gd_value *value) {
    return gd.variant_get_ptr_internal_getter(gd_type_of(value))((void *)value);
}

void gd_take(gd_value value, void *native, size_t size) {
    memset(native, 0, size);
    if (gd_type_of(&value) != GD(NIL)) {
        memcpy(native, gd_native(&value), size);
    }
    gd_free(value);
}

int64_t gd_take_int(gd_value value) {
    int64_t number = 0;
    gd.get_variant_to_type_constructor(GD(INT))(&number, &value);
    gd_free(value);
    return number;
}

double gd_take_float(gd_value value) {
    double number = 0;
    gd.get_variant_to_type_constructor(GD(FLOAT))(&number, &value);
    gd_free(value);
    return number;
}

static size_t take_text(void *string, char *text, size_t size) {
    size_t length = (size_t)gd.string_to_utf8_chars(&string, text, (GDExtensionInt)size - 1);
    text[length < size ? length : size - 1] = '\0';
    gd.variant_get_ptr_destructor(GD(STRING))(&string);
    return length;
}

size_t gd_text(const gd_value *value, char *text, size_t size) {
    void *string = NULL;
    gd.variant_stringify(value, &string);
    return take_text(string, text, size);
}

void gd_type_name(gd_type type, char *text, size_t size) {
    void *string = NULL;
    gd.variant_get_type_name(type, &string);
    take_text(string, text, size);
}

GDExtensionObjectPtr gd_pointer(const gd_value *value) {
    bool is_object = gd_type_of(value) == GD(OBJECT);
    return is_object ? gd.object_get_instance_from_id(gd.variant_get_object_instance_id(value)) : NULL;
}

bool gd_equal(const gd_value *left, const gd_value *right) {
    return gd_type_of(left) == gd_type_of(right) &&
           gd_take_int(gd_evaluate(gd_copy(left), GDEXTENSION_VARIANT_OP_EQUAL, gd_copy(right)));
}

size_t gd_size(const gd_value *container) {
    return (size_t)gd_take_int(gd_ask(container, "size"));
}

gd_value gd_item(const gd_value *list, size_t index) {
    gd_value item = {0};
    gd.variant_get_indexed(list, (GDExtensionInt)index, &item, &(GDExtensionBool){0}, &(GDExtensionBool){0});
    return item;
}

const void *gd_items(const gd_value *array) {
    return gd_size(array) ? packed[gd_type_of(array)].read(gd_native(array), 0) : NULL;
}

void *gd_writable_items(gd_value *array) {
    return gd_size(array) ? packed[gd_type_of(array)].write(gd_native(array), 0) : NULL;
}

gd_value *gd_entry(const gd_value *dictionary, gd_value key) {
    gd_value *entry = gd.dictionary_operator_index(gd_native(dictionary), &key);
    gd_free(key);
    return entry;
}

void gd_put(const gd_value *dictionary, const char *key, gd_value value) {
    gd_assign(gd_entry(dictionary, gd_string(key)), value);
}

gd_value gd_invoke(const gd_value *target, const char *method, gd_value *arguments, size_t count) {
    GDExtensionConstVariantPtr pointers[GD_MAX_ARGUMENTS];
    for (size_t index = 0; index < count; index++) {
        pointers[index] = &arguments[index];
    }
    gd_value name = gd_name(method), result = {0};
    /* Godot itself looks for a freed object only in debug builds. */
    if (gd_type_of(target) != GD(OBJECT) || gd_pointer(target)) {
        gd.variant_call((void *)target, gd_native(&name), pointers, (GDExtensionInt)count, &result,
                        &(GDExtensionCallError){0});
    }
    gd_free(name);
    for (size_t index = 0; index < count; index++) {
        gd_free(arguments[index]);
    }
    return result;
}

gd_value gd_then(gd_value target, const char *method) {
    gd_assign(&target, gd_ask(&target, method));
    return target;
}

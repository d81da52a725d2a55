#include "godot/binding.h"

#include <stdlib.h>
#include <string.h>

/* Godot's PropertyUsageFlags, XMLParser.NodeType, and the hashes of two signatures. */
enum {
    USAGE_STORAGE = 2,
    USAGE_DEFAULT = 6,
    USAGE_VARIANT = 131072,
    XML_ELEMENT = 1,
    XML_ELEMENT_END = 2
};
#define STR_TO_VAR_HASH 1891498491
#define NOTIFICATION_HASH 4023243586

static gd_binding *bindings; /* of all classes */

/* ---- Instances ---- */

static GDExtensionObjectPtr create_instance(void *data, GDExtensionBool notify) {
    static const GDExtensionInstanceBindingCallbacks no_callbacks = {0};
    const gd_class *type = data;
    gd_instance *instance = calloc(1, type->size);
    if (!instance) {
        return NULL;
    }
    gd_value names[] = {gd_name(type->parent), gd_name(type->name), gd_name("Object"), gd_name("notification")};
    *instance = (gd_instance){.type = type, .object = gd.classdb_construct_object2(gd_native(&names[0]))};
    for (const gd_binding *binding = bindings; binding; binding = binding->next) {
        if (binding->owner == type && !binding->run && binding->count == 0) {
            instance->members[binding->member] = gd_copy(&binding->result.fallback);
        }
    }
    gd.object_set_instance(instance->object, gd_native(&names[1]), instance);
    gd.object_set_instance_binding(instance->object, gd.library, instance, &no_callbacks);
    if (notify) { /* not through a Variant, which would take a new resource's only reference */
        GDExtensionConstTypePtr postinitialize[] = {&(int64_t){GD_POSTINITIALIZE}, &(GDExtensionBool){false}};
        gd.object_method_bind_ptrcall(
            gd.classdb_get_method_bind(gd_native(&names[2]), gd_native(&names[3]), NOTIFICATION_HASH), instance->object,
            postinitialize, NULL);
    }
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        gd_free(names[index]);
    }
    return instance->object;
}

static void free_instance(void *data, GDExtensionClassInstancePtr self) {
    const gd_class *type = data;
    if (type->release) {
        type->release(self);
    }
    for (size_t member = 0; member < GD_MAX_MEMBERS; member++) {
        gd_free(((gd_instance *)self)->members[member]);
    }
    free(self);
}

static void notify_instance(GDExtensionClassInstancePtr self, int32_t what, GDExtensionBool reversed) {
    (void)reversed;
    ((gd_instance *)self)->type->notified(self, what);
}

void *gd_instance_of(const gd_value *value, const gd_class *type) {
    GDExtensionObjectPtr object = gd_pointer(value);
    gd_instance *instance = object ? gd.object_get_instance_binding(object, gd.library, NULL) : NULL;
    return instance && instance->type == type ? instance : NULL;
}

int64_t gd_member_int(const gd_instance *instance, size_t member) {
    return gd_take_int(gd_copy(&instance->members[member]));
}

float gd_member_float(const gd_instance *instance, size_t member) {
    return (float)gd_take_float(gd_copy(&instance->members[member]));
}

/* ---- Registering ---- */

typedef struct registration {
    const gd_class *type;
    gd_value parser;
    gd_value kept;    /* a dictionary of the values that Godot has been given pointers into */
    gd_binding entry; /* the method or signal being read */
} registration;

static void *keep(registration *state, gd_value value) {
    gd_value *entry = gd_entry(&state->kept, gd_int((int64_t)gd_size(&state->kept)));
    *entry = value;
    return gd_native(entry);
}

static void *keep_name(registration *state, const char *text) {
    return keep(state, gd_name(text));
}

static bool read_attribute(const registration *state, const char *name, char text[GD_NAME_SIZE]) {
    gd_value value = gd_call(&state->parser, "get_named_attribute_value_safe", gd_string(name));
    bool present = gd_text(&value, text, GD_NAME_SIZE) > 0;
    gd_free(value);
    return present;
}

/* Returns whether it has a default. */
static bool read_parameter(registration *state, gd_parameter *parameter) {
    char text[GD_NAME_SIZE];
    read_attribute(state, "name", parameter->name);
    read_attribute(state, "type", parameter->type_name);
    bool untyped = strcmp(parameter->type_name, "void") == 0 || strcmp(parameter->type_name, "Variant") == 0;
    parameter->type = untyped ? GD(NIL) : GD(OBJECT);
    for (int type = 1; type < GD(VARIANT_MAX); type++) {
        gd_type_name((gd_type)type, text, sizeof text);
        parameter->type = strcmp(text, parameter->type_name) == 0 ? (gd_type)type : parameter->type;
    }
    if (!read_attribute(state, "default", text)) {
        return false;
    }
    GDExtensionConstTypePtr source = keep(state, gd_string(text));
    gd.variant_get_ptr_utility_function(keep_name(state, "str_to_var"), STR_TO_VAR_HASH)(&parameter->fallback, &source,
                                                                                         1);
    return true;
}

static GDExtensionPropertyInfo describe(registration *state, const gd_parameter *parameter) {
    return (GDExtensionPropertyInfo){
        .type = parameter->type,
        .name = keep_name(state, parameter->name),
        .class_name = keep_name(state, parameter->type == GD(OBJECT) ? parameter->type_name : ""),
        .hint_string = keep(state, gd_string("")),
        .usage = USAGE_DEFAULT | (parameter->type == GD(NIL) ? USAGE_VARIANT : 0),
    };
}

static void add_method(registration *state, const gd_binding *declared) {
    gd_binding *binding = malloc(sizeof *binding);
    if (!binding) {
        return;
    }
    *binding = *declared;
    binding->owner = state->type;
    binding->next = bindings;
    bindings = binding;
    GDExtensionPropertyInfo result = describe(state, &binding->result), parameters[GD_MAX_ARGUMENTS];
    GDExtensionClassMethodArgumentMetadata metadata[GD_MAX_ARGUMENTS] = {0};
    GDExtensionVariantPtr defaults[GD_MAX_ARGUMENTS];
    /* GDScript's typed calls pass an object as a bare pointer, even if it has been freed. It makes none to a method
     * that is marked as variadic. */
    uint32_t flags = GDEXTENSION_METHOD_FLAGS_DEFAULT;
    for (uint32_t index = 0; index < binding->count; index++) {
        parameters[index] = describe(state, &binding->parameters[index]);
        defaults[index] = &binding->parameters[index].fallback;
        flags |= parameters[index].type == GD(OBJECT) ? GDEXTENSION_METHOD_FLAG_VARARG : 0;
    }
    GDExtensionClassMethodInfo info = {
        .name = keep_name(state, binding->name),
        .method_userdata = binding,
        .call_func = gd_binding_call,
        .ptrcall_func = gd_binding_typed_call,
        .method_flags = flags,
        .has_return_value = strcmp(binding->result.type_name, "void") != 0,
        .return_value_info = &result,
        .argument_count = binding->count,
        .arguments_info = parameters,
        .arguments_metadata = metadata,
        .default_argument_count = binding->optional_count,
        .default_arguments = &defaults[binding->count - binding->optional_count],
    };
    gd.classdb_register_extension_class_method(gd.library, keep_name(state, state->type->name), &info);
}

static void finish_method(registration *state) {
    for (const gd_method *const *list = state->type->methods; *list; list++) {
        for (const gd_method *method = *list; method->name; method++) {
            if (strcmp(method->name, state->entry.name) == 0) {
                state->entry.run = method->run;
                add_method(state, &state->entry);
            }
        }
    }
}

static void finish_signal(registration *state) {
    GDExtensionPropertyInfo parameters[GD_MAX_ARGUMENTS];
    for (uint32_t index = 0; index < state->entry.count; index++) {
        parameters[index] = describe(state, &state->entry.parameters[index]);
    }
    gd.classdb_register_extension_class_signal(gd.library, keep_name(state, state->type->name),
                                               keep_name(state, state->entry.name), parameters, state->entry.count);
}

static void add_member(registration *state) {
    gd_binding getter = {0}, setter = {.result.type_name = "void", .count = 1};
    read_parameter(state, &getter.result);
    read_attribute(state, "getter", getter.name);
    read_attribute(state, "setter", setter.name);
    const gd_member *member = state->type->members;
    while (member->name && strcmp(member->name, getter.result.name) != 0) {
        member++;
    }
    getter.member = setter.member = (size_t)(member - state->type->members);
    setter.parameters[0] = getter.result;
    setter.parameters[0].fallback = (gd_value){0};
    add_method(state, &getter);
    add_method(state, &setter);
    GDExtensionPropertyInfo info = describe(state, &getter.result);
    info.hint = member->hint;
    info.hint_string = keep(state, gd_string(member->hint_text ? member->hint_text : ""));
    info.usage = member->hidden ? USAGE_STORAGE : USAGE_DEFAULT;
    gd.classdb_register_extension_class_property(gd.library, keep_name(state, state->type->name), &info,
                                                 keep_name(state, setter.name), keep_name(state, getter.name));
}

static void add_constant(registration *state) {
    char name[GD_NAME_SIZE], value[GD_NAME_SIZE], enumeration[GD_NAME_SIZE];
    read_attribute(state, "name", name);
    read_attribute(state, "value", value);
    read_attribute(state, "enum", enumeration);
    gd.classdb_register_extension_class_integer_constant(gd.library, keep_name(state, state->type->name),
                                                         keep_name(state, enumeration), keep_name(state, name),
                                                         strtol(value, NULL, 10), false);
}

static void read_element(registration *state, const char *tag, bool opening) {
    gd_binding *entry = &state->entry;
    bool method = strcmp(tag, "method") == 0, signal = strcmp(tag, "signal") == 0;
    if (!opening) {
        if (method || signal) {
            (method ? finish_method : finish_signal)(state);
        }
    } else if (method || signal) {
        *entry = (gd_binding){0};
        read_attribute(state, "name", entry->name);
    } else if (strcmp(tag, "return") == 0) {
        read_parameter(state, &entry->result);
    } else if (strcmp(tag, "param") == 0) {
        entry->optional_count += read_parameter(state, &entry->parameters[entry->count++]);
    } else if (strcmp(tag, "member") == 0) {
        add_member(state);
    } else if (strcmp(tag, "constant") == 0) {
        add_constant(state);
    }
}

static void read_reference(registration *state) {
    const char *text = state->type->reference;
    gd_do(&state->parser, "open_buffer", gd_packed(GD(PACKED_BYTE_ARRAY), text, strlen(text)));
    while (gd_take_int(gd_ask(&state->parser, "read")) == 0) {
        int64_t node = gd_take_int(gd_ask(&state->parser, "get_node_type"));
        if (node == XML_ELEMENT || node == XML_ELEMENT_END) {
            char tag[GD_NAME_SIZE];
            gd_value name = gd_ask(&state->parser, "get_node_name");
            gd_text(&name, tag, sizeof tag);
            gd_free(name);
            read_element(state, tag, node == XML_ELEMENT);
        }
    }
}

void gd_register(const gd_class *type) {
    registration state = {.type = type, .parser = gd_new("XMLParser"), .kept = gd_empty(GD(DICTIONARY))};
    GDExtensionClassCreationInfo5 info = {.is_exposed = type->reference != NULL,
                                          .notification_func = type->notified ? notify_instance : NULL,
                                          .create_instance_func = create_instance,
                                          .free_instance_func = free_instance,
                                          .class_userdata = (void *)type};
    gd.classdb_register_extension_class5(gd.library, keep_name(&state, type->name), keep_name(&state, type->parent),
                                         &info);
    if (type->reference) {
        read_reference(&state);
    }
    gd_free(state.parser);
    gd_free(state.kept);
}

void gd_unregister(const gd_class *type) {
    gd_value name = gd_name(type->name);
    gd.classdb_unregister_extension_class(gd.library, gd_native(&name));
    gd_free(name);
    for (gd_binding **link = &bindings; *link;) {
        gd_binding *binding = *link;
        if (binding->owner != type) {
            link = &binding->next;
            continue;
        }
        *link = binding->next;
        gd_free(binding->result.fallback);
        for (uint32_t index = 0; index < binding->count; index++) {
            gd_free(binding->parameters[index].fallback);
        }
        free(binding);
    }
}

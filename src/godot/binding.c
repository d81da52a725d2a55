#include "godot/binding.h"

#include "godot/asset.h"

#include <string.h>

/* A packed array in a Variant is shared, so a member keeps a copy of its own. That costs nothing until one is written.
 */
static gd_value unshared(const gd_value *value) {
    return gd_type_of(value) >= GD(PACKED_BYTE_ARRAY) ? gd_ask(value, "duplicate") : gd_copy(value);
}

static horde_status set_member(const gd_binding *binding, gd_request *request) {
    gd_instance *instance = request->self;
    gd_value *member = &instance->members[binding->member], old = *member;
    *member = unshared(&request->arguments[0]);
    horde_status status =
        binding->owner->changed ? binding->owner->changed(instance, binding->member, request->error) : HORDE_OK;
    if (status == HORDE_OK) {
        gd_free(old);
    } else {
        gd_assign(member, old);
    }
    return status;
}

static horde_status run(const gd_binding *binding, gd_request *request) {
    for (uint32_t index = 0; index < binding->count; index++) {
        const gd_parameter *parameter = &binding->parameters[index];
        const gd_value *argument = &request->arguments[index];
        if (parameter->type == GD(OBJECT) && gd_pointer(argument) &&
            !gd_take_int(gd_call(argument, "is_class", gd_string(parameter->type_name)))) {
            bool is_model = strcmp(parameter->type_name, "HordeAsset") == 0 &&
                            gd_take_int(gd_call(argument, "is_class", gd_string("PackedScene")));
            return HORDE_FAIL(request->error, HORDE_ERROR_ARGUMENT, "`%s` takes a %s%s", parameter->name,
                              parameter->type_name, is_model ? ", not a scene. " GD_HOW_TO_BAKE : "");
        }
    }
    if (binding->run) {
        HORDE_TRY(binding->owner->before_method(request->self, request->error));
        return binding->run(request);
    }
    if (binding->count > 0) {
        return set_member(binding, request);
    }
    request->result = unshared(&((gd_instance *)request->self)->members[binding->member]);
    return HORDE_OK;
}

/* Consumes the arguments. */
static gd_value answer(const gd_binding *binding, gd_request *request) {
    horde_error error = {0};
    request->error = &error;
    horde_status status = run(binding, request);
    request->error = NULL;
    if (status != HORDE_OK) {
        char where[2 * GD_NAME_SIZE];
        snprintf(where, sizeof where, "%s.%s", binding->owner->name, binding->name);
        gd_report(where, &error);
        gd_assign(&request->result, (gd_value){0});
    }
    for (uint32_t index = 0; index < binding->count; index++) {
        gd_free(request->arguments[index]);
    }
    if (gd_type_of(&request->result) != GD(NIL)) {
        return request->result;
    }
    return binding->result.type == GD(BOOL) ? gd_bool(status == HORDE_OK) : gd_empty(binding->result.type);
}

void gd_binding_call(void *data, GDExtensionClassInstancePtr self, const GDExtensionConstVariantPtr *arguments,
                     GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError *error) {
    const gd_binding *binding = data;
    int32_t most = (int32_t)binding->count, least = most - (int32_t)binding->optional_count;
    if (count < least || count > most) {
        *error = count < least ? (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, least}
                               : (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0, most};
        return;
    }
    for (int32_t index = 0; index < count; index++) {
        gd_type wanted = binding->parameters[index].type;
        if (wanted != GD(NIL) && !gd.variant_can_convert_strict(gd_type_of(arguments[index]), wanted)) {
            *error = (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, index, (int32_t)wanted};
            return;
        }
    }
    gd_request request = {.self = self};
    for (int32_t index = 0; index < most; index++) {
        const gd_parameter *parameter = &binding->parameters[index];
        gd_value argument = gd_copy(index < count ? arguments[index] : &parameter->fallback);
        request.arguments[index] = parameter->type == GD(NIL) ? argument : gd_convert(parameter->type, argument);
    }
    error->error = GDEXTENSION_CALL_OK;
    gd_assign(result, answer(binding, &request));
}

/* `result` already holds a value of the type. */
static void write_typed(const gd_parameter *declared, gd_value value, GDExtensionTypePtr result) {
    GDExtensionObjectPtr object = gd_pointer(&value);
    if (strcmp(declared->type_name, "Variant") == 0) {
        gd_assign(result, gd_copy(&value));
    } else if (object && gd_take_int(gd_call(&value, "is_class", gd_string("RefCounted")))) {
        gd.ref_set_object(result, object);
    } else if (declared->type == GD(OBJECT)) {
        memcpy(result, &object, sizeof object);
    } else if (declared->type != GD(NIL)) {
        GDExtensionPtrDestructor destroy = gd.variant_get_ptr_destructor(declared->type);
        if (destroy) {
            destroy(result);
        }
        gd.get_variant_to_type_constructor(declared->type)(result, &value);
    }
    gd_free(value);
}

void gd_binding_typed_call(void *data, GDExtensionClassInstancePtr self, const GDExtensionConstTypePtr *arguments,
                           GDExtensionTypePtr result) {
    const gd_binding *binding = data;
    gd_request request = {.self = self};
    for (uint32_t index = 0; index < binding->count; index++) {
        gd_type type = binding->parameters[index].type;
        if (arguments[index]) {
            request.arguments[index] = type == GD(NIL) ? gd_copy(arguments[index]) : gd_make(type, arguments[index]);
        }
    }
    gd_value value = answer(binding, &request);
    if (result) {
        write_typed(&binding->result, value, result);
    } else {
        gd_free(value);
    }
}

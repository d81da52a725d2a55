/* What class.c registers, and binding.c runs when Godot calls. */
#ifndef HORDE_GODOT_BINDING_H
#define HORDE_GODOT_BINDING_H

#include "godot/class.h"

enum {
    GD_NAME_SIZE = 48
};

typedef struct gd_parameter {
    char name[GD_NAME_SIZE], type_name[GD_NAME_SIZE];
    gd_type type;      /* nil for "void" and "Variant" */
    gd_value fallback; /* its default */
} gd_parameter;

/* A method, or a member's setter or getter. */
typedef struct gd_binding {
    struct gd_binding *next;
    const gd_class *owner;
    char name[GD_NAME_SIZE];
    horde_status (*run)(gd_request *request); /* NULL for a setter or a getter */
    size_t member;
    gd_parameter result, parameters[GD_MAX_ARGUMENTS];
    uint32_t count, optional_count;
} gd_binding;

void gd_binding_call(void *data, GDExtensionClassInstancePtr self, const GDExtensionConstVariantPtr *arguments,
                     GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError *error);
void gd_binding_typed_call(void *data, GDExtensionClassInstancePtr self, const GDExtensionConstTypePtr *arguments,
                           GDExtensionTypePtr result);

#endif

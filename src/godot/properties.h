/* An instance's properties, by name, between Godot's types and Horde's. */
#ifndef HORDE_GODOT_PROPERTIES_H
#define HORDE_GODOT_PROPERTIES_H

#include "godot/arguments.h"

typedef struct gd_property {
    const char *name;
    size_t size; /* of a value in C */
    horde_property id;
    gd_type one;     /* what a script gets for an instance */
    gd_type many;    /* and for several */
    bool is_floats;  /* those have the bytes that C has */
    size_t in_spawn; /* its offset in a horde_spawn_desc, or 0 */
} gd_property;

/* One value for all instances, or one for each. Release it even after a failure. */
typedef struct gd_values {
    const char *items;
    size_t stride;
    void *owned;
} gd_values;

/* NULL for an unknown name. The error lists those that there are. */
const gd_property *gd_find_property(const char *name, horde_error *error);
/* The result may point into `value`. */
horde_status gd_read_values(const horde_asset *asset, const gd_property *property, const gd_value *value, size_t count,
                            gd_values *values, horde_error *error);
void gd_values_release(gd_values *values);

horde_status gd_set_property(horde_crowd *crowd, gd_ids ids, const gd_property *property, const gd_value *value,
                             horde_error *error);
/* Gives a list of the property's `many`, or without `as_list` the first one's value. */
horde_status gd_get_property(horde_crowd *crowd, gd_ids ids, const gd_property *property, bool as_list,
                             gd_value *result, horde_error *error);

gd_value gd_transform_value(const horde_transform *transform);

#endif

/* A class that scripts can use. Its page of the class reference, in classes/, is also its declaration: the methods,
 * members, signals and constants are registered from that, so the two cannot disagree. */
#ifndef HORDE_GODOT_CLASS_H
#define HORDE_GODOT_CLASS_H

#include "godot/engine.h"

enum {
    GD_MAX_MEMBERS = 16
};

/* The start of each class's own struct. */
typedef struct gd_instance {
    const struct gd_class *type;
    GDExtensionObjectPtr object;
    gd_value members[GD_MAX_MEMBERS];
} gd_instance;

/* A call of a method. There is an argument of the declared type for each parameter. If it fails, the error is reported,
 * and the script gets that type's empty value. A method that is declared as a bool and sets no result gives true. */
typedef struct gd_request {
    void *self;
    gd_value arguments[GD_MAX_ARGUMENTS], result;
    horde_error *error;
} gd_request;

typedef struct gd_method {
    const char *name;
    horde_status (*run)(gd_request *request);
} gd_method;

/* Godot's PropertyHint. */
typedef enum gd_hint {
    GD_HINT_NONE = 0,
    GD_HINT_RANGE = 1,
    GD_HINT_ENUM = 2,
    GD_HINT_RENDER_LAYERS = 10,
    GD_HINT_RESOURCE_TYPE = 17,
    GD_HINT_NODE_TYPE = 34
} gd_hint;

typedef struct gd_member {
    const char *name;
    gd_hint hint;
    bool hidden; /* from the inspector */
    const char *hint_text;
} gd_member;

/* Godot's notifications. */
enum {
    GD_POSTINITIALIZE = 0,
    GD_ENTER_TREE = 10,
    GD_EXIT_TREE = 11,
    GD_READY = 13,
    GD_INTERNAL_PROCESS = 25,
    GD_INTERNAL_PHYSICS_PROCESS = 26
};

/* The functions may be NULL. */
typedef struct gd_class {
    const char *name, *parent;
    const char *reference; /* XML; NULL hides the class */
    size_t size;
    const gd_member *members;        /* in the order of gd_instance.members; a NULL name ends them */
    const gd_method *const *methods; /* lists that a NULL name ends, and then NULL */
    horde_status (*before_method)(void *self, horde_error *error);
    horde_status (*changed)(void *self, size_t member, horde_error *error);
    void (*notified)(void *self, int32_t what);
    void (*release)(void *self);
} gd_class;

void gd_register(const gd_class *type);
void gd_unregister(const gd_class *type);
/* NULL unless the value holds a living object of that class. */
void *gd_instance_of(const gd_value *value, const gd_class *type);

int64_t gd_member_int(const gd_instance *instance, size_t member);
float gd_member_float(const gd_instance *instance, size_t member);

#endif

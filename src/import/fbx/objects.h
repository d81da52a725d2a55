/* The objects of an FBX file, their properties, and the connections that tie them into a scene. */
#ifndef HORDE_IMPORT_FBX_OBJECTS_H
#define HORDE_IMPORT_FBX_OBJECTS_H

#include "import/fbx/records.h"

typedef struct horde_fbx_object {
    const horde_fbx_record *record;   /* its name is the class, such as "Deformer" */
    const horde_fbx_record *defaults; /* the properties of its class, or NULL */
    int64_t id;
    horde_bytes name, subclass;   /* such as "Skin" */
    struct horde_fbx_link *links; /* what is connected to it, in the file's order */
    struct horde_fbx_link *uses;  /* what it is connected to */
    uint32_t index;               /* of what a reader made of it, or HORDE_NONE */
} horde_fbx_object;

typedef struct horde_fbx_link {
    horde_fbx_object *from, *to;
    horde_bytes property; /* of `to`; empty if the connection is to the object itself */
    struct horde_fbx_link *next, *next_use;
} horde_fbx_link;

typedef struct horde_fbx_objects {
    horde_fbx_object *items; /* in the file's order */
    uint32_t count;
    horde_fbx_link *links; /* every connection */
    uint32_t link_count;
} horde_fbx_objects;

horde_status horde_fbx_read_objects(horde_fbx_file *file, horde_fbx_objects *objects);

/* A NULL subclass matches any. */
bool horde_fbx_is_a(const horde_fbx_object *object, const char *class, const char *subclass);

/* The first link, from `link` on, that comes from such an object; or NULL. */
const horde_fbx_link *horde_fbx_find_link(horde_fbx_file *file, const horde_fbx_link *link, const char *class,
                                          const char *subclass);
/* The first such object that is connected to `object`, or NULL. */
horde_fbx_object *horde_fbx_linked(horde_fbx_file *file, const horde_fbx_object *object, const char *class,
                                   const char *subclass);
#define HORDE_FBX_EACH_LINK(file, link, object, class, subclass)                                                       \
    for (const horde_fbx_link *(link) = horde_fbx_find_link(file, (object)->links, class, subclass); (link);           \
         (link) = horde_fbx_find_link(file, (link)->next, class, subclass))

/* Reads up to `count` numbers of a property, the object's own or else its class's, and leaves the others as they are.
 * Returns false if there is no such property. */
bool horde_fbx_numbers(horde_fbx_file *file, const horde_fbx_object *object, const char *name, double *numbers,
                       uint32_t count);
double horde_fbx_number(horde_fbx_file *file, const horde_fbx_object *object, const char *name, double fallback);
horde_bytes horde_fbx_string(horde_fbx_file *file, const horde_fbx_object *object, const char *name);

/* Copies text from the file for the rig, as valid UTF-8. */
horde_status horde_fbx_copy_text(horde_fbx_file *file, horde_bytes text, char **copy);

#endif

/* OpenGL contexts with no display. Include <epoxy/gl.h> for the GL calls. */
#ifndef HORDE_STAGE_CONTEXT_H
#define HORDE_STAGE_CONTEXT_H

#include <horde/horde.h>

typedef enum horde_context_kind {
    HORDE_CONTEXT_ANY = 0, /* core, or else ES */
    HORDE_CONTEXT_ES,      /* OpenGL ES 3.0 or later */
    HORDE_CONTEXT_CORE     /* OpenGL 3.3 core or later */
} horde_context_kind;

typedef struct horde_context_version {
    horde_context_kind kind;
    int major, minor;
} horde_context_version;

/* The versions to ask for, best first, or NULL past the last. Some drivers give no more than they are asked for. */
const horde_context_version *horde_context_candidate(horde_context_kind kind, size_t index);
/* Fails if the current context has recorded an error. `activity` ends the sentence "OpenGL failed while ...". */
horde_status horde_context_check(const char *activity, horde_error *error);

typedef struct horde_headless horde_headless;

/* Makes a context current, on a GPU if there is one. It has no framebuffer: draw into a horde_target. */
horde_headless *horde_headless_create(horde_context_kind kind, horde_error *error);
void horde_headless_destroy(horde_headless *headless);

#endif

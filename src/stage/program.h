/* Compiles GLSL for whichever API the current context has. */
#ifndef HORDE_STAGE_PROGRAM_H
#define HORDE_STAGE_PROGRAM_H

#include <horde/horde.h>

enum {
    HORDE_PROGRAM_PIECES = 10
};

/* Each shader is its pieces in order, up to the first NULL. The #version line and precisions are put before them. */
typedef struct horde_program_desc {
    const char *name; /* for errors */
    const char *vertex[HORDE_PROGRAM_PIECES], *fragment[HORDE_PROGRAM_PIECES];
    const char *compute[HORDE_PROGRAM_PIECES]; /* in place of the other two */
} horde_program_desc;

horde_status horde_program_create(uint32_t *program, const horde_program_desc *desc, horde_error *error);

/* Three vertices with no attributes cover the viewport, on the far plane. Gives `vec2 screen`, from -1 to 1. */
extern const char horde_screen_vertex_shader[];

#endif

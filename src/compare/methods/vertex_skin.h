/* The `self` of horde_vertex_skin_method, for the method that builds on it. */
#ifndef HORDE_COMPARE_METHODS_VERTEX_SKIN_H
#define HORDE_COMPARE_METHODS_VERTEX_SKIN_H

#include "compare/baseline.h"

typedef struct horde_vertex_skin {
    horde_baseline base;
    uint32_t bones, drawn_skin, welded_skin;
} horde_vertex_skin;

#endif

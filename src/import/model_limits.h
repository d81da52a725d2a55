/* The most that a model may ask for. docs/formats.md states these. */
#ifndef HORDE_IMPORT_MODEL_LIMITS_H
#define HORDE_IMPORT_MODEL_LIMITS_H

/* Fuzzing needs many runs a second, so its build lowers the limits that depend on a file's size. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define HORDE_LIMIT_DIVISOR 1024
#else
#define HORDE_LIMIT_DIVISOR 1
#endif

enum {
    HORDE_MAX_FILE_BYTES = 1 << 30,
    HORDE_MAX_NODES = 1 << 16,
    HORDE_MAX_DEPTH = 1 << 10,
    HORDE_MAX_JOINTS = 1 << 17,
    HORDE_MAX_MESHES = 1 << 16,
    HORDE_MAX_VERTICES = 1 << 22,
    HORDE_MAX_TRIANGLES = 1 << 23,
    HORDE_MAX_INFLUENCES = 64,
    HORDE_MAX_MORPH_TARGETS = 1 << 12,
    HORDE_MAX_MORPH_WEIGHTS = 1 << 18,
    HORDE_MAX_CLIPS = 1 << 14,
    HORDE_MAX_CLIP_SECONDS = 3600,
    HORDE_MAX_IMAGE_PIXELS = 8192 * 8192,
    HORDE_MAX_SMALL_IMAGE_PIXELS = 1024 * 1024, /* larger images are decoded one at a time */
    HORDE_MAX_IMAGE_SIDE = 2048, /* what every OpenGL ES 3.0 device takes; larger images are scaled down */

    /* A small file cannot unpack into much memory: the budget is a base, plus more for each byte that is read. */
    HORDE_MEMORY_BASE = (512 << 20) / HORDE_LIMIT_DIVISOR,
    HORDE_MEMORY_PER_FILE_BYTE = 64,
    HORDE_MEMORY_TO_BAKE_ELEMENT = 128, /* charged for each vertex and triangle, for the baker's own use */

    /* The same for the vertices, and the triangles, of one Draco stream. */
    HORDE_DRACO_ELEMENTS_BASE = (1 << 18) / HORDE_LIMIT_DIVISOR,
    HORDE_DRACO_ELEMENTS_PER_BYTE = 64
};

#define HORDE_MAX_MAGNITUDE 1e12F

#endif

/* One way to draw a crowd. */
#ifndef HORDE_COMPARE_METHOD_H
#define HORDE_COMPARE_METHOD_H

#include "stage/runner.h"

/* The bakes of the user's character that the methods take their data from. */
typedef enum horde_source {
    HORDE_SOURCE_USER,        /* with the user's options */
    HORDE_SOURCE_VERTICES,    /* the same, in the vertex store */
    HORDE_SOURCE_EVEN,        /* vertices at an even rate */
    HORDE_SOURCE_FILE_ORDER,  /* the same, unwelded and in the file's order */
    HORDE_SOURCE_BONES,       /* bones at an even rate */
    HORDE_SOURCE_BONE_LEVELS, /* the same, with mesh levels */
    HORDE_SOURCE_EXACT,       /* so many frames that no error shows */
    HORDE_SOURCE_COUNT
} horde_source;

typedef struct horde_method_input {
    const horde_asset *asset;
    const horde_scene *scene;
    const horde_stage_settings *settings;
    int height;                    /* of the picture */
    uint64_t memory_limit;         /* on the GPU */
    horde_host host;               /* for a horde_crowd */
    const horde_asset *user_asset; /* the bake that Horde's own rows draw; NULL: `asset` */
} horde_method_input;

typedef struct horde_method {
    const char *name, *summary;
    horde_source source;
    bool reduces_detail; /* culls, and uses mesh levels or sprites */
    bool is_static;      /* does not animate, so it is never recommended */
    horde_path path;     /* HORDE_PATH_AUTO: whichever the runner's settings ask for */
    size_t size;         /* of `self`, which starts zeroed */
    /* Fails with the reason where the device cannot run it, before taking more memory than the limit. */
    horde_status (*create)(void *self, const horde_method_input *input, horde_scene_renderer *renderer,
                           horde_error *error);
    void (*destroy)(void *self); /* even after `create` failed */
} horde_method;

extern const horde_method horde_cpu_skin_method, horde_vertex_skin_method, horde_compute_skin_method,
    horde_compute_shared_method, horde_sprites_method, horde_ant_method, horde_ant_ordered_method, horde_static_method,
    horde_bones_method, horde_baked_method, horde_horde_method, horde_horde_raster_method, horde_horde_compute_method,
    horde_culled_skin_method;

enum {
    HORDE_METHOD_COUNT = 14
};

extern const horde_method *const horde_methods[HORDE_METHOD_COUNT];

/* A method in use. */
typedef struct horde_method_run {
    const horde_method *method;
    void *self;
} horde_method_run;

/* Makes the method the renderer of `runner`. Stop it even when this fails. */
horde_status horde_method_start(horde_method_run *run, const horde_method *method, const horde_method_input *input,
                                horde_runner *runner, horde_error *error);
void horde_method_stop(horde_method_run *run);

/* Fails if `bytes` is over the limit. */
horde_status horde_method_fits(const horde_method_input *input, uint64_t bytes, horde_error *error);

typedef struct horde_short_text {
    char text[32];
} horde_short_text;

/* Such as "1.5 MiB". */
horde_short_text horde_format_bytes(double bytes);

#endif

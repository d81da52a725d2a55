/* A host's frame, described as data, so that it can be drawn on either path and the pictures compared. */
#ifndef HORDE_TESTS_GL_FRAME_H
#define HORDE_TESTS_GL_FRAME_H

#include "gl/canvas.h"

enum {
    FRAME_WIDTH = 160,
    FRAME_HEIGHT = 120
};

/* The host's own geometry: a lit parallelogram, in the world. */
typedef struct wall {
    float corner[3], across[3], up[3];
} wall;

/* Zeros are OpenGL's defaults, or turn a thing off. */
typedef struct frame {
    horde_camera camera;
    horde_gl_pass pass;
    const horde_camera *sun; /* draws a shadow map first */
    horde_view *views[2];    /* the camera's and the sun's; by default new ones, which remember no levels */
    const wall *walls;
    size_t wall_count;
    bool occluders; /* the framebuffer's own depth texture */

    int size[2]; /* default FRAME_WIDTH by FRAME_HEIGHT */
    int samples;
    GLenum depth_format; /* default 24 bits */
    GLint viewport[4], scissor[4];
    bool upper_left, depth_from_zero, reversed; /* reversed: clears depth to 0, and tests for greater */
    float depth_range[2], polygon_offset[2];
    void (*before_depth)(void); /* sets further state. With it, there is a depth pre-pass. */
    void (*before_color)(void);

    bool shows_depth;   /* each pixel of the picture is then a float */
    bool compute_only;  /* leaves out what the compute path gives to the hardware */
    uint32_t listed[2]; /* the result: characters that the camera and the sun drew */
} frame;

/* The crowd's pixels have an alpha of 255, and all others 0. The caller destroys the picture. */
horde_picture frame_draw(const fixture *scene, frame *host, horde_path path);
bool has_clip_control(void);

typedef struct agreement {
    double decibels;
    double coverage;      /* pixels that only one path covers, as a fraction of the raster path's */
    double compute_share; /* pixels that compute rasterised, likewise */
} agreement;

agreement compare_paths(const fixture *scene, frame host);
/* To 40 dB and 0.5% of coverage, with compute's share in this range. */
#define assert_paths_agree(scene, host, least, most)                                                                   \
    check_agreement(compare_paths(scene, host), least, most, __FILE__, __LINE__)
void check_agreement(agreement found, double least_share, double most_share, const char *file, int line);

/* `count` puppets of every kind within `reach` of the origin, some in mid-fade. */
void add_puppets(const fixture *scene, uint32_t count, float reach, uint64_t seed);
/* At full detail. */
horde_camera frame_camera(horde_viewpoint viewpoint);

#endif

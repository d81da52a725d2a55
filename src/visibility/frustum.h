/* A camera's frustum, and the distances at which it changes level. Positions here are relative to its origin. */
#ifndef HORDE_VISIBILITY_FRUSTUM_H
#define HORDE_VISIBILITY_FRUSTUM_H

#include "index/tree.h"

enum {
    HORDE_MAX_PLANES = 10,      /* its own six, and four for a light's viewer */
    HORDE_MAX_MESH_LEVELS = 16, /* sprites count as one more level, after the last mesh */
    /* Instances that can be drawn together fall in one bin: twice their level, plus one for a mirrored mesh. */
    HORDE_BIN_GROUPS = 2 * (HORDE_MAX_MESH_LEVELS + 1),
    HORDE_BIN_CULLED,
    HORDE_BIN_MIXED /* of a cell whose instances may fall in different bins */
};

typedef struct horde_frustum {
    float origin[3];
    float planes[HORDE_MAX_PLANES][4]; /* facing in, of unit length or all zero */
    uint32_t plane_count, layers;
    float depth[4];   /* the plane that gives clip-space w */
    float slope;      /* the most that w changes over one unit */
    float eye[4];     /* a point and 1 or, for an orthographic camera, the direction towards it and 0 */
    float forward[4]; /* the plane that gives the distance in front of the eye */
    /* Level k + 1 is good enough where w / scale is at least thresholds[k]. They never fall. */
    float thresholds[HORDE_MAX_MESH_LEVELS];
    uint32_t threshold_count;
    uint32_t sprite_level; /* or HORDE_NONE */
    bool grouped;          /* whole blocks of sprites may be listed as one entry */
    float jitter;          /* each instance's thresholds are up to this fraction further out */
} horde_frustum;

/* `name` is for the message. */
horde_status horde_check_camera(const horde_camera *camera, const char *name, horde_error *error);
/* Checks the camera. `sprites` may be NULL. */
horde_status horde_frustum_make(horde_frustum *frustum, const horde_camera *camera, const horde_asset *asset,
                                const horde_sprites *sprites, horde_error *error);
/* Returns the bin of all of the cell's instances, or HORDE_BIN_MIXED, and gives its distance in front of the eye. */
uint32_t horde_frustum_classify_cell(const horde_frustum *frustum, const horde_tree *tree, const horde_cell *cell,
                                     float *distance);
/* Writes the bin of each of up to HORDE_BLOCK instances. `levels` holds each slot's last level, for hysteresis. */
void horde_frustum_classify_block(const horde_frustum *frustum, const horde_tables *tables, const uint32_t *slots,
                                  uint32_t count, uint8_t *levels, uint8_t *bins);

#endif

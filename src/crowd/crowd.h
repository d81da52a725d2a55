/* A crowd: its parts, and the checks that its public calls share. The files of this folder are those calls. */
#ifndef HORDE_CROWD_CROWD_H
#define HORDE_CROWD_CROWD_H

#include "index/tree.h"
#include "playback/playback.h"

/* The tables that change are those of horde_table_kind up to the groups, the three that follow the records in a later
 * layout, the side streams, and the parents. */
enum {
    HORDE_TABLE_PLACES = HORDE_TABLE_GROUPS + 1,
    HORDE_TABLE_VELOCITIES,
    HORDE_TABLE_TIMESTAMPS,
    HORDE_FIRST_STREAM,
    HORDE_TABLE_PARENTS = HORDE_FIRST_STREAM + HORDE_STREAM_COUNT,
    HORDE_CHANGING_TABLES
};

struct horde_crowd {
    horde_memory memory;
    horde_tables tables;
    horde_playback playback;
    horde_tree tree;
    horde_crowd_info info; /* its asset, sprites and asset_version are always current */
    uint32_t views_made;
    uint32_t reserved_capacity; /* which only the caller may trim */
    uint32_t high_slot;         /* see trim.c */
    uint32_t trims;             /* views and renderers give their own memory back when this changes */
    /* For horde_crowd_take_changes. */
    horde_cursor cursors[HORDE_FIRST_STREAM];
    uint32_t versions[HORDE_TABLE_PLACES];
    uint32_t taken_capacity;      /* of the records: the tables after them move when that changes */
    HORDE_ARRAY(uint64_t) listed; /* scratch: a bit for each slot, all 0 between calls */
};

/* Checks the invariants of the tables and the playback. Returns NULL, or the first that is broken. */
const char *horde_crowd_validate(const horde_crowd *crowd);

/* These also check that the crowd is not NULL. */
horde_status horde_check_ids(const horde_crowd *crowd, const horde_id *ids, size_t count, horde_error *error);
horde_status horde_check_clip(const horde_crowd *crowd, uint32_t clip, horde_error *error);
horde_status horde_check_socket(const horde_crowd *crowd, uint32_t socket, horde_error *error);

horde_status horde_check_speed(float speed, horde_error *error);
horde_status horde_check_spawn(const horde_spawn_desc *desc, horde_error *error);
/* Checks the plays, and reserves their timers, so that starting them cannot fail. */
horde_status horde_prepare_plays(horde_crowd *crowd, const horde_play_desc *descs, size_t count, size_t stride,
                                 horde_error *error);
horde_status horde_reserve_instances(horde_crowd *crowd, uint64_t slots, horde_error *error);
/* For the properties that say where an instance is and how it moves. The first does nothing for any other. */
horde_status horde_prepare_placement(horde_crowd *crowd, const horde_id *ids, size_t count, horde_property property,
                                     horde_error *error);
void horde_set_placement(horde_playback *playback, uint32_t slot, horde_property property, const float *value);
/* `value` has room for a horde_transform. */
void horde_get_placement(const horde_playback *playback, uint32_t slot, horde_property property, float *value);
void horde_spawn_placement(horde_tables *tables, uint32_t slot, const horde_spawn_desc *desc);
/* Sets a place, a motion, a position or a yaw for many at once. It leaves any other call undone, and so one that is
 * small or wrong, or that lists an attached instance. The playback must be up to date. */
horde_status horde_set_in_bulk(horde_crowd *crowd, const horde_id *ids, size_t count, horde_property property,
                               const void *values, size_t stride, bool *done, horde_error *error);
horde_status horde_check_stride(size_t count, size_t stride, size_t size, horde_error *error);
/* Gives a zeroed record a spawn's transform, motion and tint. Needs its layout reserved. */
void horde_write_spawn(horde_tables *tables, uint32_t slot, const horde_spawn_desc *desc);
/* The bytes of a value of one of horde_look's properties, or 0 for any other property. */
size_t horde_look_size(horde_property property);
/* These two check values, and enable the streams that they need, so that the two after them cannot fail. */
horde_status horde_prepare_looks(horde_crowd *crowd, horde_property property, const void *values, size_t count,
                                 size_t stride, horde_error *error);
horde_status horde_prepare_spawn_look(horde_crowd *crowd, const horde_look *look, horde_error *error);
void horde_set_look(horde_tables *tables, uint32_t slot, horde_property property, const void *bytes);
void horde_write_spawn_look(horde_tables *tables, uint32_t slot, const horde_look *look);
void horde_get_look(const horde_tables *tables, uint32_t slot, horde_property property, void *bytes);
/* Trims a large crowd whose last three quarters are empty. No overlay may be due to go. */
void horde_trim_if_empty(horde_crowd *crowd);
/* Updates the playback and then the spatial index, as culling and queries need. */
horde_status horde_update_index(horde_crowd *crowd, horde_error *error);

/* A table that changes, as rows of whole texels of four words. */
typedef struct horde_rows_view {
    const void *rows;
    uint32_t count, capacity, row_texels;
    horde_changes *changes;
} horde_rows_view;

horde_rows_view horde_changing_table(const horde_crowd *crowd, uint32_t table);
/* Where the places, velocities or timestamps start in HORDE_TABLE_INSTANCES, in texels; 0 if there are none. */
uint32_t horde_table_start(const horde_crowd *crowd, uint32_t table);

#endif

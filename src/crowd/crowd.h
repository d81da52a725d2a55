/* A crowd: its parts, and the checks that its public calls share. The files of this folder are those calls. */
#ifndef HORDE_CROWD_CROWD_H
#define HORDE_CROWD_CROWD_H

#include "index/grid.h"
#include "playback/playback.h"

/* The tables that change are those of horde_table_kind up to the groups, the side streams, and the parents. */
enum {
    HORDE_FIRST_STREAM = HORDE_TABLE_GROUPS + 1,
    HORDE_TABLE_PARENTS = HORDE_FIRST_STREAM + HORDE_STREAM_COUNT,
    HORDE_CHANGING_TABLES
};

struct horde_crowd {
    horde_memory memory;
    horde_tables tables;
    horde_playback playback;
    horde_grid grid;
    horde_crowd_info info; /* its asset, sprites and asset_version are always current */
    uint32_t views_made;
    HORDE_ARRAY(float) posed; /* scratch, for the vertices of a pick */
    /* For horde_crowd_take_changes. */
    horde_cursor cursors[HORDE_FIRST_STREAM];
    uint32_t versions[HORDE_FIRST_STREAM];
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
horde_transform horde_record_transform(const horde_record *record, const float position[3]);
/* Gives a zeroed record a spawn's transform, velocity and tint. */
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
/* Updates the playback and then the spatial index, as culling and queries need. */
horde_status horde_update_index(horde_crowd *crowd, horde_error *error);

/* A table that changes, as rows of whole texels of four words. */
typedef struct horde_rows_view {
    const void *rows;
    uint32_t count, capacity, row_texels;
    horde_changes *changes;
} horde_rows_view;

horde_rows_view horde_changing_table(const horde_crowd *crowd, uint32_t table);

#endif

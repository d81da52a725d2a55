/* Blocks: exact boxes for collisions, listed by bucket, and a grid of clearances for flow fields. */
#ifndef HORDE_STEER_BLOCKS_H
#define HORDE_STEER_BLOCKS_H

#include "steer/world.h"

horde_status horde_steer_create_blocks(horde_world *world, horde_error *error);
void horde_steer_destroy_blocks(horde_world *world);
horde_status horde_steer_check_box(horde_box box, horde_error *error);
/* Enters `blocks[index]` in the buckets and the clearances. */
horde_status horde_steer_link_block(horde_world *world, uint32_t index, horde_error *error);

/* Visits the blocks that touch an area, some of them more than once. */
typedef struct horde_block_search {
    const horde_world *world;
    horde_box area;
    uint32_t first_column, last_column, last_row, column, row, link;
} horde_block_search;

static inline horde_block_search horde_search_blocks(const horde_world *world, horde_box area) {
    uint32_t column = horde_column_at(world, area.x0) / HORDE_BUCKET_CELLS;
    uint32_t row = horde_row_at(world, area.z0) / HORDE_BUCKET_CELLS;
    return (horde_block_search){world,
                                area,
                                column,
                                horde_column_at(world, area.x1) / HORDE_BUCKET_CELLS,
                                horde_row_at(world, area.z1) / HORDE_BUCKET_CELLS,
                                column,
                                row,
                                world->buckets[row * world->bucket_columns + column]};
}

/* NULL at the end. */
static inline const horde_box *horde_next_block(horde_block_search *search) {
    const horde_world *world = search->world;
    for (;;) {
        while (search->link != HORDE_NONE) {
            const horde_block_link *link = &world->links[search->link];
            const horde_box *box = &world->blocks[link->block].box, *area = &search->area;
            search->link = link->next;
            if ((box->x0 <= area->x1) & (box->x1 >= area->x0) & (box->z0 <= area->z1) & (box->z1 >= area->z0)) {
                return box;
            }
        }
        if (search->column < search->last_column) {
            search->column++;
        } else if (search->row < search->last_row) {
            search->column = search->first_column;
            search->row++;
        } else {
            return NULL;
        }
        search->link = world->buckets[search->row * world->bucket_columns + search->column];
    }
}

/* No block is nearer than this to any point of a cell. */
static inline float horde_room_in(const horde_world *world, uint32_t cell) {
    return ((float)world->clearances[cell] * HORDE_CLEARANCE_UNIT - 0.5F) * world->cell;
}

/* collide.c */

/* Whether a square, `margin` from centre to side, can slide between two points. */
bool horde_steer_line_is_clear(const horde_world *world, horde_xz from, horde_xz to, float margin);
/* Moves a disc that overlaps a block to a free place nearby. False if it finds none, and its centre is in a block. */
bool horde_steer_find_room(const horde_world *world, horde_xz *point, float radius);

/* Slides a disc's chord along the blocks, and lessens its turn, so that its arc stays clear of them for two ticks: the
 * longest that an agent can wait for its next. False if its centre is in a block. */
bool horde_steer_keep_clear(const horde_world *world, horde_xz point, float radius, horde_xz *chord, float *max_turn);

#endif

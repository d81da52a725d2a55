/* Discs and lines against the blocks. */
#include "steer/blocks.h"

enum {
    MAX_WALLS = 12
};

/* The part of a line, from `enter` to `leave` in multiples of `along`, that is in a box. */
typedef struct crossing {
    float enter, leave;
} crossing;

static crossing cross_slab(crossing so_far, float from, float along, float low, float high) {
    if (fabsf(along) < 1e-12F) {
        return from > low && from < high ? so_far : (crossing){1, 0};
    }
    float a = (low - from) / along, b = (high - from) / along;
    return (crossing){horde_max(so_far.enter, horde_min(a, b)), horde_min(so_far.leave, horde_max(a, b))};
}

static crossing cross_box(horde_box box, horde_xz from, horde_xz along, float limit) {
    crossing in_x = cross_slab((crossing){0, limit}, from.x, along.x, box.x0, box.x1);
    return cross_slab(in_x, from.z, along.z, box.z0, box.z1);
}

bool horde_steer_line_is_clear(const horde_world *world, horde_xz from, horde_xz to, float margin) {
    horde_box area = {horde_min(from.x, to.x), horde_min(from.z, to.z), horde_max(from.x, to.x),
                      horde_max(from.z, to.z)};
    horde_block_search search = horde_search_blocks(world, horde_widen_box(area, margin));
    for (const horde_box *box; (box = horde_next_block(&search));) {
        crossing part = cross_box(horde_widen_box(*box, margin), from, horde_xz_between(from, to), 1);
        if (part.enter < part.leave) {
            return false;
        }
    }
    return true;
}

static const horde_box *block_within(const horde_world *world, horde_xz point, float distance) {
    horde_block_search search = horde_search_blocks(world, horde_box_around(point, distance, distance));
    for (const horde_box *box; (box = horde_next_block(&search));) {
        if (horde_xz_length(horde_xz_between(point, horde_nearest_in_box(*box, point))) <= distance) {
            return box;
        }
    }
    return NULL;
}

static bool is_in_world(const horde_world *world, horde_xz point) {
    horde_xz nearest = horde_nearest_in_box(world->bounds, point);
    return nearest.x == point.x && nearest.z == point.z;
}

/* Goes one way, from block to block, until a disc fits. Returns how far, or INFINITY if that is `limit` or more. */
static float walk_out(const horde_world *world, horde_xz from, horde_xz way, float radius, float limit) {
    for (float distance = 0; distance < limit;) {
        horde_xz point = {from.x + way.x * distance, from.z + way.z * distance};
        if (!is_in_world(world, point)) {
            break;
        }
        const horde_box *box = block_within(world, point, radius);
        if (!box) {
            return distance;
        }
        float leave = cross_box(horde_widen_box(*box, radius), point, way, limit).leave;
        distance += horde_max(leave, 0) + HORDE_MIN_RADIUS * world->cell;
    }
    return INFINITY;
}

bool horde_steer_find_room(const horde_world *world, horde_xz *point, float radius) {
    static const float s = 0.70710678F;
    const horde_xz ways[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {s, s}, {-s, s}, {s, -s}, {-s, -s}};
    horde_xz from = horde_nearest_in_box(world->bounds, *point);
    if (horde_room_in(world, horde_cell_at(world, *point)) > radius || !block_within(world, from, radius * 0.99F)) {
        return true;
    }
    float best = 4 * HORDE_MAX_COORDINATE * world->cell;
    bool found = false;
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        float distance = walk_out(world, from, ways[i], radius, best);
        if (distance < best) {
            best = distance;
            *point = (horde_xz){from.x + ways[i].x * distance, from.z + ways[i].z * distance};
            found = true;
        }
    }
    return found || !block_within(world, from, 0);
}

/* A block lies wholly behind the line through its nearest point, so a path that stays in front of that misses it. */
typedef struct wall {
    horde_xz normal;
    float distance;
} wall;

typedef struct nearby_walls {
    wall walls[MAX_WALLS];
    uint32_t count;
    float reach; /* there are no others within this */
} nearby_walls;

static bool find_walls(const horde_world *world, horde_xz point, nearby_walls *nearby) {
    horde_block_search search = horde_search_blocks(world, horde_box_around(point, nearby->reach, nearby->reach));
    for (const horde_box *box; (box = horde_next_block(&search));) {
        horde_xz away = horde_xz_between(horde_nearest_in_box(*box, point), point);
        float distance = horde_xz_length(away);
        if (distance < world->cell * 1e-6F) {
            return false;
        }
        wall found = {{away.x / distance, away.z / distance}, distance};
        if (nearby->count < MAX_WALLS) {
            nearby->walls[nearby->count++] = found;
            continue;
        }
        for (uint32_t i = 0; i < MAX_WALLS; i++) {
            if (found.distance < nearby->walls[i].distance) {
                wall further = nearby->walls[i];
                nearby->walls[i] = found;
                found = further;
            }
        }
        nearby->reach = horde_min(nearby->reach, found.distance);
    }
    return true;
}

static float approach(const wall *to, horde_xz chord) {
    return -(chord.x * to->normal.x + chord.z * to->normal.z);
}

bool horde_steer_keep_clear(const horde_world *world, horde_xz point, float radius, horde_xz *chord, float *max_turn) {
    nearby_walls nearby;
    nearby.count = 0;
    nearby.reach = radius + HORDE_ARC_REACH * (horde_xz_length(*chord) + radius / 8);
    if (!find_walls(world, point, &nearby)) {
        return false;
    }
    /* Slide along each wall. A disc that overlaps one by more than rounding explains is eased out. */
    for (uint32_t i = 0; i < nearby.count; i++) {
        const wall *next = &nearby.walls[i];
        float gap = next->distance - radius;
        float allowed = gap < -radius / 16 ? horde_max(gap / 2, -radius / 8) : horde_max(gap / 2, 0);
        float excess = horde_max(approach(next, *chord) - allowed, 0);
        *chord = (horde_xz){chord->x + next->normal.x * excess, chord->z + next->normal.z * excess};
    }
    /* Sliding along one may lead into another. Going less far is always safe. */
    float length = horde_xz_length(*chord), rounding = length * 1e-5F;
    float scale = horde_min(1, horde_max(nearby.reach - radius, 0) / horde_max(HORDE_ARC_REACH * length, 1e-30F));
    for (uint32_t i = 0; i < nearby.count; i++) {
        float allowed = horde_max(nearby.walls[i].distance - radius, 0) / 2;
        float wanted = approach(&nearby.walls[i], *chord);
        scale = wanted > allowed + rounding ? horde_min(scale, allowed / wanted) : scale;
    }
    *chord = (horde_xz){chord->x * scale, chord->z * scale};
    /* In two ticks an arc strays from its chord's line by less than 1.1 times the chord's length times its turn. It
     * may use up half of the room that the line leaves. */
    for (uint32_t i = 0; i < nearby.count; i++) {
        float room = horde_max(nearby.walls[i].distance - 2 * horde_max(approach(&nearby.walls[i], *chord), 0), 0);
        *max_turn = horde_min(*max_turn, room / horde_max(2.2F * length * scale, 1e-30F));
    }
    return true;
}

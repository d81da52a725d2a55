/* Keeps agents apart, with one look at each neighbour. A step is the sum of three things:
 *
 * - Walking on, by a part of the room ahead. Nobody walks into a queue, so no pressure builds up in it. This is the
 *   collision-free speed model (Tordeux, Chraibi and Seyfried, 2016).
 * - A sidestep, away from those ahead who stand or come the other way. That is what forms lanes.
 * - Easing out of overlaps. An agent lets itself overlap those that it does not follow, and so shoves them aside.
 *
 * The loop over lanes takes several agents, and one neighbour of each. It has no branch or sum across lanes, so it
 * vectorises, and gives the same bits at any width.
 *
 * The constants came from a search for the most headway with the least overlap, in gates, streets and crossing crowds.
 * They are for a tick of a tenth of a second. Lengths are in parts of two radii. */
#include "base/prefetch.h"
#include "steer/neighbours.h"

#define TUNED_RATE 10.0F

#define MOMENTUM 1.7F     /* how much a last step at full speed bends the way */
#define INERTIA 0.15F     /* seconds to reach full speed */
#define IMPATIENCE 0.4F   /* how much harder one that has long been stalled sets off, and so shoves */
#define BARGE 0.9F        /* and how much less it is pushed back by those who stand */
#define FOLLOW 0.5F       /* the part of the room ahead that a step takes */
#define WIDTH 0.95F       /* how fast the room grows as a neighbour stands further to the side */
#define STANDOFF 0.22F    /* the gap in a queue */
#define SQUEEZE 0.24F     /* how much of that is given up behind one who stands at the same goal */
#define PRESS 0.74F       /* and against one who stands elsewhere, or is oncoming */
#define ONCOMING (-0.23F) /* that is, whose heading along the way is below this */
#define SLIPSTREAM 0.57F  /* the room that one who walks ahead at full speed is about to leave */

#define SIDESTEP 0.5F      /* its strength, for one neighbour who comes head on */
#define MAX_SIDESTEP 0.45F /* as a part of the step that is wanted, or of the next if that is less */
#define SIDESTEP_REACH 0.325F
#define PASS_STANDING 1.5F /* for one who stands at the same goal, beside 1 for one who comes head on */
#define ANTICIPATE 0.58F   /* how far a neighbour is taken to go along its heading, in choosing the side */
#define KEEP_RIGHT 0.035F  /* decides between equal sides */

#define EASE_OUT 0.32F
#define HARDEN 0.8F           /* a deep overlap pushes harder, or a crush would leave pairs squeezed together */
#define PERSONAL_SPACE 0.096F /* the same push, from neighbours that are only near */
/* An agent in a crush keeps this much of its last step. Otherwise crushes would shiver, and take minutes to spread. */
#define CRUSH_MOMENTUM 0.85F

/* A heading along the way is this for an agent that queues, and 1 for one that walks at full speed. */
#define QUEUEING 0.5F
#define FAR 1e9F

typedef struct lanes {
    horde_lane_floats x, z, radius, way_x, way_z;
    horde_lane_floats go_x, go_z; /* the way, bent towards the last step */
    horde_lane_floats space, barge;
    int32_t tag[HORDE_LANES]; /* of a neighbour that stands at the same goal */
    /* Gathered from the neighbours. */
    horde_lane_floats room, sidestep, out_x, out_z;
    horde_lane_floats nearest, nearest_backer; /* as `apart`, below */
} lanes;

static inline float signed_byte(int32_t bits) {
    return (float)(((bits & 0xFF) ^ 0x80) - 0x80);
}

static inline void look(lanes *restrict own, const horde_neighbours *restrict others, size_t i, float fade,
                        float radius_unit) {
    HORDE_LANE_LOOP
    for (size_t lane = 0; lane < HORDE_LANES; lane++) {
        uint32_t rest = others->rest[i][lane];
        int32_t tag = (int32_t)(rest >> 24);
        float heading_x = signed_byte((int32_t)(rest & 0xFFFF)), heading_z = signed_byte((int32_t)(rest >> 8));
        float radius = (float)(int32_t)(rest >> 16 & 0xFF) * radius_unit, stands = (float)(int32_t)(rest >> 31);
        /* `apart` is 0 where two touch, and `near` is 0 at the end of their range. */
        float radii = own->radius[lane] + radius, scale = 1 / radii;
        float to_x = others->x[i][lane] - own->x[lane], to_z = others->z[i][lane] - own->z[lane];
        float dx = to_x * scale, dz = to_z * scale, apart = dx * dx + dz * dz - 1;
        float near = horde_max(1 - apart * fade, 0), depth = horde_min(apart, 0);
        float out = own->space[lane] * near * near - depth * (EASE_OUT + HARDEN * depth * depth);
        /* The smaller of two gives way, and so does one who stands. */
        out *= 2 * radius * (1 - own->barge[lane] * stands);
        own->out_x[lane] += out * dx;
        own->out_z[lane] += out * dz;
        own->nearest[lane] = horde_min(own->nearest[lane], apart);

        float go_x = own->go_x[lane], go_z = own->go_z[lane];
        float along = dx * go_x + dz * go_z, across = dx * go_z - dz * go_x;
        float behind = FAR * (float)(along <= 0), stranger = FAR * (float)(tag != own->tag[lane]);
        /* The side goes by the way, and not the step: or two who meet could sidestep together for ever. */
        float way_x = own->way_x[lane], way_z = own->way_z[lane], aligned = heading_x * way_x + heading_z * way_z;
        float side =
            (dx + heading_x * (ANTICIPATE / INT8_MAX)) * way_z - (dz + heading_z * (ANTICIPATE / INT8_MAX)) * way_x;
        float passes = horde_max(PASS_STANDING * INT8_MAX - stranger, QUEUEING * INT8_MAX);
        own->sidestep[lane] += copysignf(near * horde_max(passes - aligned - behind, 0), side + KEEP_RIGHT);

        float against = horde_max(((ONCOMING + stands) * INT8_MAX - aligned) * (1.0F / 16), 0);
        float press = horde_min(against, horde_min(stranger + SQUEEZE, PRESS));
        float leaving = horde_max(aligned - QUEUEING * INT8_MAX, 0) * (SLIPSTREAM / ((1 - QUEUEING) * INT8_MAX));
        float room = fabsf(along) + across * across * WIDTH + (behind - (1 + STANDOFF)) + press + leaving;
        own->room[lane] = horde_min(own->room[lane], room * radii);
        own->nearest_backer[lane] = horde_min(own->nearest_backer[lane], apart + behind + stranger);
    }
}

/* The spans are those of the lanes' run, and `first` and `last` their bodies. */
static void look_through(const horde_world *world, lanes *restrict own, horde_span *spans, uint32_t span_count,
                         const horde_body *first, const horde_body *last) {
    horde_candidates candidates;
    horde_neighbours neighbours;
    memset(candidates.near, 0, sizeof candidates.near);
    candidates.count = 0;
    for (horde_span *span = spans; span < spans + span_count; span++) {
        horde_window window = horde_slide_span(span, first, last);
        bool ends_class = span + 1 == spans + span_count || span[1].size_class != span->size_class;
        for (bool more = true; more;) {
            more = horde_add_candidates(&candidates, &window, span->range, own->x, own->z);
            if (more || ends_class) {
                float contact = span->contact * span->contact, fade = contact / (span->range * span->range - contact);
                float radius_unit = horde_body_radius_unit(world, span->size_class);
                horde_list_neighbours(&candidates, &neighbours);
                for (size_t i = 0; i < neighbours.count; i++) {
                    look(own, &neighbours, i, fade, radius_unit);
                }
            }
        }
    }
}

/* 1 for an agent that is on its way, and 0 for one that has arrived or has nowhere to go. That one only closes up. */
static inline float hurry_of(const horde_batch_of_agents *b, size_t i) {
    return (float)(((b->flags[i] & (HORDE_STATE_MASK | HORDE_RESTING)) == HORDE_AGENT_MOVING) & (b->wanted[i] > 0));
}

static inline float impatience_of(const horde_batch_of_agents *b, size_t i) {
    return hurry_of(b, i) * (float)b->stall[i] * (1.0F / HORDE_MAX_STALL);
}

static void fill_lanes(const horde_batch_of_agents *restrict b, size_t at, lanes *restrict own) {
    HORDE_LANE_LOOP
    for (size_t lane = 0; lane < HORDE_LANES; lane++) {
        size_t i = at + lane;
        own->x[lane] = b->body_x[i];
        own->z[lane] = b->body_z[i];
        own->radius[lane] = b->body_radius[i];
        own->tag[lane] = b->tag[i] | HORDE_BODY_STANDS;
        own->way_x[lane] = b->way_x[i];
        own->way_z[lane] = b->way_z[i];
        own->go_x[lane] = b->step_x[i];
        own->go_z[lane] = b->step_z[i];
        own->space[lane] = PERSONAL_SPACE * hurry_of(b, i);
        own->barge[lane] = BARGE * impatience_of(b, i);
        own->sidestep[lane] = own->out_x[lane] = own->out_z[lane] = 0;
        own->nearest[lane] = 0;
        own->room[lane] = own->nearest_backer[lane] = FAR;
    }
}

/* What the lanes found, for a whole batch. */
typedef struct findings {
    horde_floats room, sidestep, out_x, out_z;
} findings;

/* Later lanes overwrite what this writes past its own agents. */
static void empty_lanes(const lanes *restrict own, size_t at, horde_batch_of_agents *restrict b,
                        findings *restrict found) {
    memcpy(found->room + at, own->room, sizeof own->room);
    memcpy(found->sidestep + at, own->sidestep, sizeof own->sidestep);
    memcpy(found->out_x + at, own->out_x, sizeof own->out_x);
    memcpy(found->out_z + at, own->out_z, sizeof own->out_z);
    memcpy(b->overlap + at, own->nearest, sizeof own->nearest);
    memcpy(b->to_backer + at, own->nearest_backer, sizeof own->nearest_backer);
}

/* Leaves the direction of each step in `step`. */
static void bend_ways(horde_batch_of_agents *restrict b) {
    for (size_t i = 0; i < b->padded; i++) {
        float keep = (float)(1 - b->thrown[i]) * MOMENTUM / (b->stride[i] + 1e-9F);
        horde_xz go = {b->way_x[i] + b->chord_x[i] * keep, b->way_z[i] + b->chord_z[i] * keep};
        float scale = 1 / (horde_xz_length(go) + 1e-20F);
        b->step_x[i] = go.x * scale;
        b->step_z[i] = go.z * scale;
    }
}

/* Looking around leaves the memory idle, so this asks for what is read next: the bodies further along the last row, and
 * the next task's agents, unless another thread has that task. `at` is the lanes' place in the sorted bodies. */
HORDE_PREFETCHER void prefetch_ahead(const horde_world *world, uint32_t at, const horde_body *last_row) {
    const ptrdiff_t lead = (ptrdiff_t)16 * HORDE_LANES;
    if (world->sorted + world->sorted_count - last_row > lead + HORDE_LANES) {
        horde_prefetch_span(last_row + lead, HORDE_LANES * sizeof(horde_body));
    }
    uint32_t next = at + HORDE_TASK_AGENTS;
    for (uint32_t i = next; !world->host.parallel_for && i < next + HORDE_LANES && i < world->sorted_count; i++) {
        horde_prefetch_span(&world->slots[horde_body_slot(&world->sorted[i])], sizeof *world->slots);
    }
}

static void look_around(horde_batch_of_agents *restrict b, findings *restrict found) {
    const horde_world *world = b->world;
    const horde_body *bodies = world->sorted + b->first;
    horde_span spans[HORDE_MAX_SPANS];
    for (uint32_t done = 0; done < b->count;) {
        uint32_t end = world->row_starts[horde_row_of_body(world, bodies + done) + 1] - b->first;
        end = end < b->count ? end : b->count;
        uint32_t span_count = horde_find_spans(world, bodies + done, end - done, spans);
        /* Lanes that stand far apart would have to look at all who are between them. */
        float width = 2 * HORDE_LANES / world->classes[horde_body_class(bodies + done)].rows_per_unit;
        for (uint32_t together; done < end; done += together) {
            together = end - done < HORDE_LANES ? end - done : HORDE_LANES;
            while (bodies[done + together - 1].x - bodies[done].x > width) {
                together--;
            }
            prefetch_ahead(world, b->first + done, span_count ? spans[span_count - 1].first : bodies);
            lanes own;
            fill_lanes(b, done, &own);
            look_through(world, &own, spans, span_count, bodies + done, bodies + done + together - 1);
            empty_lanes(&own, done, b, found);
        }
    }
    for (size_t i = b->count; i < b->padded; i++) {
        found->room[i] = found->sidestep[i] = found->out_x[i] = found->out_z[i] = b->overlap[i] = b->to_backer[i] = 0;
    }
}

static void take_steps(horde_batch_of_agents *restrict b, const findings *restrict found) {
    const float seconds = 1 / b->world->tick_rate, tick = horde_min(TUNED_RATE * seconds, 1);
    const float gain = seconds / (seconds + INERTIA);
    for (size_t i = 0; i < b->padded; i++) {
        /* An agent turns round before it sets off, and gathers speed. One that rests tries a whole step. */
        float facing = b->face_x[i] * b->way_x[i] + b->face_z[i] * b->way_z[i], wanted = b->wanted[i];
        float last = horde_xz_length((horde_xz){b->chord_x[i], b->chord_z[i]}), radii = 2 * b->body_radius[i];
        float effort = gain + IMPATIENCE * tick * impatience_of(b, i);
        float most = horde_min(wanted * horde_clamp(0.5F + facing, 0.1F, 1), last + b->stride[i] * effort);
        most = horde_max(most, wanted * (float)(b->flags[i] & HORDE_RESTING) * (1.0F / HORDE_RESTING));
        float length = horde_clamp(found->room[i] * FOLLOW * tick, 0, most);

        float aside = horde_clamp(found->sidestep[i] * (SIDESTEP / INT8_MAX), -MAX_SIDESTEP, MAX_SIDESTEP);
        aside *= horde_min(wanted, radii * SIDESTEP_REACH * tick) * hurry_of(b, i);

        float overlap = b->overlap[i] = -0.5F * b->overlap[i];
        float crush = horde_clamp(10 * overlap - 2.5F * hurry_of(b, i), 0, 1);
        float keep = crush * (float)(1 - b->thrown[i]) * CRUSH_MOMENTUM;
        horde_xz step = {b->step_x[i] * length - b->way_z[i] * aside - found->out_x[i] * tick + b->chord_x[i] * keep,
                         b->step_z[i] * length + b->way_x[i] * aside - found->out_z[i] * tick + b->chord_z[i] * keep};
        /* Even one that holds its place steps out of an overlap. */
        float scale = horde_min(horde_max(b->stride[i], b->radius[i] * seconds) / (horde_xz_length(step) + 1e-20F), 1);
        b->step_x[i] = step.x * scale;
        b->step_z[i] = step.z * scale;
    }
}

HORDE_MULTIVERSION(horde_steer_avoid)
void horde_steer_avoid(horde_batch_of_agents *batch) {
    findings found;
    bend_ways(batch);
    look_around(batch, &found);
    take_steps(batch, &found);
}

/* A game that does everything at random, and a plain model of what should come of it. The model knows pieces, sockets
 * and masks by name and clips by their PUPPET_ numbers, so it need not be told how an asset numbers them. */
#ifndef HORDE_TESTS_SOAK_SOAK_H
#define HORDE_TESTS_SOAK_SOAK_H

#include "crowd/model.h"
#include "soak/pair.h"

enum {
    MAX_MEMBERS = 600, /* enough for the index to split cells */
    GOALS = 3,
    BLOCKS = 6
};

/* Seconds in which the world steers every agent. */
#define TWO_TICKS 0.21

/* What plays on a whole body, or above a mask. */
typedef struct player {
    model_instance *clips;
    uint64_t expected, heard; /* hashes of its events */
} player;

typedef struct member {
    horde_id id; /* 0 in a free place. One that was removed keeps it until its events have been polled. */
    bool alive;
    int crowd;
    player body, above;
    uint32_t mute;

    const char *mask; /* NULL unless `above` plays */
    bool releases;    /* the mask stops when its clip ends */
    double weight, weight_rate;
    float aim;

    struct member *parent;
    const char *socket;
    double attached_at;
    double position[3], velocity[3], turn_rate; /* the position of one that is attached is its offset */

    uint32_t layers;
    bool pieces[2], yellow;
    float custom[4];

    bool agent;
    bool gaited; /* the world has played clips on it, which the model does not follow */
    horde_id goal;
    double placed_at; /* from when its instance should be where the agent is */
} member;

typedef struct soak {
    pair games;
    test_random random;
    double time;
    member members[MAX_MEMBERS];
    uint32_t member_end, population, wanted_population;
    model_world clocks[CROWDS];
    bool left_muted[CROWDS]; /* the marker "left" */
    horde_id goals[GOALS], blocks[BLOCKS];
    float boxes[BLOCKS][4];
    double last_orphan; /* when an agent's instance was last removed */
    size_t events, arrivals;
} soak;

extern const char *const piece_names[2];

static inline horde_crowd *crowd_in(const game *on, const member *who) {
    return on->crowds[who->crowd];
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `who` is declared */
#define EACH_MEMBER(self, who)                                                                                         \
    for (member *who = next_member(self, (self)->members); (who); (who) = next_member(self, (who) + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

/* ---- members.c ---- */

/* The first that is alive, from this one on; or NULL. */
member *next_member(soak *self, member *from);
const horde_asset *asset_in(soak *self, int crowd);
/* From a PUPPET_ number to the one in a crowd's asset. */
uint32_t clip_in(soak *self, int crowd, uint32_t clip);
bool is_seen(const member *who, uint32_t layers);
/* `name` is NULL for an end. */
uint64_t hash_event(uint64_t hash, const char *name);
/* Also with 0 seconds, after any change to what it plays. */
void advance_member(soak *self, member *who, double seconds);
void play_on_member(soak *self, member *who, horde_play_desc play, const char *mask);
void stop_members_mask(member *who, double fade);
/* For one that no longer hangs or is steered: it stands where the calm game has it. */
void leave_standing(soak *self, member *who);

/* ---- changes.c and steering.c: one call at random, on both games and on the model ---- */

/* Up to MAX_LISTED members of one crowd. */
typedef struct group {
    int crowd;
    size_t count;
    member *members[MAX_LISTED];
    horde_id ids[MAX_LISTED];
} group;

group pick_group(soak *self, int crowd, bool (*fits)(const member *));
void place_group(soak *self, const group *some, horde_property property);
void change_population(soak *self);
void change_crowds(soak *self);
void change_world(soak *self);
void step_world(soak *self, double seconds);

/* ---- checks.c ---- */

void check_members(soak *self);
/* Queries, culls and uploads one crowd of the troubled game. */
void check_searches(soak *self, int crowd);
void check_events(soak *self);

#endif

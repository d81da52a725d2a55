/* Three crowds whose instances hang on one another at random, and a model of who hangs on whom.
 * Each crowd has a twin that gets the same calls but for place, so a twin's poses and sockets are the asset's own. */
#ifndef HORDE_TESTS_SUPPORT_FAMILY_H
#define HORDE_TESTS_SUPPORT_FAMILY_H

#include "support/counting_host.h"
#include "support/play.h"

enum {
    FAMILY_CROWDS = 3,
    FAMILY_MEMBERS = 36,
    FAMILY_ASSETS = 3,
    FAMILY_NOBODY = -1
};

/* Puppets whose sockets turn and stretch. Number 0 has "tip" and "left". Number 1 stores bones, has its clips and
 * sockets in another order, and its "left" is mirrored. Number 2 has only "tip", and no masks. */
horde_asset *family_asset(int number);

/* Member i is in crowd i % FAMILY_CROWDS. */
typedef struct family_member {
    horde_id id, twin;
    const char *socket;
    int parent; /* a member, or FAMILY_NOBODY */
    horde_transform offset;
    uint32_t layers;
} family_member;

typedef struct family {
    test_random random;
    host_counts counts;
    bool starved; /* refuse memory to some calls */
    horde_asset *assets[FAMILY_ASSETS];
    horde_crowd *crowds[FAMILY_CROWDS], *twins[FAMILY_CROWDS];
    family_member members[FAMILY_MEMBERS];
    int cycles, too_deep, out_of_memory; /* refusals so far */
} family;

/* `self` starts zeroed, and must not move. */
void family_open(family *self, uint64_t seed);
/* Fails on a leak. */
void family_close(family *self);
/* Makes one call at random, and checks its result. */
void family_step(family *self);
/* Destroys a crowd, and fills a new one. */
void family_replace_crowd(family *self, int crowd);

/* What the model expects, from the asset's space to the world. */
horde_affine family_matrix(family *self, int member);
bool family_hidden(const family *self, int member);
int family_depth(const family *self, int member);

#endif

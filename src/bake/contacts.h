/* Where a mesh may touch the ground during a clip. The mesh is split into limbs, one for each joint, and each is
 * followed by its lowest point, which rolls from heel to toe as a real contact does. */
#ifndef HORDE_BAKE_CONTACTS_H
#define HORDE_BAKE_CONTACTS_H

#include "bake/sampler.h"

enum {
    HORDE_MAX_LIMBS = 256,
    HORDE_LIMB_PROBES = 26,
    HORDE_MAX_CONTACT_SAMPLES = 1024
};

/* The points that one joint moves most. A few outermost ones stand for them all. */
typedef struct horde_limb {
    uint32_t probes[HORDE_LIMB_PROBES];
    uint32_t probe_count;
    float rest_height; /* of its lowest point */
} horde_limb;

typedef struct horde_limbs {
    horde_limb *items;
    uint32_t count;
} horde_limbs;

/* Keeps the HORDE_MAX_LIMBS that are lowest at rest. The job owns the memory. */
horde_status horde_find_limbs(horde_job *job, const horde_skinned_mesh *skin, horde_limbs *limbs);

/* A limb's lowest point between two sampled poses. Lengths are fractions of the mesh's size. */
typedef struct horde_contact {
    float height;
    float move[2]; /* along X and Z */
} horde_contact;

typedef struct horde_contacts {
    horde_contact *items; /* [limb * sample_count + sample] */
    uint32_t limb_count, sample_count;
    double interval; /* seconds between samples */
} horde_contacts;

/* Samples a clip that has a duration; of a very long one, only the start. Gives no samples if a pose is out of range or
 * the work limit is exceeded. Returns false if memory runs out. The caller frees `items`, even then. */
bool horde_sample_contacts(const horde_skinned_mesh *skin, const horde_limbs *limbs, const horde_baked_clip *clip,
                           horde_contacts *contacts);

#endif

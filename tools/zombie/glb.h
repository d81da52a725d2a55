#ifndef ZOMBIE_GLB_H
#define ZOMBIE_GLB_H

#include "clips.h"
#include "mesh.h"

typedef struct material {
    const char *name;
    vec3s color, glow;     /* linear. The colour multiplies the vertices', and zero means white. */
    bool glows_in_places;  /* only where mesh_make_glow says */
    int variant, replaces; /* in that variant, counted from 1, it takes the place of another material */
} material;

/* Lists end with a zeroed element. */
typedef struct model {
    void (*build)(mesh *body);
    const char *const *pieces; /* the names of its meshes */
    const material *materials;
    const char *const *variants; /* may be NULL */
    const clip *const *clips;    /* NULL: it has no skeleton */
    uint8_t glow_texel[3];       /* sRGB */
} model;

/* Writes binary glTF. On failure it returns false, and errno says why. */
bool glb_write(const char *path, const model *source);

#endif

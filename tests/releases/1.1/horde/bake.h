/* Bakes model files into a .horde asset. Needs no GPU. The conventions are those of horde.h. */
#ifndef HORDE_BAKE_H
#define HORDE_BAKE_H

#include <horde/horde.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum horde_bake_loop {
    HORDE_BAKE_LOOP_AUTO = 0, /* loops if its last pose equals its first */
    HORDE_BAKE_LOOP_YES = 1,
    HORDE_BAKE_LOOP_NO = 2
} horde_bake_loop;

typedef struct horde_bake_marker {
    const char *name;
    float time; /* seconds into the trimmed clip */
} horde_bake_marker;

/* Settings for a clip. Where several entries fit one clip, the fields that later ones set win. */
typedef struct horde_bake_clip {
    const char *source; /* the clip's name in the inputs or its new name, digits for its index, or "*" for all */
    const char *name;   /* default: unchanged. Each different name given to one source makes a clip of its own. */
    float from, to;     /* trims, in seconds from the first key; `to` defaults to the end */
    horde_bake_loop loop;
    bool in_place; /* takes the root motion out, reports it as horde_clip.ground_velocity, and centres the clip */
    const horde_bake_marker *markers;
    size_t marker_count;
    uint64_t reserved[4];
} horde_bake_clip;

typedef struct horde_names {
    const char *const *names;
    size_t count;
} horde_names;

/* Where a dye goes. Give a slot, a mask or both. Entries for meshes win over those for materials, then later ones. */
typedef struct horde_bake_dye {
    const char *target; /* a mesh, its node or a material; "mesh:" or "material:" before the name says which */
    uint32_t slot;      /* from 1 to HORDE_DYE_SLOTS: dyes all of the target that the mask leaves */
    const char *mask;   /* the path of an image whose red, green, blue and alpha mark slots 1 to 4 */
    uint64_t reserved[4];
} horde_bake_dye;

/* A base texture of a variant. Entries with the same name make one variant. */
typedef struct horde_bake_variant {
    const char *name;
    const char *image;  /* a path */
    const char *target; /* as in horde_bake_dye; default: all that shows the model's main texture */
    uint64_t reserved[4];
} horde_bake_variant;

/* Lets a second clip play on all that hangs from a joint. Of entries with the same name, the last wins. */
typedef struct horde_bake_mask {
    const char *name;
    const char *joint; /* it stays with the clip below, and is the pivot of an aim */
    uint64_t reserved[4];
} horde_bake_mask;

/* Plays a second clip's channels as part of a clip. Files often keep a clip for each object that moves. */
typedef struct horde_bake_merge {
    const char *clip;
    const char *with; /* it wins where both move the same thing, and is no longer a clip of its own */
    uint64_t reserved[4];
} horde_bake_merge;

/* A file in memory. */
typedef struct horde_bake_file {
    const char *path; /* as an option gives it, or the model's folder and then what the model says, with slashes */
    const void *bytes;
    size_t size;
    uint64_t reserved[2];
} horde_bake_file;

typedef enum horde_bake_retarget {
    HORDE_BAKE_RETARGET_AUTO = 0, /* only the clips of a skeleton that differs from the model's */
    HORDE_BAKE_RETARGET_ON = 1,
    HORDE_BAKE_RETARGET_OFF = 2
} horde_bake_retarget;

/* Says which joint is a humanoid's bone, in every input that has a joint of that name. Later entries win. */
typedef struct horde_bake_bone {
    const char *bone; /* as VRM names it: "hips", "leftUpperArm" and so on */
    const char *joint;
    uint64_t reserved[4];
} horde_bake_bone;

/* A base texture in place of a material's own, or of its plain colour. Of entries for one material, the last wins. */
typedef struct horde_bake_texture {
    const char *material; /* or else a mesh, as in horde_bake_dye */
    const char *image;    /* a path */
    uint64_t reserved[4];
} horde_bake_texture;

/* More options of a bake, which horde_bake_desc has no room for. */
typedef struct horde_bake_extras {
    horde_names pieces; /* meshes that each instance wears or not, by mesh or node name */
    const horde_bake_dye *dyes;
    size_t dye_count;
    const horde_bake_variant *variants;
    size_t variant_count;
    bool no_variety; /* every piece is always worn; dyes and variants are left out, even the model's own */
    const horde_bake_mask *masks;
    size_t mask_count;
    const horde_bake_texture *textures;
    size_t texture_count;
    uint64_t texture_budget; /* bytes on the GPU, with mipmaps; default 16 MiB, or no limit with `raw_textures` */
    bool raw_textures;       /* no image is compressed */
    const horde_bake_merge *merges;
    size_t merge_count;
    const horde_bake_bone *bones; /* for skeletons whose names retargeting does not know */
    size_t bone_count;
    horde_bake_retarget retarget; /* of the clips that further inputs lend */
    float scale;                  /* in place of a height; default 1 */
    float turn;                   /* degrees about Y, counter-clockwise from above */

    /* With either of these, the bake reads nothing from disk. `read_file` is asked, on the calling thread, for paths
     * that `files` lacks, and returns false if it has none. Its bytes must last until it is called again. */
    const horde_bake_file *files;
    size_t file_count;
    bool (*read_file)(void *user, const char *path, const void **bytes, size_t *size);

    /* Set what this points to, from a callback, another thread or a signal handler, and the bake soon fails with
     * HORDE_ERROR_CANCELLED. */
    const volatile uint32_t *cancel;
    uint64_t reserved[31];
} horde_bake_extras;

typedef enum horde_bake_message {
    HORDE_BAKE_NOTE = 0,
    HORDE_BAKE_WARNING = 1
} horde_bake_message;

typedef struct horde_bake_desc {
    horde_names inputs; /* paths: the model, then files that lend it their clips */
    const char *recipe; /* the path of a JSON file with these same options; those set here win */

    const horde_bake_clip *clips; /* settings for some clips */
    size_t clip_count;
    horde_names keep_clips; /* keep only these, named as in horde_bake_clip.source */

    horde_names meshes;      /* keep only these, by mesh or node name */
    horde_names skip_meshes; /* leave these out */
    horde_names sockets;     /* joints or nodes that the game can ask for */

    float height;            /* of the character; default: the model's own */
    float tolerance;         /* percent of the character's longest side; default 1 */
    float frames_per_second; /* even spacing, in place of a tolerance */
    horde_store store;
    uint64_t budget; /* for horde_asset_info.animation_bytes */

    bool no_levels;           /* the full mesh only */
    bool keep_order;          /* vertices and triangles stay as in the file: unwelded, and slower to draw */
    bool allow_outside_files; /* let the model name files outside its own folder */
    uint32_t threads;         /* default: all cores. The result does not depend on it. */

    /* These are called on the calling thread. `done` goes from 0 to 1. */
    void (*on_message)(void *user, horde_bake_message kind, const char *text);
    void (*on_progress)(void *user, float done);
    /* Shows what horde_bake_to_file wrote; the asset is good during the call only. */
    void (*on_written)(void *user, const horde_asset *asset);
    void *user;

    /* A path that the caller will write to. If the model needs that file, as a texture say, the bake fails.
     * horde_bake_to_file sets it for itself. */
    const char *output;
    HORDE_POINTER_PADDING()
    const horde_bake_extras *extras; /* or NULL */
    uint64_t reserved[6];
} horde_bake_desc;

/* Returns an asset as horde_asset_load would, or NULL. */
HORDE_API horde_asset *horde_bake(const horde_bake_desc *desc, horde_error *error);
/* Writes a .horde file. On failure, a file that was already there is untouched. */
HORDE_API horde_status horde_bake_to_file(const horde_bake_desc *desc, const char *path, horde_error *error);

#ifdef __cplusplus
}
#endif

#endif

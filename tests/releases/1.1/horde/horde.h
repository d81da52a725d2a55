/* Horde's runtime: baked characters, crowds of them, and what each camera sees of them. Needs libc alone.
 *
 * Space is right-handed with Y up, matrices are column-major and quaternions are x, y, z, w. Colours are linear.
 *
 * A `_desc` pointer may be NULL, and a zero field picks its default. Start such structs from `{0}`: their `reserved`
 * fields must be zero, and are where later releases add options. Structs that the library owns grow at the end.
 *
 * A call that can fail takes a `horde_error *` last, which may be NULL, and changes nothing when it fails.
 *
 * Assets and sprites never change, so any number of threads may read them. A crowd, with its views, belongs to one
 * thread at a time, but see horde_crowd_update.
 *
 * The same changes to a crowd give the same ids, poses, events and answers, in the same order, whatever was culled,
 * drawn, asked or saved between them, and on any number of threads. */
#ifndef HORDE_HORDE_H
#define HORDE_HORDE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(HORDE_BUILDING_SHARED)
#define HORDE_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define HORDE_API __attribute__((visibility("default")))
#else
#define HORDE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define HORDE_VERSION "1.1.0"

/* Beside a pointer that has taken the place of a reserved uint64_t, so that the struct keeps its layout. */
#if UINTPTR_MAX > UINT32_MAX
#define HORDE_POINTER_PADDING()
#else
#define HORDE_POINTER_PADDING() uint32_t pointer_padding;
#endif

/* No such clip, socket or image. */
#define HORDE_NONE UINT32_MAX

/* The version of the library that is running. */
HORDE_API const char *horde_version(void);

/* ---- Errors, memory and threads ---- */

typedef enum horde_status {
    HORDE_OK = 0,
    HORDE_ERROR_ARGUMENT = 1,
    HORDE_ERROR_STALE_ID = 2,
    HORDE_ERROR_MEMORY = 3,
    HORDE_ERROR_IO = 4,
    HORDE_ERROR_FORMAT = 5,      /* damaged, cut short, or another kind of file */
    HORDE_ERROR_UNSUPPORTED = 6, /* valid, but needs something that this release lacks */
    HORDE_ERROR_LIMIT = 7,       /* over a documented limit or a budget */
    HORDE_ERROR_GRAPHICS = 8,
    HORDE_ERROR_CANCELLED = 9 /* a bake that its caller stopped */
} horde_status;

typedef struct horde_error {
    horde_status status;
    char message[1020];
} horde_error;

/* What the host lends. Zero means malloc and the calling thread. */
typedef struct horde_host {
    /* Like realloc, aligned to 16 bytes; a `new_size` of 0 frees. Called on the calling thread only. */
    void *(*reallocate)(void *user, void *memory, size_t old_size, size_t new_size);
    /* Calls `task(context, i)` once for each i below `count`, on any threads, and returns when all are done. */
    void (*parallel_for)(void *user, uint32_t count, void (*task)(void *context, uint32_t index), void *context);
    void *user;
} horde_host;

/* ---- Assets ---- */

typedef struct horde_asset horde_asset;

typedef struct horde_asset_desc {
    horde_host host;
    /* horde_asset_open uses the bytes in place. They must be aligned to 16, and outlive the asset unchanged. */
    bool borrow;
    uint64_t reserved[4];
} horde_asset_desc;

typedef enum horde_store {
    HORDE_STORE_AUTO = 0, /* when baking only */
    HORDE_STORE_VERTICES = 1,
    HORDE_STORE_BONES = 2
} horde_store;

typedef struct horde_bounds {
    float min[3], max[3];
} horde_bounds;

typedef struct horde_clip {
    const char *name;
    float start;    /* the first key's time in the source, in seconds; the clip's own time starts at 0 */
    float duration; /* seconds; 0 for a still pose */
    bool loop;      /* loops unless told otherwise */
    uint32_t frame_count;
    float error;              /* the largest measured, in percent of horde_asset_info.size */
    horde_bounds bounds;      /* holds every pose */
    float radius;             /* of the sphere about the origin that holds every pose */
    float ground_velocity[3]; /* units a second: the root motion that was taken out, or else what the feet imply */
} horde_clip;

typedef struct horde_marker {
    const char *name;
    uint32_t clip;
    float time; /* seconds into the clip */
} horde_marker;

/* A drawn vertex. Its position and normal are those of an animated vertex, which several may share. */
typedef struct horde_vertex {
    uint32_t animated;
    float uv[2];
    uint16_t color[4]; /* 65535 is 1 */
} horde_vertex;

/* The triangles of one level that share a material; counter-clockwise from the front. */
typedef struct horde_part {
    uint32_t material;
    uint32_t index_count;
    uint32_t first_index;       /* these indices name drawn vertices */
    uint32_t first_depth_index; /* the same triangles; these name animated vertices, one for each position */
} horde_part;

/* A mesh level. Level 0 is the full mesh; later ones have fewer triangles and no less error. */
typedef struct horde_level {
    uint32_t first_part, part_count;
    uint32_t first_vertex, vertex_count;
    uint32_t triangle_count;
    float error; /* over the poses of all clips, in percent of horde_asset_info.size */
} horde_level;

typedef enum horde_wrap {
    HORDE_WRAP_REPEAT = 0,
    HORDE_WRAP_CLAMP = 1,
    HORDE_WRAP_MIRROR = 2
} horde_wrap;

/* How a texture is filtered where it is drawn smaller than it is. With none of these, it is trilinear. */
enum {
    HORDE_MINIFY_NEAREST = 1,        /* one pixel of a level, not a blend of four */
    HORDE_MINIFY_NEAREST_MIPMAP = 2, /* one level, not a blend of two */
    HORDE_MINIFY_NO_MIPMAPS = 4      /* always the full image */
};

typedef struct horde_texture {
    uint32_t image;         /* or HORDE_NONE */
    uint8_t wrap_u, wrap_v; /* horde_wrap */
    uint8_t nearest;        /* 1: magnify without filtering */
    uint8_t minify;         /* HORDE_MINIFY_ bits */
} horde_texture;

enum {
    HORDE_MATERIAL_DOUBLE_SIDED = 1,
    HORDE_MATERIAL_MASKED = 2, /* alpha below alpha_cutoff is a hole */
    HORDE_MATERIAL_UNLIT = 4
};

typedef struct horde_material {
    float base_color[4];
    float emissive[3];
    float alpha_cutoff;
    float normal_scale;
    uint32_t flags;
    horde_texture base_texture, normal_texture, emissive_texture;
    /* Column-major 3x2 matrices from a vertex's UV, which fits the base texture, to that of the other two. */
    float normal_transform[6], emissive_transform[6];
} horde_material;

/* How an image is stored. The block formats are also known as DXT1, DXT5 and RGTC2. */
typedef enum horde_image_format {
    HORDE_IMAGE_RGBA = 0,
    HORDE_IMAGE_BC1 = 1, /* opaque colours */
    HORDE_IMAGE_BC3 = 2, /* colours and alpha */
    HORDE_IMAGE_BC5 = 3  /* the X and Y of unit normals; never sRGB */
} horde_image_format;

/* RGBA, 8 bits each, top row first, however it is stored. Base and emissive textures read it as sRGB. */
typedef struct horde_image {
    uint32_t width, height;
    const uint8_t *pixels;
} horde_image;

enum {
    HORDE_MAX_PIECES = 64,
    HORDE_MAX_VARIANTS = 64, /* the default one included */
    HORDE_MAX_MASKS = 8,     /* beside the whole body */
    HORDE_DYE_SLOTS = 4
};

/* Where a material takes dye. A dye replaces the base colour with its own, times the base's brightest channel. */
typedef struct horde_dyeing {
    uint32_t slot; /* that dyes all of it, from 1 to HORDE_DYE_SLOTS; or 0 */
    /* Its red, green, blue and alpha are how much of slots 1 to 4 a place takes. It has the base texture's UVs. */
    horde_texture mask;
} horde_dyeing;

typedef struct horde_asset_info {
    horde_store store;
    float size; /* the longest side of rest_bounds */
    horde_bounds rest_bounds;
    horde_bounds bounds;      /* holds every pose of every clip */
    uint64_t animation_bytes; /* on the GPU */
    uint32_t animated_vertex_count, frame_count, joint_count;
    uint32_t clip_count, marker_count, socket_count;
    uint32_t level_count, part_count, vertex_count, index_count, material_count, image_count;
    const horde_level *levels;
    const horde_part *parts;
    const horde_vertex *vertices;
    const uint32_t *indices;
    const horde_material *materials;
    const horde_image *images;
    /* Variant 0 is the model's own look, and mask 0 the whole body, so those two counts are at least 1. */
    uint32_t piece_count, variant_count, mask_count;
    const uint32_t *part_pieces; /* each part's piece, or HORDE_NONE if all wear it; NULL without pieces */
    const horde_dyeing *dyeings; /* one for each material; NULL if nothing takes dye */
    /* The material that stands in for another: [(variant - 1) * material_count + material]. NULL without variants. */
    const uint32_t *variant_materials;
} horde_asset_info;

typedef enum horde_name_kind {
    HORDE_NAME_CLIP = 0,
    HORDE_NAME_SOCKET = 1,
    HORDE_NAME_PIECE = 2,
    HORDE_NAME_VARIANT = 3, /* number 0 is "default" */
    HORDE_NAME_MASK = 4,    /* number 0 is "body" */
    /* What the model had, which the baker's options can name. Their numbers mean nothing to a crowd. */
    HORDE_NAME_MESH = 5,
    HORDE_NAME_JOINT = 6,
    HORDE_NAME_MATERIAL = 7
} horde_name_kind;

/* Both check the whole file, and return NULL if it is not sound. The path is UTF-8. */
HORDE_API horde_asset *horde_asset_load(const char *path, const horde_asset_desc *desc, horde_error *error);
HORDE_API horde_asset *horde_asset_open(const void *bytes, size_t size, const horde_asset_desc *desc,
                                        horde_error *error);
/* Every destroy function accepts NULL. Destroy an object after those that were made from it. */
HORDE_API void horde_asset_destroy(horde_asset *asset);

HORDE_API const horde_asset_info *horde_asset_get_info(const horde_asset *asset);
/* These return NULL past the end. */
HORDE_API const horde_clip *horde_asset_get_clip(const horde_asset *asset, uint32_t clip);
HORDE_API const horde_marker *horde_asset_get_marker(const horde_asset *asset, uint32_t marker);
HORDE_API const char *horde_asset_get_socket_name(const horde_asset *asset, uint32_t socket);
HORDE_API const char *horde_asset_get_name(const horde_asset *asset, horde_name_kind kind, uint32_t index);
/* These return HORDE_NONE for an unknown name. The error lists the names that there are. */
HORDE_API uint32_t horde_asset_find(const horde_asset *asset, horde_name_kind kind, const char *name,
                                    horde_error *error);
HORDE_API uint32_t horde_asset_find_clip(const horde_asset *asset, const char *name);
HORDE_API uint32_t horde_asset_find_socket(const horde_asset *asset, const char *name);

/* Writes three floats for each animated vertex to `positions` and `normals`; either may be NULL.
 * `seconds` is clamped to the clip. */
HORDE_API horde_status horde_asset_pose(const horde_asset *asset, uint32_t clip, double seconds, float *positions,
                                        float *normals, horde_error *error);

/* ---- Sprites: the far crowd ---- */

typedef struct horde_sprites horde_sprites;

typedef struct horde_sprites_desc {
    horde_host host;
    /* Bytes, on the GPU; the resolution is the highest that fits. The default is 16 MiB, grows to about 64 for an asset
     * with many poses, and leaves out what lies under pieces. */
    size_t budget;
    float frames_per_second; /* default: 12, and frames that look alike are stored once */
    uint32_t directions;     /* around the lowest ring; default 16 */
    uint32_t max_resolution; /* texels along horde_asset_info.size; default 64 */
    uint64_t reserved[4];
} horde_sprites_desc;

typedef struct horde_sprites_info {
    uint64_t bytes;
    float texel_size; /* in the asset's units */
    float error;      /* from showing the nearest direction and frame, in percent of horde_asset_info.size */
    uint32_t frame_count, view_count;
    uint64_t file_bytes; /* what horde_sprites_save writes */
} horde_sprites_info;

HORDE_API horde_sprites *horde_sprites_create(const horde_asset *asset, const horde_sprites_desc *desc,
                                              horde_error *error);
HORDE_API void horde_sprites_destroy(horde_sprites *sprites);
HORDE_API const horde_sprites_info *horde_sprites_get_info(const horde_sprites *sprites);

/* Writes horde_sprites_info.file_bytes to `bytes`, which has room for `size`. */
HORDE_API horde_status horde_sprites_save(const horde_sprites *sprites, void *bytes, size_t size, horde_error *error);
/* These take what it wrote, as an asset's calls do. Sprites of any other asset are HORDE_ERROR_ARGUMENT, and those of a
 * release that stores them in another way HORDE_ERROR_UNSUPPORTED: make them again. */
HORDE_API horde_sprites *horde_sprites_load(const horde_asset *asset, const char *path, const horde_asset_desc *desc,
                                            horde_error *error);
HORDE_API horde_sprites *horde_sprites_open(const horde_asset *asset, const void *bytes, size_t size,
                                            const horde_asset_desc *desc, horde_error *error);

/* Makes the same sprites as horde_sprites_create, a little at a time. Destroy it before its asset. Once one of its
 * calls has failed, so do the rest. */
typedef struct horde_sprite_builder horde_sprite_builder;

HORDE_API horde_sprite_builder *horde_sprite_builder_create(const horde_asset *asset, const horde_sprites_desc *desc,
                                                            horde_error *error);
HORDE_API void horde_sprite_builder_destroy(horde_sprite_builder *builder);
/* Does as much as a desktop core does in about `milliseconds`, and always something. It counts work, and reads no
 * clock. `progress` may be NULL; it rises from 0, and is 1 only when nothing is left. */
HORDE_API horde_status horde_sprite_builder_step(horde_sprite_builder *builder, double milliseconds, float *progress,
                                                 horde_error *error);
/* Does whatever is left, and hands the sprites over, once. They may outlive the builder. */
HORDE_API horde_sprites *horde_sprite_builder_finish(horde_sprite_builder *builder, horde_error *error);

/* ---- Crowds ---- */

typedef struct horde_crowd horde_crowd;

/* An instance. Never 0, never given out twice by one crowd, and below 2^53, so a double holds it. */
typedef uint64_t horde_id;

typedef struct horde_crowd_desc {
    horde_host host;
    uint32_t capacity;            /* instances to make room for at once; the crowd grows past it */
    const horde_sprites *sprites; /* of the same asset; without them the far crowd uses the coarsest mesh */
    uint64_t reserved[4];
} horde_crowd_desc;

typedef enum horde_mode {
    HORDE_MODE_DEFAULT = 0, /* as the clip was baked */
    HORDE_MODE_LOOP = 1,
    HORDE_MODE_ONCE = 2,   /* holds its last pose until it is played, or given a speed or phase that leads back */
    HORDE_MODE_THEN = 3,   /* once, and then `next_clip` in its default mode */
    HORDE_MODE_RELEASE = 4 /* with a mask only: once, and then the mask stops, over `next_fade` */
} horde_mode;

typedef struct horde_play_desc {
    uint32_t clip;
    horde_mode mode;
    /* Where to start, from 0 to 1. A one-shot that runs backwards starts at its end when this is 0. */
    float phase;
    bool in_step; /* add the outgoing clip's phase to `phase` */
    float fade;   /* seconds */
    float speed;  /* default: the instance's speed, which starts at 1 */
    uint32_t next_clip;
    float next_fade; /* seconds */
    /* Plays above this mask's joint only, at a default speed of 1. The rest keeps its clip. 0 is the whole body. */
    uint32_t mask;
    uint32_t reserved[3];
} horde_play_desc;

typedef struct horde_transform {
    float position[3];
    float rotation[4]; /* all zero: none */
    float scale[3];    /* all zero: 1, but all -0.0 is a true 0, and that is how 0 reads. A negative one mirrors. */
} horde_transform;

/* All that a steered character changes at once. It stands upright, and follows an arc until it is told otherwise. */
typedef struct horde_motion {
    float position[3], yaw;
    float velocity[3], turn_rate;
} horde_motion;

/* What sets an instance apart from the others. Each of these takes no memory until an instance has one. */
typedef struct horde_look {
    uint64_t pieces; /* a bit for each piece that it wears */
    uint32_t variant;
    uint32_t layers; /* a camera or a query sees it if they share a bit; default 1 */
    /* For each slot: red, green, blue, and a strength, all from 0 to 1. A strength of 0 leaves the slot undyed. */
    float dyes[HORDE_DYE_SLOTS][4];
    float custom[4]; /* for the host's shaders */
    bool hidden;     /* on no layer at all */
    uint64_t reserved[4];
} horde_look;

typedef struct horde_spawn_desc {
    horde_transform transform;
    float yaw;         /* a further turn about Y, in radians; 0 leaves +Z at +Z, and pi/2 turns it to +X */
    float velocity[3]; /* units a second */
    float tint[3];     /* all zero: white */
    horde_play_desc play;
    uint64_t user;
    const horde_look *look; /* may be NULL */
    HORDE_POINTER_PADDING()
    float turn_rate; /* as HORDE_TURN_RATE */
    uint32_t reserved[1];
} horde_spawn_desc;

/* What can be set on an instance and read back, with the number of floats that it takes. */
typedef enum horde_property {
    HORDE_TRANSFORM = 0, /* 10: a horde_transform */
    HORDE_POSITION = 1,  /* 3 */
    HORDE_ROTATION = 2,  /* 4 */
    HORDE_YAW = 3,       /* 1: the whole rotation, as a turn about Y */
    HORDE_SCALE = 4,     /* 3 */
    HORDE_VELOCITY = 5,  /* 3 */
    HORDE_TINT = 6,      /* 3: 0 to 15, multiplies the colour */
    HORDE_SPEED = 7,     /* 1: 0 pauses, below 0 reverses */
    HORDE_PHASE = 8,     /* 1: how far through the clip it is, from 0 to 1; setting it fires no events */
    /* These are as in horde_look. */
    HORDE_CUSTOM = 9,   /* 4 */
    HORDE_PIECES = 10,  /* one uint64_t */
    HORDE_VARIANT = 11, /* one uint32_t */
    HORDE_DYES = 12,    /* 16 */
    HORDE_LAYERS = 13,  /* one uint32_t; 0 hides it from every camera and query */
    /* 2: a yaw, and a pitch that raises +Z, in radians. They turn all that is above the joint of the mask that the
     * instance played last, or else of mask 1, about the instance's own axes. */
    HORDE_AIM = 14,
    /* 1 each: of the clip that plays with a mask. Without one, they read as 0 and setting them does nothing. */
    HORDE_MASK_SPEED = 15,
    HORDE_MASK_PHASE = 16,
    HORDE_PLACE = 17, /* 4: a position and a yaw. For many at once, this and HORDE_MOTION are the fastest. */
    /* 1: radians a second about the world's Y, within +-HORDE_MAX_SPEED. It turns the velocity too. */
    HORDE_TURN_RATE = 18,
    HORDE_MOTION = 19, /* 8: a horde_motion */
    HORDE_MUTE = 20    /* one uint32_t: the HORDE_MUTE_ bits of the events that it does not fire */
} horde_property;

enum {
    HORDE_MUTE_MARKERS = 1,
    HORDE_MUTE_ENDS = 2
};

typedef struct horde_instance {
    uint32_t clip;
    horde_mode mode;
    double time; /* seconds into the clip */
    bool ended;  /* a one-shot that is holding */
    float fade;  /* the clip's weight in the pose: below 1 while it fades in */
    uint64_t user;
    uint32_t mask;     /* that the instance plays a second clip with, or 0 */
    float mask_weight; /* of that clip over the one below: less than 1 while the mask fades in or out */
    uint64_t reserved[3];
} horde_instance;

typedef struct horde_crowd_info {
    const horde_asset *asset;
    const horde_sprites *sprites;
    uint32_t asset_version; /* goes up with each horde_crowd_set_asset */
    uint32_t count;
    uint32_t fading_count;
    double time; /* seconds on the crowd's clock */
    float speed;
    uint64_t cpu_bytes;   /* views included */
    uint64_t lost_events; /* see horde_crowd_poll */
} horde_crowd_info;

HORDE_API horde_crowd *horde_crowd_create(const horde_asset *asset, const horde_crowd_desc *desc, horde_error *error);
HORDE_API void horde_crowd_destroy(horde_crowd *crowd);
/* As of this call; good until the next. */
HORDE_API const horde_crowd_info *horde_crowd_get_info(horde_crowd *crowd);

/* Swaps the asset, or just the sprites (which may be NULL), under a live crowd. Instances keep their phase and find
 * their clip, pieces and variant by name, or else take number 0 or go without. The old asset may be destroyed
 * afterwards. */
HORDE_API horde_status horde_crowd_set_asset(horde_crowd *crowd, const horde_asset *asset, const horde_sprites *sprites,
                                             horde_error *error);

/* Moves the clocks on by `seconds` (0 or more). It costs nothing for an instance, unless that has come to the end of
 * a clip or a fade. */
HORDE_API horde_status horde_crowd_advance(horde_crowd *crowd, double seconds, horde_error *error);

/* Does all that the next query would do first. From then until this crowd, or one that attachments have joined to it,
 * is changed, advanced, polled or culled, any number of threads may ask it at once: by a query, by _has or _list, or
 * by any _get call but _get_info. */
HORDE_API horde_status horde_crowd_update(horde_crowd *crowd, horde_error *error);

/* Gives back the memory that the present instances do not need. An id names a slot, so it keeps every slot up to the
 * last that is in use. It changes which ids later instances get. A large crowd does this by itself, down to its first
 * `capacity`, once three quarters of it can go. */
HORDE_API horde_status horde_crowd_trim(horde_crowd *crowd, horde_error *error);

/* The `_many` calls do all of their work or none. Strides are in bytes, and a stride of 0 repeats one value.
 * Results must not overlap. */

/* Returns 0 on failure. */
HORDE_API horde_id horde_crowd_spawn(horde_crowd *crowd, const horde_spawn_desc *desc, horde_error *error);
/* `ids` may be NULL. */
HORDE_API horde_status horde_crowd_spawn_many(horde_crowd *crowd, const horde_spawn_desc *descs, size_t count,
                                              size_t stride, horde_id *ids, horde_error *error);
HORDE_API horde_status horde_crowd_remove(horde_crowd *crowd, horde_id id, horde_error *error);
HORDE_API horde_status horde_crowd_remove_many(horde_crowd *crowd, const horde_id *ids, size_t count,
                                               horde_error *error);
HORDE_API bool horde_crowd_has(const horde_crowd *crowd, horde_id id);
/* Writes up to `capacity` ids, and returns how many instances there are. */
HORDE_API size_t horde_crowd_list(const horde_crowd *crowd, horde_id *ids, size_t capacity);

HORDE_API horde_status horde_crowd_set(horde_crowd *crowd, horde_id id, horde_property property, const void *value,
                                       horde_error *error);
HORDE_API horde_status horde_crowd_set_many(horde_crowd *crowd, const horde_id *ids, size_t count,
                                            horde_property property, const void *values, size_t stride,
                                            horde_error *error);
HORDE_API horde_status horde_crowd_get(horde_crowd *crowd, horde_id id, horde_property property, void *value,
                                       horde_error *error);
HORDE_API horde_status horde_crowd_get_many(horde_crowd *crowd, const horde_id *ids, size_t count,
                                            horde_property property, void *values, size_t stride, horde_error *error);
HORDE_API horde_status horde_crowd_set_user(horde_crowd *crowd, horde_id id, uint64_t user, horde_error *error);
HORDE_API horde_status horde_crowd_get_instance(horde_crowd *crowd, horde_id id, horde_instance *instance,
                                                horde_error *error);

/* ---- Playback ---- */

/* At most three poses blend: interrupting a fade of three drops the lightest. */
HORDE_API horde_status horde_crowd_play(horde_crowd *crowd, horde_id id, const horde_play_desc *desc,
                                        horde_error *error);
HORDE_API horde_status horde_crowd_play_many(horde_crowd *crowd, const horde_id *ids, size_t count,
                                             const horde_play_desc *descs, size_t stride, horde_error *error);

/* Gives the part above the mask's joint back to the clip below, over `fade` seconds. An instance plays with one mask
 * at a time, and playing a clip on the whole body does not stop it. It is no error if there is none. */
HORDE_API horde_status horde_crowd_stop_mask(horde_crowd *crowd, horde_id id, float fade, horde_error *error);
HORDE_API horde_status horde_crowd_stop_mask_many(horde_crowd *crowd, const horde_id *ids, size_t count, float fade,
                                                  horde_error *error);
/* As horde_crowd_get_instance, for the clip that plays with a mask. Without one, `mask` is 0 and `clip` HORDE_NONE. */
HORDE_API horde_status horde_crowd_get_mask(horde_crowd *crowd, horde_id id, horde_instance *instance,
                                            horde_error *error);

/* The speeds of crowd, clip and instance multiply; each is within +-HORDE_MAX_SPEED. The crowd's also drives
 * velocities and fades, though a fade always runs forwards. */
#define HORDE_MAX_SPEED 1000
HORDE_API horde_status horde_crowd_set_speed(horde_crowd *crowd, float speed, horde_error *error);
HORDE_API horde_status horde_crowd_set_clip_speed(horde_crowd *crowd, uint32_t clip, float speed, horde_error *error);
/* Sets a clip's shared clock. It moves only the instances that loop the clip, and fires no events. */
HORDE_API horde_status horde_crowd_set_clip_time(horde_crowd *crowd, uint32_t clip, double seconds, horde_error *error);
/* Either result may be NULL. `seconds` is within the clip. */
HORDE_API horde_status horde_crowd_get_clip_clock(const horde_crowd *crowd, uint32_t clip, double *seconds,
                                                  float *speed, horde_error *error);

/* ---- Attachments ---- */

/* An attached instance follows a socket of its parent, plays its own clips, and is hidden while its parent is.
 * Setting its transform, position, rotation, yaw, place or scale sets its offset from the socket; reading them gives
 * the world's. It takes no velocity or turn rate. If its parent or the socket goes, it is detached.
 *
 * Crowds that attachments have joined belong to one thread at a time from then on, and a change to a parent's crowd
 * counts as one to the child's. They may be advanced and destroyed in any order. */

#define HORDE_MAX_ATTACHMENT_DEPTH 4 /* the ancestors that an instance can have */

typedef struct horde_attachment {
    horde_crowd *crowd; /* the parent's; NULL if the instance is not attached */
    horde_id id;
    uint32_t socket;
    horde_transform offset;
    uint32_t reserved[7];
} horde_attachment;

/* Puts `child_id` at a socket of `id`, with no offset and a scale of 1. The two crowds may be the same. */
HORDE_API horde_status horde_crowd_attach(horde_crowd *crowd, horde_id id, uint32_t socket, horde_crowd *child_crowd,
                                          horde_id child_id, horde_error *error);
HORDE_API horde_status horde_crowd_attach_many(horde_crowd *crowd, const horde_id *ids, size_t count, uint32_t socket,
                                               horde_crowd *child_crowd, const horde_id *child_ids, horde_error *error);
/* Takes the child. It stays where it is, with no velocity. One that is not attached is left alone. */
HORDE_API horde_status horde_crowd_detach(horde_crowd *crowd, horde_id id, horde_error *error);
HORDE_API horde_status horde_crowd_detach_many(horde_crowd *crowd, const horde_id *ids, size_t count,
                                               horde_error *error);
HORDE_API horde_status horde_crowd_get_attachment(const horde_crowd *crowd, horde_id id, horde_attachment *attachment,
                                                  horde_error *error);

/* ---- Events ---- */

typedef enum horde_event_kind {
    HORDE_EVENT_MARKER = 1,
    HORDE_EVENT_ENDED = 2, /* a one-shot reached its end, or its start when running backwards */
    /* The same two, of a clip that plays with a mask. They are in order among themselves. */
    HORDE_EVENT_MASK_MARKER = 3,
    HORDE_EVENT_MASK_ENDED = 4
} horde_event_kind;

typedef struct horde_event {
    horde_id id; /* may have been removed since */
    uint64_t user;
    const char *marker; /* its name, which lives as long as the crowd; NULL for other kinds */
    uint32_t clip;
    horde_event_kind kind;
} horde_event;

/* Adds a marker, beside those that were baked. */
HORDE_API horde_status horde_crowd_add_marker(horde_crowd *crowd, uint32_t clip, double seconds, const char *name,
                                              horde_error *error);
/* Turns all markers of this name off, or on again; with NULL, all that there are. A muted marker costs nothing. */
HORDE_API horde_status horde_crowd_mute_marker(horde_crowd *crowd, const char *name, bool muted, horde_error *error);
/* Takes up to `capacity` events, each instance's in the order they happened; call again while `*count` is `capacity`.
 * Those that one clip fires at the same moment come by id.
 * Clips that are fading out fire none. A crowd that goes unpolled for 16 advances queues no more than 65,536. */
HORDE_API horde_status horde_crowd_poll(horde_crowd *crowd, horde_event *events, size_t capacity, size_t *count,
                                        horde_error *error);

/* ---- Saves ---- */

/* A save holds all that a caller can tell of a crowd: ids, clocks, fades, chained clips, markers, attachments and
 * waiting events. Given the same changes from then on, the restored crowd and the saved one stay alike, bit for bit. */

/* Gives the save's `size`, and writes it unless `bytes` is NULL. */
HORDE_API horde_status horde_crowd_save(horde_crowd *crowd, void *bytes, size_t capacity, size_t *size,
                                        horde_error *error);
/* One save of several crowds. A crowd that hangs on another can only be saved with it. */
HORDE_API horde_status horde_crowd_save_many(horde_crowd *const *crowds, size_t count, void *bytes, size_t capacity,
                                             size_t *size, horde_error *error);

typedef struct horde_restore_desc {
    const horde_asset *asset; /* required: the one that the crowd had */
    horde_crowd_desc crowd;
    /* Also takes another bake whose clips, sockets, pieces, variants and masks have the same names in the same order,
     * as after a game's patch. That then counts as a horde_crowd_set_asset. */
    bool rebaked;
    uint64_t reserved[4];
} horde_restore_desc;

/* Makes a new crowd, or returns NULL. The bytes need no alignment, and are not kept. */
HORDE_API horde_crowd *horde_crowd_restore(const horde_restore_desc *desc, const void *bytes, size_t size,
                                           horde_error *error);
/* Takes a desc for each crowd of the save, in order, and makes all of them or none. */
HORDE_API horde_status horde_crowd_restore_many(const horde_restore_desc *descs, size_t count, const void *bytes,
                                                size_t size, horde_crowd **crowds, horde_error *error);

/* ---- Queries: all match the drawn pose ---- */

/* Writes a 4x4 matrix from the socket's space to the world for each instance. */
HORDE_API horde_status horde_crowd_socket(horde_crowd *crowd, horde_id id, uint32_t socket, float matrix[16],
                                          horde_error *error);
HORDE_API horde_status horde_crowd_socket_many(horde_crowd *crowd, const horde_id *ids, size_t count, uint32_t socket,
                                               float *matrices, size_t stride, horde_error *error);
/* Writes the world position of each animated vertex: three floats each. */
HORDE_API horde_status horde_crowd_pose(horde_crowd *crowd, horde_id id, float *positions, horde_error *error);

/* The box around the instance's posed triangles in the world, without the pieces that it does not wear. If that
 * leaves none, its `min` is above its `max`. */
HORDE_API horde_status horde_crowd_bounds(horde_crowd *crowd, horde_id id, horde_bounds *bounds, horde_error *error);

/* Leaves instances out of a query. It must not change the crowd, or count on whom it is asked about. */
typedef struct horde_filter {
    bool (*accept)(void *context, horde_id id, uint64_t user);
    void *context;
} horde_filter;

typedef struct horde_hit {
    horde_id id; /* 0: nothing was found */
    float distance;
    float position[3];
    float normal[3];   /* ray picks only; faces the ray */
    uint32_t triangle; /* ray picks only; counted through the parts of level 0 */
    uint64_t reserved[2];
} horde_hit;

/* Finds the instances whose position is within `radius`. Writes the `capacity` lowest ids, in order; `*count` counts
 * all. Filters may be NULL. */
HORDE_API horde_status horde_crowd_within(horde_crowd *crowd, const float center[3], float radius,
                                          const horde_filter *filter, horde_id *ids, size_t capacity, size_t *count,
                                          horde_error *error);
/* `max_distance` may be INFINITY. Here and in a pick, a tie goes to the lower id. */
HORDE_API horde_status horde_crowd_nearest(horde_crowd *crowd, const float center[3], float max_distance,
                                           const horde_filter *filter, horde_hit *hit, horde_error *error);
/* Finds the first posed triangle along a ray. `direction` need not be of unit length. */
HORDE_API horde_status horde_crowd_pick(horde_crowd *crowd, const float origin[3], const float direction[3],
                                        float max_distance, const horde_filter *filter, horde_hit *hit,
                                        horde_error *error);

typedef enum horde_query_shape {
    HORDE_QUERY_SPHERE = 0, /* `point` and `distance` */
    HORDE_QUERY_RAY = 1,    /* `point`, `direction` and `distance` */
    HORDE_QUERY_BOX = 2,    /* `box` */
    HORDE_QUERY_FRUSTUM = 3 /* `camera` and `rectangle` */
} horde_query_shape;

/* Any query, those above included. None finds a hidden instance. */
typedef struct horde_query_desc {
    horde_query_shape shape;
    uint32_t layers; /* it finds the instances that are on any of these; default: the camera's, or all */
    horde_filter filter;
    float point[3], direction[3], distance;
    horde_bounds box;
    const struct horde_camera *camera;
    /* Two opposite corners, as x, y, x, y, from -1 to 1 across the view and upwards. */
    float rectangle[4];
    /* A box or a frustum finds those whose position is inside. With this, it finds those with any posed triangle
     * inside, and has to pose all that stand near its sides. */
    bool touching;
    uint64_t reserved[4];
} horde_query_desc;

/* All in a sphere, a box or a frustum, as horde_crowd_within gives them. */
HORDE_API horde_status horde_crowd_find_all(horde_crowd *crowd, const horde_query_desc *desc, horde_id *ids,
                                            size_t capacity, size_t *count, horde_error *error);
/* The nearest in a sphere, or the first along a ray. */
HORDE_API horde_status horde_crowd_find_first(horde_crowd *crowd, const horde_query_desc *desc, horde_hit *hit,
                                              horde_error *error);

/* ---- Views and draw lists ---- */

/* What one camera or light sees of one crowd. Keep it between frames: it remembers levels, so they do not flicker. */
typedef struct horde_view horde_view;

typedef enum horde_path {
    HORDE_PATH_RASTER = 0, /* the CPU culls, and the hardware rasterises */
    /* The renderer culls on the GPU, and rasterises small triangles in compute shaders. The list has no entries, and a
     * batch of none for each way that an instance could be drawn. */
    HORDE_PATH_COMPUTE = 1,
    HORDE_PATH_AUTO = 2 /* horde_gl_cull chooses one of the two by timing them; horde_view_cull takes the first */
} horde_path;

typedef struct horde_camera {
    float view[16];       /* from the world, less `origin`, to the eye, which looks along -Z */
    float projection[16]; /* perspective or orthographic, in any depth convention */
    /* Far from the world's origin, put this near the eye and build `view` relative to it; nothing jitters then. */
    float origin[3];
    float height;     /* of the viewport, in pixels; required */
    float quality;    /* default 1; twice the quality allows half the error in pixels */
    bool shadow;      /* a light's view: coarser levels will do */
    bool full_detail; /* no mesh levels or sprites, and no culling but by layers */
    bool ungrouped;   /* list sprites one by one: simpler to draw, and slower */
    horde_path path;
    /* For an orthographic light: the camera that its shadows are drawn for, or NULL. Characters whose shadows that one
     * cannot see are then culled, given that nothing lower than `floor` in the world receives any. */
    float floor;
    const struct horde_camera *viewer;
    HORDE_POINTER_PADDING()
    uint32_t layers; /* it sees the instances that are on any of these; default: all */
    uint32_t reserved_word;
    uint64_t reserved[1];
} horde_camera;

/* A quad for each entry. */
#define HORDE_LEVEL_SPRITE UINT32_MAX
/* HORDE_GROUP_SIZE quads for each entry; the shaders' horde_sprite_vertex finds the instance of each. Groups stay on
 * the GPU, so the far crowd costs the CPU nothing for each character. */
#define HORDE_LEVEL_SPRITE_GROUPS (UINT32_MAX - 1)

/* One instanced draw for each part of `level`, or one of quads. */
typedef struct horde_batch {
    uint32_t level;        /* or one of the two above */
    uint32_t first, count; /* in horde_draw_list.entries */
    uint32_t drawn;        /* characters: `count`, except in groups */
    uint32_t mirrored;     /* 1: front faces are clockwise */
    uint32_t reserved[1];
    uint64_t triangles;
} horde_batch;

enum {
    HORDE_MAX_BATCHES = 35, /* in a list */
    HORDE_GROUP_SIZE = 32,
    HORDE_CONSTANT_ROWS = 8
};

typedef struct horde_draw_list {
    horde_crowd *crowd;
    horde_camera camera;
    const uint32_t *entries; /* an instanced vertex attribute: rows of HORDE_TABLE_INSTANCES, or groups */
    uint32_t entry_count;
    uint32_t drawn; /* characters */
    const horde_batch *batches;
    uint32_t batch_count;
    /* Which of the crowd's views this is, and a number that changes whenever `entries` does. */
    uint32_t view, version;
    uint32_t asset_version;                     /* the crowd's, when this was culled */
    uint32_t constants[HORDE_CONSTANT_ROWS][4]; /* the shaders' `uvec4 horde_constants[]` */
    /* NULL unless the asset has pieces or variants. `entries` then goes on to list each batch of meshes again, by key:
     * (piece + 1) * variant_count + variant, where the body's piece is -1. This has a row for each batch, of where each
     * key's entries start, and then where the last ends. */
    const uint32_t *look_starts;
} horde_draw_list;

HORDE_API horde_view *horde_view_create(horde_crowd *crowd, horde_error *error);
HORDE_API void horde_view_destroy(horde_view *view);
/* Returns NULL on failure. Draw the list before the crowd changes or advances, or the view culls again. */
HORDE_API const horde_draw_list *horde_view_cull(horde_view *view, const horde_camera *camera, horde_error *error);

/* The instance that an entry of a draw list stands for, unless that is a group; 0 if there is none. */
HORDE_API horde_id horde_crowd_get_id(const horde_crowd *crowd, uint32_t entry);

/* ---- The shaders' tables, one by one ---- */

/* For hosts that bind all nine by name. A new renderer needs none of this: see horde/render.h. Side streams, such as
 * HORDE_CUSTOM, are not among the nine. */

typedef enum horde_table_kind {
    /* These change; see horde_crowd_take_changes. */
    HORDE_TABLE_INSTANCES = 0,
    HORDE_TABLE_FADES = 1,
    HORDE_TABLE_CLOCKS = 2,
    HORDE_TABLE_GROUPS = 3,
    /* These change only with horde_crowd_info.asset_version. Some may be empty. */
    HORDE_TABLE_TIMELINE = 4,
    HORDE_TABLE_FRAMES = 5,
    HORDE_TABLE_SKIN = 6,
    HORDE_TABLE_SPRITE_TILES = 7,
    HORDE_TABLE_SPRITE_TEXELS = 8
} horde_table_kind;

enum {
    HORDE_TABLE_COUNT = 9,
    HORDE_TABLE_SIDE = 2048 /* as an array texture, a table wraps into rows this long and layers this high */
};

/* An array of texels of 1, 2 or 4 unsigned 32-bit words. */
typedef struct horde_table {
    const void *texels; /* good until the crowd changes */
    uint32_t texel_words;
    uint32_t count;
    uint32_t capacity; /* what `count` can grow to before the crowd allocates again */
    /* Goes up whenever changes are taken. A renderer that finds it moved by another uploads the whole table. */
    uint32_t version;
    uint32_t reserved[4];
} horde_table;

typedef struct horde_range {
    uint32_t first, count; /* texels */
} horde_range;

HORDE_API horde_table horde_crowd_get_table(const horde_crowd *crowd, horde_table_kind kind);
/* After culling: takes up to `capacity` ranges that changed since they were last taken, in order, and returns how
 * many. Call again while that is `capacity`. */
HORDE_API size_t horde_crowd_take_changes(horde_crowd *crowd, horde_table_kind kind, horde_range *ranges,
                                          size_t capacity);

#ifdef __cplusplus
}
#endif

#endif

/* The render layer: what any graphics API must upload and draw for a crowd, and the shaders to draw it with.
 * It is part of the runtime, and makes no graphics calls. A back end does this each frame:
 *
 *   1. Cull every view.
 *   2. For each list, call horde_renderer_upload, and carry out horde_renderer_next_upload until it gives NULL.
 *   3. For each pass, call horde_renderer_pass, and issue its draws.
 *
 * What the buffers and uniforms hold is private, and matches the GLSL of the same release: copy the bytes as they are.
 * Using a renderer counts as using its crowd, which belongs to one thread at a time. */
#ifndef HORDE_RENDER_H
#define HORDE_RENDER_H

#include <horde/horde.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Keeps track of one GPU's copy of a crowd. A crowd may have any number, and each is sent only what it lacks. */
typedef struct horde_renderer horde_renderer;

typedef struct horde_renderer_desc {
    horde_host host;
    /* The data buffers will be 2D array textures of unsigned integers, so every upload to them is one box. */
    bool textures;
    /* The back end can carry out HORDE_UPLOAD_MOVE. Without that, a crowd is uploaded again whenever it grows. */
    bool moves;
    /* It can carry out HORDE_UPLOAD_SCATTER, which then takes the place of many short writes. */
    bool scatters;
    /* Changes up to this many bytes apart are joined into one upload, for an API whose calls are slow. */
    uint32_t merge_gap;
    uint32_t shader;         /* any of HORDE_SHADER_IDENTITY, _DISCARD, _MOTION and _HISTORY */
    uint32_t discard_layers; /* only instances on these are put to `horde_discard`; default: all */
    /* Bit `1 << format` for each horde_image_format that the GPU can sample, as sRGB too. Others come decoded. */
    uint32_t image_formats;
    uint64_t reserved[4];
} horde_renderer_desc;

/* ---- What the asset needs ---- */

/* A shader is a set of these bits: the value of HORDE_SHADER in "horde_draw.glsl". */
enum {
    /* These three choose the program's inputs and outputs. The others can be specialization constants. */
    HORDE_SHADER_DEPTH = 1 << 0,
    HORDE_SHADER_BONES = 1 << 1,
    HORDE_SHADER_SPRITE = 1 << 2,
    HORDE_SHADER_INTERFACE = 7,
    HORDE_SHADER_POSITIONS = 1 << 3, /* reads no vertex attributes: the indices name animated vertices */
    HORDE_SHADER_BASE_TEXTURE = 1 << 4,
    HORDE_SHADER_NORMAL_TEXTURE = 1 << 5,
    HORDE_SHADER_EMISSIVE_TEXTURE = 1 << 6,
    HORDE_SHADER_VERTEX_COLORS = 1 << 7,
    HORDE_SHADER_MASKED = 1 << 8,
    HORDE_SHADER_DOUBLE_SIDED = 1 << 9,
    HORDE_SHADER_UNLIT = 1 << 10,
    HORDE_SHADER_DYED = 1 << 11,
    HORDE_SHADER_DYE_TEXTURE = 1 << 12,
    /* These are in all of a crowd's shaders, from when it first uses the feature. */
    HORDE_SHADER_VARIED_SPRITES = 1 << 20, /* sprites of an asset with pieces, dyes or variants */
    HORDE_SHADER_CLOTH = 1 << 22,          /* an asset with open, one-sided surfaces */
    HORDE_SHADER_BC5 = 1 << 23,            /* a normal map that stays compressed, and so has no Z */
    HORDE_SHADER_MASKS = 1 << 13,
    HORDE_SHADER_ATTACHMENTS = 1 << 14,
    HORDE_SHADER_LOOKS = 1 << 15,  /* pieces, variants or layers */
    HORDE_SHADER_PLACES = 1 << 21, /* places, turn rates, or most of the crowd moved at once */
    /* These are the back end's to ask for, and cannot be specialization constants. */
    HORDE_SHADER_IDENTITY = 1 << 16, /* fills in a horde_surface's `uv`, `material`, `instance` and `custom` */
    HORDE_SHADER_DISCARD = 1 << 17,  /* every pass calls the host's `bool horde_discard(horde_surface)` */
    HORDE_SHADER_MOTION = 1 << 18,   /* colour passes write motion vectors to output 1; implies the next */
    HORDE_SHADER_HISTORY = 1 << 19   /* the GPU also keeps last frame's crowd, which doubles its memory and uploads */
};

typedef struct horde_render_level {
    uint32_t width, height;
    const uint8_t *data;
    size_t size;
} horde_render_level;

/* An image, and how to sample it. */
typedef struct horde_render_texture {
    horde_image image;
    horde_texture sampling;
    bool srgb;
    horde_image_format format; /* of `levels`. The sides of a compressed image are powers of two, and at least 4. */
    uint32_t level_count;      /* on the GPU: all down to one pixel, or just the first with HORDE_MINIFY_NO_MIPMAPS */
    /* What to upload. HORDE_IMAGE_RGBA has only the first level here, and the back end makes the others. */
    const horde_render_level *levels;
    uint64_t gpu_bytes;
    uint64_t reserved[4];
} horde_render_texture;

typedef struct horde_renderer_info {
    /* When this changes, so has all that follows. It is the crowd's, as of the last horde_renderer_upload. */
    uint32_t asset_version;
    const horde_asset *asset;
    const horde_sprites *sprites;
    const horde_render_texture *textures; /* the first is one white pixel, for materials that lack a texture */
    uint32_t texture_count;
    const uint32_t *shaders; /* all that a pass can ask for, so that they can be compiled ahead */
    uint32_t shader_count;
    /* The bits that the crowd adds to each of `shaders`, which change with it while `asset_version` stays. */
    uint32_t crowd_shader;
    const uint32_t *material_shaders;  /* for each of the asset's materials, the bits that any of its parts has */
    const uint32_t *material_textures; /* for each of those, HORDE_DRAW_TEXTURES indices in `textures` */
    const void *indices;               /* what HORDE_BUFFER_INDICES holds */
    uint32_t index_count, index_size;  /* 2 or 4 bytes; 65535 is never a 2-byte index */
    uint64_t gpu_bytes;                /* of all the buffers and textures; this changes with any upload */
} horde_renderer_info;

HORDE_API horde_renderer *horde_renderer_create(horde_crowd *crowd, const horde_renderer_desc *desc,
                                                horde_error *error);
/* This alone may be called after the crowd has been destroyed. */
HORDE_API void horde_renderer_destroy(horde_renderer *renderer);
/* Adds HORDE_SHADER_HISTORY, from the next upload on. */
HORDE_API void horde_renderer_keep_history(horde_renderer *renderer);
/* The pointer is good for the renderer's life. */
HORDE_API const horde_renderer_info *horde_renderer_get_info(const horde_renderer *renderer);

/* ---- Uploads ---- */

enum {
    /* The data buffers, which shaders read as arrays of texels. */
    HORDE_BUFFER_CROWD = 0,
    HORDE_BUFFER_ASSET = 1,
    HORDE_BUFFER_FRAMES = 2,
    HORDE_BUFFER_SPRITES = 3,
    HORDE_DATA_BUFFERS = 4,
    HORDE_BUFFER_VERTICES = 4, /* of horde_vertex */
    HORDE_BUFFER_INDICES = 5,
    /* From here on, one for each view: a uint32 vertex attribute that steps once for each instance. A renderer keeps
     * the lists of the 32 views that it was given last. */
    HORDE_BUFFER_LISTS = 6,
    HORDE_BUFFER_COUNT = HORDE_BUFFER_LISTS + 32
};

typedef enum horde_upload_kind {
    /* Replace the buffer with one of `size` bytes, never 0. `data` is its contents, or NULL for a data buffer. */
    HORDE_UPLOAD_CREATE = 1,
    /* Copy `size` bytes from `data` to `offset`. */
    HORDE_UPLOAD_WRITE = 2,
    /* Copy `size` bytes from `source` in the buffer that the last CREATE replaced, to `offset` in the new one. */
    HORDE_UPLOAD_MOVE = 3,
    /* `data` is `size` bytes of horde_texel_change, for the crowd's buffer. With `textures`, all are in `layer`. */
    HORDE_UPLOAD_SCATTER = 4
} horde_upload_kind;

typedef struct horde_texel_change {
    uint32_t index; /* from the start of the buffer; no two in an upload are the same */
    uint32_t words[4];
} horde_texel_change;

typedef struct horde_upload {
    horde_upload_kind kind;
    uint32_t buffer;
    const void *data;
    size_t offset, size, source;
    /* The buffer holds only the asset and sprites. Renderers of the same two can share it, and skip such uploads. */
    bool shareable;
    uint32_t texel_words; /* 1, 2 or 4 in a data buffer, and otherwise 0 */
    /* With `textures`, the same in texels: where the box starts, its size (a CREATE's is the texture's), and where a
     * MOVE takes it from. Only a CREATE has more than one layer. */
    uint32_t x, y, layer, width, height, layers, source_y, source_layer;
} horde_upload;

/* Begins the uploads that bring the GPU up to date for a list. With NULL, it begins those of the asset alone.
 * Take all of them before the crowd changes or this is called again. */
HORDE_API horde_status horde_renderer_upload(horde_renderer *renderer, const horde_draw_list *list, horde_error *error);
/* Returns NULL after the last. The struct is good until the next call, and `data` until the crowd or view changes. */
HORDE_API const horde_upload *horde_renderer_next_upload(horde_renderer *renderer);
/* Forgets what the GPU has, after it was lost or an upload failed. The next uploads make every buffer again. */
HORDE_API void horde_renderer_reset(horde_renderer *renderer);

/* ---- Passes ---- */

/* The built-in shading's light. */
typedef struct horde_light {
    float direction[3]; /* towards the sun. If all zero, daylight: this and the three colours get defaults. */
    float sun[3], sky[3], ground[3];
    float fog[3];
    float fog_density; /* for each unit of distance; 0: no fog */
    /* The orthographic camera that the shadow map was drawn with, or NULL for no shadows. Row 0 of the map is at -1. */
    const horde_camera *shadow_camera;
    bool depth_from_zero; /* that camera's depth runs from 0 to 1, not from -1 */
    uint64_t reserved[4];
} horde_light;

typedef struct horde_pass_desc {
    bool depth_only;    /* a shadow map or a depth pre-pass; gives the same depths as a colour pass */
    bool linear_output; /* the target converts to sRGB itself, or is not for display */
    bool flip_winding;  /* the picture is mirrored on its way to the target */
    horde_light light;
    const horde_camera *previous_camera; /* for motion vectors; NULL if it has not moved */
    uint64_t reserved[4];
} horde_pass_desc;

enum {
    HORDE_DRAW_TEXTURES = 4, /* base, normal, emissive and dye */
    HORDE_MATERIAL_ROWS = 8,
    HORDE_LIGHTING_ROWS = 10
};

/* One indexed, instanced draw of triangles. */
typedef struct horde_draw {
    /* These five are laid out as the arguments of an indirect draw. `base_vertex` is 0. */
    uint32_t index_count, instance_count, first_index, base_vertex, first_instance;
    uint32_t shader;
    uint32_t program;  /* the shader's index in horde_renderer_info.shaders */
    uint32_t material; /* the asset's, or HORDE_NONE for sprites */
    uint32_t level;    /* its batch's */
    bool mirrored;
    bool cull_back;
    bool clockwise;                              /* front faces are */
    uint32_t textures[HORDE_DRAW_TEXTURES];      /* in horde_renderer_info.textures */
    float material_rows[HORDE_MATERIAL_ROWS][4]; /* the shaders' `vec4 horde_material[]` */
    uint64_t reserved[4];
} horde_draw;

typedef struct horde_pass {
    const horde_draw *draws; /* meshes, from the finest level, and then sprites */
    uint32_t draw_count;
    uint32_t list_buffer;
    /* The uniform block: `constant_rows` rows of `uvec4 horde_constants[]`, and then `vec4 horde_lighting[]`. */
    const void *uniforms;
    uint32_t uniform_bytes, constant_rows;
    uint32_t sprites; /* how many of the list's characters are drawn as sprites */
    uint64_t triangles;
} horde_pass;

/* Needs the list to have been uploaded. Returns NULL on failure; the result is good until the next call. */
HORDE_API const horde_pass *horde_renderer_pass(horde_renderer *renderer, const horde_draw_list *list,
                                                const horde_pass_desc *desc, horde_error *error);

/* ---- The compute path: for a list whose camera has HORDE_PATH_COMPUTE ---- */

/* The values of HORDE_KERNEL in "horde_compute.glsl", in the order that a pass runs them. */
typedef enum horde_kernel {
    HORDE_KERNEL_CULL = 0,
    HORDE_KERNEL_PLAN = 1,
    HORDE_KERNEL_LIST = 2,
    HORDE_KERNEL_MESHES = 3,
    HORDE_KERNEL_SPRITES = 4,
    HORDE_KERNEL_SURFACES = 5,
    HORDE_KERNEL_KEYS = 6,
    HORDE_KERNEL_PYRAMID = 7, /* before all the others, once for each level, if there are occluders */
    HORDE_KERNEL_COUNT = 8
} horde_kernel;

typedef struct horde_compute_desc {
    uint32_t width, height; /* of the viewport */
    /* Where compute stops and the hardware takes over: an instance's size in pixels, squared, over its level's
     * triangles. 0 leaves all of them to the hardware, as a multisampled or blended pass must. */
    float pixels_per_triangle;
    bool depth_from_zero; /* clip-space depth runs from 0, not from -w */
    /* The depth test. Unless it keeps what is nearer the eye, the hardware draws all, and occluders hide nothing. */
    bool greater_wins;
    bool depth_clamp; /* the far plane does not clip */
    bool float_depth; /* `depth_offset` is multiplied by the power of two at or below each depth */
    bool flip_winding;
    bool keeps_levels;                /* the view's buffer of bins holds its last pass's */
    float slope_offset, depth_offset; /* polygon offset: its factor, and its units as a depth from 0 to 1 */
    /* The host has a depth texture to cull against. The viewport starts at this texel. */
    bool occluders, occluders_flipped; /* its first row is the top of clip space */
    int32_t occluder_origin[2];
    float depth_range[2]; /* the viewport's; default 0 to 1 */
    uint64_t reserved[4];
} horde_compute_desc;

enum {
    HORDE_COMPUTE_LIST_ROWS = 256 /* in a layer of the list, as a texture */
};

/* The start of the state buffer. An indirect draw's arguments follow for each of the pass's draws, six words apart. */
typedef struct horde_compute_state {
    /* The indirect dispatches of HORDE_KERNEL_MESHES, of _SPRITES, and of _SURFACES and _KEYS; and the indirect draw
     * of the triangle that covers the viewport. */
    uint32_t mesh_groups[4], sprite_groups[4], pixel_groups[4], pixel_draw[4];
    uint32_t draw_count, keeps_levels, working[494];
} horde_compute_state;

typedef struct horde_compute_pass {
    const uint32_t *clusters; /* the mesh, as the kernels read it; it changes only with the asset */
    uint32_t cluster_bytes;
    /* HORDE_KERNEL_SURFACES runs once for each set of HORDE_DRAW_TEXTURES, with its number as `horde_texture_set`. */
    const uint32_t *texture_sets;
    uint32_t texture_set_count;
    const horde_compute_state *state; /* to upload before each pass */
    uint32_t state_bytes;
    const uint32_t *constants; /* `uvec4 horde_compute[]` */
    uint32_t constant_rows;
    uint32_t cull_groups[2]; /* of HORDE_KERNEL_CULL and _LIST; the view's buffer of bins has 512 bytes for each */
    uint32_t list_entries;   /* that the list needs room for */
    uint32_t pyramid_levels, pyramid_bytes; /* 0 without occluders. Level n has a thread for each (4 << n)^2 pixels. */
    bool rasterises; /* if not, skip the kernels after HORDE_KERNEL_LIST, and the draw that covers the viewport */
} horde_compute_pass;

/* Follows horde_renderer_pass, for the same list. The pass's draws then get their instance counts on the GPU, and
 * each needs its number in the pass as `horde_draw_index`. */
HORDE_API const horde_compute_pass *horde_renderer_compute_pass(horde_renderer *renderer, const horde_draw_list *list,
                                                                const horde_compute_desc *desc, horde_error *error);

/* Fills in each of a list's batches' `drawn` and `triangles`, from the state as one of its passes left it. */
HORDE_API void horde_renderer_count_batches(const horde_renderer *renderer, const horde_compute_state *state,
                                            horde_batch *batches, uint32_t batch_count);

/* ---- Shaders ---- */

/* The text of one of the installed GLSL files, or NULL: "horde_draw.glsl", "horde_pose.glsl", "horde_sprite.glsl",
 * "horde_light.glsl", "horde_look.glsl", "horde_cull.glsl" or "horde_compute.glsl". */
HORDE_API const char *horde_shader_source(const char *name);
/* Writes `horde_lighting[]` for a shader of the host's own that includes "horde_light.glsl". */
HORDE_API void horde_lighting_rows(const horde_pass_desc *desc, const horde_camera *camera,
                                   float rows[HORDE_LIGHTING_ROWS][4]);

#ifdef __cplusplus
}
#endif

#endif

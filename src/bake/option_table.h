/* Every bake option, described once. The recipe reader, the command line, the Lua module and the baker's own checks all
 * walk these tables, so a new option needs only its field in horde_bake_extras and a row here.
 *
 * This is a header so that the program and the Lua module get their own copy: a shared library hides its symbols. */
#ifndef HORDE_BAKE_OPTION_TABLE_H
#define HORDE_BAKE_OPTION_TABLE_H

#include "bake/values.h"
#include "base/compiler.h"

#include <horde/bake.h>

#include <stddef.h>

/* The struct that horde_bake_options describes. */
typedef struct horde_bake_settings {
    horde_bake_desc desc;
    horde_bake_extras extras;
} horde_bake_settings;

/* What an option holds, and so the C type of its field. A field that is zero asks for the default. */
typedef enum horde_option_type {
    HORDE_OPTION_END,      /* ends a table */
    HORDE_OPTION_BOOL,     /* bool */
    HORDE_OPTION_TRISTATE, /* an enum: 0 if not given, 1 for true and 2 for false */
    HORDE_OPTION_CHOICE,   /* an enum: an index into `choices` */
    HORDE_OPTION_NUMBER,   /* float, within `range` */
    HORDE_OPTION_POSITIVE, /* the same, but a user may not write 0 */
    HORDE_OPTION_COUNT,    /* uint32_t, within `range` */
    HORDE_OPTION_BYTES,    /* uint64_t */
    HORDE_OPTION_NAME,     /* const char *: of something in the model */
    HORDE_OPTION_NEW_NAME, /* const char *: it goes into the baked file, so it must be UTF-8 */
    HORDE_OPTION_CLIP,     /* const char *: a clip's name, or its index in digits */
    HORDE_OPTION_PATH,     /* const char *: in a recipe, relative to the recipe */
    HORDE_OPTION_RECORD    /* a struct that `fields` describes, which starts with required text. Only in lists. */
} horde_option_type;

/* The heading under which --help shows a flag. */
typedef enum horde_flag_group {
    HORDE_FLAGS_OF_COMMAND, /* none: each command defines the flag for itself */
    HORDE_FLAGS_QUALITY,
    HORDE_FLAGS_CLIPS,
    HORDE_FLAGS_MESHES,
    HORDE_FLAGS_VARIETY,
    HORDE_FLAGS_OTHER
} horde_flag_group;

typedef struct horde_flag {
    const char *name;
    /* As --help shows it, or NULL for none. Each `=`, `:` or `@` in it starts another value. The values fill a record's
     * fields in order, as in NAME=SLOT. The flags of a clip take the clip first, then fill consecutive rows. */
    const char *argument;
    horde_flag_group group;
    const char *help;
} horde_flag;

typedef struct horde_option {
    const char *key; /* in recipes and in Lua; NULL for a second flag that sets the same field */
    horde_option_type type;
    const char *noun; /* for errors */
    size_t offset, size;
    horde_number_range range;
    const char *const *choices; /* ends with NULL */
    const struct horde_option *fields;
    const char *lua_key; /* where it differs from `key` */
    horde_flag flag;
    uint32_t item_size; /* above 0 for a list, whose field is a pointer followed by a size_t count */
    bool flag_sets_false;
    bool may_be_blank;     /* within a flag's argument */
    bool splits_from_left; /* of its flag's two values, the second may hold the separator, and not the first */
} horde_option;

#define FIELD(type, member)                                                                                            \
    .offset = offsetof(horde_bake_##type, member), .size = sizeof(((horde_bake_##type *)0)->member)
#define LIST(type, member, item) .offset = offsetof(horde_bake_##type, member), .item_size = sizeof(item)

static const horde_option horde_marker_options[] = {
    {"name", HORDE_OPTION_NEW_NAME, "the name of a marker", FIELD(marker, name)},
    {"time", HORDE_OPTION_NUMBER, "the time of a marker", FIELD(marker, time), .range = {0, 1e9}},
    {0},
};

static const horde_option horde_clip_options[] = {
    {"source", HORDE_OPTION_CLIP, FIELD(clip, source)},
    {"name", HORDE_OPTION_NEW_NAME, "the name of a clip", FIELD(clip, name),
     .flag = {"rename", "CLIP=NAME", HORDE_FLAGS_CLIPS, "Give a clip another name"}},
    {"from", HORDE_OPTION_NUMBER, "the start of a trim", FIELD(clip, from), .range = {0, 1e9}, .may_be_blank = true,
     .flag = {"trim", "CLIP=FROM:TO", HORDE_FLAGS_CLIPS, "Keep these seconds of a clip; either may be left out"}},
    {"to", HORDE_OPTION_POSITIVE, "the end of a trim", FIELD(clip, to), .range = {0, 1e9}, .may_be_blank = true},
    {"loop", HORDE_OPTION_TRISTATE, "loop setting", FIELD(clip, loop),
     .flag = {"loop", "CLIP", HORDE_FLAGS_CLIPS, "Loop a clip even if it does not end as it began"}},
    {NULL, HORDE_OPTION_TRISTATE, "loop setting", FIELD(clip, loop), .flag_sets_false = true,
     .flag = {"once", "CLIP", HORDE_FLAGS_CLIPS, "Play a clip once even if it ends as it began"}},
    {"in_place", HORDE_OPTION_BOOL, FIELD(clip, in_place),
     .flag = {"in-place", "CLIP", HORDE_FLAGS_CLIPS, "Take the root motion out, and report its ground speed"}},
    {"markers", HORDE_OPTION_RECORD, "a marker", LIST(clip, markers, horde_bake_marker), .fields = horde_marker_options,
     .flag = {"marker", "CLIP=NAME@SECONDS", HORDE_FLAGS_CLIPS, "Add a marker, which fires an event"}},
    {0},
};

static const horde_option horde_dye_options[] = {
    {"target", HORDE_OPTION_NAME, FIELD(dye, target)},
    {"slot", HORDE_OPTION_COUNT, "a dye slot", FIELD(dye, slot), .range = {1, HORDE_DYE_SLOTS}},
    {"mask", HORDE_OPTION_PATH, FIELD(dye, mask)},
    {0},
};

static const horde_option horde_variant_options[] = {
    {"name", HORDE_OPTION_NEW_NAME, "the name of a variant", FIELD(variant, name)},
    {"image", HORDE_OPTION_PATH, FIELD(variant, image)},
    {"target", HORDE_OPTION_NAME, FIELD(variant, target)},
    {0},
};

static const horde_option horde_mask_options[] = {
    {"name", HORDE_OPTION_NEW_NAME, "the name of a mask", FIELD(mask, name)},
    {"joint", HORDE_OPTION_NAME, FIELD(mask, joint)},
    {0},
};

static const horde_option horde_merge_options[] = {
    {"clip", HORDE_OPTION_CLIP, FIELD(merge, clip)},
    {"with", HORDE_OPTION_CLIP, FIELD(merge, with)},
    {0},
};

static const horde_option horde_bone_options[] = {
    {"bone", HORDE_OPTION_NAME, FIELD(bone, bone)},
    {"joint", HORDE_OPTION_NAME, FIELD(bone, joint)},
    {0},
};

static const char *const horde_retarget_names[] = {"auto", "on", "off", NULL}; /* by horde_bake_retarget */

static const horde_option horde_texture_options[] = {
    {"material", HORDE_OPTION_NAME, FIELD(texture, material)},
    {"image", HORDE_OPTION_PATH, FIELD(texture, image)},
    {0},
};

/* The same records, in the order that a second flag fills them. */
static const horde_option horde_dye_mask_values[] = {
    {NULL, HORDE_OPTION_NAME, FIELD(dye, target)},
    {NULL, HORDE_OPTION_PATH, FIELD(dye, mask)},
    {0},
};

static const horde_option horde_variant_of_values[] = {
    {NULL, HORDE_OPTION_NAME, FIELD(variant, target)},
    {NULL, HORDE_OPTION_NEW_NAME, FIELD(variant, name)},
    {NULL, HORDE_OPTION_PATH, FIELD(variant, image)},
    {0},
};

static const horde_option horde_bake_options[] = {
    {"inputs", HORDE_OPTION_PATH, "the inputs", LIST(settings, desc.inputs, char *)},
    {"clips", HORDE_OPTION_RECORD, "a clip", LIST(settings, desc.clips, horde_bake_clip), .fields = horde_clip_options},
    {"keep_clips", HORDE_OPTION_CLIP, "the clips to keep", LIST(settings, desc.keep_clips, char *),
     .flag = {.name = "clip"}},
    {"merges", HORDE_OPTION_RECORD, "a merge", LIST(settings, extras.merges, horde_bake_merge),
     .fields = horde_merge_options,
     .flag = {"merge", "CLIP=OTHER", HORDE_FLAGS_CLIPS, "Play another clip as part of this one"}},
    {"retarget", HORDE_OPTION_CHOICE, "retarget setting", FIELD(settings, extras.retarget),
     .choices = horde_retarget_names,
     .flag = {"retarget", "auto|on|off", HORDE_FLAGS_CLIPS,
              "Fit lent clips to the model's skeleton (default: where the skeletons differ)"}},
    {"bones", HORDE_OPTION_RECORD, "a bone", LIST(settings, extras.bones, horde_bake_bone),
     .fields = horde_bone_options,
     .flag = {"bone", "BONE=JOINT", HORDE_FLAGS_CLIPS, "Say which joint is a humanoid's bone, such as leftUpperArm"},
     .splits_from_left = true},
    {"meshes", HORDE_OPTION_NAME, "the meshes", LIST(settings, desc.meshes, char *),
     .flag = {"mesh", "NAME", HORDE_FLAGS_MESHES, "Keep only the meshes named"}},
    {"skip_meshes", HORDE_OPTION_NAME, "the meshes to skip", LIST(settings, desc.skip_meshes, char *),
     .flag = {"skip-mesh", "NAME", HORDE_FLAGS_MESHES, "Leave a mesh out"}},
    {"sockets", HORDE_OPTION_NAME, "the sockets", LIST(settings, desc.sockets, char *),
     .flag = {"socket", "JOINT", HORDE_FLAGS_MESHES, "Keep a joint's matrix, for the game to ask for"}},
    {"pieces", HORDE_OPTION_NAME, "the pieces", LIST(settings, extras.pieces, char *),
     .flag = {"piece", "MESH", HORDE_FLAGS_VARIETY, "Let each instance wear a mesh or not"}},
    {"dyes", HORDE_OPTION_RECORD, "a dye", LIST(settings, extras.dyes, horde_bake_dye), .fields = horde_dye_options,
     .flag = {"dye", "MESH_OR_MATERIAL=SLOT", HORDE_FLAGS_VARIETY, "Let the dye in slot 1, 2, 3 or 4 colour it"}},
    {NULL, HORDE_OPTION_RECORD, LIST(settings, extras.dyes, horde_bake_dye), .fields = horde_dye_mask_values,
     .flag = {"dye-mask", "MESH_OR_MATERIAL=IMAGE", HORDE_FLAGS_VARIETY,
              "Dye the regions that an image marks: red is slot 1, green 2, blue 3 and alpha 4"}},
    {"variants", HORDE_OPTION_RECORD, "a variant", LIST(settings, extras.variants, horde_bake_variant),
     .fields = horde_variant_options,
     .flag = {"variant", "NAME=IMAGE", HORDE_FLAGS_VARIETY, "Add a look in which an image replaces the main texture"},
     .splits_from_left = true},
    {NULL, HORDE_OPTION_RECORD, LIST(settings, extras.variants, horde_bake_variant), .fields = horde_variant_of_values,
     .flag = {"variant-of", "MESH_OR_MATERIAL=NAME=IMAGE", HORDE_FLAGS_VARIETY,
              "The same, for the texture of one mesh or material"}},
    {"no_variety", HORDE_OPTION_BOOL, FIELD(settings, extras.no_variety),
     .flag = {"no-variety", NULL, HORDE_FLAGS_OTHER, "Bake one look: all pieces worn, and no dyes or variants"}},
    {"masks", HORDE_OPTION_RECORD, "a mask", LIST(settings, extras.masks, horde_bake_mask),
     .fields = horde_mask_options,
     .flag = {"mask", "NAME=JOINT", HORDE_FLAGS_VARIETY, "Let a second clip play above a joint"}},
    {"height", HORDE_OPTION_POSITIVE, "the height", FIELD(settings, desc.height), .range = {1e-6, 1e6},
     .flag = {"height", "METRES", HORDE_FLAGS_QUALITY, "Scale the model so that it is this tall"}},
    {"scale", HORDE_OPTION_POSITIVE, "the scale", FIELD(settings, extras.scale), .range = {1e-6, 1e6},
     .flag = {"scale", "FACTOR", HORDE_FLAGS_QUALITY, "Scale the model by this, in place of a height"}},
    {"turn", HORDE_OPTION_NUMBER, "the turn", FIELD(settings, extras.turn), .range = {-360, 360},
     .flag = {"turn", "DEGREES", HORDE_FLAGS_QUALITY, "Turn the model about Y; characters should face +Z"}},
    {"tolerance", HORDE_OPTION_POSITIVE, "the tolerance", FIELD(settings, desc.tolerance), .range = {0.01, 100},
     .flag = {"tolerance", "PERCENT", HORDE_FLAGS_QUALITY,
              "The largest error at any instant, of the model's size (default 1)"}},
    {"fps", HORDE_OPTION_POSITIVE, "the frame rate", FIELD(settings, desc.frames_per_second), .range = {0.01, 10000},
     .lua_key = "frames_per_second",
     .flag = {"fps", "N", HORDE_FLAGS_QUALITY, "Space frames evenly, in place of a tolerance"}},
    {"store", HORDE_OPTION_CHOICE, "store", FIELD(settings, desc.store), .choices = horde_store_names,
     .flag = {"store", "vertices|bones", HORDE_FLAGS_QUALITY,
              "What to bake (default: vertices, unless they are large)"}},
    {"budget", HORDE_OPTION_BYTES, FIELD(settings, desc.budget),
     .flag = {"budget", "SIZE", HORDE_FLAGS_QUALITY, "The most that the animation may take on the GPU, such as 8M"}},
    {"textures", HORDE_OPTION_RECORD, "a texture", LIST(settings, extras.textures, horde_bake_texture),
     .fields = horde_texture_options,
     .flag = {"texture", "MATERIAL=IMAGE", HORDE_FLAGS_MESHES, "Give a material an image as its base texture"},
     .splits_from_left = true},
    {"texture_budget", HORDE_OPTION_BYTES, FIELD(settings, extras.texture_budget),
     .flag = {"texture-budget", "SIZE", HORDE_FLAGS_QUALITY,
              "The most that textures may take on the GPU (default 16M)"}},
    {"raw_textures", HORDE_OPTION_BOOL, FIELD(settings, extras.raw_textures),
     .flag = {"raw-textures", NULL, HORDE_FLAGS_OTHER,
              "Compress no image, and have no texture budget unless one is given"}},
    {"no_levels", HORDE_OPTION_BOOL, FIELD(settings, desc.no_levels),
     .flag = {"no-levels", NULL, HORDE_FLAGS_OTHER, "Make no coarser mesh levels"}},
    {"keep_order", HORDE_OPTION_BOOL, FIELD(settings, desc.keep_order),
     .flag = {"keep-order", NULL, HORDE_FLAGS_OTHER, "Keep the file's vertices and triangle order; slower to draw"}},
    {"allow_outside_files", HORDE_OPTION_BOOL, FIELD(settings, desc.allow_outside_files),
     .flag = {"allow-outside-files", NULL, HORDE_FLAGS_OTHER, "Let the model name files outside its own folder"}},
    {"threads", HORDE_OPTION_COUNT, "the number of threads", FIELD(settings, desc.threads), .range = {1, 1024},
     .flag = {"threads", "N", HORDE_FLAGS_OTHER, "How many threads to bake on (default: one for each core)"}},
    {0},
};

#undef FIELD
#undef LIST

/* The field of any list option, whatever the type of its items. */
typedef struct HORDE_MAY_ALIAS horde_option_list {
    char *items;
    size_t count;
} horde_option_list;

static inline bool horde_option_is_text(const horde_option *option) {
    return option->type >= HORDE_OPTION_NAME && option->type <= HORDE_OPTION_PATH;
}

/* Stores a value that is neither text nor a record: a number, an index into `choices`, or 1 or 0 for a boolean. */
static inline void horde_option_set(const horde_option *option, void *field, double value) {
    if (option->type == HORDE_OPTION_BOOL) {
        *(bool *)field = value != 0;
    } else if (option->type == HORDE_OPTION_TRISTATE) {
        *(uint32_t *)field = value != 0 ? 1 : 2;
    } else if (option->type == HORDE_OPTION_CHOICE || option->type == HORDE_OPTION_COUNT) {
        *(uint32_t *)field = (uint32_t)value;
    } else if (option->type == HORDE_OPTION_BYTES) {
        *(uint64_t *)field = (uint64_t)value;
    } else {
        *(float *)field = (float)value;
    }
}

#endif

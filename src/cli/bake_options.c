#include "cli/bake_options.h"

#include "bake/extension.h"
#include "bake/option_table.h"
#include "bake/output.h"
#include "cli/arguments.h"
#include "cli/messages.h"
#include "cli/paths.h"

#include <errno.h>
#include <stdlib.h>

/* One of the allocations that a parsed horde_bake_desc points into. */
struct bake_block {
    struct bake_block *next;
    max_align_t data[];
};

enum {
    CLIP_ROWS = sizeof horde_clip_options / sizeof *horde_clip_options,
    ROWS = CLIP_ROWS + sizeof horde_bake_options / sizeof *horde_bake_options,
    KEY_RECIPE = 0x4200,
    KEY_FIRST_ROW, /* each row's flag has its own key from here on, with the rows of a clip first */
    FIRST_GROUP = 10,
    FIXED_FLAGS = 6,
    MAX_VALUES = 4 /* in one flag's argument */
};

_Static_assert(offsetof(bake_options, desc) == 0 &&
                   offsetof(bake_options, extras) == offsetof(horde_bake_settings, extras),
               "the table's offsets must fit bake_options");

/* The headings and --recipe. bake_options_argp appends the flags of the tables. */
static struct argp_option flags[FIXED_FLAGS + ROWS] = {
    {NULL, 0, NULL, 0, "Size and quality:", FIRST_GROUP + HORDE_FLAGS_QUALITY},
    {NULL, 0, NULL, 0,
     "Clips (CLIP is a name, an index or *; all of these may be repeated):", FIRST_GROUP + HORDE_FLAGS_CLIPS},
    {NULL, 0, NULL, 0, "Meshes and joints (all of these may be repeated):", FIRST_GROUP + HORDE_FLAGS_MESHES},
    {NULL, 0, NULL, 0,
     "Variety (`horde info` lists the names; all of these may be repeated):", FIRST_GROUP + HORDE_FLAGS_VARIETY},
    {NULL, 0, NULL, 0, "Other bake options:", FIRST_GROUP + HORDE_FLAGS_OTHER},
    {"recipe", KEY_RECIPE, "FILE", 0, "Read options from a JSON file; those given here win", 0},
};

static const horde_option *option_at(int row) {
    return row < CLIP_ROWS ? &horde_clip_options[row] : &horde_bake_options[row - CLIP_ROWS];
}

/* Zeroed memory that bake_options_free frees. */
static void *allocate(bake_options *options, size_t size) {
    struct bake_block *block = calloc(1, sizeof *block + size);
    if (!block) {
        argp_failure(NULL, 0, ENOMEM, "cannot read the arguments");
        exit(EXIT_FAILURE);
    }
    block->next = options->memory;
    options->memory = block;
    return block->data;
}

/* Adds a zeroed item to the list in `field`, and returns it. The list doubles whenever its count is a power of two. */
static void *append(bake_options *options, void *field, size_t item_size) {
    horde_option_list *list = field;
    if (list->count == 0) {
        list->items = allocate(options, item_size);
    } else if ((list->count & (list->count - 1)) == 0) {
        list->items = memcpy(allocate(options, 2 * list->count * item_size), list->items, list->count * item_size);
    }
    return list->items + list->count++ * item_size;
}

void bake_options_keep_clip(bake_options *options, const char *clip) {
    *(const char **)append(options, &options->desc.keep_clips, sizeof clip) = clip;
}

/* Splits an argument at the separators of the flag's pattern, such as CLIP=FROM:TO. Most split from the right, so
 * that the first value, which is a name, may hold separators itself. */
static void split(struct argp_state *state, const horde_option *option, const char *argument, const char **values) {
    const horde_flag *flag = &option->flag;
    char *text = memcpy(allocate(state->input, strlen(argument) + 1), argument, strlen(argument) + 1);
    char separators[MAX_VALUES];
    int count = 0;
    for (const char *at = flag->argument; (at = strpbrk(at, "=:@")) != NULL && count < MAX_VALUES - 1; at++) {
        separators[count++] = *at;
    }
    for (; count > 0; count--) {
        char *at = (option->splits_from_left ? strchr : strrchr)(text, separators[count - 1]);
        if (!at) {
            argp_error(state, "expected --%s %s", flag->name, flag->argument);
            return;
        }
        *at = '\0';
        values[count] = at + 1;
    }
    values[0] = text;
}

/* Gives a value that is neither text nor a record in the form that horde_option_set takes. */
static double parse_number(struct argp_state *state, const horde_flag *flag, const horde_option *option,
                           const char *text) {
    char name[64];
    snprintf(name, sizeof name, "--%s", flag->name);
    if (option->type == HORDE_OPTION_BYTES) {
        return (double)argument_bytes(state, name, text);
    }
    if (option->type == HORDE_OPTION_COUNT) {
        return (double)argument_whole(state, name, text, (uint64_t)option->range.least, (uint64_t)option->range.most);
    }
    if (option->type == HORDE_OPTION_CHOICE) {
        int index = horde_find_choice(option->choices, text);
        if (index < 0) {
            argp_error(state, "%s takes %s, not '%s'", name, flag->argument, text);
        }
        return index;
    }
    float number = (float)argument_number(state, name, text, option->range.least, option->range.most);
    if (option->type == HORDE_OPTION_POSITIVE && number == 0) {
        argp_error(state, "%s: %s must be above 0", name, option->noun);
    }
    return number;
}

/* Fills the fields of `record` from `values`, which ends with NULL, starting with `option`. */
static void fill(struct argp_state *state, const horde_flag *flag, const horde_option *option, char *record,
                 const char *const *values) {
    if (!*values) {
        horde_option_set(option, record + option->offset, !option->flag_sets_false);
    } else if (option->fields) {
        record = append(state->input, record + option->offset, option->item_size);
        option = option->fields;
    }
    for (; *values; values++, option++) {
        void *field = record + option->offset;
        field = option->item_size ? append(state->input, field, option->item_size) : field;
        if (horde_option_is_text(option)) {
            *(const char **)field = *values;
        } else if (**values || !option->may_be_blank) {
            horde_option_set(option, field, parse_number(state, flag, option, *values));
        }
    }
}

static void parse_flag(struct argp_state *state, bake_options *options, int row, const char *argument) {
    const horde_option *option = option_at(row);
    const char *values[MAX_VALUES + 1] = {0};
    if (argument) {
        split(state, option, argument, values);
    }
    if (row >= CLIP_ROWS) {
        fill(state, &option->flag, option, (char *)options, values);
        return;
    }
    horde_bake_clip *clip = append(options, &options->desc.clips, sizeof *clip);
    clip->source = values[0];
    fill(state, &option->flag, option, (char *)clip, values + 1);
    if (clip->to > 0 && clip->to < clip->from) {
        argp_error(state, "--trim %s: TO must not be before FROM", argument);
    }
}

static void set_recipe(struct argp_state *state, horde_bake_desc *desc, const char *path) {
    if (desc->recipe) {
        argp_error(state, "there are two recipes: %s and %s", desc->recipe, path);
    }
    desc->recipe = path;
}

static void parse_input(struct argp_state *state, bake_options *options, const char *path) {
    if (horde_is_recipe(path)) {
        set_recipe(state, &options->desc, path);
    } else if (path_is_baked(path)) {
        argp_failure(state, EXIT_FAILURE, 0, "%s: a .horde file is baked already; give the model it came from", path);
    } else {
        *(const char **)append(options, &options->desc.inputs, sizeof path) = path;
    }
}

static error_t parse(int key, char *argument, struct argp_state *state) {
    bake_options *options = state->input;
    horde_bake_desc *desc = &options->desc;
    switch (key) {
    case ARGP_KEY_INIT:
        messages_attach(desc);
        desc->extras = &options->extras;
        return 0;
    case ARGP_KEY_ARG:
        parse_input(state, options, argument);
        return 0;
    case KEY_RECIPE:
        set_recipe(state, desc, argument);
        return 0;
    case ARGP_KEY_END:
        if (!desc->inputs.count && !desc->recipe) {
            argp_error(state, "no model was given");
        }
        if (desc->tolerance > 0 && desc->frames_per_second > 0) {
            argp_error(state, "give --fps or --tolerance, not both");
        }
        return 0;
    default:
        if (key < KEY_FIRST_ROW || key >= KEY_FIRST_ROW + ROWS) {
            return ARGP_ERR_UNKNOWN;
        }
        parse_flag(state, options, key - KEY_FIRST_ROW, argument);
        return 0;
    }
}

const struct argp *bake_options_argp(void) {
    static const struct argp parser = {.options = flags, .parser = parse};
    struct argp_option *next = flags + FIXED_FLAGS;
    for (int row = 0; row < ROWS; row++) {
        const horde_flag *flag = &option_at(row)->flag;
        if (flag->group != HORDE_FLAGS_OF_COMMAND) {
            *next++ = (struct argp_option){flag->name, KEY_FIRST_ROW + row, flag->argument,
                                           0,          flag->help,          FIRST_GROUP + (int)flag->group};
        }
    }
    return &parser;
}

horde_status bake_options_check_output(bake_options *options, const char *path, const char *extension,
                                       horde_error *error) {
    horde_bake_desc *desc = &options->desc;
    desc->output = path;
    HORDE_TRY(horde_check_output(path, (horde_names){&desc->recipe, 1}, error));
    return path_check_output(path, extension, desc->inputs, error);
}

void bake_options_free(bake_options *options) {
    while (options->memory) {
        struct bake_block *block = options->memory;
        options->memory = block->next;
        free(block);
    }
    *options = (bake_options){0};
}

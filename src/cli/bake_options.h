/* The arguments that describe a bake: MODEL [CLIP_FILE...] and the flags. */
#ifndef HORDE_CLI_BAKE_OPTIONS_H
#define HORDE_CLI_BAKE_OPTIONS_H

#include <horde/bake.h>

#include <argp.h>

/* Start from {0}. After parsing, `desc` is ready for horde_bake, and prints its messages on standard error. */
typedef struct bake_options {
    horde_bake_desc desc;
    horde_bake_extras extras;
    struct bake_block *memory; /* what `desc` points into */
} bake_options;

/* An argp child whose input is a bake_options. It takes the plain arguments as the inputs. It has no short options,
 * and leaves --clip to the command, which may mean something else by it. */
const struct argp *bake_options_argp(void);

/* Adds a clip, by name or index, to the list of those to keep. `clip` must outlive the options. */
void bake_options_keep_clip(bake_options *options, const char *clip);

/* Fails if writing to `path` would destroy an input or the recipe (see path_check_output). It also makes the bake fail
 * if the model turns out to read that file, as a texture for example. */
horde_status bake_options_check_output(bake_options *options, const char *path, const char *extension,
                                       horde_error *error);
void bake_options_free(bake_options *options);

#endif

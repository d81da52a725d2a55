/* One outfit of an asset with pieces or variants, for the commands that write a plain mesh. */
#ifndef HORDE_CLI_OUTFIT_H
#define HORDE_CLI_OUTFIT_H

#include <horde/horde.h>

#include <argp.h>

/* Start from {0}, which means every piece and the model's own look. */
typedef struct outfit_options {
    const char *pieces[HORDE_MAX_PIECES];
    uint32_t piece_count;
    bool no_pieces;
    const char *variant;
} outfit_options;

/* An argp child whose input is an outfit_options. */
extern const struct argp outfit_options_argp;

typedef struct outfit {
    /* The asset as if it had just one level, 0, with only what is worn, in the variant's materials, and no pieces, dyes
     * or variants. */
    horde_asset_info info;
    horde_level level;
    horde_part *parts;
    uint32_t *part_pieces; /* the piece that each part came from, or HORDE_NONE */
    horde_vertex *vertices;
    uint32_t *indices;
} outfit;

/* `path` is for messages, and `level` must exist. Free the outfit even when this fails. */
horde_status outfit_build(outfit *self, const horde_asset *asset, const char *path, uint32_t level,
                          const outfit_options *options, horde_error *error);
void outfit_free(outfit *self);

#endif

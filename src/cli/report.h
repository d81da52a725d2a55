/* An asset in words, as `horde bake` and `horde info` print it. */
#ifndef HORDE_CLI_REPORT_H
#define HORDE_CLI_REPORT_H

#include <horde/horde.h>

#include <stdio.h>

void report_asset(FILE *out, const char *path, const horde_asset *asset);

/* Writes a name from a file, with '?' for each control character. Returns how many characters that is. */
int report_name(FILE *out, const char *name);

/* Lists that `info` shows: each has the names of one kind, without the built-in number 0 of variants and masks. */
typedef struct report_list {
    const char *key;
    horde_name_kind kind;
    uint32_t first;
} report_list;

extern const report_list report_lists[]; /* ends with a NULL key */

/* Whether anything takes the dye in `slot`, from 1 to HORDE_DYE_SLOTS. */
bool report_uses_dye(const horde_asset_info *info, uint32_t slot);

#endif

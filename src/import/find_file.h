/* Finds on disk a file that a model names. Names match in any letter case and any Unicode normal form. */
#ifndef HORDE_IMPORT_FIND_FILE_H
#define HORDE_IMPORT_FIND_FILE_H

#include "import/source.h"
#include "os/paths.h"

typedef struct horde_file_search {
    char folder[HORDE_PATH_SIZE]; /* the model's; both paths have their links resolved */
    char found[HORDE_PATH_SIZE];
    bool allow_outside;
    bool found_outside; /* a match was passed over because it is outside the folder */
} horde_file_search;

/* Returns an errno if the model's folder cannot be reached, or else 0. */
int horde_begin_search(const horde_source *source, horde_file_search *search);

/* Sets search->found, and returns true, if the path leads to a file that the model may read. */
bool horde_find_path(horde_file_search *search, const char *path);

/* Looks for an image with the name of `path`, or with another extension, below the model's folder and in the texture
 * folders beside it. Leaves search->found empty if there is none that the model may read. */
horde_status horde_find_texture(horde_source *source, horde_file_search *search, const char *path);

#endif

/* An output folder. Files are staged in a hidden folder until all are written, so a failure or Ctrl-C
 * changes nothing. */
#ifndef HORDE_CLI_EXPORT_FOLDER_H
#define HORDE_CLI_EXPORT_FOLDER_H

#include "base/compiler.h"
#include "os/paths.h"

#include <horde/horde.h>

#include <jansson.h>

enum {
    EXPORT_STEM_SIZE = 100
};

typedef struct staged_file {
    struct staged_file *next;
    char staged[HORDE_PATH_SIZE], target[HORDE_PATH_SIZE];
} staged_file;

typedef struct export_folder {
    const char *path, *input;
    char stem[EXPORT_STEM_SIZE]; /* the input's name, made safe for file names and URLs */
    char staging[HORDE_PATH_SIZE];
    bool created;
    staged_file *files, **end;
} export_folder;

/* STEM-ENDING */
typedef struct export_name {
    char text[EXPORT_STEM_SIZE + 64];
} export_name;

/* Close it even when this fails. */
horde_status export_folder_open(export_folder *folder, const char *path, const char *input, horde_error *error);
/* Moves the files into place, and lists them on standard output. */
horde_status export_folder_commit(export_folder *folder, horde_error *error);
void export_folder_close(export_folder *folder);

HORDE_PRINTF(2) export_name export_name_of(const export_folder *folder, const char *ending, ...);
horde_status export_add_file(export_folder *folder, export_name name, const void *bytes, size_t size,
                             horde_error *error);
/* Steals the reference to `value`. A NULL value is reported as running out of memory. */
horde_status export_add_json(export_folder *folder, export_name name, json_t *value, horde_error *error);
horde_status export_add_png(export_folder *folder, export_name name, const horde_image *image, int channels,
                            horde_error *error);

/* Appends a PNG file to a stream. */
bool export_write_png(FILE *out, const horde_image *image, int channels);

#endif

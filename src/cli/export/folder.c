#include "cli/export/folder.h"

#include "bake/output.h"
#include "os/program.h"
#include "stage/output.h"

#include <ctype.h>
#include <stb_image_write.h>
#include <stdlib.h>

static export_folder *volatile open_folder;

/* Safe in a signal handler. */
static void remove_staging(const export_folder *folder) {
    for (const staged_file *file = folder->files; file; file = file->next) {
        horde_remove_file(file->staged);
    }
    if (*folder->staging) {
        horde_remove_folder(folder->staging);
    }
    if (folder->created) {
        horde_remove_folder(folder->path); /* only if it is still empty */
    }
}

static void on_interrupt(void) {
    if (open_folder) {
        remove_staging(open_folder);
    }
}

static void choose_stem(export_folder *folder) {
    snprintf(folder->stem, sizeof folder->stem, "%s", folder->input + horde_folder_size(folder->input));
    char *dot = strrchr(folder->stem, '.');
    if (dot && dot != folder->stem) {
        *dot = 0;
    }
    json_t *as_utf8 = json_string(folder->stem);
    for (char *each = folder->stem; *each; each++) {
        unsigned char byte = (unsigned char)*each;
        if (byte > 127 ? !as_utf8 : !isalnum(byte) && (byte != '-' || each == folder->stem)) {
            *each = '_';
        }
    }
    json_decref(as_utf8);
}

/* What goes wrong here shows when the folder itself is made. */
static void make_parents(const char *path) {
    char parent[HORDE_PATH_SIZE];
    for (const char *at = path; *at; at++) {
        if (horde_is_separator(*at) && at[1]) {
            snprintf(parent, sizeof parent, "%.*s", (int)(at - path), path);
            (void)horde_make_folder(parent);
        }
    }
}

static horde_status join(char path[HORDE_PATH_SIZE], const char *folder, const char *name, horde_error *error) {
    bool fits = snprintf(path, HORDE_PATH_SIZE, "%s/%s", folder, name) < HORDE_PATH_SIZE;
    return fits ? HORDE_OK : horde_cannot_write(folder, ENAMETOOLONG, error);
}

horde_status export_folder_open(export_folder *folder, const char *path, const char *input, horde_error *error) {
    *folder = (export_folder){.path = path, .input = input, .end = &folder->files};
    open_folder = folder;
    horde_on_interrupt(on_interrupt);
    choose_stem(folder);
    make_parents(path);
    int cause = horde_make_folder(path);
    folder->created = !cause;
    if (cause && cause != EEXIST) {
        return horde_cannot_write(path, cause, error);
    }
    char staging[HORDE_PATH_SIZE];
    HORDE_TRY(join(staging, path, ".horde-XXXXXX", error));
    cause = horde_make_unique_folder(staging);
    if (cause) {
        return horde_cannot_write(path, cause, error);
    }
    memcpy(folder->staging, staging, sizeof staging);
    return HORDE_OK;
}

horde_status export_folder_commit(export_folder *folder, horde_error *error) {
    for (const staged_file *file = folder->files; file; file = file->next) {
        int cause = horde_rename_file(file->staged, file->target);
        if (cause) {
            return horde_cannot_write(file->target, cause, error);
        }
    }
    horde_remove_folder(folder->staging);
    /* Last, since a closed pipe ends the program. */
    for (const staged_file *file = folder->files; file; file = file->next) {
        puts(file->target);
    }
    return HORDE_OK;
}

void export_folder_close(export_folder *folder) {
    remove_staging(folder);
    open_folder = NULL;
    while (folder->files) {
        staged_file *file = folder->files;
        folder->files = file->next;
        free(file);
    }
}

export_name export_name_of(const export_folder *folder, const char *ending, ...) {
    export_name name;
    size_t length = (size_t)snprintf(name.text, sizeof name.text, "%s-", folder->stem);
    va_list arguments;
    va_start(arguments, ending);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it overlooks va_start in a file that is built twice */
    vsnprintf(name.text + length, sizeof name.text - length, ending, arguments);
    va_end(arguments);
    return name;
}

horde_status export_add_file(export_folder *folder, export_name name, const void *bytes, size_t size,
                             horde_error *error) {
    staged_file *file = calloc(1, sizeof *file);
    if (!file) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    *folder->end = file;
    folder->end = &file->next;
    HORDE_TRY(join(file->target, folder->path, name.text, error));
    HORDE_TRY(join(file->staged, folder->staging, name.text, error));
    HORDE_TRY(horde_check_output(file->target, (horde_names){&folder->input, 1}, error));
    int cause = horde_write_file(file->staged, bytes, size);
    return cause ? horde_cannot_write(file->target, cause, error) : HORDE_OK;
}

horde_status export_add_json(export_folder *folder, export_name name, json_t *value, horde_error *error) {
    char *text = json_dumps(value, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    json_decref(value);
    if (!text) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    size_t length = strlen(text);
    text[length] = '\n';
    horde_status status = export_add_file(folder, name, text, length + 1, error);
    free(text);
    return status;
}

bool export_write_png(FILE *out, const horde_image *image, int channels) {
    return stbi_write_png_to_func(horde_write_to_file, out, (int)image->width, (int)image->height, channels,
                                  image->pixels, 0) &&
           !ferror(out);
}

horde_status export_add_png(export_folder *folder, export_name name, const horde_image *image, int channels,
                            horde_error *error) {
    horde_memory_stream png;
    bool whole = horde_open_memory_stream(&png) && export_write_png(png.file, image, channels);
    whole &= horde_close_memory_stream(&png);
    horde_status status =
        whole ? export_add_file(folder, name, png.bytes, png.size, error) : (horde_status)HORDE_OUT_OF_MEMORY(error);
    free(png.bytes);
    return status;
}

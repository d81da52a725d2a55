#include "import/files.h"

#include "import/find_file.h"
#include "import/text.h"
#include "import/uri.h"
#include "os/files.h"

#define OUTSIDE "it is outside the model's folder; move it there, or allow that with --allow-outside-files"

/* A file that a model names many times is read, and raises the memory budget, only once. */
struct horde_loaded_file {
    struct horde_loaded_file *next;
    uint64_t device, inode;
    const char *path; /* in place of those two, for a file from memory */
    horde_bytes bytes;
};

/* `subject` starts the message: empty for the input, which every message names. */
static horde_status unreadable(const horde_source *source, const char *subject, const char *cause) {
    return HORDE_REFUSE(source, HORDE_ERROR_IO, "cannot read%s: %s", subject, cause);
}

static horde_status read_all(const horde_source *source, const char *path, const char *subject, uint8_t *data,
                             size_t size) {
    size_t count = size;
    int cause = horde_read_start(path, data, &count);
    if (cause || count < size) {
        return unreadable(source, subject, cause ? horde_describe_cause(cause) : "it changed while it was read");
    }
    return HORDE_OK;
}

/* Returns room for the file's bytes in `data`, or NULL there if the file is already loaded. */
static horde_status admit(horde_source *source, struct horde_loaded_file wanted, uint64_t size, uint8_t **data,
                          horde_bytes *bytes) {
    HORDE_TRY(horde_check_limit(source, size, HORDE_MAX_FILE_BYTES, "bytes in one file"));
    struct horde_loaded_file *file = source->files;
    while (file && (wanted.path ? strcmp(file->path, wanted.path) != 0
                                : file->device != wanted.device || file->inode != wanted.inode)) {
        file = file->next;
    }
    *data = NULL;
    if (!file) {
        source->import->file_bytes += size;
        source->import->memory_budget += size * HORDE_MEMORY_PER_FILE_BYTE;
        char *path;
        HORDE_SCRATCH(source, *data, size + 1);
        HORDE_SCRATCH(source, file, 1);
        HORDE_TRY(horde_source_copy(source, wanted.path ? wanted.path : "", &path));
        *file = (struct horde_loaded_file){source->files, wanted.device, wanted.inode, path, {*data, (size_t)size}};
        source->files = file;
    }
    *bytes = file->bytes;
    return HORDE_OK;
}

static horde_status load_from_disk(horde_source *source, const char *path, const char *subject, horde_bytes *bytes) {
    horde_file_facts info;
    int cause = horde_examine_file(path, &info);
    if (cause) {
        return unreadable(source, subject, horde_describe_cause(cause));
    }
    if (info.kind != HORDE_KIND_FILE) {
        return unreadable(source, subject,
                          info.kind == HORDE_KIND_FOLDER ? "it is a folder" : "it is not an ordinary file");
    }
    source->import->reads_output |= horde_is_same_file(source->import->desc->output, &info);
    struct horde_loaded_file wanted = {.device = info.device, .inode = info.inode};
    uint8_t *data;
    HORDE_TRY(admit(source, wanted, info.size, &data, bytes));
    horde_status status = data ? read_all(source, path, subject, data, bytes->size) : HORDE_OK;
    source->files = status == HORDE_OK ? source->files : source->files->next;
    return status;
}

bool horde_bakes_from_memory(const horde_bake_desc *desc) {
    return desc->extras && (desc->extras->file_count || desc->extras->read_file);
}

bool horde_find_in_memory(const horde_bake_desc *desc, const char *path, horde_bake_file *file) {
    const horde_bake_extras *extras = desc->extras;
    for (size_t i = 0; i < extras->file_count; i++) {
        if (strcmp(extras->files[i].path, path) == 0) {
            *file = extras->files[i];
            return true;
        }
    }
    *file = (horde_bake_file){.path = path};
    return extras->read_file && extras->read_file(desc->user, path, &file->bytes, &file->size) &&
           (file->bytes || !file->size);
}

static bool ask_host(const horde_source *source, const char *path, horde_bake_file *file) {
    horde_locale *ours = horde_use_locale(source->import->host_locale);
    bool found = horde_find_in_memory(source->import->desc, path, file);
    horde_use_locale(ours);
    return found;
}

static horde_status copy_from_memory(horde_source *source, horde_bake_file file, horde_bytes *bytes) {
    uint8_t *data;
    HORDE_TRY(admit(source, (struct horde_loaded_file){.path = file.path}, file.size, &data, bytes));
    if (data && file.size) {
        memcpy(data, file.bytes, file.size);
    }
    return HORDE_OK;
}

horde_status horde_load_input(horde_source *source, horde_bytes *bytes) {
    if (!horde_bakes_from_memory(source->import->desc)) {
        return load_from_disk(source, source->path, "", bytes);
    }
    horde_bake_file file;
    return ask_host(source, source->path, &file) ? copy_from_memory(source, file, bytes)
                                                 : unreadable(source, "", strerror(ENOENT));
}

enum {
    MAX_GUESSES = 6
};

/* The paths, from the model's folder, that a reference may mean. */
typedef struct guesses {
    char paths[MAX_GUESSES][HORDE_PATH_SIZE];
    size_t count;
} guesses;

/* A model that was saved from a web site may name "skin.png?v=2". Exporters write paths on the artist's own machine,
 * and the image is then usually shipped in one of three folders. */
static void guess_paths(const horde_source *source, const char *uri, bool texture, guesses *list) {
    snprintf(list->paths[0], HORDE_PATH_SIZE, "%s", uri);
    snprintf(list->paths[1], HORDE_PATH_SIZE, "%s", uri);
    size_t before_query = strcspn(uri, "?#");
    snprintf(list->paths[2], HORDE_PATH_SIZE, "%.*s", before_query ? (int)before_query : HORDE_PATH_SIZE, uri);
    horde_decode_percents(list->paths[0]);
    horde_decode_percents(list->paths[2]);
    char name[HORDE_LONGEST_NAME + 2];
    snprintf(name, sizeof name, "%.*s", HORDE_LONGEST_NAME + 1, horde_file_name(list->paths[0]));
    const char *model = horde_file_name(source->path), *dot = strrchr(model, '.');
    snprintf(list->paths[3], HORDE_PATH_SIZE, "%s", name);
    snprintf(list->paths[4], HORDE_PATH_SIZE, "textures/%s", name);
    snprintf(list->paths[5], HORDE_PATH_SIZE, "%.*s.fbm/%s", dot ? (int)(dot - model) : HORDE_LONGEST_NAME, model,
             name);
    list->count = texture ? MAX_GUESSES : 3;
}

static horde_status search_disk(horde_source *source, const guesses *list, const char *subject, horde_bytes *bytes) {
    horde_file_search search;
    int cause = horde_begin_search(source, &search);
    if (cause) {
        return cause == ENOMEM ? HORDE_NO_MEMORY(source) : unreadable(source, subject, horde_describe_cause(cause));
    }
    for (size_t i = 0; i < list->count; i++) {
        if (horde_find_path(&search, list->paths[i])) {
            return load_from_disk(source, search.found, subject, bytes);
        }
    }
    if (list->count == MAX_GUESSES) {
        HORDE_TRY(horde_find_texture(source, &search, list->paths[0]));
        if (search.found[0]) {
            horde_source_report(source, HORDE_BAKE_NOTE, "for the texture%s, it uses %.400s", subject, search.found);
            return load_from_disk(source, search.found, subject, bytes);
        }
    }
    return unreadable(source, subject, search.found_outside ? OUTSIDE : strerror(ENOENT));
}

/* Puts `name` in the model's folder, with forward slashes and no "." or "..". Returns false if it leaves the folder. */
static bool join_to_model(const char *model, const char *name, char path[HORDE_PATH_SIZE]) {
    bool absolute = *name == '/' || *name == '\\' || (*name && name[1] == ':');
    char parts[HORDE_PATH_SIZE], *rest = parts;
    snprintf(parts, sizeof parts, "%s", name);
    if (absolute) {
        snprintf(path, HORDE_PATH_SIZE, "%s", name);
        return false;
    }
    snprintf(path, HORDE_PATH_SIZE, "%.*s", (int)(horde_file_name(model) - model), model);
    size_t folder = strlen(path);
    bool inside = true;
    for (const char *part; (part = horde_take_component(&rest)) != NULL;) {
        size_t size = strlen(path);
        bool up = strcmp(part, "..") == 0;
        inside &= !up || size > folder;
        if (up && size > 1 && !(size >= 3 && strcmp(path + size - 3, "../") == 0)) {
            path[size - 1] = 0;
            path[horde_file_name(path) - path] = 0;
        } else if (strcmp(part, ".") != 0) {
            snprintf(path + size, HORDE_PATH_SIZE - size, "%s/", part);
        }
    }
    path[strlen(path) - (*path != 0)] = 0;
    return inside;
}

static horde_status search_memory(horde_source *source, const guesses *list, const char *subject, horde_bytes *bytes) {
    bool outside = false;
    for (size_t i = 0; i < list->count; i++) {
        char path[HORDE_PATH_SIZE];
        horde_bake_file file;
        bool allowed = join_to_model(source->path, list->paths[i], path) || source->import->desc->allow_outside_files;
        outside |= !allowed;
        bool is_new = i == 0 || strcmp(list->paths[i], list->paths[i - 1]) != 0;
        if (allowed && is_new && ask_host(source, path, &file)) {
            return copy_from_memory(source, file, bytes);
        }
    }
    return unreadable(source, subject, outside ? OUTSIDE : strerror(ENOENT));
}

horde_status horde_load_reference(horde_source *source, const char *uri, bool texture, horde_bytes *bytes) {
    if (horde_starts_with(uri, "data:")) {
        return horde_load_data_uri(source, uri, bytes);
    }
    char subject[256];
    snprintf(subject, sizeof subject, " \"%.200s\"", uri);
    if (horde_starts_with(uri, "file://")) {
        uri += strlen("file://");
    } else if (strstr(uri, "://") > uri + 1) {
        return unreadable(source, subject, "Horde does not use the network; put the file beside the model");
    }
    guesses list;
    guess_paths(source, uri, texture, &list);
    return horde_bakes_from_memory(source->import->desc) ? search_memory(source, &list, subject, bytes)
                                                         : search_disk(source, &list, subject, bytes);
}

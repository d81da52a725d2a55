#include "import/files.h"

#include "import/text.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>

/* A file that a model names many times is read, and raises the memory budget, only once. */
struct horde_loaded_file {
    struct horde_loaded_file *next;
    dev_t device;
    ino_t inode;
    horde_bytes bytes;
};

/* `subject` starts the message: empty for the input, which every message names. */
static horde_status unreadable(const horde_source *source, const char *subject, const char *cause) {
    return HORDE_REFUSE(source, HORDE_ERROR_IO, "cannot read%s: %s", subject, cause);
}

static horde_status read_all(const horde_source *source, const char *path, const char *subject, uint8_t *data,
                             size_t size) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0) {
        return unreadable(source, subject, strerror(errno));
    }
    horde_status status = HORDE_OK;
    for (size_t done = 0; done < size && status == HORDE_OK;) {
        ssize_t count = read(file, data + done, size - done);
        if (count > 0) {
            done += (size_t)count;
        } else if (count == 0 || errno != EINTR) {
            status = unreadable(source, subject, count ? strerror(errno) : "it changed while it was read");
        }
    }
    close(file);
    return status;
}

static bool is_output(const horde_bake_desc *desc, const struct stat *file) {
    struct stat output;
    return desc->output && stat(desc->output, &output) == 0 && output.st_dev == file->st_dev &&
           output.st_ino == file->st_ino;
}

static horde_status load(horde_source *source, const char *path, const char *subject, horde_bytes *bytes) {
    struct stat info;
    if (stat(path, &info) != 0) {
        return unreadable(source, subject, strerror(errno));
    }
    if (!S_ISREG(info.st_mode)) {
        return unreadable(source, subject, S_ISDIR(info.st_mode) ? "it is a folder" : "it is not an ordinary file");
    }
    HORDE_TRY(horde_check_limit(source, (uint64_t)info.st_size, HORDE_MAX_FILE_BYTES, "bytes in one file"));
    source->import->reads_output |= is_output(source->import->desc, &info);
    struct horde_loaded_file *file = source->files;
    while (file && (file->device != info.st_dev || file->inode != info.st_ino)) {
        file = file->next;
    }
    if (!file) {
        size_t size = (size_t)info.st_size;
        uint8_t *data;
        source->import->file_bytes += size;
        source->import->memory_budget += (uint64_t)size * HORDE_MEMORY_PER_FILE_BYTE;
        HORDE_SCRATCH(source, data, size + 1);
        HORDE_TRY(read_all(source, path, subject, data, size));
        HORDE_SCRATCH(source, file, 1);
        *file = (struct horde_loaded_file){source->files, info.st_dev, info.st_ino, {data, size}};
        source->files = file;
    }
    *bytes = file->bytes;
    return HORDE_OK;
}

horde_status horde_load_input(horde_source *source, horde_bytes *bytes) {
    return load(source, source->path, "", bytes);
}

/* ---- URIs ---- */

/* Works in place, and returns the new size. */
static size_t decode_percents(char *text) {
    size_t size = 0;
    for (const char *at = text; *at; at++) {
        if (at[0] == '%' && isxdigit((uint8_t)at[1]) && isxdigit((uint8_t)at[2])) {
            text[size++] = (char)strtol((char[]){at[1], at[2], 0}, NULL, 16);
            at += 2;
        } else {
            text[size++] = *at;
        }
    }
    text[size] = 0;
    return size;
}

/* Works in place. Takes both alphabets, line breaks and missing padding. */
static bool decode_base64(uint8_t *text, size_t *size) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t digits[256] = {['-'] = 63, ['_'] = 64}; /* each one more than its value */
    for (uint8_t i = 0; i < 64; i++) {
        digits[(uint8_t)alphabet[i]] = i + 1;
    }
    size_t written = 0;
    uint32_t bits = 0, bit_count = 0;
    for (size_t i = 0; i < *size; i++) {
        if (digits[text[i]]) {
            bits = bits << 6 | (digits[text[i]] - 1U);
            bit_count += 6;
        } else if (text[i] != '=' && !isspace(text[i])) {
            return false;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            text[written++] = (uint8_t)(bits >> bit_count);
        }
    }
    *size = written;
    return true;
}

static horde_status load_data_uri(horde_source *source, const char *uri, horde_bytes *bytes) {
    static const char marker[] = ";base64";
    const char *comma = strchr(uri, ',');
    if (!comma) {
        return HORDE_DAMAGED(source, "a data URI has no comma");
    }
    char *data;
    size_t size = strlen(comma);
    HORDE_SCRATCH(source, data, size);
    memcpy(data, comma + 1, size);
    size = decode_percents(data);
    bool base64 = (size_t)(comma - uri) >= strlen(marker) && horde_starts_with(comma - strlen(marker), marker);
    if (base64 && !decode_base64((uint8_t *)data, &size)) {
        return HORDE_DAMAGED(source, "a data URI is not valid base64");
    }
    data[size] = 0;
    *bytes = (horde_bytes){(const uint8_t *)data, size};
    return HORDE_OK;
}

/* ---- Paths ---- */

static bool equal_ignoring_case(const char *a, const char *b) {
    wchar_t wide_a[NAME_MAX + 1], wide_b[NAME_MAX + 1];
    return mbstowcs(wide_a, a, NAME_MAX + 1) <= NAME_MAX && mbstowcs(wide_b, b, NAME_MAX + 1) <= NAME_MAX &&
           wcscasecmp(wide_a, wide_b) == 0;
}

/* Appends `name` to `path` in the letter case that it has on disk. Of several inexact matches, takes the first in byte
 * order, so that the result does not depend on the order of the folder. Returns false if there is none. */
static bool append_component(char path[PATH_MAX], const char *name) {
    size_t size = strlen(path);
    if (size + NAME_MAX + 2 > PATH_MAX || strlen(name) > NAME_MAX) {
        return false;
    }
    snprintf(path + size, PATH_MAX - size, "/%s", name);
    if (access(path, F_OK) == 0) {
        return true;
    }
    char *spelling = path + size + 1;
    *spelling = 0;
    DIR *folder = opendir(path);
    if (!folder) {
        return false;
    }
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (equal_ignoring_case(entry->d_name, name) && (!*spelling || strcmp(entry->d_name, spelling) < 0)) {
            memcpy(spelling, entry->d_name, strlen(entry->d_name) + 1);
        }
    }
    closedir(folder);
    return *spelling;
}

typedef struct file_search {
    char folder[PATH_MAX]; /* the model's; both paths have their links resolved */
    char found[PATH_MAX];
    bool allow_outside;
    bool found_outside;
} file_search;

/* Sets search->found, and returns true, if the file exists and the model may read it. */
static bool try_path(file_search *search, const char *subfolder, const char *name) {
    char parts[PATH_MAX], path[PATH_MAX] = "", *rest = NULL;
    if (snprintf(parts, sizeof parts, "%s%s", subfolder, name) >= PATH_MAX) {
        return false;
    }
    if (parts[0] != '/' && parts[0] != '\\') {
        memcpy(path, search->folder, PATH_MAX);
    }
    for (char *part = strtok_r(parts, "/\\", &rest); part; part = strtok_r(NULL, "/\\", &rest)) {
        if (!append_component(path, part)) {
            return false;
        }
    }
    if (!realpath(path, search->found)) {
        return false;
    }
    size_t size = strlen(search->folder);
    bool inside = size == 1 || (strncmp(search->found, search->folder, size) == 0 &&
                                (search->found[size] == '/' || !search->found[size]));
    search->found_outside |= !inside && !search->allow_outside;
    return inside || search->allow_outside;
}

/* A model that was saved from a web site may name "skin.png?v=2". */
static bool try_without_query(file_search *search, const char *uri) {
    char path[PATH_MAX];
    size_t size = strcspn(uri, "?#");
    snprintf(path, sizeof path, "%.*s", (int)size, uri);
    decode_percents(path);
    return size && uri[size] && try_path(search, "", path);
}

/* Exporters write paths on the artist's own machine. The image is then usually shipped in one of these folders. */
static bool try_by_name(file_search *search, const char *model, const char *name) {
    char media[PATH_MAX];
    const char *dot = strrchr(model, '.');
    snprintf(media, sizeof media, "%.*s.fbm/", dot ? (int)(dot - model) : NAME_MAX, model);
    return try_path(search, "", name) || try_path(search, "textures/", name) || try_path(search, media, name);
}

horde_status horde_load_reference(horde_source *source, const char *uri, bool texture, horde_bytes *bytes) {
    if (horde_starts_with(uri, "data:")) {
        return load_data_uri(source, uri, bytes);
    }
    char subject[256], text[PATH_MAX];
    snprintf(subject, sizeof subject, " \"%.200s\"", uri);
    if (horde_starts_with(uri, "file://")) {
        uri += strlen("file://");
    } else if (strstr(uri, "://") > uri + 1) {
        return unreadable(source, subject, "Horde does not use the network; put the file beside the model");
    }
    file_search search = {.allow_outside = source->import->desc->allow_outside_files};
    const char *model = horde_file_name(source->path), *slash = strrchr(source->path, '/');
    snprintf(text, sizeof text, "%.*s.", slash ? (int)(slash + 1 - source->path) : 0, source->path);
    if (!realpath(text, search.folder)) {
        return errno == ENOMEM ? HORDE_NO_MEMORY(source) : unreadable(source, subject, strerror(errno));
    }
    snprintf(text, sizeof text, "%s", uri);
    decode_percents(text);
    if (try_path(&search, "", text) || try_path(&search, "", uri) || try_without_query(&search, uri) ||
        (texture && try_by_name(&search, model, horde_file_name(text)))) {
        return load(source, search.found, subject, bytes);
    }
    return unreadable(source, subject,
                      search.found_outside ? "it is outside the model's folder; move it there, or allow that with "
                                             "--allow-outside-files"
                                           : strerror(ENOENT));
}

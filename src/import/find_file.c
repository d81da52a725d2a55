#include "import/find_file.h"

#include "import/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8proc.h>

/* A model may lie in a folder of downloads, or at the top of a disk. */
enum {
    MAX_DEPTH = 4,
    MAX_ENTRIES = 50000
};

/* The form in which names are compared. macOS stores accents apart from their letters. */
typedef struct folded_name {
    char text[4 * (NAME_MAX + 1)];
} folded_name;

static folded_name fold(const char *name) {
    utf8proc_int32_t codes[NAME_MAX + 1];
    utf8proc_ssize_t count = utf8proc_decompose((const utf8proc_uint8_t *)name, 0, codes, NAME_MAX,
                                                UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD);
    folded_name folded = {""};
    if (count < 0 || count > NAME_MAX || utf8proc_reencode(codes, count, 0) < 0) {
        snprintf(folded.text, sizeof folded.text, "%s", name);
    } else {
        memcpy(folded.text, codes, strlen((const char *)codes));
    }
    return folded;
}

bool horde_begin_search(const horde_source *source, horde_file_search *search) {
    *search = (horde_file_search){.allow_outside = source->import->desc->allow_outside_files};
    const char *slash = strrchr(source->path, '/');
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash + 1 - source->path) : 0, source->path);
    return realpath(folder, search->folder) != NULL;
}

/* Appends `name` to `path` as it is spelled on disk. Of several inexact matches, takes the first in byte order, so that
 * the result does not depend on the order of the folder. Returns false if there is none. */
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
    folded_name wanted = fold(name);
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if ((!*spelling || strcmp(entry->d_name, spelling) < 0) && strcmp(fold(entry->d_name).text, wanted.text) == 0) {
            memcpy(spelling, entry->d_name, strlen(entry->d_name) + 1);
        }
    }
    closedir(folder);
    return *spelling;
}

static bool accept_path(horde_file_search *search, const char *path) {
    if (!realpath(path, search->found)) {
        return false;
    }
    size_t size = strlen(search->folder);
    bool inside = size == 1 || (strncmp(search->found, search->folder, size) == 0 &&
                                (search->found[size] == '/' || !search->found[size]));
    search->found_outside |= !inside && !search->allow_outside;
    return inside || search->allow_outside;
}

bool horde_find_path(horde_file_search *search, const char *path) {
    char parts[PATH_MAX], spelled[PATH_MAX] = "", *rest = NULL;
    if (snprintf(parts, sizeof parts, "%s", path) >= PATH_MAX) {
        return false;
    }
    if (parts[0] != '/' && parts[0] != '\\') {
        memcpy(spelled, search->folder, PATH_MAX);
    }
    for (char *part = strtok_r(parts, "/\\", &rest); part; part = strtok_r(NULL, "/\\", &rest)) {
        if (!append_component(spelled, part)) {
            return false;
        }
    }
    return accept_path(search, spelled);
}

/* ---- Textures that are not where the model says ---- */

/* An image or a folder. The list has those nearer to the model first. */
struct horde_folder_entry {
    struct horde_folder_entry *next;
    char *path;
    char *name; /* folded; NULL for a folder */
    uint32_t depth;
};

typedef struct listing {
    horde_source *source;
    struct horde_folder_entry **end;
    uint32_t entries_seen;
} listing;

static bool is_one_of(const char *word, const char *const *words) {
    while (*words && strcmp(word, *words) != 0) {
        words++;
    }
    return *words;
}

static size_t stem_size(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? (size_t)(dot - name) : strlen(name);
}

static bool is_image(const char *name) {
    return is_one_of(name + stem_size(name), (const char *[]){".png", ".jpg", ".jpeg", ".tga", ".bmp", ".webp", NULL});
}

static bool is_texture_folder(const char *name) {
    return is_one_of(name, (const char *[]){"textures", "texture", "tex", "images", "maps", "materials", NULL});
}

static horde_status append_entry(listing *self, const char *path, const char *name, uint32_t depth) {
    struct horde_folder_entry *entry;
    HORDE_SCRATCH(self->source, entry, 1);
    HORDE_TRY(horde_source_copy(self->source, path, &entry->path));
    HORDE_TRY(name ? horde_source_copy(self->source, name, &entry->name) : HORDE_OK);
    entry->depth = depth;
    *self->end = entry;
    self->end = &entry->next;
    return HORDE_OK;
}

/* Links to folders are not followed, since they may form a cycle. */
static horde_status list_entry(listing *self, const char *folder, const char *name, uint32_t depth, bool is_parent) {
    char path[PATH_MAX];
    struct stat info;
    if (*name == '.' || snprintf(path, sizeof path, "%s/%s", folder, name) >= PATH_MAX || lstat(path, &info) != 0) {
        return HORDE_OK;
    }
    folded_name folded = fold(name);
    if (S_ISDIR(info.st_mode)) {
        bool wanted = is_parent ? is_texture_folder(folded.text) : depth <= MAX_DEPTH;
        return wanted ? append_entry(self, path, NULL, depth) : HORDE_OK;
    }
    return !is_parent && is_image(folded.text) ? append_entry(self, path, folded.text, depth) : HORDE_OK;
}

static int in_byte_order(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static horde_status list_folder(listing *self, const char *folder, uint32_t depth, bool is_parent) {
    struct dirent **entries = NULL;
    int count = self->entries_seen < MAX_ENTRIES ? scandir(folder, &entries, NULL, in_byte_order) : 0;
    horde_status status = count < 0 && errno == ENOMEM ? HORDE_NO_MEMORY(self->source) : HORDE_OK;
    for (int i = 0; i < count; i++) {
        if (status == HORDE_OK && self->entries_seen++ < MAX_ENTRIES) {
            status = list_entry(self, folder, entries[i]->d_name, depth + 1, is_parent);
        }
        free(entries[i]);
    }
    free(entries);
    return status;
}

static horde_status list_images(horde_source *source, const char *folder) {
    listing self = {source, &source->folder_entries, 0};
    char parent[PATH_MAX + 3];
    snprintf(parent, sizeof parent, "%s/..", folder);
    HORDE_TRY(append_entry(&self, folder, NULL, 0));
    for (const struct horde_folder_entry *entry = source->folder_entries; entry; entry = entry->next) {
        HORDE_TRY(entry->name ? HORDE_OK : list_folder(&self, entry->path, entry->depth, false));
        HORDE_TRY(entry->depth == 0 ? list_folder(&self, parent, 0, true) : HORDE_OK);
    }
    return HORDE_OK;
}

/* The name of the folder that holds a file. */
static folded_name folder_of(const char *path) {
    char folder[PATH_MAX];
    const char *name = horde_file_name(path);
    snprintf(folder, sizeof folder, "%.*s", name > path ? (int)(name - path - 1) : 0, path);
    return fold(horde_file_name(folder));
}

horde_status horde_find_texture(horde_source *source, horde_file_search *search, const char *path) {
    HORDE_TRY(source->folder_entries ? HORDE_OK : list_images(source, search->folder));
    folded_name name = fold(horde_file_name(path)), folder = folder_of(path);
    size_t stem = stem_size(name.text);
    const char *best = NULL;
    int best_score = 0;
    for (const struct horde_folder_entry *entry = source->folder_entries; entry; entry = entry->next) {
        HORDE_TRY(horde_source_charge(source, 1, 1));
        if (!entry->name || stem_size(entry->name) != stem || strncmp(entry->name, name.text, stem) != 0) {
            continue;
        }
        /* Packs repeat a name such as "diffuse.png" in a folder for each part. */
        int score =
            1 + (strcmp(entry->name, name.text) == 0) + 2 * (strcmp(folder_of(entry->path).text, folder.text) == 0);
        if (score > best_score && accept_path(search, entry->path)) {
            best = entry->path;
            best_score = score;
        }
    }
    if (!best || !accept_path(search, best)) {
        search->found[0] = 0;
    }
    return HORDE_OK;
}

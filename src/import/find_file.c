#include "import/find_file.h"

#include "import/text.h"
#include "os/files.h"

#include <utf8proc.h>

/* A model may lie in a folder of downloads, or at the top of a disk. */
enum {
    MAX_DEPTH = 4,
    MAX_ENTRIES = 50000
};

/* The form in which names are compared. macOS stores accents apart from their letters. */
typedef struct folded_name {
    char text[4 * (HORDE_LONGEST_NAME + 1)];
} folded_name;

static folded_name fold(const char *name) {
    utf8proc_int32_t codes[HORDE_LONGEST_NAME + 1];
    utf8proc_ssize_t count = utf8proc_decompose((const utf8proc_uint8_t *)name, 0, codes, HORDE_LONGEST_NAME,
                                                UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD);
    folded_name folded = {""};
    if (count < 0 || count > HORDE_LONGEST_NAME || utf8proc_reencode(codes, count, 0) < 0) {
        snprintf(folded.text, sizeof folded.text, "%s", name);
    } else {
        memcpy(folded.text, codes, strlen((const char *)codes));
    }
    return folded;
}

int horde_begin_search(const horde_source *source, horde_file_search *search) {
    *search = (horde_file_search){.allow_outside = source->import->desc->allow_outside_files};
    char folder[HORDE_PATH_SIZE];
    size_t size = horde_folder_size(source->path);
    snprintf(folder, sizeof folder, "%.*s%s", (int)size, source->path, size ? "" : ".");
    return horde_resolve_path(folder, search->folder);
}

typedef struct name_search {
    folded_name wanted;
    char *spelling; /* empty until there is a match */
} name_search;

static bool differs_from_wanted(void *context, const char *name) {
    name_search *search = context;
    if (strlen(name) <= HORDE_LONGEST_NAME && strcmp(fold(name).text, search->wanted.text) == 0) {
        memcpy(search->spelling, name, strlen(name) + 1);
    }
    return !*search->spelling;
}

/* Appends `name` to `path` as it is spelled on disk. Of several inexact matches, takes the first in byte order, so that
 * the result does not depend on the order of the folder. Returns false if there is none. */
static bool append_component(char path[HORDE_PATH_SIZE], const char *name) {
    size_t size = strlen(path);
    if (size + HORDE_LONGEST_NAME + 2 > HORDE_PATH_SIZE || strlen(name) > HORDE_LONGEST_NAME) {
        return false;
    }
    snprintf(path + size, HORDE_PATH_SIZE - size, "/%s", name);
    if (horde_examine_file(path, &(horde_file_facts){0}) == 0) {
        return true;
    }
    name_search search = {fold(name), path + size + 1};
    *search.spelling = 0;
    return horde_visit_folder(path, differs_from_wanted, &search) == 0 && *search.spelling;
}

static bool accept_path(horde_file_search *search, const char *path) {
    if (horde_resolve_path(path, search->found) != 0) {
        return false;
    }
    size_t size = strlen(search->folder);
    size -= search->folder[size - 1] == '/'; /* at the top of a disk */
    bool inside =
        strncmp(search->found, search->folder, size) == 0 && (search->found[size] == '/' || !search->found[size]);
    search->found_outside |= !inside && !search->allow_outside;
    return inside || search->allow_outside;
}

/* Several slashes count as one, so on Windows no model can make this ask a server for \\server\share. */
bool horde_find_path(horde_file_search *search, const char *path) {
    char parts[HORDE_PATH_SIZE], spelled[HORDE_PATH_SIZE] = "";
    if (snprintf(parts, sizeof parts, "%s", path) >= HORDE_PATH_SIZE) {
        return false;
    }
    char *rest = parts + strspn(parts, "/\\");
    size_t drive = horde_drive_size(rest);
    if (drive) {
        memcpy(spelled, rest, drive);
        rest += drive;
    } else if (rest == parts) {
        memcpy(spelled, search->folder, HORDE_PATH_SIZE);
    }
    for (const char *part; (part = horde_take_component(&rest)) != NULL;) {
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
    horde_status status;
    const char *folder; /* that is being listed */
    uint32_t depth;     /* of its entries */
    bool is_parent;     /* of the model's folder */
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
static horde_status list_entry(listing *self, const char *name) {
    char path[HORDE_PATH_SIZE];
    if (*name == '.' || snprintf(path, sizeof path, "%s/%s", self->folder, name) >= HORDE_PATH_SIZE) {
        return HORDE_OK;
    }
    folded_name folded = fold(name);
    if (horde_is_real_folder(path)) {
        bool wanted = self->is_parent ? is_texture_folder(folded.text) : self->depth <= MAX_DEPTH;
        return wanted ? append_entry(self, path, NULL, self->depth) : HORDE_OK;
    }
    return !self->is_parent && is_image(folded.text) ? append_entry(self, path, folded.text, self->depth) : HORDE_OK;
}

static bool visit_entry(void *context, const char *name) {
    listing *self = context;
    self->status = list_entry(self, name);
    return self->status == HORDE_OK && ++self->entries_seen < MAX_ENTRIES;
}

static horde_status list_folder(listing *self, const char *folder, uint32_t depth, bool is_parent) {
    self->folder = folder;
    self->depth = depth + 1;
    self->is_parent = is_parent;
    int cause = self->entries_seen < MAX_ENTRIES ? horde_visit_folder(folder, visit_entry, self) : 0;
    return cause == ENOMEM ? HORDE_NO_MEMORY(self->source) : self->status;
}

static horde_status list_images(horde_source *source, const char *folder) {
    listing self = {.source = source, .end = &source->folder_entries};
    char parent[HORDE_PATH_SIZE + 3];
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
    char folder[HORDE_PATH_SIZE];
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

/* Bake options from a JSON file; docs/baking.md lists the keys. */
#include "bake/options.h"

#include "bake/option_table.h"
#include "import/files.h"
#include "os/open.h"

#include <jansson.h>

typedef struct reader {
    horde_job *job;
    const char *path;
} reader;

/* Fails with `PATH: "KEY" must be ...`. */
#define MUST_BE(self, option, format, ...)                                                                             \
    HORDE_FAIL((self)->job->error, (horde_status)HORDE_ERROR_FORMAT, "%s: \"%s\" must be " format, (self)->path,       \
               (option)->key, __VA_ARGS__)

/* Copies a name or a path into the job's memory. Paths are relative to the recipe, and have backslashes if it was
 * written on Windows. */
static horde_status read_text(const reader *self, const horde_option *option, const json_t *value, char **copy) {
    bool is_path = option->type == HORDE_OPTION_PATH, is_clip = option->type == HORDE_OPTION_CLIP;
    char digits[32];
    snprintf(digits, sizeof digits, "%lld", (long long)json_integer_value(value));
    const char *text = is_clip && json_is_integer(value) ? digits : json_string_value(value);
    if (!text || (is_path && !*text)) {
        return MUST_BE(self, option, "%s", is_path ? "a path or paths" : is_clip ? "a clip's name or index" : "text");
    }
    size_t folder_length = is_path && !horde_is_absolute(text) ? horde_folder_size(self->path) : 0;
    size_t size = folder_length + strlen(text) + 1;
    *copy = horde_job_allocate(self->job, size, 1);
    if (!*copy) {
        return HORDE_OUT_OF_MEMORY(self->job->error);
    }
    snprintf(*copy, size, "%.*s%s", (int)folder_length, self->path, text);
    for (char *at = *copy + folder_length; is_path && (at = strchr(at, '\\')) != NULL;) {
        *at = '/';
    }
    return HORDE_OK;
}

static horde_status read_choice(const reader *self, const horde_option *option, const json_t *value, double *index) {
    *index = json_is_string(value) ? horde_find_choice(option->choices, json_string_value(value)) : -1;
    horde_name_list known = {0};
    for (const char *const *choice = option->choices; *choice; choice++) {
        horde_name_list_add(&known, *choice);
    }
    return *index >= 0 ? HORDE_OK : MUST_BE(self, option, "one of %s", known.text);
}

/* Gives a value that is neither text nor a record in the form that horde_option_set takes. */
static horde_status read_number(const reader *self, const horde_option *option, const json_t *value, double *number) {
    *number = json_number_value(value);
    switch (option->type) {
    case HORDE_OPTION_BOOL:
    case HORDE_OPTION_TRISTATE:
        *number = json_is_true(value);
        return json_is_boolean(value) ? HORDE_OK : MUST_BE(self, option, "%s", "true or false");
    case HORDE_OPTION_CHOICE:
        return read_choice(self, option, value, number);
    case HORDE_OPTION_BYTES:
        *number = json_is_string(value) ? (double)horde_parse_size(json_string_value(value)) : *number;
        return *number >= 1 && *number <= 1e18
                   ? HORDE_OK
                   : MUST_BE(self, option, "%s", "a number of bytes, or a size such as \"8M\"");
    case HORDE_OPTION_POSITIVE: /* its range is checked with the caller's own options */
        return horde_in_range(*number, (horde_number_range){1e-30F, 1e30F})
                   ? HORDE_OK
                   : MUST_BE(self, option, "%s", "a number above 0");
    case HORDE_OPTION_COUNT:
        return json_is_number(value) && horde_in_range(*number, option->range) && *number == (uint32_t)*number
                   ? HORDE_OK
                   : MUST_BE(self, option, "a whole number from %g to %g", option->range.least, option->range.most);
    default:
        return json_is_number(value) && horde_in_range(*number, option->range)
                   ? HORDE_OK
                   : MUST_BE(self, option, "a number from %g to %g", option->range.least, option->range.most);
    }
}

static horde_status read_value(const reader *self, const horde_option *option, const json_t *value, void *field) {
    if (horde_option_is_text(option)) {
        return read_text(self, option, value, field);
    }
    double number = 0;
    HORDE_TRY(read_number(self, option, value, &number));
    horde_option_set(option, field, number);
    return HORDE_OK;
}

static horde_status read_record(const reader *self, const horde_option *options, json_t *object, char *record);

/* NOLINTBEGIN(misc-no-recursion): only as deep as the tables nest */
/* A single name stands for a list of one. */
static horde_status read_list(const reader *self, const horde_option *option, json_t *value, horde_option_list *list) {
    bool is_array = json_is_array(value);
    list->count = is_array ? json_array_size(value) : 1;
    list->items = horde_job_allocate(self->job, list->count, option->item_size);
    for (size_t i = 0; list->items && i < list->count; i++) {
        char *item = list->items + i * option->item_size;
        HORDE_TRY(option->fields ? read_record(self, option->fields, json_array_get(value, i), item)
                                 : read_value(self, option, is_array ? json_array_get(value, i) : value, item));
        if (option->fields && !*(char **)item) {
            return MUST_BE(self, option, "a list of objects that each have a \"%s\"", option->fields->key);
        }
    }
    return list->items ? HORDE_OK : HORDE_OUT_OF_MEMORY(self->job->error);
}

/* A key whose value is null counts as absent. */
static horde_status read_record(const reader *self, const horde_option *options, json_t *object, char *record) {
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        horde_name_list known = {0};
        const horde_option *option = options;
        for (; option->type && !(option->key && strcmp(option->key, key) == 0); option++) {
            horde_name_list_add(&known, option->key ? option->key : "");
        }
        if (!option->type) {
            return HORDE_FAIL(self->job->error, HORDE_ERROR_FORMAT, "%s: unknown key \"%s\"; the keys here are %s",
                              self->path, key, known.text);
        }
        json_t *value = json_object_iter_value(at);
        void *field = record + option->offset;
        if (!json_is_null(value)) {
            HORDE_TRY(option->item_size ? read_list(self, option, value, field)
                                        : read_value(self, option, value, field));
        }
    }
    return HORDE_OK;
}
/* NOLINTEND(misc-no-recursion) */

/* Returns 0 or an errno. A recipe may be a pipe, which a model may not. Windows editors may write a byte order mark. */
static int parse_recipe(const horde_bake_desc *desc, json_t **root, json_error_t *cause) {
    if (horde_bakes_from_memory(desc)) {
        horde_bake_file file;
        if (!horde_find_in_memory(desc, desc->recipe, &file)) {
            return ENOENT;
        }
        horde_bytes text = horde_skip_byte_order_mark((horde_bytes){file.bytes, file.size});
        *root = json_loadb(text.size ? (const char *)text.data : "", text.size, JSON_REJECT_DUPLICATES, cause);
        return 0;
    }
    FILE *file = horde_open_to_read(desc->recipe);
    if (!file) {
        return errno;
    }
    int first = fgetc(file);
    if (first != 0xEF || fgetc(file) != 0xBB || fgetc(file) != 0xBF) {
        ungetc(first, file);
    }
    *root = json_loadf(file, JSON_REJECT_DUPLICATES, cause);
    fclose(file);
    return 0;
}

/* Editors of settings files allow these two, and the parser's own words do not name them. */
static const char *likely_cause(const json_error_t *cause) {
    return strstr(cause->text, "near '/'") || strstr(cause->text, "near '#'") ? " (JSON has no comments)"
           : strstr(cause->text, "string or '}' expected near '}'") || strstr(cause->text, "unexpected token near ']'")
               ? " (JSON allows no comma after the last item)"
               : "";
}

horde_status horde_read_recipe(horde_job *job, const horde_bake_desc *desc, horde_bake_settings *recipe) {
    const char *path = desc->recipe;
    json_t *root = NULL;
    json_error_t cause = {0};
    int unreadable = parse_recipe(desc, &root, &cause);
    if (unreadable) {
        return HORDE_FAIL(job->error, HORDE_ERROR_IO, "%s: %s", path, horde_describe_cause(unreadable));
    }
    if (!root) {
        return HORDE_FAIL(job->error, HORDE_ERROR_FORMAT, "%s: line %d is not valid JSON in UTF-8: %s%s", path,
                          cause.line, cause.text, likely_cause(&cause));
    }
    reader self = {job, path};
    horde_status status = json_is_object(root) ? read_record(&self, horde_bake_options, root, (char *)recipe)
                                               : HORDE_FAIL(job->error, (horde_status)HORDE_ERROR_FORMAT,
                                                            "%s: a recipe is one JSON object", path);
    json_decref(root);
    return status;
}

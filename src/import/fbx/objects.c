#include "import/fbx/objects.h"

#include "import/text.h"

#include <stdlib.h>

/* A property's values follow its name, two type names and its flags. */
enum {
    PROPERTY_PREAMBLE = 4
};

bool horde_fbx_is_a(const horde_fbx_object *object, const char *class, const char *subclass) {
    return horde_fbx_is(object->record->name, class) && (!subclass || horde_fbx_is(object->subclass, subclass));
}

const horde_fbx_link *horde_fbx_find_link(horde_fbx_file *file, const horde_fbx_link *link, const char *class,
                                          const char *subclass) {
    for (; link && horde_fbx_spend(file, 4); link = link->next) {
        if (horde_fbx_is_a(link->from, class, subclass)) {
            return link;
        }
    }
    return NULL;
}

horde_fbx_object *horde_fbx_linked(horde_fbx_file *file, const horde_fbx_object *object, const char *class,
                                   const char *subclass) {
    const horde_fbx_link *link = horde_fbx_find_link(file, object ? object->links : NULL, class, subclass);
    return link ? link->from : NULL;
}

static bool find_property(horde_fbx_file *file, const horde_fbx_object *object, const char *name, horde_bytes *values) {
    const horde_fbx_record *lists[] = {horde_fbx_child(file, object->record, "Properties70"), object->defaults};
    for (int i = 0; i < 2; i++) {
        for (const horde_fbx_record *record = lists[i] ? lists[i]->children : NULL; record && horde_fbx_spend(file, 1);
             record = record->next) {
            horde_fbx_value value;
            *values = record->values;
            if (horde_fbx_take_value(file, values, &value) && horde_fbx_is(value.bytes, name)) {
                for (int skipped = 1; skipped < PROPERTY_PREAMBLE; skipped++) {
                    horde_fbx_take_value(file, values, &value);
                }
                return true;
            }
        }
    }
    return false;
}

bool horde_fbx_numbers(horde_fbx_file *file, const horde_fbx_object *object, const char *name, double *numbers,
                       uint32_t count) {
    horde_bytes values;
    horde_fbx_value value;
    bool found = find_property(file, object, name, &values);
    for (uint32_t i = 0; found && i < count && horde_fbx_take_value(file, &values, &value); i++) {
        numbers[i] = value.kind == HORDE_FBX_NUMBER ? value.number : numbers[i];
    }
    return found;
}

double horde_fbx_number(horde_fbx_file *file, const horde_fbx_object *object, const char *name, double fallback) {
    horde_fbx_numbers(file, object, name, &fallback, 1);
    return fallback;
}

horde_bytes horde_fbx_string(horde_fbx_file *file, const horde_fbx_object *object, const char *name) {
    horde_bytes values;
    horde_fbx_value value = {.bytes = HORDE_FBX_EMPTY};
    if (find_property(file, object, name, &values)) {
        horde_fbx_take_value(file, &values, &value);
    }
    return value.bytes;
}

horde_status horde_fbx_copy_text(horde_fbx_file *file, horde_bytes text, char **copy) {
    static const char quote[] = "&quot;";
    char *plain;
    HORDE_FBX_TEMPORARY(file, plain, text.size + 1);
    for (size_t from = 0, to = 0; from < text.size; to++) {
        bool quoted =
            !file->binary && text.size - from >= strlen(quote) && memcmp(text.data + from, quote, strlen(quote)) == 0;
        plain[to] = (char)(quoted ? '"' : text.data[from]);
        from += quoted ? strlen(quote) : 1;
    }
    return horde_source_name(file->source, plain, copy);
}

/* Binary files write "name\0\1Class", and text files "Class::name". */
static horde_bytes without_class(const horde_fbx_file *file, horde_bytes name) {
    const uint8_t *mark = horde_find_bytes(name.data, name.size, file->binary ? "\0\1" : "::", 2);
    size_t before = mark ? (size_t)(mark - name.data) : 0;
    return !mark          ? name
           : file->binary ? (horde_bytes){name.data, before}
                          : (horde_bytes){mark + 2, name.size - before - 2};
}

static const horde_fbx_record *find_defaults(horde_fbx_file *file, const horde_fbx_record *definitions,
                                             horde_bytes class) {
    for (const horde_fbx_record *type = horde_fbx_child(file, definitions, "ObjectType"); type;
         type = horde_fbx_find(file, type->next, "ObjectType")) {
        if (horde_fbx_same(horde_fbx_value_at(file, type, 0).bytes, class)) {
            return horde_fbx_child(file, horde_fbx_child(file, type, "PropertyTemplate"), "Properties70");
        }
    }
    return NULL;
}

static uint32_t count_children(const horde_fbx_record *parent) {
    uint32_t count = 0;
    for (const horde_fbx_record *record = parent->children; record; record = record->next) {
        count++;
    }
    return count;
}

static int compare_ids(const void *a, const void *b) {
    const horde_fbx_object *left = *(horde_fbx_object *const *)a, *right = *(horde_fbx_object *const *)b;
    return left->id != right->id ? (left->id < right->id ? -1 : 1) : (left > right) - (left < right);
}

/* Of objects that share an id, gives the first. */
static horde_fbx_object *find_object(horde_fbx_object **by_id, uint32_t count, int64_t id) {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (by_id[middle]->id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < count && by_id[low]->id == id ? by_id[low] : NULL;
}

/* Connections to the scene's root, and to objects that the exporter left out, are dropped. */
static horde_status read_links(horde_fbx_file *file, const horde_fbx_record *connections, horde_fbx_objects *objects) {
    horde_fbx_object **by_id;
    HORDE_FBX_TEMPORARY(file, by_id, objects->count);
    for (uint32_t i = 0; i < objects->count; i++) {
        by_id[i] = &objects->items[i];
    }
    qsort(by_id, objects->count, sizeof(void *), compare_ids);
    HORDE_SCRATCH(file->source, objects->links, count_children(connections));
    for (const horde_fbx_record *record = connections->children; record; record = record->next) {
        horde_bytes rest = record->values;
        horde_fbx_value values[4];
        for (int i = 0; i < 4; i++) {
            horde_fbx_take_value(file, &rest, &values[i]);
        }
        horde_fbx_link link = {find_object(by_id, objects->count, values[1].integer),
                               find_object(by_id, objects->count, values[2].integer), values[3].bytes, NULL, NULL};
        if (link.from && link.to && (horde_fbx_is(values[0].bytes, "OO") || horde_fbx_is(values[0].bytes, "OP"))) {
            objects->links[objects->link_count++] = link;
        }
    }
    for (uint32_t i = objects->link_count; i--;) {
        horde_fbx_link *link = &objects->links[i];
        link->next = link->to->links;
        link->to->links = link;
        link->next_use = link->from->uses;
        link->from->uses = link;
    }
    return HORDE_OK;
}

horde_status horde_fbx_read_objects(horde_fbx_file *file, horde_fbx_objects *objects) {
    const horde_fbx_record *list = horde_fbx_child(file, &file->root, "Objects");
    const horde_fbx_record *connections = horde_fbx_child(file, &file->root, "Connections");
    const horde_fbx_record *definitions = horde_fbx_child(file, &file->root, "Definitions");
    if (!list || !connections || (!connections->children && !connections->next && list->children)) {
        return HORDE_DAMAGED(file->source, "is damaged or cut short: it has no %s", list ? "connections" : "objects");
    }
    HORDE_SCRATCH(file->source, objects->items, count_children(list));
    for (const horde_fbx_record *record = list->children; record; record = record->next) {
        objects->items[objects->count++] = (horde_fbx_object){
            .record = record,
            .defaults = find_defaults(file, definitions, record->name),
            .id = horde_fbx_value_at(file, record, 0).integer,
            .name = without_class(file, horde_fbx_value_at(file, record, 1).bytes),
            .subclass = horde_fbx_value_at(file, record, 2).bytes,
            .index = HORDE_NONE,
        };
    }
    return read_links(file, connections, objects);
}

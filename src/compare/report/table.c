/* The table, and the same as JSON. */
#include "compare/report/report.h"

#include <string.h>

horde_short_text horde_format_count(double count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%.0f", count);
    horde_short_text result = {0};
    char *out = result.text;
    for (int i = 0; digits[i]; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            *out++ = ',';
        }
        *out++ = digits[i];
    }
    return result;
}

horde_short_text horde_format_milliseconds(double milliseconds) {
    horde_short_text result = {"-"};
    if (milliseconds >= 0) {
        snprintf(result.text, sizeof result.text, "%.*f", (milliseconds < 100) + (milliseconds < 10), milliseconds);
    }
    return result;
}

const char *const horde_column_titles[HORDE_COLUMN_COUNT] = {"frame ms", "CPU ms",  "GPU ms",  "GPU memory",
                                                             "uploaded", "skinned", "picture", "frames"};

horde_short_text horde_format_cell(const horde_row *row, int column) {
    horde_short_text psnr = {"-"};
    if (row->psnr >= 0) {
        snprintf(psnr.text, sizeof psnr.text, "%.1f dB", row->psnr);
    }
    const horde_measurement *cost = &row->measurement;
    const horde_short_text cells[HORDE_COLUMN_COUNT] = {horde_format_milliseconds(cost->frame_ms),
                                                        horde_format_milliseconds(cost->cpu_ms),
                                                        horde_format_milliseconds(cost->gpu_ms),
                                                        horde_format_bytes((double)cost->gpu_bytes),
                                                        horde_format_bytes((double)cost->upload_bytes),
                                                        horde_format_count((double)cost->skinned_vertices),
                                                        psnr,
                                                        horde_format_count(cost->frames)};
    return cells[column];
}

static void write_rows(const horde_row *rows, size_t count, FILE *out) {
    int widths[HORDE_COLUMN_COUNT];
    fprintf(out, "\n%s characters\n%-14s", horde_format_count(rows->count).text, "method");
    for (int column = 0; column < HORDE_COLUMN_COUNT; column++) {
        size_t width = strlen(horde_column_titles[column]);
        for (const horde_row *row = rows; row < rows + count; row++) {
            size_t length = strlen(horde_format_cell(row, column).text);
            width = length > width ? length : width;
        }
        widths[column] = (int)width + 2;
        fprintf(out, "%*s", widths[column], horde_column_titles[column]);
    }
    for (const horde_row *row = rows; row < rows + count; row++) {
        fprintf(out, "\n%-14s", row->method->name);
        for (int column = 0; column < HORDE_COLUMN_COUNT && horde_row_ran(row); column++) {
            fprintf(out, "%*s", widths[column], horde_format_cell(row, column).text);
        }
        if (!horde_row_ran(row)) {
            fprintf(out, "  not run: %s", row->failure.message);
        }
    }
    fputc('\n', out);
    for (const horde_row *row = rows; row < rows + count; row++) {
        horde_lead lead = horde_lead_of(row, rows, count);
        if (lead.text[0]) {
            fprintf(out, "%s.\n", lead.text);
        }
    }
}

void horde_write_table(const horde_comparison *comparison, FILE *out) {
    const horde_compare_desc *desc = &comparison->desc;
    const horde_level *mesh = horde_asset_get_info(comparison->asset)->levels;
    fprintf(out, "%u vertices and %u triangles, scene %s, %dx%d, on %s\n", mesh->vertex_count, mesh->triangle_count,
            horde_scene_name(desc->scene.kind), comparison->width, comparison->height, comparison->renderer);
    for (size_t first = 0; first < comparison->row_count; first += comparison->method_count) {
        write_rows(comparison->rows + first, comparison->method_count, out);
    }
    horde_recommendation advice = horde_recommend(comparison);
    fprintf(out, "\n%s\n", advice.text);
    if (advice.bake_flags[0]) {
        fprintf(out, "Bake with: horde bake %s\n", advice.bake_flags);
    }
}

static json_t *row_json(const horde_row *row) {
    json_t *figures = horde_measurement_json(&row->measurement);
    json_object_set_new(figures, "psnr", row->psnr < 0 ? json_null() : json_real(row->psnr));
    if (!horde_row_ran(row)) {
        for (void *key = json_object_iter(figures); key; key = json_object_iter_next(figures, key)) {
            if (json_is_number(json_object_iter_value(key))) {
                json_object_iter_set_new(figures, key, json_null());
            }
        }
        json_object_set_new(figures, "count", json_integer(row->count));
        /* Jansson refuses text that is not UTF-8, which a file's name can be. */
        json_t *reason = json_string(row->failure.message);
        json_object_set_new(figures, "skipped", reason ? reason : json_string("could not be baked"));
    }
    json_t *object = json_pack("{ss}", "method", row->method->name);
    json_object_update_new(object, figures);
    return object;
}

static json_t *leads_json(const horde_comparison *comparison) {
    json_t *leads = json_array();
    for (size_t i = 0; i < comparison->row_count; i++) {
        const horde_row *row = &comparison->rows[i];
        horde_lead lead = horde_lead_of(row, row - i % comparison->method_count, comparison->method_count);
        for (int rival = 0; rival < HORDE_RIVAL_COUNT; rival++) {
            if (lead.over[rival] > 0) {
                json_array_append_new(leads, json_pack("{ss sI ss sf}", "method", row->method->name, "count",
                                                       (json_int_t)row->count, "over", horde_rivals[rival]->name,
                                                       "times", lead.over[rival]));
            }
        }
    }
    return leads;
}

json_t *horde_comparison_json(const horde_comparison *comparison) {
    json_t *rows = json_array();
    for (size_t i = 0; i < comparison->row_count; i++) {
        json_array_append_new(rows, row_json(&comparison->rows[i]));
    }
    horde_recommendation advice = horde_recommend(comparison);
    const horde_compare_desc *desc = &comparison->desc;
    return json_pack("{ss si si so so s{ss? ss ss?}}", "scene", horde_scene_name(desc->scene.kind), "width",
                     comparison->width, "height", comparison->height, "rows", rows, "leads", leads_json(comparison),
                     "recommendation", "method", advice.best ? advice.best->method->name : NULL, "text", advice.text,
                     "bake_flags", advice.bake_flags[0] ? advice.bake_flags : NULL);
}

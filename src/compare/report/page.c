/* The HTML page. */
#include "compare/report/chart.h"
#include "stage/output.h"

#include <resolv.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

enum {
    JPEG_QUALITY = 88
};

static const char style[] = {
#include "page.css.inc"
};

/* Escapes it for HTML. */
static void write_text(const char *text, FILE *out) {
    json_t *as_utf8 = json_string(text); /* NULL if it is not UTF-8, as a file's name may not be */
    for (; *text; text++) {
        if (!as_utf8 && (unsigned char)*text > 127) {
            fputc('?', out);
        } else if (strchr("<>&\"'", *text)) {
            fprintf(out, "&#%d;", *text);
        } else {
            fputc(*text, out);
        }
    }
    json_decref(as_utf8);
}

static bool write_image(const horde_picture *picture, const char *name, FILE *out) {
    char *jpeg = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&jpeg, &size);
    if (!memory) {
        return false;
    }
    stbi_write_jpg_to_func(horde_write_to_file, memory, picture->width, picture->height, 4, picture->pixels,
                           JPEG_QUALITY);
    char *text = fclose(memory) == 0 ? malloc(size * 2) : NULL;
    bool encoded = text && b64_ntop((const unsigned char *)jpeg, size, text, size * 2) > 0;
    if (encoded) {
        fprintf(out, "<img alt=\"The scene, drawn by %s\" src=\"data:image/jpeg;base64,%s\">", name, text);
    }
    free(text);
    free(jpeg);
    return encoded;
}

static void write_heading(const horde_comparison *comparison, FILE *out) {
    const horde_compare_desc *desc = &comparison->desc;
    const horde_asset_info *info = horde_asset_get_info(comparison->asset);
    const char *name = basename(horde_sources_path(desc->sources));
    fprintf(out,
            "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
            "<meta name=viewport content=\"width=device-width\">\n<style>\n%s</style>\n<title>Ways to draw a crowd of ",
            style);
    write_text(name, out);
    fputs("</title>\n<h1>Ways to draw a crowd of ", out);
    write_text(name, out);
    fprintf(out, "</h1>\n<p>%u vertices and %u triangles. Scene %s, %d&times;%d, on ", info->levels->vertex_count,
            info->levels->triangle_count, horde_scene_name(desc->scene.kind), comparison->width, comparison->height);
    write_text(comparison->renderer, out);
    fputs(".<small>Clips: ", out);
    for (uint32_t clip = 0; clip < info->clip_count; clip++) {
        fputs(clip ? ", " : "", out);
        write_text(horde_asset_get_clip(comparison->asset, clip)->name, out);
    }
    fputs("</small>\n", out);
}

static void write_advice(const horde_comparison *comparison, FILE *out) {
    horde_recommendation advice = horde_recommend(comparison);
    fputs("<div class=advice><p>", out);
    write_text(advice.text, out);
    if (advice.bake_flags[0]) {
        fprintf(out, "<p>Bake with <code>horde bake %s</code>", advice.bake_flags);
    }
    fputs("</div>\n", out);
}

static void write_table(const horde_row *rows, size_t count, FILE *out) {
    fputs("<div class=scroll><table>\n<tr><th>method", out);
    for (int column = 0; column < HORDE_COLUMN_COUNT; column++) {
        fprintf(out, "<th>%s", horde_column_titles[column]);
    }
    for (const horde_row *row = rows; row < rows + count; row++) {
        fprintf(out, "\n<tr><th>%s", row->method->name);
        for (int column = 0; column < HORDE_COLUMN_COUNT && horde_row_ran(row); column++) {
            fprintf(out, "<td>%s", horde_format_cell(row, column).text);
        }
        if (!horde_row_ran(row)) {
            fprintf(out, "<td colspan=%d>not run: ", HORDE_COLUMN_COUNT);
            write_text(row->failure.message, out);
        }
    }
    fputs("\n</table></div>\n<small>Bytes uploaded and vertices skinned are for one frame. The picture's figure is its "
          "PSNR against an exact rendering: higher is closer.</small>\n",
          out);
}

static bool write_count(const horde_row *rows, size_t count, FILE *out) {
    fprintf(out, "<h2>%s characters</h2>\n", horde_format_count(rows->count).text);
    write_table(rows, count, out);
    for (const horde_row *row = rows; row < rows + count; row++) {
        horde_lead lead = horde_lead_of(row, rows, count);
        if (lead.text[0]) {
            fprintf(out, "<p>%s.\n", lead.text);
        }
    }
    fputs("<div class=charts>\n", out);
    horde_write_bars(rows, count, &horde_frame_time, out);
    horde_write_bars(rows, count, &horde_gpu_memory, out);
    fputs("</div>\n<div class=pictures>\n", out);
    bool written = true;
    for (const horde_row *row = rows; row < rows + count; row++) {
        if (horde_row_ran(row)) {
            fputs("<figure>", out);
            written &= write_image(&row->picture, row->method->name, out);
            fprintf(out, "<figcaption>%s<small>%s</small></figcaption></figure>\n", row->method->name,
                    row->method->summary);
        }
    }
    fputs("</div>\n", out);
    return written;
}

static bool write_page(const void *context, FILE *out) {
    const horde_comparison *comparison = context;
    write_heading(comparison, out);
    write_advice(comparison, out);
    fputs("<div class=charts>\n", out);
    horde_write_lines(comparison, &horde_frame_time, out);
    horde_write_lines(comparison, &horde_gpu_memory, out);
    fputs("</div>\n", out);
    bool written = true;
    for (size_t first = 0; first < comparison->row_count; first += comparison->method_count) {
        written &= write_count(comparison->rows + first, comparison->method_count, out);
    }
    fputs("</html>\n", out);
    return written;
}

horde_status horde_write_page(const horde_comparison *comparison, const char *path, horde_error *error) {
    return horde_write_stream(path, write_page, comparison, error);
}

#include "compare/report/chart.h"

#include <math.h>

enum {
    PLOT_LEFT = 70,
    PLOT_RIGHT = 420,
    PLOT_TOP = 12,
    PLOT_BOTTOM = 300,
    LEGEND_LEFT = 450,
    LEGEND_STEP = 22,
    CHART_WIDTH = 580,
    CHART_HEIGHT = 344
};

typedef struct axis {
    double min, max;
    int from, to; /* in pixels */
} axis;

static double frame_time_of(const horde_row *row) {
    return row->measurement.frame_ms;
}

static double memory_of(const horde_row *row) {
    return (double)row->measurement.gpu_bytes;
}

const horde_quantity horde_frame_time = {"Milliseconds a frame", frame_time_of, horde_format_milliseconds, 10};
const horde_quantity horde_gpu_memory = {"GPU memory", memory_of, horde_format_bytes, 4};

void horde_write_bars(const horde_row *rows, size_t count, const horde_quantity *quantity, FILE *out) {
    double max = 0;
    for (const horde_row *row = rows; row < rows + count; row++) {
        max = horde_row_ran(row) ? fmax(max, quantity->value(row)) : max;
    }
    fprintf(out, "<figure><figcaption>%s</figcaption><div class=bars>\n", quantity->title);
    for (const horde_row *row = rows; row < rows + count; row++) {
        if (horde_row_ran(row)) {
            fprintf(out, "<span>%s</span><span><i class=%s style=\"width:%.1f%%\"></i>%s</span>\n", row->method->name,
                    row->method->name, 75 * quantity->value(row) / max, quantity->format(quantity->value(row)).text);
        }
    }
    fputs("</div></figure>\n", out);
}

static double place(const axis *scale, double value) {
    return scale->from + (scale->to - scale->from) * log(value / scale->min) / log(scale->max / scale->min);
}

static void include(axis *scale, double value) {
    scale->min = fmin(scale->min, value);
    scale->max = fmax(scale->max, value);
}

static void write_axes(const horde_comparison *comparison, const horde_quantity *quantity, const axis *x, axis *y,
                       FILE *out) {
    double ratio = quantity->tick_ratio;
    int first = (int)floor(log(y->min) / log(ratio));
    int last = (int)floor(log(y->max) / log(ratio)) + 1;
    y->min = pow(ratio, first);
    y->max = pow(ratio, last);
    for (int power = first; power <= last; power++) {
        double height = place(y, pow(ratio, power));
        fprintf(out, "<path class=grid d=\"M%d %.1fH%d\"/><text x=%d y=%.1f text-anchor=end>%s</text>\n", PLOT_LEFT,
                height, PLOT_RIGHT, PLOT_LEFT - 8, height + 4, quantity->format(pow(ratio, power)).text);
    }
    for (size_t i = 0; i < comparison->desc.count_count; i++) {
        uint32_t count = comparison->desc.counts[i];
        fprintf(out, "<text x=%.1f y=%d text-anchor=middle>%s</text>\n", place(x, count), PLOT_BOTTOM + 18,
                horde_format_count(count).text);
    }
    fprintf(out, "<text x=%d y=%d text-anchor=middle>characters</text>\n", (PLOT_LEFT + PLOT_RIGHT) / 2,
            PLOT_BOTTOM + 38);
}

static void write_line(const horde_comparison *comparison, size_t method, const horde_quantity *quantity, const axis *x,
                       const axis *y, FILE *out) {
    const char *name = comparison->rows[method].method->name;
    fprintf(out, "<g class=%s>", name);
    const horde_row *last = NULL;
    for (size_t i = method; i < comparison->row_count; i += comparison->method_count) {
        const horde_row *row = &comparison->rows[i];
        if (!horde_row_ran(row)) {
            continue;
        }
        double across = place(x, row->count);
        double up = place(y, quantity->value(row));
        if (last) {
            fprintf(out, "<path d=\"M%.1f %.1fL%.1f %.1f\"/>", place(x, last->count), place(y, quantity->value(last)),
                    across, up);
        }
        fprintf(out, "<circle cx=%.1f cy=%.1f r=3><title>%s: %s</title></circle>", across, up, name,
                quantity->format(quantity->value(row)).text);
        last = row;
    }
    int line = PLOT_TOP + 10 + (int)method * LEGEND_STEP;
    fprintf(out, "<path d=\"M%d %dh16\"/><text x=%d y=%d>%s</text></g>\n", LEGEND_LEFT, line, LEGEND_LEFT + 22,
            line + 4, name);
}

void horde_write_lines(const horde_comparison *comparison, const horde_quantity *quantity, FILE *out) {
    axis x = {INFINITY, 0, PLOT_LEFT, PLOT_RIGHT};
    axis y = {INFINITY, 0, PLOT_BOTTOM, PLOT_TOP};
    for (const horde_row *row = comparison->rows; row < comparison->rows + comparison->row_count; row++) {
        include(&x, row->count);
        if (horde_row_ran(row)) {
            include(&y, quantity->value(row));
        }
    }
    if (x.min == x.max || y.max == 0) {
        return;
    }
    fprintf(out, "<figure><figcaption>%s</figcaption><svg viewBox=\"0 0 %d %d\" role=img>\n", quantity->title,
            CHART_WIDTH, CHART_HEIGHT);
    write_axes(comparison, quantity, &x, &y, out);
    for (size_t method = 0; method < comparison->method_count; method++) {
        write_line(comparison, method, quantity, &x, &y, out);
    }
    fputs("</svg></figure>\n", out);
}

/* How many times as fast as its rivals Horde is. */
#include "compare/report/report.h"

const horde_method *const horde_rivals[HORDE_RIVAL_COUNT] = {&horde_culled_skin_method, &horde_ant_method};

static bool is_horde(const horde_method *method) {
    return method == &horde_horde_method || method == &horde_horde_raster_method ||
           method == &horde_horde_compute_method;
}

horde_lead horde_lead_of(const horde_row *row, const horde_row *rows, size_t count) {
    horde_lead lead = {0};
    if (!is_horde(row->method) || !horde_row_ran(row)) {
        return lead;
    }
    int length = 0;
    for (int rival = 0; rival < HORDE_RIVAL_COUNT; rival++) {
        for (const horde_row *other = rows; other < rows + count; other++) {
            if (other->method == horde_rivals[rival] && horde_row_ran(other)) {
                double times = lead.over[rival] = other->measurement.frame_ms / row->measurement.frame_ms;
                length += snprintf(lead.text + length, sizeof lead.text - (size_t)length,
                                   "%s%s %.*f times as fast as %s", length ? ", and" : row->method->name,
                                   length ? "" : " is", times < 10 ? 2 : 1, times, other->method->name);
            }
        }
    }
    return lead;
}

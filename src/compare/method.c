#include "compare/method.h"

#include "base/error.h"
#include "stage/context.h"

#include <epoxy/gl.h>
#include <stdlib.h>

const horde_method *const horde_methods[HORDE_METHOD_COUNT] = {
    &horde_cpu_skin_method,      &horde_vertex_skin_method, &horde_compute_skin_method, &horde_compute_shared_method,
    &horde_sprites_method,       &horde_ant_method,         &horde_ant_ordered_method,  &horde_static_method,
    &horde_bones_method,         &horde_baked_method,       &horde_horde_method,        &horde_horde_raster_method,
    &horde_horde_compute_method, &horde_culled_skin_method,
};

horde_status horde_method_start(horde_method_run *run, const horde_method *method, const horde_method_input *input,
                                horde_runner *runner, horde_error *error) {
    *run = (horde_method_run){method, calloc(1, method->size)};
    if (!run->self) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    runner->settings.full_detail |= !method->reduces_detail;
    runner->settings.path = method->path == HORDE_PATH_AUTO ? runner->settings.path : method->path;
    HORDE_TRY(method->create(run->self, input, &runner->renderer, error));
    glBindVertexArray(0);
    return horde_context_check("setting the method up", error);
}

void horde_method_stop(horde_method_run *run) {
    if (run->self) {
        run->method->destroy(run->self);
        free(run->self);
    }
    *run = (horde_method_run){0};
    /* Clears any GL error, which would otherwise be reported against the next method. */
    (void)horde_context_check("stopping", NULL);
}

horde_short_text horde_format_bytes(double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
    int unit = 0;
    for (; unit < 3 && bytes >= 1024; unit++) {
        bytes /= 1024;
    }
    horde_short_text result;
    snprintf(result.text, sizeof result.text, "%.*f %s", unit > 0 && bytes < 100, bytes, units[unit]);
    return result;
}

horde_status horde_method_fits(const horde_method_input *input, uint64_t bytes, horde_error *error) {
    if (bytes > input->memory_limit) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "needs %s of GPU memory, over the limit of %s",
                          horde_format_bytes((double)bytes).text, horde_format_bytes((double)input->memory_limit).text);
    }
    return HORDE_OK;
}

#include "cli/arguments.h"

#include "bake/values.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_SIDE = 16384
};

static bool read_between(const char *text, double least, double most, double *value) {
    char *end = NULL;
    *value = strtod(text, &end);
    return end != text && !*end && *value >= least && *value <= most;
}

double argument_number(struct argp_state *state, const char *flag, const char *text, double least, double most) {
    double value = 0;
    if (!read_between(text, least, most, &value)) {
        argp_error(state, "%s takes a number from %g to %g, not '%s'", flag, least, most, text);
    }
    return value;
}

uint64_t argument_whole(struct argp_state *state, const char *flag, const char *text, uint64_t least, uint64_t most) {
    double value = 0;
    /* Many countries write one hundred thousand as 100.000, so it is refused rather than read as 100. */
    if (strchr(text, '.') || !read_between(text, (double)least, (double)most, &value) || value != floor(value)) {
        argp_error(state, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", flag, least, most, text);
        return least;
    }
    return (uint64_t)value;
}

uint64_t argument_bytes(struct argp_state *state, const char *flag, const char *text) {
    uint64_t bytes = horde_parse_size(text);
    if (bytes == 0) {
        argp_error(state, "%s takes a size such as 800K or 256M, not '%s'", flag, text);
    }
    return bytes;
}

void argument_size(struct argp_state *state, char *text, int *width, int *height) {
    char *cross = strpbrk(text, "xX");
    if (!cross) {
        argp_error(state, "--size takes a width and a height, such as 1920x1080, not '%s'", text);
        return;
    }
    *cross = 0;
    *width = (int)argument_whole(state, "the width of --size", text, 1, LONGEST_SIDE);
    *height = (int)argument_whole(state, "the height of --size", cross + 1, 1, LONGEST_SIDE);
}

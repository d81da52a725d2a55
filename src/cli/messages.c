#include "cli/messages.h"

#include "os/clock.h"
#include "os/program.h"

#include <stdio.h>

#define QUIET_SECONDS 0.3

static double started;
static int shown_percent = -1;

static void clear_progress(void) {
    if (shown_percent >= 0) {
        fprintf(stderr, "\r%12s\r", "");
        shown_percent = -1;
    }
}

static void print_message(void *user, horde_bake_message kind, const char *text) {
    (void)user;
    clear_progress();
    fprintf(stderr, "horde: %s: %s\n", kind == HORDE_BAKE_WARNING ? "warning" : "note", text);
}

static void print_progress(void *user, float done) {
    (void)user;
    int percent = (int)(done * 100);
    if (done == 0) {
        started = horde_clock_seconds();
    } else if (done >= 1) {
        clear_progress();
    } else if (percent != shown_percent && horde_clock_seconds() - started > QUIET_SECONDS) {
        /* The cursor goes back, so that an error message writes over this. */
        fprintf(stderr, "baking %3d%%\r", percent);
        shown_percent = percent;
    }
}

void messages_attach(horde_bake_desc *desc) {
    desc->on_message = print_message;
    desc->on_progress = horde_errors_go_to_terminal() ? print_progress : NULL;
}

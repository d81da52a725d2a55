#include "os/program.h"

#include <signal.h>
#include <stddef.h>
#include <unistd.h>

static void (*volatile clean_up_first)(void);

bool horde_start_program(int *argc, char ***argv) {
    (void)argc, (void)argv;
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error like a full disk, and is cleaned up after */
    return true;
}

static void on_signal(int number) {
    clean_up_first(); /* NOLINT(bugprone-signal-handler): horde_on_interrupt asks for a safe one */
    signal(number, SIG_DFL);
    raise(number);
}

void horde_on_interrupt(void (*clean_up)(void)) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    clean_up_first = clean_up;
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        if (signal(signals[i], on_signal) == SIG_IGN) { /* as under nohup */
            signal(signals[i], SIG_IGN);
        }
    }
}

bool horde_errors_go_to_terminal(void) {
    return isatty(STDERR_FILENO);
}

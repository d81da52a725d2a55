/* Writes Horde's own models, which are kept in assets/. */
#include "model.h"

#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 2 || argv[1][0] == '-') {
        fputs("usage: make-zombie FOLDER\n", stderr);
        return 2;
    }
    static const struct {
        const char *name;
        const model *source;
    } files[] = {{"zombie", &zombie_model},
                 {"zombie-varied", &varied_model},
                 {"survivor", &survivor_model},
                 {"props", &props_model}};
    for (int i = 0; i < COUNT(files); i++) {
        char path[4096];
        if (snprintf(path, sizeof path, "%s/%s.glb", argv[1], files[i].name) >= (int)sizeof path) {
            fputs("make-zombie: the folder's name is too long\n", stderr);
            return 1;
        }
        if (!glb_write(path, files[i].source)) {
            perror(path);
            return 1;
        }
    }
    return 0;
}

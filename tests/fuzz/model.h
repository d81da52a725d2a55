/* The entry point of the fuzzers of model files: each input goes through import and bake. */
#ifndef HORDE_TESTS_FUZZ_MODEL_H
#define HORDE_TESTS_FUZZ_MODEL_H

#include "fuzz/fuzzer.h"
#include "import/mutate.h"

#include <horde/bake.h>

#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* It is written in the current folder, which should be empty so that its URIs find nothing. The extension keeps
 * every input from Assimp. */
#define MODEL "fuzzed.gltf"

static int bake_input(const uint8_t *data, size_t size) {
    static int file = -1;
    if (file < 0) {
        file = open(MODEL, O_WRONLY | O_CREAT, 0600);
        setlocale(LC_CTYPE, "C.UTF-8"); /* keeps it loaded, or each import would read it from disk */
    }
    horde_error error = {.message = "cannot write " MODEL};
    if (pwrite(file, data, size, 0) != (ssize_t)size || ftruncate(file, (off_t)size) != 0 ||
        !bake_or_refuse(MODEL, (uint32_t)size, &error)) {
        fprintf(stderr, "%s\n", error.message);
        abort();
    }
    return 0;
}

#endif

#include "stage/output.h"

#include "os/files.h"

#include <stdlib.h>

horde_status horde_write_stream(const char *path, bool (*fill)(const void *context, FILE *stream), const void *context,
                                horde_error *error) {
    horde_memory_stream stream;
    bool filled = horde_open_memory_stream(&stream) && fill(context, stream.file);
    filled &= horde_close_memory_stream(&stream);
    horde_status status =
        filled ? horde_write_output(path, stream.bytes, stream.size, error) : (horde_status)HORDE_OUT_OF_MEMORY(error);
    free(stream.bytes);
    return status;
}

void horde_write_to_file(void *file, void *bytes, int size) {
    fwrite(bytes, 1, (size_t)size, file);
}

horde_status horde_print_json(json_t *value, int digits, horde_error *error) {
    if (!value) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    json_dumpf(value, stdout, (size_t)(JSON_INDENT(2) | JSON_REAL_PRECISION(digits)));
    json_decref(value);
    putchar('\n');
    return HORDE_OK;
}

json_t *horde_vector_json(const float vector[3]) {
    return json_pack("[fff]", vector[0], vector[1], vector[2]);
}

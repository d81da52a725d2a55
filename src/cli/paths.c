#include "cli/paths.h"

#include "bake/extension.h"
#include "bake/output.h"
#include "base/magic.h"

/* A truncated file counts too, so that the loader reports it as damaged. */
bool path_is_baked(const char *path) {
    horde_file_facts facts;
    char start[sizeof HORDE_FILE_MAGIC - 1];
    size_t size = sizeof start;
    if (horde_examine_file(path, &facts) || facts.kind != HORDE_KIND_FILE || horde_read_start(path, start, &size)) {
        size = 0;
    }
    return horde_has_extension(path, ".horde") || (size > 1 && memcmp(start, HORDE_FILE_MAGIC, size) == 0);
}

bool path_is_standard_output(const char *path) {
    horde_file_facts output;
    return horde_examine_standard_output(&output) == 0 && horde_is_same_file(path, &output);
}

horde_status path_check_output(const char *path, const char *extension, horde_names inputs, horde_error *error) {
    static const char *const known[] = {".horde", ".glb", ".gltf", ".fbx",  ".dae",  ".iqm",  ".blend", ".obj",
                                        ".png",   ".jpg", ".jpeg", ".webp", ".html", ".json", ".lua",   ".gif",
                                        ".bmp",   ".tga", ".svg",  ".mp4",  ".stl",  ".ply"};
    if (strcmp(path, "-") == 0) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "-: this command writes a file, not standard output");
    }
    HORDE_TRY(horde_check_output(path, inputs, error));
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (horde_has_extension(path, known[i]) && !horde_has_extension(path, extension)) {
            return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "%s: this command writes %s files, not %s", path, extension,
                              known[i]);
        }
    }
    return HORDE_OK;
}

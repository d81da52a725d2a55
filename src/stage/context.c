#include "stage/context.h"

#include "base/error.h"

#include <epoxy/gl.h>

const horde_context_version *horde_context_candidate(horde_context_kind kind, size_t index) {
    static const horde_context_version versions[] = {
        {HORDE_CONTEXT_CORE, 4, 5}, {HORDE_CONTEXT_CORE, 4, 3}, {HORDE_CONTEXT_CORE, 3, 3}, {HORDE_CONTEXT_ES, 3, 0}};
    for (size_t i = 0; i < sizeof versions / sizeof *versions; i++) {
        if ((kind == HORDE_CONTEXT_ANY || kind == versions[i].kind) && index-- == 0) {
            return &versions[i];
        }
    }
    return NULL;
}

horde_status horde_context_check(const char *activity, horde_error *error) {
    GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY) {
        return HORDE_FAIL(error, HORDE_ERROR_MEMORY, "the GPU ran out of memory while %s", activity);
    }
    if (code != GL_NO_ERROR) {
        return HORDE_FAIL(error, HORDE_ERROR_GRAPHICS, "OpenGL failed while %s (error 0x%x)", activity, code);
    }
    return HORDE_OK;
}

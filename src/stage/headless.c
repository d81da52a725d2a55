/* Contexts with no display, through EGL. */
#include "base/error.h"
#include "stage/context.h"

#include <epoxy/egl.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEVICES = 32
};

struct horde_headless {
    EGLDisplay display;
    EGLContext context;
};

static EGLContext create_context(EGLDisplay display, const horde_context_version *version) {
    bool core = version->kind == HORDE_CONTEXT_CORE;
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                             core ? EGL_OPENGL_BIT : EGL_OPENGL_ES3_BIT, EGL_NONE};
    EGLConfig config = NULL;
    EGLint found = 0;
    if (!eglBindAPI(core ? EGL_OPENGL_API : EGL_OPENGL_ES_API) ||
        !eglChooseConfig(display, wanted, &config, 1, &found) || !found) {
        return EGL_NO_CONTEXT;
    }
    /* The core profile is EGL's default. */
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, version->major, EGL_CONTEXT_MINOR_VERSION, version->minor,
                                 EGL_NONE};
    return eglCreateContext(display, config, EGL_NO_CONTEXT, attributes);
}

static bool open_device(horde_headless *headless, EGLDeviceEXT device, horde_context_kind kind) {
    headless->display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (headless->display == EGL_NO_DISPLAY || !eglInitialize(headless->display, NULL, NULL)) {
        return false;
    }
    for (size_t i = 0; horde_context_candidate(kind, i); i++) {
        headless->context = create_context(headless->display, horde_context_candidate(kind, i));
        if (headless->context == EGL_NO_CONTEXT) {
            continue;
        }
        if (eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context)) {
            return true;
        }
        eglDestroyContext(headless->display, headless->context);
    }
    return false;
}

static bool is_software(EGLDeviceEXT device) {
    const char *extensions = eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
    return extensions && strstr(extensions, "EGL_MESA_device_software");
}

static bool open_best_device(horde_headless *headless, horde_context_kind kind) {
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!epoxy_has_egl() || !epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") ||
        !eglQueryDevicesEXT(MAX_DEVICES, devices, &count)) {
        return false;
    }
    for (int software = 0; software < 2; software++) {
        for (EGLint i = 0; i < count; i++) {
            if (is_software(devices[i]) == software && open_device(headless, devices[i], kind)) {
                return true;
            }
        }
    }
    return false;
}

horde_headless *horde_headless_create(horde_context_kind kind, horde_error *error) {
    horde_headless *headless = calloc(1, sizeof *headless);
    if (!headless) {
        (void)HORDE_OUT_OF_MEMORY(error);
        return NULL;
    }
    if (!open_best_device(headless, kind)) {
        static const char *const names[] = {"OpenGL 3.3 or OpenGL ES 3.0", "OpenGL ES 3.0", "OpenGL 3.3"};
        horde_set_error(error, HORDE_ERROR_GRAPHICS,
                        "no EGL device offers %s; install your GPU's driver, or Mesa to draw in software", names[kind]);
        free(headless);
        return NULL;
    }
    return headless;
}

void horde_headless_destroy(horde_headless *headless) {
    if (!headless) {
        return;
    }
    /* The display is one for the whole process, so terminating it would end the other contexts too. */
    if (eglGetCurrentContext() == headless->context) {
        eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    eglDestroyContext(headless->display, headless->context);
    free(headless);
}

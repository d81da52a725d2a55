/* src/stage's context with no display, as a window that is never shown. */
#include "base/error.h"
#include "os/windows/api.h"
#include "stage/context.h"

#include <stdlib.h>

enum {
    WGL_MAJOR_VERSION = 0x2091,
    WGL_MINOR_VERSION = 0x2092
};

typedef HGLRC WINAPI context_maker(HDC device, HGLRC share, const int *attributes);

struct horde_headless {
    HWND window;
    HGLRC context;
};

/* The core profile is WGL's default. */
static HGLRC create_context(HDC device) {
    PIXELFORMATDESCRIPTOR format = {
        .nSize = sizeof format, .nVersion = 1, .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL, .cColorBits = 24};
    SetPixelFormat(device, ChoosePixelFormat(device, &format), &format);
    HGLRC first = wglCreateContext(device), context = NULL;
    wglMakeCurrent(device, first);
    context_maker *create = (context_maker *)(void (*)(void))wglGetProcAddress("wglCreateContextAttribsARB");
    const horde_context_version *version = NULL;
    for (size_t i = 0; create && !context && (version = horde_context_candidate(HORDE_CONTEXT_CORE, i)); i++) {
        context =
            create(device, NULL, (int[]){WGL_MAJOR_VERSION, version->major, WGL_MINOR_VERSION, version->minor, 0});
    }
    wglMakeCurrent(device, context);
    wglDeleteContext(first);
    return context;
}

horde_headless *horde_headless_create(horde_context_kind kind, horde_error *error) {
    horde_headless *headless = kind == HORDE_CONTEXT_ES ? NULL : calloc(1, sizeof *headless);
    if (headless) {
        headless->window = CreateWindowW(L"STATIC", L"", WS_POPUP, 0, 0, 1, 1, NULL, NULL, NULL, NULL);
        headless->context = create_context(GetDC(headless->window));
    }
    if (!headless || !headless->context) {
        horde_set_error(error, HORDE_ERROR_GRAPHICS, "WGL offers no such context");
        horde_headless_destroy(headless);
        return NULL;
    }
    return headless;
}

void horde_headless_destroy(horde_headless *headless) {
    if (headless) {
        wglDeleteContext(headless->context);
        DestroyWindow(headless->window);
        free(headless);
    }
}

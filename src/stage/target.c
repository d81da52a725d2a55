#include "stage/target.h"

#include "base/error.h"
#include "stage/context.h"

#include <epoxy/gl.h>

static GLuint create_attachment(GLenum format, int width, int height, GLint filter) {
    bool color = format == GL_RGBA8;
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, color ? GL_RGBA : GL_DEPTH_COMPONENT,
                 color ? GL_UNSIGNED_BYTE : GL_UNSIGNED_INT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

horde_status horde_target_create(horde_target *target, int width, int height, horde_error *error) {
    *target = (horde_target){.width = width, .height = height};
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (width < 1 || height < 1 || width > limit || height > limit) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "cannot draw %dx%d pixels: this device allows 1 to %d a side",
                          width, height, limit);
    }
    target->color = create_attachment(GL_RGBA8, width, height, GL_NEAREST);
    target->depth = create_attachment(GL_DEPTH_COMPONENT24, width, height, GL_NEAREST);
    glBindTexture(GL_TEXTURE_2D, 0);
    glGenFramebuffers(1, &target->framebuffer);
    horde_target_bind(target);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->color, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, target->depth, 0);
    horde_status status = horde_context_check("making a framebuffer", error);
    if (status != HORDE_OK) {
        horde_target_destroy(target);
    }
    return status;
}

horde_status horde_shadow_map_create(horde_target *map, int side, horde_error *error) {
    *map = (horde_target){side, side, .depth = create_attachment(GL_DEPTH_COMPONENT24, side, side, GL_LINEAR)};
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glBindTexture(GL_TEXTURE_2D, 0);
    glGenFramebuffers(1, &map->framebuffer);
    horde_target_bind(map);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, map->depth, 0);
    glDrawBuffers(1, (const GLenum[]){GL_NONE});
    glReadBuffer(GL_NONE);
    return horde_context_check("making the shadow map", error);
}

void horde_target_destroy(horde_target *target) {
    if (target->framebuffer) {
        glDeleteFramebuffers(1, &target->framebuffer);
        glDeleteTextures(1, &target->color);
        glDeleteTextures(1, &target->depth);
    }
    *target = (horde_target){0};
}

void horde_target_bind(const horde_target *target) {
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
}

static void flip_rows(horde_picture *picture) {
    size_t stride = (size_t)picture->width * 4;
    uint8_t *top = picture->pixels;
    for (uint8_t *bottom = top + stride * (size_t)(picture->height - 1); top < bottom;
         top += stride, bottom -= stride) {
        for (size_t i = 0; i < stride; i++) {
            uint8_t byte = top[i];
            top[i] = bottom[i];
            bottom[i] = byte;
        }
    }
}

horde_status horde_target_read(const horde_target *target, horde_picture *picture, horde_error *error) {
    HORDE_TRY(horde_picture_create(picture, target->width, target->height, error));
    horde_target_bind(target);
    glReadPixels(0, 0, target->width, target->height, GL_RGBA, GL_UNSIGNED_BYTE, picture->pixels);
    flip_rows(picture);
    horde_status status = horde_context_check("drawing", error);
    if (status != HORDE_OK) {
        horde_picture_destroy(picture);
    }
    return status;
}

horde_status horde_target_write_png(const horde_target *target, const char *path, horde_error *error) {
    horde_picture picture;
    HORDE_TRY(horde_target_read(target, &picture, error));
    horde_status status = horde_picture_write_png(&picture, path, error);
    horde_picture_destroy(&picture);
    return status;
}

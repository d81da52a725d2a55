#include "stage/text.h"

#include "base/error.h"
#include "stage/program.h"

#include <epoxy/gl.h>
#include <math.h>
#include <stb_easy_font.h>
#include <stdlib.h>

enum {
    MAX_CHARACTERS = 1024,
    MAX_QUADS = 12 * MAX_CHARACTERS,
    MARGIN = 6 /* in the font's pixels */
};

struct horde_text {
    GLuint program, vertex_array, buffers[2];
    float corners[MAX_QUADS * 4][4]; /* as stb_easy_font writes them: x, y, z and a colour */
    uint16_t indices[MAX_QUADS * 6];
};

static const char vertex_shader[] = {
#include "text.vert.inc"
};
static const char fragment_shader[] = {
#include "text.frag.inc"
};

horde_text *horde_text_create(horde_error *error) {
    horde_text *text = calloc(1, sizeof *text);
    if (!text) {
        (void)HORDE_OUT_OF_MEMORY(error);
        return NULL;
    }
    horde_program_desc desc = {.name = "text", .vertex = {vertex_shader}, .fragment = {fragment_shader}};
    if (horde_program_create(&text->program, &desc, error) != HORDE_OK) {
        free(text);
        return NULL;
    }
    static const int quad[6] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < MAX_QUADS * 6; i++) {
        text->indices[i] = (uint16_t)(i / 6 * 4 + quad[i % 6]);
    }
    glGenVertexArrays(1, &text->vertex_array);
    glBindVertexArray(text->vertex_array);
    glGenBuffers(2, text->buffers);
    glBindBuffer(GL_ARRAY_BUFFER, text->buffers[0]);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof *text->corners, NULL);
    glEnableVertexAttribArray(0);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, text->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof text->indices, text->indices, GL_STATIC_DRAW);
    glBindVertexArray(0);
    return text;
}

void horde_text_destroy(horde_text *text) {
    if (text) {
        glDeleteProgram(text->program);
        glDeleteVertexArrays(1, &text->vertex_array);
        glDeleteBuffers(2, text->buffers);
        free(text);
    }
}

/* stb_easy_font reads out of bounds for characters outside printable ASCII. */
static void keep_printable(const char *lines, char printable[MAX_CHARACTERS]) {
    size_t length = 0;
    for (const unsigned char *byte = (const unsigned char *)lines; *byte && length < MAX_CHARACTERS - 1; byte++) {
        bool continues_character = (*byte & 0xC0) == 0x80;
        if (!continues_character) {
            printable[length++] = (char)(*byte == '\n' || (*byte >= ' ' && *byte <= '~') ? *byte : '?');
        }
    }
    printable[length] = 0;
}

void horde_text_draw(horde_text *text, const horde_target *target, const char *lines) {
    char printable[MAX_CHARACTERS];
    keep_printable(lines, printable);
    int quads = stb_easy_font_print(MARGIN, MARGIN, printable, NULL, text->corners, sizeof text->corners);
    horde_target_bind(target);
    glDisable(GL_DEPTH_TEST);
    glUseProgram(text->program);
    glBindVertexArray(text->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, text->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)sizeof *text->corners * 4 * quads, text->corners, GL_STREAM_DRAW);
    float zoom = fmaxf(floorf((float)target->height / 360), 1);
    glUniform2f(glGetUniformLocation(text->program, "scale"), 2 * zoom / (float)target->width,
                -2 * zoom / (float)target->height);
    /* A black shadow under the white keeps it readable against the sky. */
    for (int white = 0; white < 2; white++) {
        glUniform2f(glGetUniformLocation(text->program, "offset"), (float)!white, (float)!white);
        glUniform1f(glGetUniformLocation(text->program, "brightness"), (float)white);
        glDrawElements(GL_TRIANGLES, quads * 6, GL_UNSIGNED_SHORT, NULL);
    }
    glBindVertexArray(0);
}

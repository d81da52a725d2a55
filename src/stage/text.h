/* Text over the picture. */
#ifndef HORDE_STAGE_TEXT_H
#define HORDE_STAGE_TEXT_H

#include "stage/target.h"

typedef struct horde_text horde_text;

horde_text *horde_text_create(horde_error *error);
void horde_text_destroy(horde_text *text);
/* Writes lines at the top left, up to 1,023 characters. Each one outside ASCII shows as a question mark. */
void horde_text_draw(horde_text *text, const horde_target *target, const char *lines);

#endif

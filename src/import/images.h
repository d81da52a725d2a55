/* Image files. A large one stays encoded until its pixels are needed, so that a bake holds only one at a time. */
#ifndef HORDE_IMPORT_IMAGES_H
#define HORDE_IMPORT_IMAGES_H

#include "import/source.h"

/* Appends an image of zeros to the rig. The earlier ones may move, but not their pixels. */
horde_status horde_add_blank_image(horde_source *source, uint32_t width, uint32_t height, uint32_t *image);

/* Appends an image file to the rig's images. `name` is for messages. Damage to a large one may show only later. */
horde_status horde_add_image(horde_source *source, const char *name, horde_bytes file, uint32_t *image);

typedef struct horde_open_image {
    horde_image image;
    void (*release)(void *pixels); /* NULL if the pixels are the rig's */
} horde_open_image;

/* Decodes the image if need be. Returns HORDE_ERROR_FORMAT or HORDE_ERROR_MEMORY on failure, with no message. */
horde_status horde_image_open(const horde_rig_image *image, horde_open_image *opened);
/* The same for a reader, with the error set. Each decoding is charged to the budget. */
horde_status horde_source_open_image(horde_source *source, uint32_t image, horde_open_image *opened);
/* Safe after a failure. */
void horde_image_close(horde_open_image *opened);

#define HORDE_DAMAGED_IMAGE "image \"%.200s\" is damaged or cut short"

#endif

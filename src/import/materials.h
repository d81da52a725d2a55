/* Materials and images, as every reader needs them. */
#ifndef HORDE_IMPORT_MATERIALS_H
#define HORDE_IMPORT_MATERIALS_H

#include "import/images.h"

/* Readers set this on an alpha-blended material, and horde_remove_blending clears it. */
#define HORDE_MATERIAL_BLENDED 0x80000000U

/* Appends a white, untextured material to the rig. The earlier ones may move. `name` may be NULL. */
horde_status horde_add_material(horde_source *source, const char *name, uint32_t *material);

/* Replaces the opacity image `map` by one that has the colours of the image `base` (white for HORDE_NONE). Its alpha is
 * the map's alpha or, if the map is opaque, the map's brightness. */
horde_status horde_merge_opacity_map(horde_source *source, uint32_t map, uint32_t base);

/* Sets `*base` to a new image that has its colours, and is as clear as `factor` times the red of `map`. */
horde_status horde_merge_transmission_map(horde_source *source, uint32_t map, float factor, uint32_t *base);

/* Turns the failure to load a texture into a warning, unless memory ran out. */
horde_status horde_texture_error_to_warning(horde_source *source, horde_status status);

/* Makes every blended material masked or opaque, since Horde does not sort triangles by depth. One that is
 * mostly clear gets HORDE_CLEAR_CUTOFF. */
horde_status horde_remove_blending(horde_source *source);

#endif

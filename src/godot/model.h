/* An opened asset, and Godot's copy of it on the GPU. Crowds share one, and keep it after its HordeAsset has changed.
 */
#ifndef HORDE_GODOT_MODEL_H
#define HORDE_GODOT_MODEL_H

#include "godot/table.h"

typedef struct gd_model {
    size_t references;
    horde_asset *asset;
    horde_sprites *sprites;
    gd_value data, sprite_data; /* the bytes that those two may be using */
    /* The rest is made when it is first drawn. */
    gd_table tables[HORDE_DATA_BUFFERS]; /* without the crowd's */
    gd_value textures, meshes, shaders;  /* dictionaries */
} gd_model;

/* Takes two PackedByteArrays. Without sprite data there are no sprites; if it is refused, they are made again. */
gd_model *gd_model_open(const gd_value *data, const gd_value *sprite_data, horde_error *error);
/* Accepts NULL. */
void gd_model_release(gd_model *model);

/* The bits of horde_renderer_desc.image_formats that this GPU has. */
uint32_t gd_image_formats(void);
/* A Texture2D for one of the renderer's textures, and the ArrayMesh of a draw. */
gd_value gd_model_texture(gd_model *model, const horde_renderer_info *info, uint32_t index);
gd_value gd_model_mesh(gd_model *model, const horde_renderer_info *info, const horde_draw *draw);

#endif

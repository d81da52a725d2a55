/* HordeAsset: a resource that holds a .horde file and its sprites. */
#ifndef HORDE_GODOT_ASSET_H
#define HORDE_GODOT_ASSET_H

#include "godot/class.h"
#include "godot/model.h"

#define GD_HOW_TO_BAKE "Drag a model onto a HordeCrowd's Asset in the editor, which makes NAME.crowd.json to load"

typedef struct gd_asset gd_asset;

extern const gd_class gd_asset_class;

/* Opens the asset's bytes, once after each change. NULL if they are not sound. */
gd_model *gd_asset_model(gd_asset *asset, horde_error *error);

/* Takes a name, or an index from 0. */
horde_status gd_read_name(const horde_asset *asset, horde_name_kind kind, const gd_value *value, uint32_t *index,
                          horde_error *error);

#endif

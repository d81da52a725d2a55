/* Gives the puppet a record in each section about names and looks. */
#ifndef HORDE_TESTS_ASSET_LOOKS_H
#define HORDE_TESTS_ASSET_LOOKS_H

#include "support/puppet.h"

/* It must last as long as the puppet's contents are used. */
typedef struct puppet_looks {
    horde_file_name names[6];
    uint32_t part_pieces[6];
    horde_material materials[3];
    horde_dyeing dyeings[3];
    uint32_t variant_materials[3];
} puppet_looks;

/* The flag becomes a piece, and the column gets a dye and a variant. The names are those of clips. */
static inline void add_looks(puppet *model, puppet_looks *looks) {
    horde_contents *contents = &model->contents;
    uint32_t first = model->clips[0].name, second = model->clips[1].name;
    *looks = (puppet_looks){
        .names = {{HORDE_NAME_PIECE, first},
                  {HORDE_NAME_PIECE, second},
                  {HORDE_NAME_VARIANT, first},
                  {HORDE_NAME_MESH, first},
                  {HORDE_NAME_JOINT, second},
                  {HORDE_NAME_MATERIAL, first}},
        .part_pieces = {HORDE_NONE, 0, HORDE_NONE, 1, HORDE_NONE, 0},
        .materials = {model->materials[0], model->materials[1], model->materials[0]},
        .dyeings = {{1, {.image = HORDE_NONE}}, {2, {.image = 1}}, {1, {.image = HORDE_NONE}}},
        .variant_materials = {2, 1, 2},
    };
    looks->materials[2].base_texture.image = 1;
    contents->names = looks->names;
    contents->name_count = 6;
    contents->part_pieces = looks->part_pieces;
    contents->part_piece_count = contents->part_count;
    contents->materials = looks->materials;
    contents->dyeings = looks->dyeings;
    contents->variant_materials = looks->variant_materials;
    contents->material_count = contents->dyeing_count = contents->variant_material_count = 3;
}

#endif

#include "support/dressed.h"

horde_asset *dressed_asset(const puppet_desc *desc, bool swapped) {
    puppet *model = puppet_create(desc);
    horde_contents contents = model->contents;
    horde_part parts[9];
    uint32_t pieces[9];
    for (size_t level = 0; level < 3; level++) {
        horde_part column = model->parts[2 * level];
        /* The sides' quads come ring by ring, and then the two caps, which go with the top. */
        uint32_t sides = desc && desc->sides ? desc->sides : 4, lower = (column.index_count - 6 * (sides - 2)) / 2;
        parts[3 * level] = (horde_part){0, lower, column.first_index, column.first_depth_index};
        parts[3 * level + 1] =
            (horde_part){0, column.index_count - lower, column.first_index + lower, column.first_depth_index + lower};
        parts[3 * level + 2] = model->parts[2 * level + 1];
        memcpy(&pieces[3 * level], (const uint32_t[]){HORDE_NONE, swapped, !swapped}, 3 * sizeof *pieces);
        model->levels[level].first_part = 3 * (uint32_t)level;
        model->levels[level].part_count = 3;
    }
    horde_material materials[3] = {model->materials[0], model->materials[1], model->materials[0]};
    materials[2].base_texture.image = HORDE_NONE;
    materials[2].base_color[2] = 0;
    const horde_dyeing dyeings[3] = {
        {1, {.image = HORDE_NONE}}, {0, model->materials[1].base_texture}, {2, {.image = HORDE_NONE}}};

    static const char more[] = "top\0flag\0yellow";
    uint32_t top = (uint32_t)contents.text_bytes, flag = top + sizeof "top";
    char *text = malloc(top + sizeof more);
    require(text);
    memcpy(text, contents.text, top);
    memcpy(text + top, more, sizeof more);
    horde_file_name names[5] = {{HORDE_NAME_PIECE, swapped ? flag : top},
                                {HORDE_NAME_PIECE, swapped ? top : flag},
                                {HORDE_NAME_VARIANT, flag + sizeof "flag"}};
    contents.text = text;
    contents.text_bytes += sizeof more;
    contents.names = names;
    contents.name_count = swapped ? 2 : 3;
    for (size_t mask = 0; mask < contents.mask_count; mask++) {
        names[contents.name_count++] = model->mask_names[mask];
    }
    contents.parts = parts;
    contents.part_pieces = pieces;
    contents.part_count = contents.part_piece_count = 9;
    contents.materials = materials;
    contents.dyeings = dyeings;
    contents.material_count = contents.dyeing_count = 3;
    contents.variant_materials = (const uint32_t[]){2, 1, 2};
    contents.variant_material_count = swapped ? 0 : 3;
    horde_asset *asset;
    assert_made(asset = contents_open(&contents, &error));
    free(text);
    puppet_destroy(model);
    return asset;
}

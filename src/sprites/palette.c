/* The palette of varied sprites: the colour, glow and dye weights of each small cell of the surface, in each variant.
 * A texel names a cell, so a variant costs one more row of colours, and no more tiles.
 *
 * A triangle with n cells along a side has n * n. Those that point as it does are numbered j * n + i, by the weights of
 * its second and third corners; the others fill the rest of that square, mirrored. */
#include "sprites/builder.h"

enum {
    COLOR_ONE = 63,
    WEIGHT_ONE = 7,
    MAX_CELLS_A_SIDE = 128,
    MASK_TAPS = 3,   /* along each side of a cell */
    BUDGET_PARTS = 8 /* the palette takes at most one of them */
};

uint32_t horde_pack_sprite_color(const horde_fragment *fragment) {
    uint32_t bits = 0;
    float total = 0;
    float emission = 0;
    for (int i = 0; i < 3; i++) {
        float channel = fragment->color[i] + fragment->emission[i];
        bits |= (uint32_t)lrintf(sqrtf(horde_clamp(channel, 0, 1)) * COLOR_ONE) << (6 * i);
        total += channel;
        emission += fragment->emission[i];
    }
    return bits | (1u + (emission > total * 0.25f) + (emission > total * 0.75f)) << 30;
}

/* From one corner of a triangle to the next, in the first frame's pose. */
static float edge_length(const horde_canvas *canvas, uint32_t triangle, int corner) {
    const uint32_t *points = canvas->mesh->triangles[triangle].points;
    const float *from = canvas->positions[points[corner]], *to = canvas->positions[points[(corner + 1) % 3]];
    return horde_length((float[3]){to[0] - from[0], to[1] - from[1], to[2] - from[2]});
}

/* Stops cutting triangles up once there are more cells than `most`. Returns the number of cells. */
static uint32_t cut_into_cells(horde_sprite_builder *builder, uint32_t most) {
    const horde_canvas *canvas = &builder->workers[0].canvas;
    horde_sprite_palette *palette = &builder->palette;
    uint32_t cells = 0;
    for (uint32_t i = 0; i < builder->mesh.triangle_count; i++) {
        float longest =
            horde_max(edge_length(canvas, i, 0), horde_max(edge_length(canvas, i, 1), edge_length(canvas, i, 2)));
        uint32_t side =
            cells > most ? 1 : (uint32_t)horde_clamp(ceilf(longest / palette->cell_size), 1, MAX_CELLS_A_SIDE);
        cells += side * side;
        palette->first_cells[i + 1] = cells;
    }
    return cells;
}

horde_status horde_sprites_plan_palette(horde_sprite_builder *builder, horde_error *error) {
    horde_sprite_palette *palette = &builder->palette;
    uint32_t triangles = builder->mesh.triangle_count;
    palette->first_cells = horde_allocate(&builder->desc.host, (size_t)triangles + 1, sizeof *palette->first_cells);
    if (!palette->first_cells) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    size_t most = builder->desc.budget / BUDGET_PARTS / sizeof(uint32_t) / builder->asset->info.variant_count;
    most = most < 1 ? 1 : most < HORDE_ENTRY_MASK ? most : HORDE_ENTRY_MASK;
    horde_sprites_pose(builder, &builder->workers[0], 0);
    palette->cell_size = triangles < most ? builder->texel_size : INFINITY;
    while (cut_into_cells(builder, (uint32_t)most) > most && palette->cell_size < INFINITY) {
        palette->cell_size *= 1.25f;
    }
    while ((palette->first_cells[triangles] - 1) >> palette->shift >= most) {
        palette->shift++;
    }
    palette->entry_count = ((palette->first_cells[triangles] - 1) >> palette->shift) + 2;
    return HORDE_OK;
}

static uint32_t cells_a_side(const horde_sprite_palette *palette, uint32_t triangle) {
    return (uint32_t)lrintf(sqrtf((float)(palette->first_cells[triangle + 1] - palette->first_cells[triangle])));
}

uint32_t horde_palette_entry(const horde_sprite_palette *palette, uint32_t triangle, const float weights[3]) {
    uint32_t side = cells_a_side(palette, triangle), last = side - 1;
    float u = weights[1] * (float)side, v = weights[2] * (float)side;
    uint32_t i = (uint32_t)horde_clamp(u, 0, (float)last), j = (uint32_t)horde_clamp(v, 0, (float)(last - i));
    bool mirrored = i + j < last && u + v > (float)(i + j + 1);
    uint32_t cell = mirrored ? (last - j) * side + last - i : j * side + i;
    return 1 + ((palette->first_cells[triangle] + cell) >> palette->shift);
}

/* The middle of a cell, with the steps of a texel that faces it. */
static horde_triangle_point point_of(const horde_sprite_builder *builder, uint32_t cell) {
    const horde_sprite_palette *palette = &builder->palette;
    uint32_t triangle = 0;
    for (uint32_t end = builder->mesh.triangle_count; end - triangle > 1;) {
        uint32_t middle = triangle + (end - triangle) / 2;
        *(palette->first_cells[middle] <= cell ? &triangle : &end) = middle;
    }
    uint32_t side = cells_a_side(palette, triangle);
    uint32_t i = (cell - palette->first_cells[triangle]) % side, j = (cell - palette->first_cells[triangle]) / side;
    float u = ((float)i + 1.0f / 3) / (float)side, v = ((float)j + 1.0f / 3) / (float)side;
    if (i + j >= side) {
        u = 1 - u;
        v = 1 - v;
    }
    float steps[2];
    for (int axis = 0; axis < 2; axis++) {
        float texels = edge_length(&builder->workers[0].canvas, triangle, 2 * axis) / builder->texel_size;
        steps[axis] = 1 / horde_clamp(texels, 0.25f, (float)side);
    }
    return (horde_triangle_point){.triangle = triangle,
                                  .weights = {1 - u - v, u, v},
                                  .steps = {{-steps[0], steps[0], 0}, {-steps[1], 0, steps[1]}}};
}

/* A mask holds no colours, and so has no mipmaps: this averages a few of its pixels. */
static void add_mask(const horde_image *image, const horde_texture *mask, const horde_footprint *footprint,
                     float weights[HORDE_DYE_SLOTS]) {
    for (int tap = 0; tap < MASK_TAPS * MASK_TAPS; tap++) {
        int column = tap % MASK_TAPS - MASK_TAPS / 2, row = tap / MASK_TAPS - MASK_TAPS / 2;
        uint32_t place[2];
        for (int axis = 0; axis < 2; axis++) {
            float offset =
                (footprint->steps[0][axis] * (float)column + footprint->steps[1][axis] * (float)row) / MASK_TAPS;
            offset = mask->minify & HORDE_MINIFY_NO_MIPMAPS ? 0 : offset;
            float uv = horde_wrap_uv(footprint->uv[axis] + offset, axis ? mask->wrap_v : mask->wrap_u);
            float size = (float)(axis ? image->height : image->width);
            place[axis] = (uint32_t)horde_clamp(uv * size, 0, size - 1);
        }
        const uint8_t *pixel = image->pixels + ((size_t)place[1] * image->width + place[0]) * 4;
        for (int slot = 0; slot < HORDE_DYE_SLOTS; slot++) {
            weights[slot] += (float)pixel[slot] / (255 * MASK_TAPS * MASK_TAPS);
        }
    }
}

/* Three bits for each slot. */
static uint32_t pack_dye_weights(const horde_canvas *canvas, const horde_triangle_point *point, uint32_t material,
                                 const horde_fragment *fragment) {
    const horde_asset_info *info = canvas->mesh->info;
    const horde_dyeing *dyeing = &info->dyeings[material];
    float weights[HORDE_DYE_SLOTS] = {0};
    if (dyeing->mask.image != HORDE_NONE) {
        horde_footprint footprint = horde_canvas_footprint(canvas, point);
        add_mask(&info->images[dyeing->mask.image], &dyeing->mask, &footprint, weights);
    }
    if (dyeing->slot) {
        weights[dyeing->slot - 1] += horde_max(1 - (weights[0] + weights[1] + weights[2] + weights[3]), 0);
    }
    /* A sprite has one colour for the base and the emission together, and a dye changes only the first. */
    const float ones[3] = {1, 1, 1};
    float base = horde_dot(fragment->color, ones), emission = horde_dot(fragment->emission, ones);
    float dyed =
        info->materials[material].flags & HORDE_MATERIAL_UNLIT || !(emission > 0) ? 1 : base / (base + emission);
    uint32_t bits = 0;
    for (int slot = 0; slot < HORDE_DYE_SLOTS; slot++) {
        bits |= (uint32_t)lrintf(horde_clamp(weights[slot] * dyed, 0, 1) * WEIGHT_ONE) << (3 * slot);
    }
    return bits;
}

static void fill_entry(const horde_sprite_builder *builder, uint32_t entry) {
    const horde_asset_info *info = &builder->asset->info;
    const horde_canvas *canvas = &builder->workers[0].canvas;
    horde_triangle_point point = point_of(builder, (entry - 1) << builder->palette.shift);
    uint32_t own = (uint32_t)(builder->mesh.sources[point.triangle].material - info->materials);
    for (uint32_t variant = 0; variant < info->variant_count; variant++) {
        uint32_t material = horde_variant_material(info, variant, own);
        horde_fragment fragment;
        horde_canvas_shade_point(canvas, &point, &info->materials[material], &fragment);
        uint32_t weights = info->dyeings ? pack_dye_weights(canvas, &point, material, &fragment) : 0;
        builder->texels[variant * builder->palette.entry_count + entry] =
            horde_pack_sprite_color(&fragment) | weights << 18;
    }
}

static horde_status begin(horde_sprite_builder *builder, horde_error *error) {
    (void)error;
    horde_sprites_pose(builder, &builder->workers[0], 0);
    builder->texels[0] = builder->palette.entry_count;
    builder->item_count = builder->palette.entry_count ? builder->palette.entry_count - 1 : 0;
    builder->item_cost = 100 + 200.0 * builder->asset->info.variant_count;
    return HORDE_OK;
}

static horde_status run(horde_sprite_builder *builder, uint32_t first, uint32_t end, horde_error *error) {
    (void)error;
    for (uint32_t item = first; item < end; item++) {
        fill_entry(builder, item + 1);
    }
    return HORDE_OK;
}

const horde_sprite_stage horde_palette_stage = {begin, run};

/* Drawing one tile; horde_sprite.glsl gives the layout of its texels. */
#include "asset/packing.h"
#include "sprites/builder.h"

enum {
    PLAIN_NORMAL_BITS = 6,
    VARIED_NORMAL_BITS = 5,
    MAX_SAMPLES_PER_TEXEL = 256,
    MAX_SAMPLES_PER_TRIANGLE = 8 /* added to the above, to limit overdraw */
};

/* Octahedral, as two signed numbers. */
static uint32_t pack_normal(const float normal[3], int bits) {
    int packed[2];
    horde_pack_normal(normal, (1 << (bits - 1)) - 1, packed);
    uint32_t mask = (1u << bits) - 1;
    return ((uint32_t)packed[0] & mask) | ((uint32_t)packed[1] & mask) << bits;
}

static void draw_plain(horde_canvas *canvas, uint32_t *texels) {
    horde_raster_draw(&canvas->raster);
    for (uint32_t y = 0; y < canvas->raster.height; y++) {
        uint32_t *row = texels + (size_t)y * HORDE_TABLE_SIDE;
        for (uint32_t x = 0; x < canvas->raster.width; x++) {
            horde_fragment fragment;
            if (horde_canvas_shade(canvas, x, y, &fragment)) {
                row[x] = horde_pack_sprite_color(&fragment) | pack_normal(fragment.normal, PLAIN_NORMAL_BITS) << 18;
            }
        }
    }
}

/* The body is drawn in the canvas's first plane of pixels, and each piece in one of its own. */
static void draw_planes(horde_canvas *canvas) {
    const horde_asset_info *info = canvas->mesh->info;
    const horde_level *level = canvas->mesh->level;
    horde_raster *raster = &canvas->raster;
    horde_raster_pixel *body = raster->pixels;
    size_t area = (size_t)raster->width * raster->height;
    for (uint32_t plane = 0; plane <= info->piece_count; plane++) {
        raster->pixels = body + plane * area;
        horde_raster_clear(raster);
    }
    for (uint32_t part = level->first_part, first = 0; part < level->first_part + level->part_count; part++) {
        uint32_t piece = horde_part_piece(info, part), end = first + info->parts[part].index_count / 3;
        raster->pixels = piece == HORDE_NONE ? body : body + (piece + 1) * area;
        horde_raster_draw_range(raster, first, end);
        first = end;
    }
    raster->pixels = body;
}

static uint32_t pack_surface(const horde_sprite_builder *builder, const horde_canvas *canvas, uint32_t triangle,
                             uint32_t x, uint32_t y) {
    horde_triangle_point point = horde_canvas_point(canvas, triangle, x, y);
    float normal[3];
    horde_canvas_normal(canvas, &point, normal);
    return horde_palette_entry(&builder->palette, triangle, point.weights) | pack_normal(normal, VARIED_NORMAL_BITS)
                                                                                 << HORDE_NORMAL_SHIFT;
}

/* Lists the pieces that are in front of the body at a pixel, nearest first, and returns their number. */
static uint32_t sort_pieces(const horde_raster_pixel *body, size_t area, uint32_t piece_count, uint8_t *pieces) {
    const horde_raster_pixel *planes = body + area;
    uint32_t count = 0;
    for (uint32_t piece = 0; piece < piece_count; piece++) {
        float nearness = planes[piece * area].nearness;
        if (nearness > body->nearness) {
            uint32_t place = count++;
            for (; place > 0 && planes[pieces[place - 1] * area].nearness < nearness; place--) {
                pieces[place] = pieces[place - 1];
            }
            pieces[place] = (uint8_t)piece;
        }
    }
    return count;
}

static uint32_t varied_texel(const horde_sprite_builder *builder, horde_sprite_worker *worker, uint32_t x, uint32_t y,
                             uint32_t *layers) {
    const horde_canvas *canvas = &worker->canvas;
    size_t area = (size_t)canvas->raster.width * canvas->raster.height;
    const horde_raster_pixel *body = &canvas->raster.pixels[(size_t)y * canvas->raster.width + x];
    uint8_t pieces[HORDE_MAX_PIECES];
    uint32_t count = sort_pieces(body, area, builder->asset->info.piece_count, pieces);
    uint32_t surface = body->triangle == HORDE_NONE ? 0 : pack_surface(builder, canvas, body->triangle, x, y);
    if (count == 0) {
        return surface;
    }
    uint32_t link = HORDE_LINK | (surface ? HORDE_LINK_TO_BODY : 0) | worker->layer_count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t piece = pieces[i], more = i + 1 < count;
        layers[worker->layer_count++] = pack_surface(builder, canvas, body[(piece + 1) * area].triangle, x, y) |
                                        piece << HORDE_PIECE_SHIFT | more << HORDE_MORE_LAYERS_SHIFT;
    }
    if (surface) {
        layers[worker->layer_count++] = surface;
    }
    return link;
}

static void draw_varied(const horde_sprite_builder *builder, horde_sprite_worker *worker, uint32_t *texels,
                        uint32_t *layers) {
    draw_planes(&worker->canvas);
    for (uint32_t y = 0; y < worker->canvas.raster.height; y++) {
        for (uint32_t x = 0; x < worker->canvas.raster.width; x++) {
            uint32_t texel = varied_texel(builder, worker, x, y, layers);
            if (texels) {
                texels[(size_t)y * HORDE_TABLE_SIDE + x] = texel;
            }
        }
    }
}

void horde_sprites_draw_tile(const horde_sprite_builder *builder, horde_sprite_worker *worker, uint32_t index,
                             uint32_t *texels, uint32_t *layers) {
    const horde_sprite_tile *tile = &builder->tiles[index];
    horde_canvas *canvas = &worker->canvas;
    horde_sprites_pose(builder, worker, index / builder->view_count);
    horde_viewport viewport = {builder->views[index % builder->view_count].axes,
                               builder->texel_size,
                               {tile->origin[0], tile->origin[1]},
                               tile->width,
                               tile->height};
    horde_canvas_project(canvas, &viewport);
    canvas->raster.samples_left = (int64_t)tile->width * tile->height * MAX_SAMPLES_PER_TEXEL +
                                  (int64_t)builder->mesh.triangle_count * MAX_SAMPLES_PER_TRIANGLE;
    if (builder->palette.entry_count) {
        draw_varied(builder, worker, texels, layers);
    } else {
        draw_plain(canvas, texels);
    }
    worker->gave_up = canvas->raster.samples_left < 0;
}

/* Making and destroying a renderer, and following the crowd's asset. */
#include "render/renderer.h"

static horde_status follow_asset(horde_renderer *renderer, horde_error *error) {
    const horde_crowd_info *crowd = &renderer->crowd->info;
    if (renderer->info.asset_version == crowd->asset_version) {
        return HORDE_OK;
    }
    horde_model model = {0};
    if (!horde_model_build(&model, &renderer->memory, crowd->asset, crowd->sprites, &renderer->desc) ||
        !HORDE_RESERVE(&renderer->memory, renderer->draws, model.max_draws) ||
        !HORDE_RESERVE(&renderer->memory, renderer->draw_sources, model.max_draws)) {
        horde_model_release(&model, &renderer->memory);
        return HORDE_OUT_OF_MEMORY(error);
    }
    horde_model_release(&renderer->model, &renderer->memory);
    renderer->model = model;
    renderer->info = (horde_renderer_info){
        .asset_version = crowd->asset_version,
        .asset = crowd->asset,
        .sprites = crowd->sprites,
        .textures = model.textures.items,
        .texture_count = model.textures.count,
        .shaders = model.shaders.items,
        .shader_count = model.shaders.count,
        .material_shaders = model.material_shaders.items,
        .material_textures = model.material_textures.items,
        .indices = model.indices.items,
        .index_count = model.indices.count / model.index_size,
        .index_size = model.index_size,
    };
    renderer->buffers[HORDE_BUFFER_ASSET].size = 0;
    return HORDE_OK;
}

horde_status horde_renderer_follow_crowd(horde_renderer *renderer, horde_error *error) {
    HORDE_TRY(follow_asset(renderer, error));
    uint32_t bits = renderer->crowd->tables.shader | renderer->desc.shader | renderer->model.asset_shader;
    /* Ahead of their first use, so that it compiles no shader. */
    bits |= horde_look_keys(&renderer->info.asset->info) ? HORDE_SHADER_LOOKS : 0;
    bits |= renderer->info.sprites && horde_is_varied(&renderer->info.asset->info) ? HORDE_SHADER_VARIED_SPRITES : 0;
    for (uint32_t index = 0; bits != renderer->info.crowd_shader && index < renderer->model.shaders.count; index++) {
        renderer->model.shaders.items[index] |= bits;
    }
    renderer->info.crowd_shader = bits;
    return HORDE_OK;
}

horde_status horde_renderer_check_list(const horde_renderer *renderer, const horde_draw_list *list,
                                       horde_error *error) {
    if (!list || list->crowd != renderer->crowd) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT,
                          "the draw list is NULL, or of another crowd than the renderer's");
    }
    if (list->asset_version != renderer->crowd->info.asset_version) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the crowd's asset was swapped after this list was culled");
    }
    return HORDE_OK;
}

static horde_status set_up(horde_renderer *renderer, horde_error *error) {
    if (renderer->desc.scatters && !(HORDE_RESERVE(&renderer->memory, renderer->scattered, HORDE_SCATTER_TEXELS) &&
                                     HORDE_RESERVE(&renderer->memory, renderer->changed_rows, HORDE_SCATTER_TEXELS))) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    return horde_renderer_follow_crowd(renderer, error);
}

horde_renderer *horde_renderer_create(horde_crowd *crowd, const horde_renderer_desc *desc, horde_error *error) {
    static const horde_renderer_desc defaults = {0};
    desc = desc ? desc : &defaults;
    if (!crowd) {
        horde_set_error(error, HORDE_ERROR_ARGUMENT, "the crowd is NULL");
        return NULL;
    }
    if (HORDE_CHECK_RESERVED(desc, "horde_renderer_desc", error) != HORDE_OK) {
        return NULL;
    }
    if (desc->shader &
        ~(uint32_t)(HORDE_SHADER_IDENTITY | HORDE_SHADER_DISCARD | HORDE_SHADER_MOTION | HORDE_SHADER_HISTORY)) {
        horde_set_error(error, HORDE_ERROR_ARGUMENT,
                        "`shader` takes HORDE_SHADER_IDENTITY, _DISCARD, _MOTION and _HISTORY");
        return NULL;
    }
    horde_renderer *renderer = horde_allocate(&desc->host, 1, sizeof *renderer);
    if (!renderer) {
        (void)HORDE_OUT_OF_MEMORY(error);
        return NULL;
    }
    renderer->desc = *desc;
    renderer->desc.shader |= desc->shader & HORDE_SHADER_MOTION ? HORDE_SHADER_HISTORY : 0;
    renderer->memory.host = desc->host;
    renderer->crowd = crowd;
    if (set_up(renderer, error) != HORDE_OK) {
        horde_renderer_destroy(renderer);
        return NULL;
    }
    return renderer;
}

void horde_renderer_destroy(horde_renderer *renderer) {
    if (!renderer) {
        return;
    }
    for (uint32_t table = 0; table < HORDE_CHANGING_TABLES; table++) {
        horde_cursor_release(&renderer->cursors[table], &renderer->memory);
        horde_cursor_release(&renderer->history.cursors[table], &renderer->memory);
    }
    horde_model_release(&renderer->model, &renderer->memory);
    HORDE_RELEASE(&renderer->memory, renderer->draws);
    HORDE_RELEASE(&renderer->memory, renderer->draw_sources);
    HORDE_RELEASE(&renderer->memory, renderer->compute_state);
    HORDE_RELEASE(&renderer->memory, renderer->scattered);
    HORDE_RELEASE(&renderer->memory, renderer->changed_rows);
    HORDE_ASSERT(renderer->memory.bytes == 0);
    horde_host host = renderer->memory.host;
    horde_free(&host, renderer, 1, sizeof *renderer);
}

const horde_renderer_info *horde_renderer_get_info(const horde_renderer *renderer) {
    return &renderer->info;
}

const char *horde_renderer_validate(const horde_renderer *renderer) {
    uint32_t end = 0;
    for (uint32_t table = 0; table < HORDE_CHANGING_TABLES; table++) {
        const horde_region *region = &renderer->regions[table];
        HORDE_INVARIANT(region->first == end && region->size % HORDE_TABLE_SIDE == 0);
        HORDE_INVARIANT(renderer->cursors[table].seen * horde_changing_table(renderer->crowd, table).row_texels <=
                        region->size);
        end += region->size;
    }
    HORDE_INVARIANT(end * sizeof(horde_texel) <= renderer->buffers[HORDE_BUFFER_CROWD].size);
    HORDE_INVARIANT(!horde_renderer_is_uploading(renderer));
    return NULL;
}

#include "compare/sources.h"

#define EVEN_RATE 30.0F
#define EXACT_TOLERANCE 0.1F

static horde_bake_desc describe(horde_bake_desc desc, horde_source source) {
    if (source == HORDE_SOURCE_USER) {
        return desc;
    }
    desc.on_message = NULL;
    desc.on_progress = NULL;
    desc.budget = 0;
    desc.no_levels |= source != HORDE_SOURCE_BONE_LEVELS;
    desc.store =
        source == HORDE_SOURCE_BONES || source == HORDE_SOURCE_BONE_LEVELS ? HORDE_STORE_BONES : HORDE_STORE_VERTICES;
    desc.keep_order |= source == HORDE_SOURCE_FILE_ORDER;
    if (source == HORDE_SOURCE_EXACT) {
        desc.store = HORDE_STORE_AUTO;
        desc.tolerance = EXACT_TOLERANCE;
        desc.frames_per_second = 0;
    } else if (source != HORDE_SOURCE_VERTICES) {
        desc.tolerance = 0;
        desc.frames_per_second = desc.frames_per_second > 0 ? desc.frames_per_second : EVEN_RATE;
    }
    return desc;
}

const horde_asset *horde_sources_get(horde_sources *sources, horde_source source, horde_error *error) {
    if (!sources->assets[source] && sources->failures[source].status == HORDE_OK) {
        horde_bake_desc desc = describe(sources->desc, source);
        sources->assets[source] = horde_bake(&desc, &sources->failures[source]);
    }
    if (!sources->assets[source]) {
        *error = sources->failures[source];
    }
    return sources->assets[source];
}

const char *horde_sources_path(const horde_sources *sources) {
    return sources->desc.inputs.count ? sources->desc.inputs.names[0] : sources->desc.recipe;
}

void horde_sources_destroy(horde_sources *sources) {
    for (int i = 0; i < HORDE_SOURCE_COUNT; i++) {
        horde_asset_destroy(sources->assets[i]);
        sources->assets[i] = NULL;
    }
}

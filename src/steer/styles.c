/* The world's crowds, and the styles that their agents share. */
#include "base/ascii.h"
#include "steer/agents.h"

#define DEFAULT_FADE 0.25F
#define MAX_FADE 60.0F

uint32_t horde_steer_find_crowd(const horde_world *world, const horde_crowd *crowd) {
    for (uint32_t i = 0; crowd && i < world->crowd_count; i++) {
        if (world->crowds[i].crowd == crowd) {
            return i;
        }
    }
    return HORDE_NONE;
}

/* FNV-1a, and never 0. */
static uint64_t hash_name(const char *name) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (; *name; name++) {
        hash = (hash ^ (unsigned char)*name) * UINT64_C(0x100000001B3);
    }
    return hash | 1;
}

static const char *guess_clip(const horde_asset *asset, const char *word) {
    const char *best = "";
    for (uint32_t i = 0; horde_asset_get_clip(asset, i); i++) {
        const char *name = horde_asset_get_clip(asset, i)->name;
        best = horde_find_word(name, word) && (!*best || strlen(name) < strlen(best)) ? name : best;
    }
    return best;
}

static void find_style_clips(horde_style *style, const horde_asset *asset) {
    style->animated = false;
    for (int gait = 0; gait < HORDE_GAIT_COUNT; gait++) {
        style->clips[gait] = HORDE_NONE;
        for (uint32_t i = 0; style->names[gait] && horde_asset_get_clip(asset, i); i++) {
            const horde_clip *clip = horde_asset_get_clip(asset, i);
            if (hash_name(clip->name) == style->names[gait]) {
                float baked = horde_xz_length((horde_xz){clip->ground_velocity[0], clip->ground_velocity[2]});
                style->clips[gait] = i;
                style->speeds[gait] = style->given_speeds[gait] > 0 ? style->given_speeds[gait] : baked;
                style->animated = true;
                break;
            }
        }
    }
}

void horde_steer_find_clips(horde_world *world, uint32_t crowd) {
    const horde_crowd_info *info = horde_crowd_get_info(world->crowds[crowd].crowd);
    world->crowds[crowd].asset_version = info->asset_version;
    for (horde_style *style = world->styles; style < world->styles + world->style_count; style++) {
        if (style->users && style->crowd == crowd) {
            find_style_clips(style, info->asset);
        }
    }
}

horde_status horde_steer_check_style(const horde_style *style, horde_error *error) {
    if (!horde_all_within(&style->lift, 1, -1e6F, 1e6F)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "lift takes a number within a million, not %g", style->lift);
    }
    if (!horde_all_within(&style->fade, 1, 0, MAX_FADE)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a gait's fade takes 0 to %g seconds, not %g", MAX_FADE,
                          style->fade);
    }
    if (!horde_all_within(style->given_speeds, HORDE_GAIT_COUNT, 0, HORDE_MAX_MAGNITUDE)) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "a gait's speeds take finite numbers from 0");
    }
    return HORDE_OK;
}

static horde_status describe(const horde_asset *asset, const horde_agent_desc *desc, horde_style *style,
                             horde_error *error) {
    static const char *const words[HORDE_GAIT_COUNT] = {"idle", "walk", "run"};
    const horde_gait_desc *gait = &desc->gait;
    HORDE_TRY(HORDE_CHECK_RESERVED(gait, "horde_gait_desc", error));
    *style = (horde_style){.lift = desc->lift, .fade = gait->fade != 0 ? gait->fade : DEFAULT_FADE};
    memcpy(style->given_speeds, gait->speeds, sizeof gait->speeds);
    for (int i = 0; i < HORDE_GAIT_COUNT && !gait->manual; i++) {
        const char *name = gait->clips[i] ? gait->clips[i] : guess_clip(asset, words[i]);
        if (*name && horde_asset_find(asset, HORDE_NAME_CLIP, name, error) == HORDE_NONE) {
            return error ? error->status : HORDE_ERROR_ARGUMENT;
        }
        style->names[i] = *name ? hash_name(name) : 0;
    }
    find_style_clips(style, asset);
    return horde_steer_check_style(style, error);
}

bool horde_steer_same_style(const horde_agent_desc *a, const horde_agent_desc *b) {
    bool same = a->lift == b->lift && a->gait.fade == b->gait.fade && a->gait.manual == b->gait.manual &&
                memcmp(a->gait.reserved, b->gait.reserved, sizeof a->gait.reserved) == 0;
    for (int i = 0; i < HORDE_GAIT_COUNT; i++) {
        same &= a->gait.clips[i] == b->gait.clips[i] && a->gait.speeds[i] == b->gait.speeds[i];
    }
    return same;
}

static bool is_like(const horde_style *a, const horde_style *b) {
    bool same = a->crowd == b->crowd && a->lift == b->lift && a->fade == b->fade;
    for (int i = 0; same && i < HORDE_GAIT_COUNT; i++) {
        same = a->names[i] == b->names[i] && a->given_speeds[i] == b->given_speeds[i];
    }
    return same;
}

horde_status horde_steer_hold_style(horde_world *world, horde_crowd *crowd, const horde_agent_desc *desc,
                                    uint16_t *style, horde_error *error) {
    const horde_crowd_info *info = horde_crowd_get_info(crowd);
    horde_style wanted;
    HORDE_TRY(describe(info->asset, desc, &wanted, error));
    wanted.crowd = horde_steer_find_crowd(world, crowd);
    uint32_t index = 0;
    while (index < world->style_count && !(world->styles[index].users && is_like(&world->styles[index], &wanted))) {
        index++;
    }
    if (index == world->style_count) {
        for (index = 0; index < world->style_count && world->styles[index].users;) {
            index++;
        }
        if (index == HORDE_MAX_STYLES) {
            return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "a world has %d different gaits and lifts at most",
                              HORDE_MAX_STYLES);
        }
        HORDE_TRY(horde_steer_grow(world, &world->styles, &world->style_capacity, index + 1, sizeof wanted, error));
        if (wanted.crowd == HORDE_NONE) {
            for (wanted.crowd = 0; wanted.crowd < world->crowd_count && world->crowds[wanted.crowd].crowd;) {
                wanted.crowd++;
            }
            HORDE_TRY(horde_steer_grow(world, &world->crowds, &world->crowd_capacity, wanted.crowd + 1,
                                       sizeof *world->crowds, error));
            world->crowds[wanted.crowd] = (horde_member_crowd){.crowd = crowd, .asset_version = info->asset_version};
            world->crowd_count += wanted.crowd == world->crowd_count;
        }
        world->crowds[wanted.crowd].users++;
        world->styles[index] = wanted;
        world->style_count += index == world->style_count;
    }
    world->styles[index].users += !world->styles[index].held;
    world->styles[index].held = true;
    *style = (uint16_t)index;
    return HORDE_OK;
}

void horde_steer_release_style(horde_world *world, uint16_t style) {
    horde_member_crowd *member = &world->crowds[world->styles[style].crowd];
    if (--world->styles[style].users == 0 && --member->users == 0) {
        member->crowd = NULL;
    }
    while (world->style_count && !world->styles[world->style_count - 1].users) {
        world->style_count--;
    }
    while (world->crowd_count && !world->crowds[world->crowd_count - 1].crowd) {
        world->crowd_count--;
    }
}

void horde_steer_release_held_styles(horde_world *world) {
    for (uint32_t i = 0; i < world->style_count; i++) {
        if (world->styles[i].held) {
            world->styles[i].held = false;
            horde_steer_release_style(world, (uint16_t)i);
        }
    }
}

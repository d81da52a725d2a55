/* Building the timeline that asset.h describes. */
#include "asset/reader.h"
#include "base/host.h"

enum {
    SHARE_BITS = 32,
    MOST_LINK_BITS = 4,
    ENTRIES_FOR_A_LINK = 32,      /* a root with fewer links than one in this many is fine enough */
    MOST_ROOT_ENTRIES_A_SPAN = 4, /* and one this large is not doubled again */
    MOST_ENTRIES = 1 << 28
};

typedef struct builder {
    const horde_file_clip *clip;
    const horde_phase *keys;
    uint32_t span_count;
    horde_timeline_entry *entries; /* NULL while counting */
    uint64_t count;
} builder;

/* The 2^bits shares from `first` on. */
typedef struct cell {
    horde_phase first;
    uint32_t bits;
} cell;

/* A jump at the very end is moved one share back, so that the last span always has a length. */
static horde_phase span_start(const builder *timeline, uint32_t span) {
    if (span == timeline->span_count) {
        return HORDE_PHASE_END;
    }
    return timeline->keys[span] == HORDE_PHASE_END ? HORDE_PHASE_END - 1 : timeline->keys[span];
}

static uint32_t span_at(const builder *timeline, horde_phase share) {
    uint32_t low = 0;
    uint32_t high = timeline->span_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(span_start(timeline, middle) <= share ? &low : &high) = middle;
    }
    return low;
}

static cell part_of(cell whole, uint32_t bits, uint32_t index) {
    uint32_t rest = whole.bits > bits ? whole.bits - bits : 0;
    return (cell){whole.first + (index << rest), rest};
}

/* False if one entry cannot hold the cell's spans. */
static bool describe(const builder *timeline, cell shares, horde_timeline_entry *entry) {
    uint32_t first = span_at(timeline, shares.first);
    uint32_t second = span_at(timeline, shares.first + ((1u << shares.bits) - 1));
    bool jump = second == first + 2 && span_start(timeline, first + 1) == span_start(timeline, second);
    if (second > first + 1 && !jump) {
        return false;
    }
    uint32_t frame = timeline->clip->first_frame + first - (first == second ? 1 : 0);
    bool wraps = second + 1 == timeline->clip->frame_count;
    *entry = (horde_timeline_entry){
        .before = span_start(timeline, first),
        .split = span_start(timeline, second),
        .after = span_start(timeline, second + 1),
        .frame_and_flags = frame << HORDE_TIMELINE_FLAG_BITS | (jump ? HORDE_TIMELINE_JUMP : 0u) |
                           (wraps ? HORDE_TIMELINE_SECOND_WRAPS : 0u),
    };
    return true;
}

static uint32_t count_links(const builder *timeline, cell whole, uint32_t bits) {
    uint32_t links = 0;
    for (uint32_t i = 0; i < 1u << bits; i++) {
        horde_timeline_entry entry;
        links += !describe(timeline, part_of(whole, bits, i), &entry);
    }
    return links;
}

static uint32_t choose_bits(const builder *timeline, cell whole, uint32_t least, uint32_t most) {
    uint32_t bits = least;
    while (bits < most && bits < whole.bits && count_links(timeline, whole, bits) > (1u << bits) / ENTRIES_FOR_A_LINK) {
        bits++;
    }
    return bits;
}

/* Returns the first of the 2^bits new entries. */
/* NOLINTNEXTLINE(misc-no-recursion): each call uses up bits of a share, so the depth is at most 32 */
static uint32_t add_entries(builder *timeline, cell whole, uint32_t bits) {
    uint32_t first = (uint32_t)timeline->count;
    timeline->count += 1u << bits;
    for (uint32_t i = 0; i < 1u << bits; i++) {
        cell shares = part_of(whole, bits, i);
        horde_timeline_entry entry;
        if (!describe(timeline, shares, &entry)) {
            uint32_t finer = choose_bits(timeline, shares, 1, MOST_LINK_BITS);
            entry = (horde_timeline_entry){add_entries(timeline, shares, finer), finer, 0, HORDE_TIMELINE_LINK};
        }
        if (timeline->entries) {
            timeline->entries[first + i] = entry;
        }
    }
    return first;
}

static uint32_t root_bits(const builder *timeline, cell whole) {
    uint32_t least = 1;
    while (4u << least <= timeline->span_count) {
        least++;
    }
    uint32_t most = least;
    while (1u << most < timeline->span_count * MOST_ROOT_ENTRIES_A_SPAN) {
        most++;
    }
    return choose_bits(timeline, whole, least, most);
}

/* Returns how many entries there are. Writes them too, once the asset has room. */
static uint64_t add_clips(horde_asset *asset) {
    builder timeline = {.entries = asset->timeline};
    cell whole = {0, SHARE_BITS};
    for (size_t i = 0; i < asset->contents.clip_count && timeline.count <= MOST_ENTRIES; i++) {
        timeline.clip = &asset->contents.clips[i];
        timeline.keys = asset->contents.keys + timeline.clip->first_key;
        uint32_t key_count = horde_key_count(timeline.clip);
        timeline.span_count = key_count > 1 ? key_count - 1 : 1;
        horde_timeline_root *root = &asset->timeline_roots[i];
        if (!timeline.entries) {
            root->bits = root_bits(&timeline, whole);
        }
        root->first = add_entries(&timeline, whole, root->bits);
    }
    return timeline.count;
}

horde_status horde_build_timeline(horde_asset *asset, horde_error *error) {
    asset->timeline_roots = horde_allocate(&asset->host, asset->contents.clip_count, sizeof *asset->timeline_roots);
    if (!asset->timeline_roots) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    uint64_t count = add_clips(asset);
    if (count > MOST_ENTRIES) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "the file has too many keys");
    }
    asset->timeline_count = (uint32_t)count;
    asset->timeline = horde_allocate(&asset->host, asset->timeline_count, sizeof *asset->timeline);
    if (!asset->timeline) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    add_clips(asset);
    return HORDE_OK;
}

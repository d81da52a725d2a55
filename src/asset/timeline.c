/* Building the timeline that asset.h describes. */
#include "asset/reader.h"
#include "base/host.h"

enum {
    PHASE_BITS = 32,
    MAX_LINK_BITS = 4,
    ENTRIES_PER_LINK = 32,         /* a root with fewer links than one in this many is fine enough */
    MAX_ROOT_ENTRIES_PER_SPAN = 4, /* and one this large is not doubled again */
    MAX_ENTRIES = 1 << 28
};

typedef struct builder {
    const horde_file_clip *clip;
    const horde_phase *keys;
    uint32_t span_count;
    horde_timeline_entry *entries; /* NULL while counting */
    uint64_t count;
} builder;

/* A range of 2^bits phases, starting at `first`. */
typedef struct cell {
    horde_phase first;
    uint32_t bits;
} cell;

/* A jump at the very end is moved one phase back, so that the last span always has a length. */
static horde_phase span_start(const builder *timeline, uint32_t span) {
    if (span == timeline->span_count) {
        return HORDE_PHASE_END;
    }
    return timeline->keys[span] == HORDE_PHASE_END ? HORDE_PHASE_END - 1 : timeline->keys[span];
}

static uint32_t span_at(const builder *timeline, horde_phase phase) {
    uint32_t low = 0;
    uint32_t high = timeline->span_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(span_start(timeline, middle) <= phase ? &low : &high) = middle;
    }
    return low;
}

static cell part_of(cell whole, uint32_t bits, uint32_t index) {
    uint32_t rest = whole.bits > bits ? whole.bits - bits : 0;
    return (cell){whole.first + (uint32_t)((uint64_t)index << rest), rest};
}

/* Fills in a leaf entry for the cell. False if the cell has too many spans for one. */
static bool make_leaf(const builder *timeline, cell range, horde_timeline_entry *entry) {
    uint32_t first = span_at(timeline, range.first);
    uint32_t second = span_at(timeline, range.first + (uint32_t)((UINT64_C(1) << range.bits) - 1));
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
        links += !make_leaf(timeline, part_of(whole, bits, i), &entry);
    }
    return links;
}

static uint32_t choose_bits(const builder *timeline, cell whole, uint32_t least, uint32_t most) {
    uint32_t bits = least;
    while (bits < most && bits < whole.bits && count_links(timeline, whole, bits) > (1u << bits) / ENTRIES_PER_LINK) {
        bits++;
    }
    return bits;
}

/* Returns the first of the 2^bits new entries. */
/* NOLINTNEXTLINE(misc-no-recursion): each call uses up bits of a phase, so the depth is at most 32 */
static uint32_t add_entries(builder *timeline, cell whole, uint32_t bits) {
    uint32_t first = (uint32_t)timeline->count;
    timeline->count += 1u << bits;
    for (uint32_t i = 0; i < 1u << bits; i++) {
        cell range = part_of(whole, bits, i);
        horde_timeline_entry entry;
        if (!make_leaf(timeline, range, &entry)) {
            uint32_t finer = choose_bits(timeline, range, 1, MAX_LINK_BITS);
            entry = (horde_timeline_entry){add_entries(timeline, range, finer), finer, 0, HORDE_TIMELINE_LINK};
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
    while (1u << most < timeline->span_count * MAX_ROOT_ENTRIES_PER_SPAN) {
        most++;
    }
    return choose_bits(timeline, whole, least, most);
}

/* Returns the number of entries, and also writes them if the asset's timeline is allocated. */
static uint64_t add_clips(horde_asset *asset) {
    builder timeline = {.entries = asset->timeline};
    cell whole = {0, PHASE_BITS};
    for (size_t i = 0; i < asset->contents.clip_count && timeline.count <= MAX_ENTRIES; i++) {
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
    if (count > MAX_ENTRIES) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT, "the file has too many keys");
    }
    asset->timeline_count = (uint32_t)count;
    asset->timeline = horde_allocate(&asset->host, asset->timeline_count, sizeof *asset->timeline);
    if (!asset->timeline) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    add_clips(asset);
    HORDE_ASSERT(!horde_timeline_validate(asset));
    return HORDE_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion): as add_entries */
static const char *validate_node(const horde_asset *asset, const horde_file_clip *clip, horde_timeline_root node,
                                 cell whole) {
    HORDE_INVARIANT(node.bits >= 1 && node.bits <= whole.bits);
    HORDE_INVARIANT(node.first + (UINT64_C(1) << node.bits) <= asset->timeline_count);
    const char *broken = NULL;
    for (uint32_t i = 0; i < UINT64_C(1) << node.bits && !broken; i++) {
        const horde_timeline_entry *entry = &asset->timeline[node.first + i];
        uint32_t flags = entry->frame_and_flags;
        cell range = part_of(whole, node.bits, i);
        if (flags & HORDE_TIMELINE_LINK) {
            broken = validate_node(asset, clip, (horde_timeline_root){entry->before, entry->split}, range);
            continue;
        }
        HORDE_INVARIANT(entry->before <= range.first && range.first + ((1u << range.bits) - 1) <= entry->after);
        HORDE_INVARIANT(entry->before <= entry->split && entry->split < entry->after);
        uint32_t step = flags & HORDE_TIMELINE_JUMP ? 2 : 1;
        uint32_t second =
            ((flags + (step << HORDE_TIMELINE_FLAG_BITS)) >> HORDE_TIMELINE_FLAG_BITS) - clip->first_frame;
        HORDE_INVARIANT(second < clip->frame_count && (second >= step || entry->split <= range.first));
        HORDE_INVARIANT(!(flags & HORDE_TIMELINE_SECOND_WRAPS) == (second + 1 < clip->frame_count));
    }
    return broken;
}

const char *horde_timeline_validate(const horde_asset *asset) {
    const char *broken = NULL;
    for (size_t i = 0; i < asset->contents.clip_count && !broken; i++) {
        broken = validate_node(asset, &asset->contents.clips[i], asset->timeline_roots[i], (cell){0, PHASE_BITS});
    }
    return broken;
}

/* Sprite sheets, each with an atlas in TexturePacker's "JSON hash" layout. */
#include "base/error.h"
#include "cli/export/renderer.h"

#include <stdlib.h>

enum {
    MARGIN = 1, /* clear pixels around each picture, so that filtering picks up no neighbour */
    MAX_PICTURES = 1 << 20
};

typedef struct picture {
    export_box box;
    int x, y; /* on its sheet */
} picture;

/* One clip in one direction. It stays on one sheet, since engines look its frames up there. */
typedef struct animation {
    const export_clip *clip;
    const char *name; /* the clip's, made unique */
    uint32_t direction, frame_count, sheet;
    picture *pictures;
} animation;

/* A sheet as it fills, shelf by shelf. */
typedef struct shelves {
    int x, y;
    int width, height;
} shelves;

typedef struct writer {
    export_job *job;
    export_renderer renderer;
    json_t *names; /* an object whose keys are the clip names in use */
    animation *animations;
    picture *pictures;
    shelves *sheets;
    uint32_t animation_count, sheet_count;
    export_box source; /* holds every picture, and the origin */
    size_t largest_picture;
} writer;

static int larger(int a, int b) {
    return a > b ? a : b;
}

/* A loop's last pose is its first again. */
static uint32_t frames_of(const export_clip *clip) {
    return clip->intervals + (clip->clip->loop && clip->intervals ? 0 : 1);
}

/* Returns NULL when out of memory. */
static const char *unique_name(writer *self, const export_clip *clip) {
    json_t *name = json_string(clip->clip->name);
    while (name && json_object_get(self->names, json_string_value(name))) {
        json_t *taken = name;
        name = json_sprintf("%s#%u", json_string_value(taken), clip->index);
        json_decref(taken);
    }
    const char *text = json_string_value(name);
    return json_object_set_new(self->names, text, name) == 0 ? text : NULL;
}

static void measure(writer *self, const animation *each) {
    for (uint32_t frame = 0; frame < each->frame_count; frame++) {
        export_renderer_pose(&self->renderer, each->clip, frame);
        export_box box = each->pictures[frame].box = export_renderer_measure(&self->renderer, each->direction);
        self->source = (export_box){-larger(-self->source.left, -box.left), -larger(-self->source.top, -box.top),
                                    larger(self->source.right, box.right), larger(self->source.bottom, box.bottom)};
        size_t pixels = (size_t)(box.right - box.left) * (size_t)(box.bottom - box.top);
        self->largest_picture = pixels > self->largest_picture ? pixels : self->largest_picture;
    }
}

/* Leaves the sheet as it was if the animation does not fit. */
static bool place(shelves *sheet, const animation *each, int limit) {
    shelves next = *sheet;
    for (uint32_t frame = 0; frame < each->frame_count; frame++) {
        picture *placed = &each->pictures[frame];
        int width = placed->box.right - placed->box.left + 2 * MARGIN;
        if (next.x + width > limit) {
            next.x = 0;
            next.y = next.height;
        }
        placed->x = next.x + MARGIN;
        placed->y = next.y + MARGIN;
        next.x += width;
        next.width = larger(next.width, next.x);
        next.height = larger(next.height, next.y + placed->box.bottom - placed->box.top + 2 * MARGIN);
        if (next.width > limit || next.height > limit) {
            return false;
        }
    }
    *sheet = next;
    return true;
}

static horde_status lay_out(writer *self, horde_error *error) {
    const export_options *options = self->job->options;
    picture *pictures = self->pictures;
    uint32_t sheet = 0;
    const char *name = NULL;
    for (uint32_t i = 0; i < self->animation_count; i++) {
        const export_clip *clip = &self->job->clips[i / options->directions];
        name = i % options->directions ? name : unique_name(self, clip);
        if (!name) {
            return HORDE_OUT_OF_MEMORY(error);
        }
        animation *each = &self->animations[i];
        *each = (animation){clip, name, i % options->directions, frames_of(clip), 0, pictures};
        pictures += each->frame_count;
        measure(self, each);
        while (!place(&self->sheets[sheet], each, (int)options->max_size)) {
            if (self->sheets[sheet++].width == 0) {
                return HORDE_FAIL(error, HORDE_ERROR_LIMIT,
                                  "%s: the %u frames of clip %u do not fit a sheet of %u by %u; raise --max-size, or "
                                  "lower --size or --fps",
                                  options->path, each->frame_count, clip->index, options->max_size, options->max_size);
            }
        }
        each->sheet = sheet;
    }
    self->sheet_count = sheet + 1;
    return export_renderer_reserve(&self->renderer, self->largest_picture) ? HORDE_OK : HORDE_OUT_OF_MEMORY(error);
}

static json_t *describe_picture(const writer *self, const picture *placed) {
    const export_box *source = &self->source;
    int width = placed->box.right - placed->box.left;
    int height = placed->box.bottom - placed->box.top;
    int source_width = source->right - source->left;
    int source_height = source->bottom - source->top;
    json_t *origin =
        json_pack("{sf sf}", "x", (double)-source->left / source_width, "y", (double)-source->top / source_height);
    return json_pack("{s{si si si si} sb sb s{si si si si} s{si si} sO so}", "frame", "x", placed->x, "y", placed->y,
                     "w", width, "h", height, "rotated", false, "trimmed", true, "spriteSourceSize", "x",
                     placed->box.left - source->left, "y", placed->box.top - source->top, "w", width, "h", height,
                     "sourceSize", "w", source_width, "h", source_height, "pivot", origin, "anchor", origin);
}

/* False when out of memory. */
static bool describe_animation(const writer *self, const animation *each, json_t *atlas) {
    json_t *keys = json_array();
    int failed = 0;
    for (uint32_t frame = 0; frame < each->frame_count; frame++) {
        json_t *key = json_sprintf("%s/%u/%u", each->name, each->direction, frame);
        failed |= json_object_set_new(json_object_get(atlas, "frames"), json_string_value(key),
                                      describe_picture(self, &each->pictures[frame]));
        failed |= json_array_append_new(keys, key);
    }
    json_t *name = json_sprintf("%s/%u", each->name, each->direction);
    failed |= json_object_set_new(json_object_get(atlas, "animations"), json_string_value(name), keys);
    json_decref(name);
    return !failed;
}

/* The metadata that every sheet repeats. */
static json_t *describe_export(const writer *self) {
    const export_options *options = self->job->options;
    json_t *clips = json_array();
    int failed = 0;
    for (uint32_t i = 0; i < self->animation_count; i += options->directions) {
        const animation *each = &self->animations[i];
        json_t *clip = export_describe_clip(each->clip, each->frame_count);
        double rate = each->clip->intervals / (double)each->clip->clip->duration;
        failed |= json_object_update_new(
            clip, json_pack("{ss sf}", "name", each->name, "frames_per_second", isfinite(rate) ? rate : 0));
        failed |= json_array_append_new(clips, clip);
    }
    json_t *all = json_pack("{si sf sf sO}", "directions", options->directions, "elevation", options->elevation,
                            "pixels_per_unit", 1.0 / self->renderer.pixel_size, "clips", failed ? NULL : clips);
    json_decref(clips);
    return all;
}

static json_t *describe_sheet(const writer *self, uint32_t sheet, const char *image) {
    json_t *others = json_array();
    bool whole = true;
    for (uint32_t i = 0; i < self->sheet_count; i++) {
        export_name name = export_name_of(&self->job->folder, "sprites-%u.json", i);
        whole &= i == sheet || json_array_append_new(others, json_string(name.text)) == 0;
    }
    json_t *atlas = json_pack("{s{} s{} s{ss ss ss ss s{si si} ss so so}}", "frames", "animations", "meta", "app",
                              "Horde", "version", horde_version(), "image", image, "format", "RGBA8888", "size", "w",
                              self->sheets[sheet].width, "h", self->sheets[sheet].height, "scale", "1",
                              "related_multi_packs", others, "horde", describe_export(self));
    for (uint32_t i = 0; whole && i < self->animation_count; i++) {
        whole = self->animations[i].sheet != sheet || describe_animation(self, &self->animations[i], atlas);
    }
    if (!whole) {
        json_decref(atlas);
    }
    return whole ? atlas : NULL;
}

static horde_status write_sheet(writer *self, uint32_t sheet, horde_error *error) {
    horde_image image = {(uint32_t)self->sheets[sheet].width, (uint32_t)self->sheets[sheet].height, NULL};
    size_t stride = (size_t)image.width * 4;
    uint8_t *pixels = calloc(image.height, stride);
    if (!pixels) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    for (uint32_t i = 0; i < self->animation_count; i++) {
        const animation *each = &self->animations[i];
        for (uint32_t frame = 0; each->sheet == sheet && frame < each->frame_count; frame++) {
            const picture *placed = &each->pictures[frame];
            export_renderer_pose(&self->renderer, each->clip, frame);
            export_renderer_draw(&self->renderer, each->direction, placed->box,
                                 pixels + (size_t)placed->y * stride + (size_t)placed->x * 4, stride);
        }
    }
    image.pixels = pixels;
    export_folder *folder = &self->job->folder;
    export_name name = export_name_of(folder, "sprites-%u.png", sheet);
    horde_status status = export_add_png(folder, name, &image, 4, error);
    free(pixels);
    HORDE_TRY(status);
    return export_add_json(folder, export_name_of(folder, "sprites-%u.json", sheet),
                           describe_sheet(self, sheet, name.text), error);
}

horde_status export_sheets(export_job *job, horde_error *error) {
    uint64_t picture_count = 0;
    for (uint32_t i = 0; i < job->clip_count; i++) {
        picture_count += (uint64_t)frames_of(&job->clips[i]) * job->options->directions;
    }
    if (picture_count == 0 || picture_count > MAX_PICTURES) {
        return HORDE_FAIL(error, HORDE_ERROR_LIMIT,
                          "%s: there would be more than %d pictures; lower --fps or --directions", job->options->path,
                          MAX_PICTURES);
    }
    writer self = {.job = job, .names = json_object(), .animation_count = job->clip_count * job->options->directions};
    self.animations = calloc(self.animation_count, sizeof *self.animations);
    self.sheets = calloc(self.animation_count, sizeof *self.sheets);
    self.pictures = calloc((size_t)picture_count, sizeof *self.pictures);
    bool ready = export_renderer_open(&self.renderer, job) && self.animations && self.sheets && self.pictures;
    horde_status status = ready ? lay_out(&self, error) : (horde_status)HORDE_OUT_OF_MEMORY(error);
    for (uint32_t sheet = 0; status == HORDE_OK && sheet < self.sheet_count; sheet++) {
        status = write_sheet(&self, sheet, error);
    }
    export_renderer_close(&self.renderer);
    json_decref(self.names);
    free(self.animations);
    free(self.sheets);
    free(self.pictures);
    return status;
}

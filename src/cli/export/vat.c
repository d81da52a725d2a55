/* Vertex animation textures; docs/export.md gives the layout. */
#include "base/error.h"
#include "cli/export/job.h"

#include <stdlib.h>
#include <string.h>

enum {
    HIGH,
    LOW,
    NORMAL,
    TEXTURE_COUNT
};

static const char *const texture_names[TEXTURE_COUNT] = {"high", "low", "normal"};

/* A frame is a cell of texels, one for each point. Every page is the same grid of cells. */
typedef struct layout {
    uint32_t cell_width, cell_height;
    uint32_t cells_across;
    uint32_t width, height;
    uint64_t page_capacity; /* in frames */
    horde_bounds bounds;
} layout;

typedef struct writer {
    export_job *job;
    layout grid;
    uint8_t *textures[TEXTURE_COUNT];
    float (*previous)[3], (*between)[3];
    float (*lookups)[2];
    json_t *pages, *clips;
} writer;

static uint32_t divide_up(uint64_t total, uint64_t size) {
    return (uint32_t)((total + size - 1) / size);
}

/* Whole clips fill a page. Returns the clip after its last. */
static uint32_t end_of_page(const export_job *job, const layout *grid, uint32_t clip, uint64_t *frames) {
    for (*frames = 0; clip < job->clip_count && *frames + job->clips[clip].intervals < grid->page_capacity; clip++) {
        *frames += job->clips[clip].intervals + 1;
    }
    return clip;
}

static horde_status lay_out(const export_job *job, layout *grid, horde_error *error) {
    uint32_t limit = job->options->max_size;
    grid->cell_height = divide_up(job->mesh.point_count, limit);
    grid->cell_width = divide_up(job->mesh.point_count, grid->cell_height);
    uint32_t cells_down = limit / grid->cell_height;
    grid->page_capacity = (uint64_t)(limit / grid->cell_width) * cells_down;
    grid->bounds = job->clips[0].clip->bounds;
    for (uint32_t i = 0; i < job->clip_count; i++) {
        const export_clip *clip = &job->clips[i];
        if (clip->intervals >= grid->page_capacity) {
            return HORDE_FAIL(error, HORDE_ERROR_LIMIT,
                              "%s: clip %u has %u frames of %u vertices, more than a texture of %u by %u holds; raise "
                              "--max-size or --lod, or lower --fps",
                              job->options->path, clip->index, clip->intervals + 1, job->mesh.point_count, limit,
                              limit);
        }
        for (int axis = 0; axis < 3; axis++) {
            grid->bounds.min[axis] = fminf(grid->bounds.min[axis], clip->clip->bounds.min[axis]);
            grid->bounds.max[axis] = fmaxf(grid->bounds.max[axis], clip->clip->bounds.max[axis]);
        }
    }
    uint64_t fullest = 1;
    for (uint32_t clip = 0; clip < job->clip_count;) {
        uint64_t frames = 0;
        clip = end_of_page(job, grid, clip, &frames);
        fullest = frames > fullest ? frames : fullest;
    }
    grid->cells_across = divide_up(fullest, cells_down);
    grid->width = grid->cells_across * grid->cell_width;
    grid->height = divide_up(fullest, grid->cells_across) * grid->cell_height;
    return HORDE_OK;
}

static void store_frame(writer *self, uint32_t frame) {
    const layout *grid = &self->grid;
    for (uint32_t point = 0; point < self->job->mesh.point_count; point++) {
        size_t x = frame % grid->cells_across * grid->cell_width + point % grid->cell_width;
        size_t y = frame / grid->cells_across * grid->cell_height + point / grid->cell_width;
        for (size_t axis = 0; axis < 3; axis++) {
            float fraction = (self->job->positions[point][axis] - grid->bounds.min[axis]) /
                             (grid->bounds.max[axis] - grid->bounds.min[axis]);
            long position = lrintf(horde_clamp(fraction, 0, 1) * UINT16_MAX);
            size_t at = (y * grid->width + x) * 3 + axis;
            self->textures[HIGH][at] = (uint8_t)(position >> 8);
            self->textures[LOW][at] = (uint8_t)position;
            self->textures[NORMAL][at] = (uint8_t)lrintf((self->job->normals[point][axis] + 1) * 127.5f);
        }
    }
}

/* How far the blend of the last two frames is from the pose midway between them. */
static double midway_error(const writer *self) {
    double largest = 0;
    for (uint32_t point = 0; point < self->job->mesh.point_count; point++) {
        double square = 0;
        for (int axis = 0; axis < 3; axis++) {
            double blend = ((double)self->previous[point][axis] + self->job->positions[point][axis]) / 2;
            square += pow(blend - self->between[point][axis], 2);
        }
        largest = fmax(largest, square);
    }
    return sqrt(largest);
}

static horde_status store_clip(writer *self, const export_clip *clip, uint32_t first_frame, horde_error *error) {
    export_job *job = self->job;
    size_t pose_size = job->mesh.point_count * sizeof *job->positions;
    double largest = 0;
    for (uint32_t i = 0; i <= clip->intervals; i++) {
        export_job_pose(job, clip, i);
        store_frame(self, first_frame + i);
        largest = i > 0 ? fmax(largest, midway_error(self)) : 0;
        memcpy(self->previous, job->positions, pose_size);
        export_job_pose(job, clip, i + 0.5);
        memcpy(self->between, job->positions, pose_size);
    }
    json_t *entry = export_describe_clip(clip, clip->intervals + 1);
    json_t *place = json_pack("{si si sf}", "page", (int)json_array_size(self->pages), "first_frame", first_frame,
                              "error", largest / job->mesh.info->size * 100);
    int failed = json_object_update_new(entry, place);
    failed |= json_array_append_new(self->clips, entry);
    return failed ? HORDE_OUT_OF_MEMORY(error) : HORDE_OK;
}

static horde_status write_page(writer *self, uint32_t first_clip, uint32_t end, horde_error *error) {
    export_job *job = self->job;
    for (int i = 0; i < TEXTURE_COUNT; i++) {
        memset(self->textures[i], 0, (size_t)self->grid.width * self->grid.height * 3);
    }
    for (uint32_t clip = first_clip, frame = 0; clip < end; frame += job->clips[clip++].intervals + 1) {
        HORDE_TRY(store_clip(self, &job->clips[clip], frame, error));
    }
    size_t index = json_array_size(self->pages);
    int failed = json_array_append_new(self->pages, json_object());
    for (int i = 0; i < TEXTURE_COUNT; i++) {
        export_name name = export_name_of(&job->folder, "vat-%zu-%s.png", index, texture_names[i]);
        horde_image image = {self->grid.width, self->grid.height, self->textures[i]};
        HORDE_TRY(export_add_png(&job->folder, name, &image, 3, error));
        failed |= json_object_set_new(json_array_get(self->pages, index), texture_names[i], json_string(name.text));
    }
    return failed ? HORDE_OUT_OF_MEMORY(error) : HORDE_OK;
}

static horde_status write_mesh(writer *self, export_name name, horde_error *error) {
    const layout *grid = &self->grid;
    for (uint32_t point = 0; point < self->job->mesh.point_count; point++) {
        uint32_t row = point / grid->cell_width;
        self->lookups[point][0] = ((float)(point % grid->cell_width) + 0.5f) / (float)grid->width;
        self->lookups[point][1] = ((float)row + 0.5f) / (float)grid->height;
    }
    export_job_pose(self->job, &self->job->clips[0], 0);
    return export_glb(self->job, name, self->lookups, error);
}

static horde_status write_all(writer *self, horde_error *error) {
    export_job *job = self->job;
    const layout *grid = &self->grid;
    for (uint32_t clip = 0; clip < job->clip_count;) {
        uint64_t frames = 0;
        uint32_t end = end_of_page(job, grid, clip, &frames);
        HORDE_TRY(write_page(self, clip, end, error));
        clip = end;
    }
    export_name mesh = export_name_of(&job->folder, "vat.glb");
    HORDE_TRY(write_mesh(self, mesh, error));
    json_t *description =
        json_pack("{si ss s[ii] s[ii] si so so sO sO}", "version", 1, "mesh", mesh.text, "texture_size", grid->width,
                  grid->height, "cell_size", grid->cell_width, grid->cell_height, "cells_across", grid->cells_across,
                  "position_min", horde_vector_json(grid->bounds.min), "position_max",
                  horde_vector_json(grid->bounds.max), "pages", self->pages, "clips", self->clips);
    return export_add_json(&job->folder, export_name_of(&job->folder, "vat.json"), description, error);
}

horde_status export_vat(export_job *job, horde_error *error) {
    writer self = {.job = job};
    HORDE_TRY(lay_out(job, &self.grid, error));
    size_t texture_size = (size_t)self.grid.width * self.grid.height * 3;
    uint8_t *texels = calloc(TEXTURE_COUNT, texture_size);
    self.previous = calloc(job->mesh.point_count, sizeof *self.previous);
    self.between = calloc(job->mesh.point_count, sizeof *self.between);
    self.lookups = calloc(job->mesh.point_count, sizeof *self.lookups);
    self.pages = json_array();
    self.clips = json_array();
    for (size_t i = 0; texels && i < TEXTURE_COUNT; i++) {
        self.textures[i] = texels + i * texture_size;
    }
    bool ready = texels && self.previous && self.between && self.lookups;
    horde_status status = ready ? write_all(&self, error) : (horde_status)HORDE_OUT_OF_MEMORY(error);
    free(texels);
    free(self.previous);
    free(self.between);
    free(self.lookups);
    json_decref(self.pages);
    json_decref(self.clips);
    return status;
}

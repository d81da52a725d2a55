/* The puppet's masks. */
#include "support/puppet_parts.h"

#include "asset/masks.h"

static const float joint_heights[] = {1, 1.5F};

/* The socket's place gives each frame's pose back. */
static horde_affine joint_in(const horde_affine *tip, uint32_t mask) {
    float height = joint_heights[mask], slide = tip->rows[0][3], tall = tip->rows[1][3] / 2;
    float lean = mask ? tip->rows[2][3] : 0;
    return (horde_affine){{{1, 0, 0, slide}, {0, tall, 0, tall * height}, {0, lean, 1, lean / 4}}};
}

static uint16_t weight_above(float height) {
    return (uint16_t)lrintf(fminf(fmaxf(height * 4, 0), 1) * UINT16_MAX);
}

void puppet_build_masks(puppet *model, const puppet_desc *desc) {
    static const char names[] = "upper\0top";
    horde_contents *contents = &model->contents;
    uint32_t count = desc->mask_count, frames = contents->info.frame_count;
    uint32_t vertices = contents->info.animated_vertex_count;
    size_t stride = horde_mask_weight_stride(contents);
    require(count <= 2);
    if (!count) {
        return;
    }
    model->text = realloc(model->text, contents->text_bytes + sizeof names);
    require(model->text);
    memcpy(model->text + contents->text_bytes, names, sizeof names);
    contents->mask_frames = model->mask_frames = puppet_allocate((size_t)count * frames, sizeof *model->mask_frames);
    contents->mask_weights = model->mask_weights = puppet_allocate(count * stride, sizeof *model->mask_weights);
    for (uint32_t index = 0; index < count; index++) {
        uint32_t mask = (index + desc->first_mask) % 2;
        model->mask_names[index] = (horde_file_name){HORDE_NAME_MASK, (uint32_t)contents->text_bytes + mask * 6};
        model->masks[index].radius = PUPPET_MASK_RADIUS;
        for (uint32_t frame = 0; frame < frames; frame++) {
            model->mask_frames[index * frames + frame] = joint_in(&model->socket_frames[frame], mask);
        }
        for (uint32_t point = 0; point <= vertices; point++) {
            float height = (point < vertices ? model->rest[point][1] : 2) - joint_heights[mask];
            model->mask_weights[index * stride + point] =
                (horde_mask_weight){weight_above(height / 1.5F), weight_above(height + 0.1F)};
        }
    }
    contents->text = model->text;
    contents->text_bytes += sizeof names;
    contents->names = model->mask_names;
    contents->masks = model->masks;
    contents->name_count = contents->mask_count = count;
    contents->mask_frame_count = (size_t)count * frames;
    contents->mask_weight_count = count * stride;
}

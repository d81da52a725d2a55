/* Blend shapes. A channel has one value, in percent, and one shape or a series of them ("in-betweens"). Each shape
 * becomes a morph target, whose weight peaks as the channel passes it. */
#include "import/fbx/scene.h"
#include "import/parts.h"

#include <stdio.h>
#include <stdlib.h>

/* The stops of a channel are its shapes, and the plain mesh at 0, which comes after `plain` of them. */
static double stop_at(const horde_fbx_blend_channel *channel, uint32_t plain, uint32_t stop) {
    return stop == plain ? 0 : channel->shapes[stop - (stop > plain)].full_percent;
}

void horde_fbx_weigh_shapes(const horde_fbx_blend_channel *channel, double percent, float *weights) {
    uint32_t plain = 0, low = 0;
    for (uint32_t i = 0; i < channel->shape_count; i++) {
        plain += channel->shapes[i].full_percent < 0;
        weights[i] = 0;
    }
    /* Past either end, the last span goes on. */
    while (low + 1 < channel->shape_count && stop_at(channel, plain, low + 1) < percent) {
        low++;
    }
    double from = stop_at(channel, plain, low), span = stop_at(channel, plain, low + 1) - from;
    double fraction = span > 0 ? (percent - from) / span : 0;
    for (uint32_t stop = low; stop <= low + 1; stop++) {
        if (stop != plain) {
            weights[stop - (stop > plain)] = (float)(stop == low ? 1 - fraction : fraction);
        }
    }
}

/* ---- Channels ---- */

static int compare_shapes(const void *a, const void *b) {
    const horde_fbx_shape *left = a, *right = b;
    return left->full_percent != right->full_percent ? (left->full_percent < right->full_percent ? -1 : 1)
                                                     : (left->object > right->object) - (left->object < right->object);
}

static horde_status read_channel(horde_fbx_scene *scene, horde_fbx_object *object, horde_fbx_blend_channel *channel) {
    horde_fbx_file *file = scene->file;
    *channel = (horde_fbx_blend_channel){.object = object};
    object->index = object->index == HORDE_NONE ? scene->blend_channel_count++ : object->index;
    uint32_t count = 0;
    HORDE_FBX_EACH_LINK(file, link, object, "Geometry", "Shape") {
        count++;
    }
    horde_fbx_array full;
    HORDE_TRY(horde_fbx_child_array(file, object->record, "FullWeights", &full));
    HORDE_SCRATCH(file->source, channel->shapes, count);
    channel->masked = count == 1 && full.count > 1;
    HORDE_FBX_EACH_LINK(file, link, object, "Geometry", "Shape") {
        uint32_t i = channel->shape_count++;
        bool stated = !channel->masked && i < full.count && isfinite(full.items[i]);
        channel->shapes[i] = (horde_fbx_shape){link->from, stated ? full.items[i] : 100.0 * (i + 1) / count};
    }
    qsort(channel->shapes, channel->shape_count, sizeof *channel->shapes, compare_shapes);
    /* The value is both a property and a record, and exporters may write either alone. */
    const horde_fbx_object own = {.record = object->record};
    channel->percent = horde_fbx_number(file, &own, "DeformPercent",
                                        horde_fbx_child_value(file, object->record, "DeformPercent").number);
    return HORDE_OK;
}

static horde_status list_channels(horde_fbx_scene *scene, horde_fbx_model *model) {
    horde_fbx_file *file = scene->file;
    uint64_t count = 0, weights = 0;
    HORDE_FBX_EACH_LINK(file, deformer, model->geometry, "Deformer", "BlendShape") {
        HORDE_FBX_EACH_LINK(file, link, deformer->from, "Deformer", "BlendShapeChannel") {
            count++;
        }
    }
    HORDE_TRY(horde_check_limit(file->source, count, HORDE_MAX_MORPH_TARGETS, "morph targets on a mesh"));
    HORDE_SCRATCH(file->source, model->channels, count);
    HORDE_FBX_EACH_LINK(file, deformer, model->geometry, "Deformer", "BlendShape") {
        HORDE_FBX_EACH_LINK(file, link, deformer->from, "Deformer", "BlendShapeChannel") {
            horde_fbx_blend_channel *channel = &model->channels[model->channel_count];
            horde_fbx_free_temporaries(file);
            HORDE_TRY(read_channel(scene, link->from, channel));
            model->channel_count += channel->shape_count > 0;
            weights += channel->shape_count;
        }
    }
    return horde_assign_weights(file->source, &file->source->rig.nodes[model->node], weights);
}

/* A channel's last shape has the channel's name, without the deformer's that Maya puts before a dot. */
static horde_status add_weights(horde_fbx_file *file, const horde_fbx_blend_channel *channel, uint32_t first) {
    horde_rig *rig = &file->source->rig;
    horde_fbx_weigh_shapes(channel, channel->percent, rig->weights + first);
    if (!horde_all_finite(rig->weights + first, channel->shape_count)) {
        return HORDE_DAMAGED(file->source, "blend shape \"%.*s\" holds " HORDE_BAD_NUMBER,
                             HORDE_FBX_PRINT(channel->object->name));
    }
    char *name;
    HORDE_TRY(horde_fbx_copy_text(file, channel->object->name, &name));
    char *dot = strchr(name, '.');
    name = dot && dot[1] && (dot[1] < '0' || dot[1] > '9') ? dot + 1 : name;
    rig->weight_names[first + channel->shape_count - 1] = name;
    for (uint32_t i = 0; i + 1 < channel->shape_count; i++) {
        char label[256];
        snprintf(label, sizeof label, "%.200s at %g", name, channel->shapes[i].full_percent);
        HORDE_TRY(horde_source_name(file->source, label, &rig->weight_names[first + i]));
    }
    return HORDE_OK;
}

horde_status horde_fbx_read_blend_channels(horde_fbx_scene *scene) {
    horde_source *source = scene->file->source;
    horde_fbx_model *end = scene->models + scene->model_count;
    for (horde_fbx_model *model = scene->models; model < end; model++) {
        HORDE_TRY(model->geometry ? list_channels(scene, model) : HORDE_OK);
    }
    HORDE_KEEP(source, source->rig.weights, source->rig.weight_count);
    HORDE_KEEP(source, source->rig.weight_names, source->rig.weight_count);
    for (const horde_fbx_model *model = scene->models; model < end; model++) {
        for (uint32_t i = 0, first = source->rig.nodes[model->node].first_weight; i < model->channel_count; i++) {
            HORDE_TRY(add_weights(scene->file, &model->channels[i], first));
            first += model->channels[i].shape_count;
        }
    }
    return HORDE_OK;
}

/* ---- Offsets ---- */

typedef struct shape_offsets {
    horde_fbx_array points, positions, normals, mask;
    uint32_t *entries; /* by control point: one more than its place in the arrays, or 0 */
} shape_offsets;

/* Shapes are sparse, so a part gets its array only once some shape moves it. */
static horde_status copy_offsets(horde_source *source, const shape_offsets *shape, horde_fbx_array offsets,
                                 horde_fbx_part part, uint32_t target, float **targets) {
    uint64_t size = (uint64_t)part.mesh->vertex_count * 3;
    HORDE_TRY(horde_source_charge(source, part.mesh->vertex_count, 1));
    for (size_t i = 0; i < part.mesh->vertex_count; i++) {
        size_t entry = shape->entries[part.points[i]];
        if (!entry-- || entry >= offsets.count / 3) {
            continue;
        }
        double scale = entry < shape->mask.count ? shape->mask.items[entry] / 100 : 1;
        for (size_t axis = 0; axis < 3; axis++) {
            float offset = (float)(offsets.items[entry * 3 + axis] * scale);
            if (offset != 0 && !*targets) {
                HORDE_KEEP(source, *targets, size * source->rig.nodes[part.mesh->node].weight_count);
            }
            if (offset != 0) {
                (*targets)[target * size + i * 3 + axis] = offset;
            }
        }
    }
    return HORDE_OK;
}

static horde_status read_shape(horde_fbx_file *file, const horde_fbx_object *object, shape_offsets *shape,
                               horde_fbx_parts parts, uint32_t target) {
    HORDE_TRY(horde_fbx_child_array(file, object->record, "Indexes", &shape->points));
    HORDE_TRY(horde_fbx_child_array(file, object->record, "Vertices", &shape->positions));
    HORDE_TRY(horde_fbx_child_array(file, object->record, "Normals", &shape->normals));
    if (shape->positions.count / 3 < shape->points.count) {
        return HORDE_DAMAGED(file->source, "blend shape \"%.*s\" has fewer offsets than vertices",
                             HORDE_FBX_PRINT(object->name));
    }
    if (horde_fbx_number(file, object, "AbsoluteMode", 0) != 0) {
        HORDE_WARN(file->source, "blend shape \"%.*s\" is left out: it holds absolute positions, not offsets",
                   HORDE_FBX_PRINT(object->name));
        return HORDE_OK;
    }
    HORDE_TRY(horde_source_charge(file->source, parts.point_count, 1));
    memset(shape->entries, 0, parts.point_count * sizeof *shape->entries);
    for (uint32_t i = 0; i < shape->points.count; i++) {
        uint32_t point = horde_fbx_index(shape->points.items[i], parts.point_count);
        if (point != HORDE_NONE) {
            shape->entries[point] = i + 1;
        }
    }
    for (const horde_fbx_part *part = parts.items; part < parts.items + parts.count; part++) {
        horde_rig_mesh *mesh = part->mesh;
        HORDE_TRY(copy_offsets(file->source, shape, shape->positions, *part, target, &mesh->target_positions));
        if (mesh->normals && mesh->target_positions) {
            HORDE_TRY(copy_offsets(file->source, shape, shape->normals, *part, target, &mesh->target_normals));
        }
        mesh->target_count = mesh->target_positions ? file->source->rig.nodes[mesh->node].weight_count : 0;
    }
    return HORDE_OK;
}

horde_status horde_fbx_read_shapes(horde_fbx_scene *scene, const horde_fbx_model *model, horde_fbx_parts parts) {
    horde_fbx_file *file = scene->file;
    shape_offsets shape = {0};
    HORDE_FBX_TEMPORARY(file, shape.entries, model->channel_count ? parts.point_count : 0);
    uint32_t target = 0;
    for (uint32_t i = 0; i < model->channel_count; i++) {
        const horde_fbx_blend_channel *channel = &model->channels[i];
        /* A face may have hundreds of channels, so each one's arrays go before the next one's come. */
        struct horde_rig_block *lasting = file->temporary;
        file->temporary = NULL;
        horde_status status =
            horde_fbx_child_array(file, channel->masked ? channel->object->record : NULL, "FullWeights", &shape.mask);
        for (uint32_t k = 0; status == HORDE_OK && k < channel->shape_count; k++) {
            status = read_shape(file, channel->shapes[k].object, &shape, parts, target++);
        }
        horde_fbx_free_temporaries(file);
        file->temporary = lasting;
        HORDE_TRY(status);
    }
    return HORDE_OK;
}

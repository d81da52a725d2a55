#include "import/lend.h"

#include "import/parts.h"

enum {
    LISTED_NAMES = 6
};

typedef struct clip_transfer {
    horde_source *lender;
    const horde_source *model;
    uint32_t *matches; /* by lender's node */
    bool *dropped;     /* by lender's node: animated, with no match */
    bool *is_joint;    /* by model's node */
    bool skinned;
} clip_transfer;

typedef struct name_list {
    char text[LISTED_NAMES * 44 + 32];
} name_list;

static name_list list_names(const horde_rig *rig, const bool *chosen) {
    name_list list = {""};
    uint32_t count = 0;
    size_t used = 0;
    for (uint32_t i = 0; i < rig->node_count; i++) {
        if (chosen[i] && count++ < LISTED_NAMES) {
            used += (size_t)snprintf(list.text + used, sizeof list.text - used, "%s\"%.40s\"", used ? ", " : "",
                                     rig->nodes[i].name);
        }
    }
    if (count > LISTED_NAMES) {
        snprintf(list.text + used, sizeof list.text - used, " and %u more", count - LISTED_NAMES);
    }
    return list;
}

/* Which of the lender's morph weights drives the model's weight `index`: by name if both have names, else by position.
 * A result past the channel's width means none. */
static uint32_t find_column(const clip_transfer *transfer, const horde_rig_channel *channel, uint32_t index,
                            const char *name) {
    const horde_rig *lent = &transfer->lender->rig;
    const horde_rig_node *node = &lent->nodes[channel->node];
    char *const *names = lent->weight_names + node->first_weight;
    if (!*name || !node->weight_count || !*names[0] || (index < node->weight_count && !strcmp(names[index], name))) {
        return index;
    }
    uint32_t column = 0;
    while (column < node->weight_count && strcmp(names[column], name) != 0) {
        column++;
    }
    return column;
}

/* Rewrites a morph channel to have the model's weights, in its order. Those with no match stay at their rest value. */
static horde_status remap_weights(const clip_transfer *transfer, const horde_rig_node *node,
                                  horde_rig_channel *channel) {
    const horde_rig *model = &transfer->model->rig;
    bool cubic = channel->interpolation == HORDE_RIG_CUBIC;
    size_t rows = (size_t)channel->key_count * (cubic ? 3 : 1);
    float *values;
    HORDE_KEEP(transfer->lender, values, (uint64_t)rows * node->weight_count);
    HORDE_TRY(horde_source_charge(transfer->lender, node->weight_count, channel->width)); /* for find_column's time */
    for (uint32_t i = 0; i < node->weight_count; i++) {
        uint32_t column = find_column(transfer, channel, i, model->weight_names[node->first_weight + i]);
        for (size_t row = 0; row < rows; row++) {
            float rest = cubic && row % 3 != 1 ? 0 : model->weights[node->first_weight + i];
            values[row * node->weight_count + i] =
                column < channel->width ? channel->values[row * channel->width + column] : rest;
        }
    }
    channel->values = values;
    channel->width = node->weight_count;
    return HORDE_OK;
}

static horde_status lend_clip(clip_transfer *transfer, horde_rig_clip *clip) {
    const horde_rig *model = &transfer->model->rig;
    uint32_t kept = 0;
    bool drives_mesh = false;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        horde_rig_channel channel = clip->channels[i];
        uint32_t node = transfer->matches[channel.node];
        bool morph = channel.path == HORDE_RIG_WEIGHTS;
        if (node == HORDE_NONE || (morph && !model->nodes[node].weight_count)) {
            transfer->dropped[channel.node] = true;
            continue;
        }
        if (morph) {
            HORDE_TRY(remap_weights(transfer, &model->nodes[node], &channel));
        }
        /* Two unrelated skeletons may share a root named "Armature", so only joints count. */
        drives_mesh |= morph || transfer->is_joint[node] || !transfer->skinned;
        channel.node = node;
        clip->channels[kept++] = channel;
    }
    if (!drives_mesh && kept < clip->channel_count) {
        return HORDE_DAMAGED(transfer->lender,
                             "clip \"%.60s\" matches no joint of %.200s: it animates %s; the model has %s", clip->name,
                             transfer->model->path, list_names(&transfer->lender->rig, transfer->dropped).text,
                             list_names(model, transfer->is_joint).text);
    }
    clip->channel_count = kept;
    return HORDE_OK;
}

horde_status horde_lend_clips(horde_source *lender, const horde_source *model) {
    clip_transfer transfer = {.lender = lender, .model = model};
    HORDE_SCRATCH(lender, transfer.matches, lender->rig.node_count);
    HORDE_SCRATCH(lender, transfer.dropped, lender->rig.node_count);
    HORDE_SCRATCH(lender, transfer.is_joint, model->rig.node_count);
    HORDE_TRY(horde_match_nodes(lender, &model->rig, transfer.matches));
    HORDE_TRY(horde_convert_spaces(lender, &model->rig, transfer.matches));
    for (uint32_t i = 0; i < model->rig.joint_count; i++) {
        transfer.is_joint[model->rig.joints[i].node] = true;
    }
    for (uint32_t i = 0; i < model->rig.mesh_count; i++) {
        transfer.skinned |= model->rig.meshes[i].skinned;
    }
    for (uint32_t i = 0; i < lender->rig.clip_count; i++) {
        HORDE_TRY(lend_clip(&transfer, &lender->rig.clips[i]));
    }
    name_list dropped = list_names(&lender->rig, transfer.dropped);
    if (dropped.text[0]) {
        horde_source_report(lender, HORDE_BAKE_NOTE, "the model has no match for %s, whose motion is left out",
                            dropped.text);
    }
    return HORDE_OK;
}

#include "import/lend.h"

#include "import/parts.h"
#include "import/retarget/retarget.h"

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

/* Keeps the clip's morph channels, and replaces the rest. */
static horde_status retarget_clip(clip_transfer *transfer, horde_retargeter *retargeter, horde_rig_clip *clip) {
    horde_rig_clip lent = *clip;
    HORDE_TRY(horde_retarget_clip(retargeter, &lent, clip));
    for (horde_rig_channel *channel = lent.channels; channel < lent.channels + lent.channel_count; channel++) {
        uint32_t match = transfer->matches[channel->node];
        const horde_rig_node *node = match == HORDE_NONE ? NULL : &transfer->model->rig.nodes[match];
        if (channel->path == HORDE_RIG_WEIGHTS && node && node->weight_count) {
            HORDE_TRY(remap_weights(transfer, node, channel));
            channel->node = match;
            clip->channels[clip->channel_count++] = *channel;
        } else {
            transfer->dropped[channel->node] |= channel->path == HORDE_RIG_WEIGHTS || !retargeter->used[channel->node];
        }
    }
    return HORDE_OK;
}

/* For when one skeleton is a humanoid, and the other has neither known names nor that one's. */
static void warn_of_unknown_names(const horde_retargeter *both) {
    const horde_skeleton *known = both->source.lacks ? &both->target : &both->source;
    const uint32_t *matches = both->source.lacks ? both->namesakes : both->matches;
    bool unmatched = !both->humanoid && !known->lacks;
    for (uint32_t i = 0; unmatched && i < HORDE_LIMB_BONES; i++) {
        unmatched = matches[known->bones[horde_limb_bone(i)]] == HORDE_NONE;
    }
    if (unmatched) {
        const char *bone = both->source.lacks ? both->source.lacks : both->target.lacks;
        HORDE_WARN(both->lender,
                   "its clips cannot be retargeted as a humanoid's, since %s no joint that is known as %s; name "
                   "one with --bone %s=JOINT",
                   both->source.lacks ? "it has" : "the model has", bone, bone);
    }
}

/* Sets up `retargeter` if the clips are to be retargeted, and says why. Otherwise it is left with no links. */
static horde_status choose_retargeting(const clip_transfer *transfer, horde_retargeter *retargeter) {
    horde_source *lender = transfer->lender;
    const horde_bake_extras *extras = lender->import->desc->extras;
    horde_bake_retarget setting = extras ? extras->retarget : HORDE_BAKE_RETARGET_AUTO;
    if (lender->joints_by_order) { /* such a file has no skeleton of its own to measure */
        return HORDE_OK;
    }
    const char *difference;
    HORDE_TRY(horde_retargeter_init(retargeter, lender, transfer->model, transfer->matches));
    HORDE_TRY(horde_compare_skeletons(retargeter, &difference));
    if (setting != HORDE_BAKE_RETARGET_OFF) {
        warn_of_unknown_names(retargeter);
    }
    if (setting == HORDE_BAKE_RETARGET_OFF && difference) {
        HORDE_WARN(lender,
                   "its skeleton has %s than the model's, so its clips may distort the mesh; retargeting is off",
                   difference);
    } else if (setting == HORDE_BAKE_RETARGET_ON || difference) {
        HORDE_TRY(horde_link_joints(retargeter));
    }
    if (retargeter->link_count) {
        horde_source_report(lender, HORDE_BAKE_NOTE, "its clips are retargeted %s%s%s%s",
                            retargeter->humanoid ? "as a humanoid's" : "by joint name",
                            difference ? ", since its skeleton has " : "", difference ? difference : "",
                            difference ? " than the model's" : "");
    }
    return HORDE_OK;
}

horde_status horde_lend_clips(horde_source *lender, const horde_source *model) {
    clip_transfer transfer = {.lender = lender, .model = model};
    HORDE_SCRATCH(lender, transfer.matches, lender->rig.node_count);
    HORDE_SCRATCH(lender, transfer.dropped, lender->rig.node_count);
    HORDE_SCRATCH(lender, transfer.is_joint, model->rig.node_count);
    HORDE_TRY(horde_match_nodes(lender, &model->rig, transfer.matches));
    horde_retargeter retargeter = {0};
    HORDE_TRY(choose_retargeting(&transfer, &retargeter));
    HORDE_TRY(retargeter.link_count ? HORDE_OK : horde_convert_spaces(lender, &model->rig, transfer.matches));
    for (uint32_t i = 0; i < model->rig.joint_count; i++) {
        transfer.is_joint[model->rig.joints[i].node] = true;
    }
    for (uint32_t i = 0; i < model->rig.mesh_count; i++) {
        transfer.skinned |= model->rig.meshes[i].skinned;
    }
    for (uint32_t i = 0; i < lender->rig.clip_count; i++) {
        horde_rig_clip *clip = &lender->rig.clips[i];
        HORDE_TRY(retargeter.link_count ? retarget_clip(&transfer, &retargeter, clip) : lend_clip(&transfer, clip));
    }
    name_list dropped = list_names(&lender->rig, transfer.dropped);
    if (dropped.text[0]) {
        horde_source_report(lender, HORDE_BAKE_NOTE, "the model has no match for %s, whose motion is left out",
                            dropped.text);
    }
    return HORDE_OK;
}

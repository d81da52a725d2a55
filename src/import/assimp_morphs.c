/* Blend shapes and their weights. */
#include "import/assimp.h"
#include "import/parts.h"

/* The parts of one object, one for each material, all have its shapes. */
static const struct aiMesh *first_mesh(const horde_assimp *assimp, const horde_assimp_object *object) {
    return object->node->mNumMeshes ? assimp->scene->mMeshes[object->node->mMeshes[0]] : NULL;
}

static horde_status read_object_weights(horde_assimp *assimp, const horde_assimp_object *object) {
    horde_source *source = assimp->source;
    const horde_rig_node *node = &source->rig.nodes[object->rig_node];
    const struct aiMesh *mesh = first_mesh(assimp, object);
    if (!mesh || !node->weight_count) {
        return HORDE_OK;
    }
    for (uint32_t i = 0; i < node->weight_count; i++) {
        const struct aiAnimMesh *shape = mesh->mAnimMeshes[i];
        source->rig.weights[node->first_weight + i] = isfinite(shape->mWeight) ? shape->mWeight : 0;
        HORDE_TRY(horde_source_name(source, shape->mName.data, &source->rig.weight_names[node->first_weight + i]));
    }
    return HORDE_OK;
}

horde_status horde_assimp_read_weights(horde_assimp *assimp) {
    horde_source *source = assimp->source;
    for (uint32_t i = 0; i < assimp->object_count; i++) {
        const struct aiMesh *mesh = first_mesh(assimp, &assimp->objects[i]);
        HORDE_TRY(horde_assign_weights(source, &source->rig.nodes[assimp->objects[i].rig_node],
                                       mesh ? mesh->mNumAnimMeshes : 0));
    }
    HORDE_KEEP(source, source->rig.weights, source->rig.weight_count);
    HORDE_KEEP(source, source->rig.weight_names, source->rig.weight_count);
    for (uint32_t i = 0; i < assimp->object_count; i++) {
        HORDE_TRY(read_object_weights(assimp, &assimp->objects[i]));
    }
    return HORDE_OK;
}

/* How far one weight's values have been written. A key lists only the weights that have a key at its time. */
typedef struct weight_cursor {
    bool started;
    uint32_t row;
    double ticks, value;
} weight_cursor;

/* Writes a weight's values up to the time of its next key. */
static void advance(weight_cursor *cursor, const horde_rig_channel *channel, uint32_t weight, double ticks_per_second,
                    double ticks, double value) {
    for (; cursor->row < channel->key_count && channel->times[cursor->row] * ticks_per_second <= ticks; cursor->row++) {
        double elapsed = channel->times[cursor->row] * ticks_per_second - cursor->ticks;
        double share = cursor->started && ticks > cursor->ticks ? elapsed / (ticks - cursor->ticks) : 1;
        channel->values[(size_t)cursor->row * channel->width + weight] =
            (float)(cursor->value + (value - cursor->value) * share);
    }
    *cursor = (weight_cursor){true, cursor->row, ticks, value};
}

static void warn_of_shapes(horde_assimp *assimp, const char *name) {
    if (!assimp->warned_of_shapes) {
        HORDE_WARN(assimp->source, "the keys of the blend shapes of \"%s\" cannot be told apart" HORDE_ASSIMP_WAY_OUT,
                   name);
    }
    assimp->warned_of_shapes = true;
}

horde_status horde_assimp_read_morph_channel(horde_assimp *assimp, const struct aiMeshMorphAnim *track,
                                             double ticks_per_second, const horde_rig_channel *timeline,
                                             horde_rig_clip *clip) {
    horde_source *source = assimp->source;
    const horde_assimp_object *object = horde_assimp_find(assimp, track->mName.data, true);
    const horde_rig_node *node = object ? &source->rig.nodes[object->rig_node] : NULL;
    if (!node || !node->weight_count) {
        warn_of_shapes(assimp, track->mName.data);
        return HORDE_OK;
    }
    horde_rig_channel channel = *timeline;
    channel.node = object->rig_node;
    channel.path = HORDE_RIG_WEIGHTS;
    channel.width = node->weight_count;
    weight_cursor *cursors;
    HORDE_SCRATCH(source, cursors, channel.width);
    HORDE_KEEP(source, channel.values, (uint64_t)channel.key_count * channel.width);
    for (const struct aiMeshMorphKey *key = track->mKeys; key < track->mKeys + track->mNumKeys; key++) {
        for (uint32_t i = 0; i < key->mNumValuesAndWeights; i++) {
            weight_cursor *cursor = key->mValues[i] < channel.width ? &cursors[key->mValues[i]] : NULL;
            if (!cursor || (cursor->started && cursor->ticks >= key->mTime)) { /* several deformers on one mesh */
                warn_of_shapes(assimp, node->name);
                continue;
            }
            if (cursor->started && fabs(key->mWeights[i] - cursor->value) > 0.01) {
                horde_assimp_check_gap(assimp, clip, key->mTime - cursor->ticks, ticks_per_second);
            }
            advance(cursor, &channel, key->mValues[i], ticks_per_second, key->mTime, key->mWeights[i]);
        }
    }
    for (uint32_t i = 0; i < channel.width; i++) {
        double last = cursors[i].started ? cursors[i].value : source->rig.weights[node->first_weight + i];
        cursors[i].started = false;
        advance(&cursors[i], &channel, i, ticks_per_second, INFINITY, last);
    }
    return horde_add_channel(source, clip, &channel);
}

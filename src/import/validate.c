/* Checks the invariants that rig.h states. The readers refuse bad files, so a failure here is a bug in one. */
#include "base/debug.h"
#include "import/materials.h"
#include "import/parts.h"
#include "import/text.h"

#include <math.h>

static const char *validate_node(const horde_rig *rig, uint32_t index) {
    const horde_rig_node *node = &rig->nodes[index];
    HORDE_INVARIANT(horde_is_utf8(node->name));
    HORDE_INVARIANT(node->parent == HORDE_NONE || node->parent < index);
    HORDE_INVARIANT(horde_node_is_finite(node));
    HORDE_INVARIANT((uint64_t)node->first_weight + node->weight_count <= rig->weight_count);
    return NULL;
}

static const char *validate_mesh(const horde_rig *rig, const horde_rig_mesh *mesh) {
    HORDE_INVARIANT(horde_is_utf8(mesh->name));
    HORDE_INVARIANT(mesh->node < rig->node_count);
    HORDE_INVARIANT(*mesh->name || *rig->nodes[mesh->node].name);
    for (uint32_t variant = 0; variant <= rig->variant_count; variant++) {
        uint32_t material = horde_rig_material(rig, mesh, variant);
        HORDE_INVARIANT(material < rig->material_count && !(rig->materials[material].flags & HORDE_MATERIAL_BLENDED));
    }
    HORDE_INVARIANT(mesh->positions && mesh->index_count > 0 && mesh->index_count % 3 == 0);
    HORDE_INVARIANT(mesh->target_count <= rig->nodes[mesh->node].weight_count);
    HORDE_INVARIANT(mesh->target_positions || !mesh->target_count);
    HORDE_INVARIANT(mesh->influence_count > 0 && mesh->influence_count <= HORDE_MAX_INFLUENCES);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        HORDE_INVARIANT(mesh->indices[i] < mesh->vertex_count);
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        float weight_sum = 0;
        for (size_t i = vertex * mesh->influence_count; i < (vertex + 1) * mesh->influence_count; i++) {
            HORDE_INVARIANT(mesh->joints[i] < rig->joint_count && mesh->weights[i] >= 0);
            weight_sum += mesh->weights[i];
        }
        HORDE_INVARIANT(fabsf(weight_sum - 1) < 1e-4F);
    }
    HORDE_INVARIANT(horde_mesh_is_finite(rig, mesh));
    return NULL;
}

static const char *validate_channel(const horde_rig *rig, const horde_rig_channel *channel) {
    HORDE_INVARIANT(channel->node < rig->node_count);
    HORDE_INVARIANT(channel->path <= HORDE_RIG_WEIGHTS && channel->interpolation <= HORDE_RIG_CUBIC);
    uint32_t width = channel->path == HORDE_RIG_WEIGHTS    ? rig->nodes[channel->node].weight_count
                     : channel->path == HORDE_RIG_ROTATION ? 4
                                                           : 3;
    bool one_weight = channel->path == HORDE_RIG_WEIGHTS && channel->width == 1 && channel->first_weight < width;
    HORDE_INVARIANT((one_weight || (channel->width == width && !channel->first_weight)) && width > 0 &&
                    channel->key_count > 0);
    for (uint32_t i = 1; i < channel->key_count; i++) {
        HORDE_INVARIANT(channel->times[i] >= channel->times[i - 1]);
    }
    HORDE_INVARIANT(horde_all_finite(channel->values, horde_channel_float_count(channel)));
    return NULL;
}

static const char *validate_clip(const horde_rig *rig, const horde_rig_clip *clip) {
    HORDE_INVARIANT(horde_is_utf8(clip->name) && *clip->name);
    for (const horde_rig_clip *earlier = rig->clips; earlier < clip; earlier++) {
        HORDE_INVARIANT(strcmp(earlier->name, clip->name) != 0);
    }
    HORDE_INVARIANT(clip->end >= clip->start && clip->end - clip->start <= HORDE_MAX_CLIP_SECONDS);
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        HORDE_VALIDATE(validate_channel(rig, &clip->channels[i]));
    }
    return NULL;
}

static bool has_image(const horde_rig *rig, horde_texture texture) {
    return texture.image == HORDE_NONE || texture.image < rig->image_count;
}

const char *horde_rig_validate(const horde_rig *rig) {
    HORDE_INVARIANT(rig->mesh_count > 0 && rig->variant_count < HORDE_MAX_VARIANTS);
    for (uint32_t i = 0; i < rig->variant_count; i++) {
        HORDE_INVARIANT(horde_is_utf8(rig->variant_names[i]) && *rig->variant_names[i]);
    }
    for (uint32_t i = 0; i < rig->node_count; i++) {
        HORDE_VALIDATE(validate_node(rig, i));
    }
    for (uint32_t i = 0; i < rig->weight_count; i++) {
        HORDE_INVARIANT(horde_is_utf8(rig->weight_names[i]) && horde_all_finite(&rig->weights[i], 1));
    }
    for (uint32_t i = 0; i < rig->joint_count; i++) {
        HORDE_INVARIANT(rig->joints[i].node < rig->node_count);
    }
    for (uint32_t i = 0; i < rig->mesh_count; i++) {
        HORDE_VALIDATE(validate_mesh(rig, &rig->meshes[i]));
    }
    for (uint32_t i = 0; i < rig->clip_count; i++) {
        HORDE_VALIDATE(validate_clip(rig, &rig->clips[i]));
    }
    for (uint32_t i = 0; i < rig->material_count; i++) {
        const horde_material *material = &rig->materials[i];
        HORDE_INVARIANT(horde_is_utf8(rig->material_names[i]) && *rig->material_names[i]);
        HORDE_INVARIANT(has_image(rig, material->base_texture) && has_image(rig, material->normal_texture) &&
                        has_image(rig, material->emissive_texture));
    }
    for (uint32_t i = 0; i < rig->image_count; i++) {
        const horde_rig_image *image = &rig->images[i];
        HORDE_INVARIANT((image->pixels || image->file) && image->name && image->width > 0 && image->height > 0);
    }
    return NULL;
}

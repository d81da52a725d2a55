/* Keeps a retargeted humanoid on the ground. The target's surface is known from its mesh. A file of clips may have no
 * mesh, so the source's is estimated from its joints. */
#include "import/retarget/retarget.h"

typedef enum body_part {
    FEET,
    LEGS,
    TRUNK,
    ARMS,
    PART_COUNT
} body_part;

struct horde_contact {
    const horde_rig_mesh *mesh; /* NULL until one is found */
    uint32_t vertex;
    body_part part;
    float reach; /* along the direction that it is outermost in */
};

enum {
    DIRECTIONS = 27 /* to the corners, edges and faces of a cube; the middle one is idle */
};

static body_part part_of_bone(uint32_t bone) {
    bone = horde_left_bone(bone);
    return bone < HORDE_THIGH || bone == HORDE_SHOULDER ? TRUNK
           : bone < HORDE_FOOT                          ? LEGS
           : bone <= HORDE_TOES                         ? FEET
                                                        : ARMS;
}

static vec3s skin_vertex(const horde_rig *rig, const horde_placement *pose, const horde_rig_mesh *mesh, size_t vertex) {
    vec3s sum = glms_vec3_zero();
    for (size_t i = vertex * mesh->influence_count; i < (vertex + 1) * mesh->influence_count; i++) {
        const horde_rig_joint *joint = &rig->joints[mesh->joints[i]];
        mat4s inverse_bind;
        memcpy(inverse_bind.raw, joint->inverse_bind, sizeof inverse_bind.raw);
        vec3s bound = glms_mat4_mulv3(inverse_bind, vector_of(mesh->positions + vertex * 3), 1);
        sum = glms_vec3_muladds(glms_mat4_mulv3(pose[joint->node].matrix, bound, 1), mesh->weights[i], sum);
    }
    return sum;
}

static uint32_t main_node(const horde_rig *rig, const horde_rig_mesh *mesh, size_t vertex) {
    size_t first = vertex * mesh->influence_count, best = first;
    for (size_t i = first; i < first + mesh->influence_count; i++) {
        best = mesh->weights[i] > mesh->weights[best] ? i : best;
    }
    return rig->joints[mesh->joints[best]].node;
}

/* For each node, the bone that it belongs to: its own, its anchor's or its parent's. */
static void assign_bones(const horde_retargeter *self, uint32_t *bones) {
    const horde_rig *rig = self->target.rig;
    memset(bones, 0xFF, rig->node_count * sizeof *bones);
    for (uint32_t bone = HORDE_BONE_COUNT; bone--;) {
        if (self->target.bones[bone] != HORDE_NONE) {
            bones[self->target.bones[bone]] = bone;
        }
    }
    for (const horde_link *link = self->links; link < self->links + self->link_count; link++) {
        bones[link->node] = bones[link->node] != HORDE_NONE ? bones[link->node] : bones[link->anchor];
    }
    for (uint32_t i = 0; i < rig->node_count; i++) {
        bones[i] =
            bones[i] != HORDE_NONE || rig->nodes[i].parent == HORDE_NONE ? bones[i] : bones[rig->nodes[i].parent];
    }
}

static void offer_vertex(horde_contact *contacts, horde_contact candidate, vec3s position) {
    for (int i = 0; i < DIRECTIONS; i++) {
        int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
        candidate.reach = glms_vec3_dot(position, (vec3s){{(float)x, (float)y, (float)z}});
        contacts[i] = !contacts[i].mesh || candidate.reach > contacts[i].reach ? candidate : contacts[i];
    }
}

/* Where a body is skinned, a rigid mesh is something that it holds or wears, such as a sword, and holds nobody up. */
horde_status horde_find_contacts(horde_retargeter *self) {
    const horde_skeleton *target = &self->target;
    const horde_rig *rig = target->rig;
    uint32_t *bones;
    HORDE_SCRATCH(self->lender, bones, rig->node_count);
    HORDE_SCRATCH(self->lender, self->contacts, HORDE_BONE_COUNT * DIRECTIONS);
    assign_bones(self, bones);
    bool skinned = target->deforms[target->bones[HORDE_THIGH]];
    float sole = INFINITY;
    for (const horde_rig_mesh *mesh = rig->meshes; mesh < rig->meshes + rig->mesh_count; mesh++) {
        for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
            uint32_t bone = bones[main_node(rig, mesh, vertex)];
            if (bone == HORDE_NONE || (skinned && !mesh->skinned && part_of_bone(bone) != FEET)) {
                continue;
            }
            vec3s position = skin_vertex(rig, target->rest, mesh, vertex);
            offer_vertex(self->contacts + bone * DIRECTIONS, (horde_contact){mesh, vertex, part_of_bone(bone), 0},
                         position);
            sole = part_of_bone(bone) <= LEGS ? fminf(sole, position.y) : sole;
        }
    }
    for (uint32_t i = 0; isfinite(sole) && i < HORDE_BONE_COUNT * DIRECTIONS; i++) {
        if (self->contacts[i].mesh) {
            self->contacts[self->contact_count++] = self->contacts[i];
        }
    }
    self->floor = target->rests_neutrally && isfinite(sole) ? sole : 0;
    return HORDE_OK;
}

/* How far each part of the source is above its ground. A joint counts as touching while it is within its part's
 * thickness, which is judged generously by the width of the hips. */
static void measure_gaps(const horde_skeleton *source, float gaps[PART_COUNT]) {
    float ground = fminf(fminf(source->ankle_height, source->toes_height), 0);
    for (uint32_t bone = 0; bone < HORDE_BONE_COUNT; bone++) {
        if (source->bones[bone] == HORDE_NONE) {
            continue;
        }
        body_part part = part_of_bone(bone);
        float height = horde_position(source->pose, source->bones[bone]).y - ground;
        float thickness = fminf(source->hip_width, 0.75F * source->leg_length) * (part == TRUNK ? 1 : 0.4F);
        bool toes = horde_left_bone(bone) == HORDE_TOES;
        thickness = part != FEET ? thickness : (toes ? source->toes_height : source->ankle_height) - ground;
        gaps[part] = fminf(gaps[part], height > thickness ? height - thickness : fminf(height, 0));
    }
}

float horde_ground_lift(const horde_retargeter *self) {
    float gaps[PART_COUNT] = {INFINITY, INFINITY, INFINITY, INFINITY};
    measure_gaps(&self->source, gaps);
    float gap = fminf(fminf(gaps[FEET], gaps[LEGS]), fminf(gaps[TRUNK], gaps[ARMS])), length = self->source.leg_length;
    /* A part that holds none of the source's weight may dip into the ground, or else long arms or a robe would lift the
     * feet off it. */
    float hanging = glm_clamp_zo((gaps[FEET] - gap) / (0.3F * length));
    float dips[PART_COUNT] = {0, gaps[LEGS] - gap, gaps[TRUNK] - gap, gaps[ARMS] - gap + length * (1 - hanging)};
    float lift = -INFINITY;
    for (const horde_contact *contact = self->contacts; contact < self->contacts + self->contact_count; contact++) {
        float height = skin_vertex(self->target.rig, self->target.pose, contact->mesh, contact->vertex).y - self->floor;
        lift = fmaxf(lift, (gap - dips[contact->part]) * self->scale - height);
    }
    return lift;
}

/* The file's list of names: of what a crowd can ask for, and of what the bake options can. */
#include "bake/steps.h"

typedef struct namer {
    horde_list *text;
    horde_list names; /* horde_file_name */
} namer;

/* Skips empty and repeated names. */
static void add_name(namer *self, horde_name_kind kind, const char *name) {
    if (*name) {
        horde_file_name record = {kind, horde_list_intern(self->text, name, strlen(name) + 1)};
        horde_list_intern(&self->names, &record, 1);
    }
}

static void add_names(namer *self, horde_name_kind kind, horde_names names) {
    for (size_t i = 0; i < names.count; i++) {
        add_name(self, kind, names.names[i]);
    }
}

/* Every node counts as a joint, unless all that it does is hold a mesh. */
static void add_joints(namer *self, const horde_rig *rig, bool *only_mesh) {
    for (uint32_t i = 0; i < rig->mesh_count; i++) {
        only_mesh[rig->meshes[i].node] = true;
    }
    for (uint32_t i = 0; i < rig->node_count; i++) {
        if (rig->nodes[i].parent != HORDE_NONE) {
            only_mesh[rig->nodes[i].parent] = false;
        }
    }
    for (const horde_rig_clip *clip = rig->clips; clip < rig->clips + rig->clip_count; clip++) {
        for (uint32_t i = 0; i < clip->channel_count; i++) {
            only_mesh[clip->channels[i].node] &= clip->channels[i].path == HORDE_RIG_WEIGHTS;
        }
    }
    for (uint32_t i = 0; i < rig->node_count; i++) {
        add_name(self, HORDE_NAME_JOINT, only_mesh[i] ? "" : rig->nodes[i].name);
    }
}

horde_status horde_store_name_list(const horde_baker *baker, horde_list *text, horde_contents *contents) {
    const horde_rig *rig = &baker->job->rig;
    const horde_looks *looks = &baker->looks;
    bool *only_mesh = horde_job_allocate(baker->job, rig->node_count, sizeof *only_mesh);
    if (!only_mesh) {
        return HORDE_JOB_OUT_OF_MEMORY(baker->job);
    }
    /* In the order of their kinds. */
    namer self = {text, HORDE_LIST_OF(horde_file_name)};
    add_names(&self, HORDE_NAME_PIECE, looks->pieces);
    add_names(&self, HORDE_NAME_VARIANT, looks->variants);
    add_names(&self, HORDE_NAME_MASK, baker->skin.masks);
    for (uint32_t i = 0; i < rig->mesh_count; i++) {
        add_name(&self, HORDE_NAME_MESH, looks->kept[i] ? horde_mesh_name(rig, &rig->meshes[i]) : "");
    }
    add_joints(&self, rig, only_mesh);
    for (uint32_t i = 0; i < rig->mesh_count; i++) {
        add_name(&self, HORDE_NAME_MATERIAL, looks->kept[i] ? looks->material_names[i] : "");
    }
    horde_file_name *names = self.names.failed ? NULL : horde_job_allocate(baker->job, self.names.count, sizeof *names);
    if (names && self.names.count) {
        contents->names = memcpy(names, self.names.items, self.names.count * sizeof *names);
        contents->name_count = self.names.count;
    }
    horde_list_free(&self.names);
    return names ? HORDE_OK : HORDE_JOB_OUT_OF_MEMORY(baker->job);
}

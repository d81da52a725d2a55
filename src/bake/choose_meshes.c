/* Finds the meshes and materials that the options name. A name that several have means all of them. */
#include "bake/looks.h"

#define BAD_NAME(job, ...) HORDE_JOB_FAIL(job, HORDE_ERROR_ARGUMENT, __VA_ARGS__)

static bool is_called(const horde_rig *rig, uint32_t index, const char *name) {
    const horde_rig_mesh *mesh = &rig->meshes[index];
    return *name && (strcmp(mesh->name, name) == 0 || strcmp(rig->nodes[mesh->node].name, name) == 0);
}

static void list_once(horde_name_list *list, const char *name) {
    char quoted[sizeof list->text];
    snprintf(quoted, sizeof quoted, "'%s'", name);
    if (!strstr(list->text, quoted)) {
        horde_name_list_add(list, name);
    }
}

/* `kept` may be NULL, for all. */
static horde_name_list list_meshes(const horde_rig *rig, const bool *kept) {
    horde_name_list list = {0};
    for (uint32_t i = 0; i < rig->mesh_count; i++) {
        list_once(&list, !kept || kept[i] ? horde_mesh_name(rig, &rig->meshes[i]) : "");
    }
    return list;
}

static horde_status mark_meshes(const horde_job *job, horde_names names, bool value, bool *kept) {
    for (size_t n = 0; n < names.count; n++) {
        bool found = false;
        for (uint32_t i = 0; i < job->rig.mesh_count; i++) {
            if (is_called(&job->rig, i, names.names[n])) {
                kept[i] = value;
                found = true;
            }
        }
        if (!found) {
            horde_name_list list = list_meshes(&job->rig, NULL);
            return BAD_NAME(job, "there is no mesh '%s'; the meshes are %s", names.names[n], list.text);
        }
    }
    return HORDE_OK;
}

static horde_status add_piece(const horde_job *job, const char *name, const char **names, horde_looks *looks) {
    uint32_t piece = 0;
    while (piece < looks->pieces.count && strcmp(names[piece], name) != 0) {
        piece++;
    }
    if (piece == HORDE_MAX_PIECES) {
        return HORDE_JOB_FAIL(job, HORDE_ERROR_LIMIT, "'%s' is one piece too many: the limit is %d", name,
                              HORDE_MAX_PIECES);
    }
    names[piece] = name;
    looks->pieces.count += piece == looks->pieces.count;
    bool found = false;
    for (uint32_t i = 0; i < job->rig.mesh_count; i++) {
        if (looks->kept[i] && is_called(&job->rig, i, name)) {
            uint32_t earlier = looks->mesh_pieces[i];
            if (earlier != HORDE_NONE && earlier != piece) {
                return BAD_NAME(job, "the pieces '%s' and '%s' name the same mesh", names[earlier], name);
            }
            looks->mesh_pieces[i] = piece;
            found = true;
        }
    }
    return found ? HORDE_OK : BAD_NAME(job, "mesh '%s' is skipped, so it cannot be a piece", name);
}

horde_status horde_choose_meshes(horde_job *job, horde_looks *looks) {
    const horde_rig *rig = &job->rig;
    const char **piece_names = horde_job_allocate(job, HORDE_MAX_PIECES, sizeof *piece_names);
    looks->pieces.names = piece_names;
    looks->kept = horde_job_allocate(job, rig->mesh_count, sizeof *looks->kept);
    looks->mesh_pieces = horde_job_allocate(job, rig->mesh_count, sizeof *looks->mesh_pieces);
    looks->material_names = horde_job_allocate(job, rig->mesh_count, sizeof *looks->material_names);
    if (!piece_names || !looks->kept || !looks->mesh_pieces || !looks->material_names) {
        return HORDE_JOB_OUT_OF_MEMORY(job);
    }
    for (uint32_t i = 0; i < rig->mesh_count; i++) {
        looks->kept[i] = job->desc.meshes.count == 0;
        looks->mesh_pieces[i] = HORDE_NONE;
        looks->material_names[i] = rig->material_names[rig->meshes[i].material];
    }
    HORDE_TRY(mark_meshes(job, job->desc.meshes, true, looks->kept));
    HORDE_TRY(mark_meshes(job, job->extras.pieces, true, looks->kept));
    HORDE_TRY(mark_meshes(job, job->desc.skip_meshes, false, looks->kept));
    for (size_t i = 0; !job->extras.no_variety && i < job->extras.pieces.count; i++) {
        HORDE_TRY(add_piece(job, job->extras.pieces.names[i], piece_names, looks));
    }
    for (uint32_t i = 0; i < rig->mesh_count; i++) {
        if (looks->kept[i] && looks->mesh_pieces[i] == HORDE_NONE) {
            return HORDE_OK;
        }
    }
    if (!looks->pieces.count) {
        return BAD_NAME(job, "no triangle is left to bake");
    }
    horde_job_say(job, HORDE_BAKE_NOTE, "every mesh is a piece, so an instance that wears none is not seen");
    return HORDE_OK;
}

static const char *after_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : "";
}

/* Returns whether it chose any. */
static bool choose(const horde_rig *rig, const horde_looks *looks, const char *name, bool is_material, bool *chosen) {
    bool found = false;
    for (uint32_t i = 0; i < rig->mesh_count; i++) {
        chosen[i] =
            looks->kept[i] && (is_material ? strcmp(looks->material_names[i], name) == 0 : is_called(rig, i, name));
        found |= chosen[i];
    }
    return found;
}

static void warn_if_ambiguous(const horde_job *job, const horde_looks *looks, const char *name, const bool *chosen) {
    bool has_material = false, differs = false;
    for (uint32_t i = 0; i < job->rig.mesh_count; i++) {
        bool by_material = looks->kept[i] && strcmp(looks->material_names[i], name) == 0;
        has_material |= by_material;
        differs |= by_material != chosen[i];
    }
    if (has_material && differs) {
        horde_job_say(job, HORDE_BAKE_WARNING,
                      "'%s' is taken as the mesh, though a material has that name too; write 'mesh:%s' or "
                      "'material:%s' to say which",
                      name, name, name);
    }
}

horde_status horde_find_target(const horde_job *job, const horde_looks *looks, const char *target, bool *chosen,
                               bool *is_material) {
    const horde_rig *rig = &job->rig;
    *is_material = false;
    if (choose(rig, looks, target, false, chosen)) {
        warn_if_ambiguous(job, looks, target, chosen);
        return HORDE_OK;
    }
    if (choose(rig, looks, after_prefix(target, "mesh:"), false, chosen)) {
        return HORDE_OK;
    }
    *is_material = true;
    if (choose(rig, looks, target, true, chosen) ||
        choose(rig, looks, after_prefix(target, "material:"), true, chosen)) {
        return HORDE_OK;
    }
    horde_name_list meshes = list_meshes(rig, looks->kept), materials = {0};
    for (uint32_t i = 0; i < rig->mesh_count; i++) {
        list_once(&materials, looks->kept[i] ? looks->material_names[i] : "");
    }
    return BAD_NAME(job, "no mesh or material '%s' is baked; the materials are %.300s, and the meshes are %s", target,
                    materials.text, meshes.text);
}

/* From a list of files to one rig: picks a reader for each, gathers the clips and names them. */
#include "import/files.h"
#include "import/lend.h"
#include "import/materials.h"
#include "import/text.h"

#include <jansson.h>

static bool begins_with(horde_bytes file, const char *magic) {
    return file.size >= strlen(magic) && memcmp(file.data, magic, strlen(magic)) == 0;
}

/* Looks through the first 4 KiB, since comments may come before the word. */
static bool has_near_start(horde_bytes text, const char *word) {
    return horde_find_bytes(text.data, text.size < 4096 ? text.size : 4096, word, strlen(word)) != NULL;
}

/* Picks the reader by the file's content, so that its name may be anything. */
static horde_status read_file(horde_source *source) {
    horde_bytes file;
    HORDE_TRY_IN_ZONE(import_load_file, horde_load_input(source, &file));
    horde_bytes text = horde_skip_byte_order_mark(file);
    const char *start = (const char *)text.data + strspn((const char *)text.data, " \t\r\n");
    if (begins_with(file, "glTF") || *start == '{') {
        return horde_read_gltf(source, file);
    }
    if (begins_with(file, "INTERQUAKEMODEL")) {
        return horde_read_iqm(source, file);
    }
    if (begins_with(file, "Kaydara FBX Binary") || begins_with(text, "; FBX") ||
        has_near_start(text, "FBXHeaderExtension")) {
        return horde_read_fbx(source, file);
    }
    if (has_near_start(text, "<COLLADA")) {
        /* Assimp is not safe for untrusted files, which a host may well let through by their extension. */
        const char *extension = strrchr(horde_file_name(source->path), '.');
        if (extension && (horde_starts_with(extension, ".gl") || horde_starts_with(extension, ".fbx"))) {
            return HORDE_DAMAGED(source, "is Collada, not glTF or FBX; give it its own extension");
        }
#ifdef HORDE_WITHOUT_ASSIMP
        return HORDE_REFUSE(source, HORDE_ERROR_UNSUPPORTED,
                            "is Collada, which this build of Horde cannot read; export glTF or FBX");
#else
        return horde_read_collada(source, file);
#endif
    }
    if (begins_with(file, "\xFF\xFE") || begins_with(file, "\xFE\xFF")) {
        return HORDE_DAMAGED(source, "is UTF-16 text; save it as UTF-8");
    }
    if (begins_with(file, "version https://git-lfs")) {
        return HORDE_DAMAGED(source, "is a Git LFS pointer, not the model itself; run `git lfs pull`");
    }
    return HORDE_DAMAGED(source, file.size ? "is not a glTF, GLB, FBX, Collada or IQM file" : "is empty");
}

static horde_status name_after_file(horde_source *source, horde_rig_clip *clip) {
    HORDE_TRY(horde_source_name(source, horde_file_name(source->path), &clip->name));
    char *dot = strrchr(clip->name, '.');
    if (dot && dot > clip->name) {
        *dot = 0;
    }
    return HORDE_OK;
}

/* Mixamo's files, and conversions of them, hold an empty "Take 001" beside their one clip. */
static void drop_empty_takes(horde_rig *rig) {
    uint32_t count = 0, only = 0;
    for (uint32_t i = 0; i < rig->clip_count; i++) {
        count += rig->clips[i].channel_count > 0;
        only = rig->clips[i].channel_count ? i : only;
    }
    if (count == 1) {
        rig->clips += only;
        rig->clip_count = 1;
    }
}

static horde_status read_input(horde_source *source) {
    HORDE_TRY_IN_ZONE(import_read_file, read_file(source));
    if (source->import->desc->inputs.count == 1) {
        return HORDE_OK;
    }
    drop_empty_takes(&source->rig);
    if (source->rig.clip_count == 1) {
        HORDE_TRY(name_after_file(source, source->rig.clips));
    }
    return HORDE_OK;
}

static horde_status borrow_clips(horde_source *model, horde_source *lender) {
    HORDE_TRY(read_input(lender));
    if (!lender->rig.clip_count) {
        HORDE_WARN(lender, "has no clip to lend");
        return HORDE_OK;
    }
    HORDE_TRY_IN_ZONE(import_lend_clips, horde_lend_clips(lender, model));
    horde_rig *rig = &model->rig;
    uint32_t count = rig->clip_count + lender->rig.clip_count;
    HORDE_TRY(horde_check_limit(lender, count, HORDE_MAX_CLIPS, "clips"));
    horde_rig_clip *clips;
    HORDE_SCRATCH(model, clips, count);
    memcpy(clips, rig->clips, rig->clip_count * sizeof *clips);
    memcpy(clips + rig->clip_count, lender->rig.clips, lender->rig.clip_count * sizeof *clips);
    rig->clips = clips;
    rig->clip_count = count;
    return HORDE_OK;
}

/* `owners` maps each name to the first clip that has it. Later ones become NAME-2, NAME-3 and so on. */
static horde_status make_names_unique(horde_source *model, json_t *owners) {
    horde_rig *rig = &model->rig;
    for (uint32_t i = rig->clip_count; i--;) {
        if (json_object_set_new(owners, rig->clips[i].name, json_integer(i)) != 0) {
            return HORDE_NO_MEMORY(model);
        }
    }
    uint32_t *repeats;
    HORDE_SCRATCH(model, repeats, rig->clip_count);
    for (uint32_t i = 0; i < rig->clip_count; i++) {
        const char *name = rig->clips[i].name;
        json_int_t owner = json_integer_value(json_object_get(owners, name));
        if (*name && owner == i) {
            continue;
        }
        size_t size = strlen(name) + 32;
        char *unique;
        HORDE_KEEP(model, unique, size);
        snprintf(unique, size, "%s", name);
        if (!*name) {
            snprintf(unique, size, "clip%u", i);
        }
        while (json_object_get(owners, unique)) {
            snprintf(unique, size, "%s-%u", *name ? name : "clip", ++repeats[owner] + 1);
        }
        if (json_object_set_new(owners, unique, json_integer(i)) != 0) {
            return HORDE_NO_MEMORY(model);
        }
        rig->clips[i].name = unique;
    }
    return HORDE_OK;
}

/* Options choose meshes and materials by name, so each needs one. */
static horde_status name_if_empty(horde_source *model, const char *noun, uint32_t number, char **name) {
    char numbered[32];
    snprintf(numbered, sizeof numbered, "%s#%u", noun, number);
    return **name ? HORDE_OK : horde_source_name(model, numbered, name);
}

static horde_status name_the_unnamed(horde_source *model) {
    horde_rig *rig = &model->rig;
    for (uint32_t i = 0, number = 0; i < rig->mesh_count; i++) {
        horde_rig_mesh *mesh = &rig->meshes[i];
        number += i && mesh->node != mesh[-1].node;
        HORDE_TRY(*rig->nodes[mesh->node].name ? HORDE_OK : name_if_empty(model, "mesh", number, &mesh->name));
    }
    for (uint32_t i = 0; i < rig->material_count; i++) {
        HORDE_TRY(name_if_empty(model, "material", i, &rig->material_names[i]));
    }
    return HORDE_OK;
}

static horde_status read_inputs(horde_source *model) {
    horde_names inputs = model->import->desc->inputs;
    HORDE_TRY(read_input(model));
    if (!model->rig.mesh_count) {
        bool lends = model->rig.clip_count && (inputs.count > 1 || !model->has_meshes);
        return HORDE_DAMAGED(model, "has no mesh with triangles%s%s",
                             model->has_meshes ? " on a visible node of its default scene" : "",
                             lends ? "; name the model first, then the files that lend it clips" : "");
    }
    HORDE_TRY(name_the_unnamed(model));
    HORDE_TRY_IN_ZONE(import_alpha, horde_remove_blending(model));
    HORDE_TRY(horde_check_bone_options(model));
    bool other_meshes = false;
    for (size_t i = 1; i < inputs.count; i++) {
        horde_source lender = {.import = model->import, .path = inputs.names[i], .lender = true};
        horde_status status = borrow_clips(model, &lender);
        horde_free_blocks(lender.scratch);
        HORDE_TRY(status);
        other_meshes |= lender.has_meshes;
    }
    HORDE_TRY(horde_check_bone_options(model));
    if (other_meshes) {
        horde_source_report(model, HORDE_BAKE_NOTE, "the first file's mesh is used; the others lend only their clips");
    }
    const horde_rig_clip *clips = model->rig.clips;
    HORDE_KEEP(model, model->rig.clips, model->rig.clip_count);
    memcpy(model->rig.clips, clips, model->rig.clip_count * sizeof *clips);
    json_t *owners = json_object();
    horde_status status = owners ? make_names_unique(model, owners) : HORDE_NO_MEMORY(model);
    json_decref(owners);
    return status;
}

horde_status horde_rig_import(const horde_bake_desc *desc, horde_rig *rig, horde_error *error) {
    *rig = (horde_rig){0};
    bool named = desc->inputs.count && desc->inputs.names;
    for (size_t i = 0; named && i < desc->inputs.count; i++) {
        named = desc->inputs.names[i] != NULL;
    }
    if (!named) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "no model was named, or an input is NULL");
    }
    horde_locale *neutral = horde_create_neutral_locale();
    if (!neutral) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    horde_error cause = {0};
    horde_import import = {desc, &cause, horde_use_locale(neutral), .memory_budget = HORDE_MEMORY_BASE};
    horde_source model = {.import = &import, .path = desc->inputs.names[0]};
    HORDE_ZONE_BEGIN(import_rig);
    horde_status status = read_inputs(&model);
    HORDE_ZONE_END(import_rig);
    horde_use_locale(import.host_locale);
    horde_destroy_locale(neutral);
    horde_free_blocks(model.scratch);
    if (status != HORDE_OK) {
        horde_free_blocks(import.memory);
        return HORDE_FAIL(error, status, "%s", cause.message);
    }
    *rig = model.rig;
    rig->memory = import.memory;
    rig->file_bytes = import.file_bytes;
    rig->reads_output = import.reads_output;
    HORDE_ASSERT(!horde_rig_validate(rig));
    return HORDE_OK;
}

static horde_status read_image_file(horde_source *source, uint32_t *image) {
    horde_bytes file;
    HORDE_TRY(horde_load_input(source, &file));
    return horde_add_image(source, horde_file_name(source->path), file, image);
}

horde_status horde_rig_add_image(const horde_bake_desc *desc, horde_rig *rig, const char *path, uint32_t *image,
                                 horde_error *error) {
    horde_error cause = {0};
    horde_import import = {desc, &cause, horde_use_locale(NULL), HORDE_MEMORY_BASE, .memory = rig->memory};
    horde_source source = {.import = &import, .path = path, .rig = *rig};
    horde_status status = read_image_file(&source, image);
    horde_free_blocks(source.scratch);
    *rig = status == HORDE_OK ? source.rig : *rig;
    rig->memory = import.memory;
    rig->reads_output |= import.reads_output;
    return status == HORDE_OK ? HORDE_OK : HORDE_FAIL(error, status, "%s", cause.message);
}

void horde_rig_free(horde_rig *rig) {
    horde_free_blocks(rig->memory);
    *rig = (horde_rig){0};
}

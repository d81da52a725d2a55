/* Opens a Collada file with Assimp. */
#include "import/assimp.h"

#include "import/text.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <ctype.h>

bool horde_assimp_file_holds(const horde_assimp *assimp, const char *text) {
    return horde_find_bytes(assimp->file.data, assimp->file.size, text, strlen(text)) != NULL;
}

static horde_status read_scene(horde_assimp *assimp) {
    assimp->source->has_meshes = assimp->scene->mNumMeshes > 0;
    HORDE_TRY(horde_assimp_read_nodes(assimp));
    HORDE_TRY(horde_assimp_read_weights(assimp));
    if (!assimp->source->lender) {
        HORDE_TRY(horde_assimp_read_meshes(assimp));
    }
    return horde_assimp_read_clips(assimp);
}

static horde_status explain_failure(const horde_assimp *assimp) {
    const char *cause = aiGetErrorString();
    if (strstr(cause, "bad_alloc")) {
        return HORDE_NO_MEMORY(assimp->source);
    }
    return HORDE_DAMAGED(assimp->source,
                         "is damaged or cut short, or is Collada that Horde cannot read (export glTF): %s", cause);
}

static horde_status read_with_assimp(horde_source *source, horde_bytes file) {
    struct aiPropertyStore *options = aiCreatePropertyStore();
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    horde_assimp assimp = {.source = source, .file = horde_skip_byte_order_mark(file)};
    assimp.scene = aiImportFileFromMemoryWithProperties((const char *)assimp.file.data, (unsigned)assimp.file.size,
                                                        source->lender ? 0 : aiProcess_Triangulate, "dae", options);
    aiReleasePropertyStore(options);
    if (!assimp.scene) {
        return explain_failure(&assimp);
    }
    horde_status status = assimp.scene->mRootNode ? read_scene(&assimp) : HORDE_DAMAGED(source, "has no scene");
    aiReleaseImport(assimp.scene);
    return status;
}

/* A skin need not have a bind shape matrix, but Assimp 5.2 then takes one of zeros. So each skin is given the identity
 * first, which its own replaces. Only measures if `out` is NULL. */
static size_t add_bind_shapes(horde_bytes file, char *out) {
    static const char identity[] = "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>";
    const char *text = (const char *)file.data;
    size_t size = 0;
    bool in_skin_tag = false;
    for (size_t i = 0; i < file.size; i++) {
        in_skin_tag |= text[i] == '<' && strncmp(text + i, "<skin", 5) == 0 && isspace((uint8_t)text[i + 5]);
        size_t added = in_skin_tag && text[i] == '>' ? sizeof identity - 1 : 0;
        in_skin_tag &= !added;
        if (out) {
            out[size] = text[i];
            memcpy(out + size + 1, identity, added);
        }
        size += 1 + added;
    }
    return size;
}

horde_status horde_read_collada(horde_source *source, horde_bytes file) {
    const char *clip = strstr((const char *)file.data, "<animation_clip ");
    if (clip && strstr(clip + 1, "<animation_clip ")) {
        HORDE_WARN(
            source,
            "its library of clips is not read, so they are not told apart; cut them out by trimming, or export glTF");
    }
    char *text;
    size_t size = add_bind_shapes(file, NULL);
    HORDE_TRY(horde_check_limit(source, size, HORDE_MAX_FILE_BYTES, "bytes in one file"));
    HORDE_SCRATCH(source, text, size + 1);
    add_bind_shapes(file, text);
    return read_with_assimp(source, (horde_bytes){(const uint8_t *)text, size});
}

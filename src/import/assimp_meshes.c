/* Assimp's meshes and bones. */
#include "import/assimp.h"
#include "import/parts.h"

static horde_status copy_vectors(horde_source *source, const struct aiVector3D *from, uint32_t count, float **to) {
    if (from) {
        HORDE_KEEP(source, *to, (uint64_t)count * 3);
        memcpy(*to, from, count * sizeof *from);
    }
    return HORDE_OK;
}

static horde_status read_triangles(horde_source *source, const struct aiMesh *from, horde_rig_mesh *mesh) {
    HORDE_TRY(horde_charge_mesh(source, from->mNumVertices, from->mNumFaces));
    HORDE_KEEP(source, mesh->indices, (uint64_t)from->mNumFaces * 3);
    for (const struct aiFace *face = from->mFaces; face < from->mFaces + from->mNumFaces; face++) {
        for (uint32_t i = 0; face->mNumIndices == 3 && i < 3; i++) {
            mesh->indices[mesh->index_count++] = face->mIndices[i];
        }
    }
    return HORDE_OK;
}

static horde_status read_surface(horde_source *source, const struct aiMesh *from, const horde_assimp_material *material,
                                 horde_rig_mesh *mesh) {
    const struct aiVector3D *uvs = from->mTextureCoords[material->uv_set];
    uvs = uvs ? uvs : from->mTextureCoords[0];
    if (uvs) {
        const struct aiUVTransform *transform = &material->uv_transform;
        HORDE_KEEP(source, mesh->uvs, (uint64_t)mesh->vertex_count * 2);
        for (size_t i = 0; i < mesh->vertex_count; i++) { /* here V counts from the top of the image */
            mesh->uvs[i * 2] = uvs[i].x * transform->mScaling.x + transform->mTranslation.x;
            mesh->uvs[i * 2 + 1] = 1 - (uvs[i].y * transform->mScaling.y + transform->mTranslation.y);
        }
    }
    /* Under a texture, vertex colours are masks for some engine's shader, and are not shown. */
    const struct aiColor4D *colors = material->textured ? NULL : from->mColors[0];
    if (colors) {
        HORDE_KEEP(source, mesh->colors, (uint64_t)mesh->vertex_count * 4);
        for (size_t i = 0; i < mesh->vertex_count; i++) {
            horde_color_from_srgb((float[]){colors[i].r, colors[i].g, colors[i].b, colors[i].a}, mesh->colors + i * 4);
        }
    }
    return HORDE_OK;
}

/* A shape holds whole positions and normals, not offsets. */
static void subtract(const struct aiVector3D *shape, const float *base, uint32_t count, float *offsets) {
    if (shape) {
        memcpy(offsets, shape, count * sizeof *shape);
        for (size_t i = 0; i < (size_t)count * 3; i++) {
            offsets[i] -= base[i];
        }
    }
}

static horde_status read_shapes(horde_assimp *assimp, const struct aiMesh *from, horde_rig_mesh *mesh) {
    horde_source *source = assimp->source;
    uint32_t count = from->mNumAnimMeshes;
    if (!count) {
        return HORDE_OK;
    }
    struct aiAnimMesh *const *shapes = from->mAnimMeshes;
    bool fits = count == source->rig.nodes[mesh->node].weight_count;
    for (uint32_t i = 0; i < count; i++) {
        fits &= shapes[i]->mNumVertices == mesh->vertex_count;
    }
    if (!fits) {
        HORDE_WARN(source, "the blend shapes of \"%s\" do not fit it, and are left out" HORDE_ASSIMP_WAY_OUT,
                   mesh->name);
        return HORDE_OK;
    }
    size_t size = (size_t)mesh->vertex_count * 3;
    mesh->target_count = count;
    HORDE_KEEP(source, mesh->target_positions, (uint64_t)size * count);
    if (mesh->normals) {
        HORDE_KEEP(source, mesh->target_normals, (uint64_t)size * count);
    }
    for (uint32_t i = 0; i < count; i++) {
        subtract(shapes[i]->mVertices, mesh->positions, mesh->vertex_count, mesh->target_positions + i * size);
        if (mesh->normals) {
            subtract(shapes[i]->mNormals, mesh->normals, mesh->vertex_count, mesh->target_normals + i * size);
        }
    }
    return HORDE_OK;
}

/* ---- Bones ---- */

static horde_status count_influences(horde_source *source, const struct aiMesh *from, uint32_t *counts,
                                     uint32_t *most) {
    for (uint32_t i = 0; i < from->mNumBones; i++) {
        const struct aiBone *bone = from->mBones[i];
        for (uint32_t w = 0; bone->mWeights && w < bone->mNumWeights; w++) {
            uint32_t vertex = bone->mWeights[w].mVertexId;
            if (vertex >= from->mNumVertices) {
                return HORDE_DAMAGED(source, "bone \"%s\" moves a vertex that is out of range", bone->mName.data);
            }
            counts[vertex] += bone->mWeights[w].mWeight > 0;
            *most = counts[vertex] > *most ? counts[vertex] : *most;
        }
    }
    return HORDE_OK;
}

static horde_status read_bone(horde_assimp *assimp, const struct aiBone *bone, uint32_t *counts, horde_rig_mesh *mesh) {
    horde_rig *rig = &assimp->source->rig;
    const horde_assimp_object *object = horde_assimp_find(assimp, bone->mName.data, false);
    if (!object) {
        return HORDE_DAMAGED(assimp->source, "mesh \"%s\" is bound to \"%s\", which is not in the file", mesh->name,
                             bone->mName.data);
    }
    mat4 offset;
    horde_assimp_matrix(&bone->mOffsetMatrix, offset);
    rig->joints[rig->joint_count].node = object->rig_node;
    memcpy(rig->joints[rig->joint_count].inverse_bind, offset, sizeof offset);
    for (uint32_t i = 0; bone->mWeights && i < bone->mNumWeights; i++) {
        struct aiVertexWeight weight = bone->mWeights[i];
        if (weight.mWeight > 0) {
            size_t slot = (size_t)weight.mVertexId * mesh->influence_count + --counts[weight.mVertexId];
            mesh->joints[slot] = rig->joint_count;
            mesh->weights[slot] = weight.mWeight;
        }
    }
    rig->joint_count++;
    return HORDE_OK;
}

static horde_status bind(horde_assimp *assimp, const horde_assimp_object *object, const struct aiMesh *from,
                         horde_rig_mesh *mesh) {
    horde_source *source = assimp->source;
    horde_rig *rig = &source->rig;
    uint32_t *counts, most = 0;
    HORDE_SCRATCH(source, counts, mesh->vertex_count);
    HORDE_TRY(count_influences(source, from, counts, &most));
    mesh->skinned = most > 0;
    HORDE_TRY(horde_allocate_influences(source, mesh, most ? most : 1));
    bool loose = false;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        mesh->joints[i * mesh->influence_count] = rig->joint_count;
        loose |= !counts[i];
    }
    if (loose) { /* what no bone moves stays with its node */
        horde_rig_joint *own = &rig->joints[rig->joint_count++];
        own->node = object->rig_node;
        memcpy(own->inverse_bind, horde_identity_matrix, sizeof own->inverse_bind);
    }
    for (uint32_t i = 0; mesh->skinned && i < from->mNumBones; i++) {
        HORDE_TRY(read_bone(assimp, from->mBones[i], counts, mesh));
    }
    horde_normalize_weights(mesh);
    return HORDE_OK;
}

/* ---- Meshes ---- */

static horde_status read_mesh(horde_assimp *assimp, const horde_assimp_object *object, const struct aiMesh *from,
                              const horde_assimp_material *material) {
    horde_source *source = assimp->source;
    horde_rig_mesh *mesh = &source->rig.meshes[source->rig.mesh_count];
    *mesh = (horde_rig_mesh){.node = object->rig_node, .material = material->index, .vertex_count = from->mNumVertices};
    HORDE_TRY(horde_source_name(source, from->mName.length ? from->mName.data : object->node->mName.data, &mesh->name));
    HORDE_TRY(read_triangles(source, from, mesh));
    if (!mesh->index_count || !from->mVertices) {
        HORDE_WARN(source, "a part of mesh \"%s\" is left out: it has points or lines, not triangles", mesh->name);
        return HORDE_OK;
    }
    source->rig.mesh_count++;
    HORDE_TRY(copy_vectors(source, from->mVertices, mesh->vertex_count, &mesh->positions));
    HORDE_TRY(copy_vectors(source, from->mNormals, mesh->vertex_count, &mesh->normals));
    HORDE_TRY(read_surface(source, from, material, mesh));
    HORDE_TRY(read_shapes(assimp, from, mesh));
    HORDE_TRY(bind(assimp, object, from, mesh));
    return horde_check_mesh(source, mesh);
}

horde_status horde_assimp_read_meshes(horde_assimp *assimp) {
    horde_source *source = assimp->source;
    const struct aiScene *scene = assimp->scene;
    const horde_assimp_object *end = assimp->objects + assimp->object_count;
    uint64_t mesh_count = 0, joint_count = 0,
             image_count = (uint64_t)scene->mNumMaterials * HORDE_ASSIMP_IMAGES_A_MATERIAL;
    for (const horde_assimp_object *object = assimp->objects; object < end; object++) {
        for (uint32_t i = 0; i < object->node->mNumMeshes; i++, mesh_count++) {
            joint_count += scene->mMeshes[object->node->mMeshes[i]]->mNumBones;
        }
    }
    HORDE_TRY(horde_reserve_meshes(source, mesh_count, joint_count));
    horde_assimp_material *materials;
    const char **image_paths;
    HORDE_SCRATCH(source, materials, scene->mNumMaterials);
    HORDE_SCRATCH(source, image_paths, image_count);
    for (const horde_assimp_object *object = assimp->objects; object < end; object++) {
        for (uint32_t i = 0; i < object->node->mNumMeshes; i++) {
            const struct aiMesh *from = scene->mMeshes[object->node->mMeshes[i]];
            if (from->mMaterialIndex >= scene->mNumMaterials) {
                return HORDE_DAMAGED(source, "mesh \"%s\" has a material that is out of range", from->mName.data);
            }
            horde_assimp_material *material = &materials[from->mMaterialIndex];
            if (!material->read) {
                HORDE_TRY(
                    horde_assimp_read_material(assimp, scene->mMaterials[from->mMaterialIndex], image_paths, material));
            }
            HORDE_TRY(read_mesh(assimp, object, from, material));
        }
    }
    return HORDE_OK;
}

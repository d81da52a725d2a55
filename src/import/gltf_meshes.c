/* The primitives of the default scene, as triangle lists. */
#include "import/gltf.h"
#include "import/parts.h"

#include <string.h>

enum {
    MODE_TRIANGLES = 4,
    MODE_STRIP = 5,
    MODE_FAN = 6
};

horde_status horde_gltf_attribute(horde_gltf *gltf, const json_t *attributes, const char *name, uint32_t width,
                                  const horde_rig_mesh *mesh, horde_gltf_array *array) {
    const json_t *reference = json_object_get(attributes, name);
    *array = (horde_gltf_array){0};
    if (!reference) {
        return HORDE_OK;
    }
    bool joints = strncmp(name, "JOINTS", strlen("JOINTS")) == 0;
    HORDE_TRY((joints ? horde_gltf_integers : horde_gltf_floats)(gltf, reference, name, width, array));
    if (array->count != mesh->vertex_count) {
        return HORDE_DAMAGED(gltf->source, "mesh \"%s\" has %u vertices, but a count of %u for %s", mesh->name,
                             mesh->vertex_count, array->count, name);
    }
    return HORDE_OK;
}

/* Where a triangle's corner is in the primitive's index list, which may be a strip or a fan. */
static uint32_t corner_of(uint64_t mode, uint32_t triangle, uint32_t corner) {
    if (mode == MODE_STRIP) {
        return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    }
    if (mode == MODE_FAN) {
        return corner == 2 ? 0 : triangle + corner + 1;
    }
    return triangle * 3 + corner;
}

static horde_status list_triangles(horde_gltf *gltf, uint64_t mode, horde_gltf_array order, horde_rig_mesh *mesh) {
    uint32_t count = order.integers ? order.count : mesh->vertex_count;
    uint32_t triangles = mode == MODE_TRIANGLES || count < 3 ? count / 3 : count - 2;
    HORDE_TRY(horde_charge_mesh(gltf->source, mesh->vertex_count, triangles));
    mesh->index_count = triangles * 3;
    HORDE_KEEP(gltf->source, mesh->indices, mesh->index_count);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        uint32_t corner = corner_of(mode, i / 3, i % 3);
        mesh->indices[i] = order.integers ? order.integers[corner] : corner;
    }
    return HORDE_OK;
}

static horde_status read_uvs(horde_gltf *gltf, const json_t *attributes, const horde_gltf_material *material,
                             horde_rig_mesh *mesh) {
    char name[32];
    snprintf(name, sizeof name, "TEXCOORD_%llu", (unsigned long long)material->uv_set);
    horde_gltf_array uvs;
    HORDE_TRY(horde_gltf_attribute(gltf, attributes, name, 2, mesh, &uvs));
    if (!uvs.floats) {
        if (gltf->source->rig.materials[material->index].base_texture.image != HORDE_NONE) {
            HORDE_WARN(gltf->source, "mesh \"%s\" has a texture but no %s to place it with", mesh->name, name);
        }
        return HORDE_OK;
    }
    HORDE_KEEP(gltf->source, mesh->uvs, (size_t)uvs.count * 2);
    const float *transform = material->uv_transform;
    for (size_t i = 0; i < (size_t)uvs.count * 2; i++) {
        const float *uv = uvs.floats + i / 2 * 2;
        mesh->uvs[i] = transform[i % 2] * uv[0] + transform[2 + i % 2] * uv[1] + transform[4 + i % 2];
    }
    return HORDE_OK;
}

static horde_status read_colors(horde_gltf *gltf, const json_t *attributes, horde_rig_mesh *mesh) {
    horde_gltf_array colors;
    HORDE_TRY(horde_gltf_attribute(gltf, attributes, "COLOR_0", 0, mesh, &colors));
    if (!colors.floats) {
        return HORDE_OK;
    }
    HORDE_KEEP(gltf->source, mesh->colors, (size_t)colors.count * 4);
    for (size_t i = 0; i < (size_t)colors.count * 4; i++) {
        mesh->colors[i] = i % 4 < colors.width ? horde_saturate(colors.floats[i / 4 * colors.width + i % 4]) : 1;
    }
    return HORDE_OK;
}

/* Only a normal map needs them, and glTF ignores those of a mesh without normals. */
static horde_status read_tangents(horde_gltf *gltf, const json_t *attributes, horde_rig_mesh *mesh) {
    const horde_rig *rig = &gltf->source->rig;
    bool needed = false;
    for (size_t variant = 0; mesh->normals && mesh->uvs && variant <= rig->variant_count; variant++) {
        needed |= rig->materials[horde_rig_material(rig, mesh, variant)].normal_texture.image != HORDE_NONE;
    }
    horde_gltf_array tangents = {0};
    HORDE_TRY(needed ? horde_gltf_attribute(gltf, attributes, "TANGENT", 4, mesh, &tangents) : HORDE_OK);
    mesh->tangents = tangents.floats;
    return HORDE_OK;
}

/* Leaves `*offsets` NULL if no target moves this attribute. */
static horde_status read_targets(horde_gltf *gltf, const json_t *targets, const char *name, const horde_rig_mesh *mesh,
                                 float **offsets) {
    size_t size = (size_t)mesh->vertex_count * 3;
    for (size_t i = 0; i < mesh->target_count; i++) {
        horde_gltf_array target;
        HORDE_TRY(horde_gltf_attribute(gltf, json_array_get(targets, i), name, 3, mesh, &target));
        if (target.floats && !*offsets) {
            HORDE_KEEP(gltf->source, *offsets, (uint64_t)size * mesh->target_count);
        }
        if (target.floats) {
            memcpy(*offsets + i * size, target.floats, size * sizeof(float));
        }
    }
    return HORDE_OK;
}

static horde_status read_vertices(horde_gltf *gltf, const json_t *primitive, horde_rig_mesh *mesh) {
    const json_t *attributes = json_object_get(primitive, "attributes");
    horde_gltf_array normals;
    horde_gltf_material material;
    HORDE_TRY(horde_gltf_attribute(gltf, attributes, "NORMAL", 3, mesh, &normals));
    HORDE_TRY(horde_gltf_read_material(gltf, json_object_get(primitive, "material"), &material));
    mesh->normals = normals.floats;
    mesh->material = material.index;
    horde_gltf_variants variants;
    HORDE_TRY(horde_gltf_find_variants(gltf, primitive, mesh, &material, &variants));
    HORDE_TRY(read_uvs(gltf, attributes, &material, mesh));
    HORDE_TRY(horde_gltf_read_variants(gltf, &variants, &material, mesh));
    HORDE_TRY(read_colors(gltf, attributes, mesh));
    HORDE_TRY(read_tangents(gltf, attributes, mesh));

    const json_t *targets = json_object_get(primitive, "targets");
    mesh->target_count = (uint32_t)json_array_size(targets);
    HORDE_TRY(read_targets(gltf, targets, "POSITION", mesh, &mesh->target_positions));
    if (mesh->normals) {
        HORDE_TRY(read_targets(gltf, targets, "NORMAL", mesh, &mesh->target_normals));
    }
    if (mesh->target_count && !mesh->target_positions) {
        HORDE_KEEP(gltf->source, mesh->target_positions, (uint64_t)mesh->vertex_count * 3 * mesh->target_count);
    }
    return horde_gltf_bind(gltf, attributes, mesh);
}

/* Appends a mesh to the rig, unless the primitive has no triangles. */
static horde_status read_primitive(horde_gltf *gltf, const json_t *primitive, uint32_t node, char *name) {
    horde_rig *rig = &gltf->source->rig;
    const json_t *position = json_object_get(json_object_get(primitive, "attributes"), "POSITION");
    uint64_t mode = horde_gltf_size(primitive, "mode", MODE_TRIANGLES);
    if (mode > MODE_FAN) {
        return HORDE_DAMAGED(gltf->source, "mesh \"%s\" has an unknown primitive mode", name);
    }
    if (mode < MODE_TRIANGLES || !position) {
        HORDE_WARN(gltf->source, "a part of mesh \"%s\" is left out: it has %s", name,
                   position ? "points or lines, not triangles" : "no positions");
        return HORDE_OK;
    }
    horde_gltf_array order = {0}, positions;
    HORDE_TRY(horde_gltf_unpack_draco(gltf, primitive, &order));
    if (order.integers) {
        mode = MODE_TRIANGLES;
    } else if (json_object_get(primitive, "indices")) {
        HORDE_TRY(horde_gltf_integers(gltf, json_object_get(primitive, "indices"), "indices", 1, &order));
    }
    HORDE_TRY(horde_gltf_floats(gltf, position, "POSITION", 3, &positions));
    horde_rig_mesh *mesh = &rig->meshes[rig->mesh_count];
    *mesh =
        (horde_rig_mesh){.name = name, .node = node, .vertex_count = positions.count, .positions = positions.floats};
    HORDE_TRY(list_triangles(gltf, mode, order, mesh));
    if (!mesh->index_count) {
        return HORDE_OK;
    }
    rig->mesh_count++;
    HORDE_TRY(read_vertices(gltf, primitive, mesh));
    HORDE_TRY(horde_check_mesh(gltf->source, mesh));
    horde_gltf_repair_winding(rig, mesh);
    return HORDE_OK;
}

/* A file with no scene shows all its nodes. */
static horde_status mark_scene(horde_gltf *gltf, bool *shown) {
    const horde_rig *rig = &gltf->source->rig;
    horde_gltf_item scene = {json_array_get(json_object_get(gltf->root, "scenes"), 0), 0};
    if (scene.json && json_object_get(gltf->root, "scene")) {
        HORDE_TRY(horde_gltf_lookup(gltf, json_object_get(gltf->root, "scene"), "scenes", &scene));
    }
    const json_t *roots = json_object_get(scene.json, "nodes");
    for (size_t i = 0; i < json_array_size(roots); i++) {
        horde_gltf_item root;
        HORDE_TRY(horde_gltf_lookup(gltf, json_array_get(roots, i), "nodes", &root));
        shown[gltf->rig_nodes[root.index]] = true;
    }
    for (uint32_t i = 0; i < rig->node_count; i++) {
        uint32_t parent = rig->nodes[i].parent;
        const json_t *visible = json_object_get(horde_gltf_extension(gltf->nodes[i], "KHR_node_visibility"), "visible");
        shown[i] = (shown[i] || (parent == HORDE_NONE ? !scene.json : shown[parent])) && !json_is_false(visible);
    }
    return HORDE_OK;
}

static horde_status reserve_meshes(horde_gltf *gltf, uint64_t mesh_count) {
    horde_source *source = gltf->source;
    const json_t *skins = json_object_get(gltf->root, "skins");
    size_t joint_count = 0, material_count = horde_gltf_count(gltf->root, "materials") + 1;
    for (size_t i = 0; i < json_array_size(skins); i++) {
        joint_count += horde_gltf_count(json_array_get(skins, i), "joints");
    }
    HORDE_TRY(horde_reserve_meshes(source, mesh_count, joint_count));
    HORDE_SCRATCH(source, gltf->skins, json_array_size(skins));
    HORDE_SCRATCH(source, gltf->materials, material_count);
    HORDE_SCRATCH(source, gltf->images, horde_gltf_count(gltf->root, "images"));
    return HORDE_OK;
}

horde_status horde_gltf_read_meshes(horde_gltf *gltf) {
    horde_source *source = gltf->source;
    uint32_t node_count = source->rig.node_count;
    bool *shown;
    horde_gltf_item *meshes;
    horde_gltf_instances *instances;
    HORDE_SCRATCH(source, shown, node_count);
    HORDE_SCRATCH(source, meshes, node_count);
    HORDE_SCRATCH(source, instances, node_count);
    HORDE_TRY(mark_scene(gltf, shown));
    uint64_t count = 0;
    for (uint32_t node = 0; node < node_count; node++) {
        const json_t *reference = json_object_get(gltf->nodes[node], "mesh");
        if (shown[node] && reference) {
            HORDE_TRY(horde_gltf_lookup(gltf, reference, "meshes", &meshes[node]));
            HORDE_TRY(horde_gltf_read_instances(gltf, gltf->nodes[node], &instances[node]));
            uint64_t copies = instances[node].count ? instances[node].count : 1;
            count += horde_gltf_count(meshes[node].json, "primitives") * copies;
        }
    }
    HORDE_TRY(reserve_meshes(gltf, count));
    HORDE_TRY(horde_gltf_read_variant_names(gltf));
    for (uint32_t node = 0; node < node_count; node++) {
        if (!meshes[node].json) {
            continue;
        }
        char *name;
        HORDE_TRY(
            horde_source_name(source, horde_gltf_text(meshes[node].json, "name", source->rig.nodes[node].name), &name));
        uint32_t first = source->rig.mesh_count;
        const json_t *primitives = json_object_get(meshes[node].json, "primitives");
        for (size_t i = 0; i < json_array_size(primitives); i++) {
            HORDE_TRY(read_primitive(gltf, json_array_get(primitives, i), node, name));
        }
        HORDE_TRY(horde_gltf_repeat_meshes(gltf, &instances[node], first));
    }
    return HORDE_OK;
}

/* FBX's polygons as the rig's triangles. Positions belong to "control points"; normals, UVs and colours may belong to
 * those, to polygons or to the corners of polygons. */
#include "import/fbx/scene.h"
#include "import/materials.h"
#include "import/parts.h"

typedef enum mapping {
    BY_CORNER,
    BY_POINT,
    BY_POLYGON,
    ALL_SAME
} mapping;

/* A "layer element": one attribute of the surface. */
typedef struct attribute {
    horde_fbx_array values, indices;
    mapping mapping;
    uint32_t width;
} attribute;

typedef struct polygon {
    uint32_t first, count; /* of its corners */
    uint32_t next;         /* of the same material, or HORDE_NONE */
} polygon;

typedef struct material_slot {
    horde_fbx_material *material;
    uint32_t first_polygon, corner_count, triangle_count;
} material_slot;

typedef struct surface {
    float normal[3], uv[2], color[4];
} surface;

typedef struct vertex {
    surface surface;
    uint32_t point;
    uint32_t next; /* an earlier vertex at the same point, or HORDE_NONE */
} vertex;

typedef struct mesh_reader {
    horde_fbx_scene *scene;
    const horde_fbx_model *model;
    char *name;
    horde_fbx_array positions, corners;
    uint32_t point_count;
    attribute normals, uvs, colors;
    const horde_fbx_record *uv_record; /* that `uvs` was read from */
    polygon *polygons;
    uint32_t polygon_count, most_corners;
    material_slot *slots;
    uint32_t slot_count;

    /* For one part after another. */
    vertex *vertices;
    uint32_t *last_vertex; /* by point */
    double (*outline)[3];
    uint32_t *ring, *corner_vertices;
} mesh_reader;

/* Equal vertices are merged here only to save memory, so a point with very many is not searched to the end. */
enum {
    MAX_VERTICES_COMPARED = 16
};

/* ---- Attributes ---- */

static horde_status read_attribute(horde_fbx_file *file, const horde_fbx_record *record, const char *values,
                                   const char *indices, uint32_t width, attribute *result) {
    horde_bytes by = horde_fbx_child_value(file, record, "MappingInformationType").bytes;
    horde_bytes reference = horde_fbx_child_value(file, record, "ReferenceInformationType").bytes;
    bool by_point = horde_fbx_is(by, "ByVertice") || horde_fbx_is(by, "ByVertex") || horde_fbx_is(by, "ByControlPoint");
    *result = (attribute){.width = width,
                          .mapping = by_point                        ? BY_POINT
                                     : horde_fbx_is(by, "ByPolygon") ? BY_POLYGON
                                     : horde_fbx_is(by, "AllSame")   ? ALL_SAME
                                                                     : BY_CORNER};
    if (result->mapping == BY_CORNER && !horde_fbx_is(by, "ByPolygonVertex")) {
        return HORDE_OK;
    }
    HORDE_TRY(horde_fbx_child_array(file, record, values, &result->values));
    return indices && !horde_fbx_is(reference, "Direct")
               ? horde_fbx_child_array(file, record, indices, &result->indices)
               : HORDE_OK;
}

/* Leaves `value` as it is where the file has none: exporters write an index of -1, or NaN, for a corner that has no UV.
 */
static void look_up(const attribute *from, uint32_t corner, uint32_t point, uint32_t face, float *value) {
    uint32_t index = (const uint32_t[]){corner, point, face, 0}[from->mapping],
             count = from->values.count / from->width;
    if (from->indices.count) {
        index = index < from->indices.count ? horde_fbx_index(from->indices.items[index], count) : HORDE_NONE;
    }
    for (size_t i = 0; index < count && i < from->width; i++) {
        double item = from->values.items[(size_t)index * from->width + i];
        value[i] = fabs(item) <= HORDE_MAX_MAGNITUDE ? (float)item : value[i];
    }
}

/* Reads the set that the material's texture names, or else the first. */
static horde_status read_uvs(mesh_reader *self, horde_bytes set) {
    horde_fbx_file *file = self->scene->file;
    const horde_fbx_record *first = horde_fbx_child(file, self->model->geometry->record, "LayerElementUV"),
                           *named = first;
    while (named && set.size && !horde_fbx_same(horde_fbx_child_value(file, named, "Name").bytes, set)) {
        named = horde_fbx_find(file, named->next, "LayerElementUV");
    }
    named = named ? named : first;
    bool known = self->uvs.width && named == self->uv_record;
    self->uv_record = named;
    return known ? HORDE_OK : read_attribute(file, named, "UV", "UVIndex", 2, &self->uvs);
}

/* ---- Polygons ---- */

/* The last corner of a polygon is written as -1 - index. */
static uint32_t point_of(const mesh_reader *self, uint32_t corner) {
    double item = self->corners.items[corner];
    return horde_fbx_index(item < 0 ? -1 - item : item, self->point_count);
}

static horde_status list_polygons(mesh_reader *self) {
    horde_fbx_file *file = self->scene->file;
    uint32_t count = 1;
    for (uint32_t i = 0; i < self->corners.count; i++) {
        if (point_of(self, i) == HORDE_NONE) {
            return HORDE_DAMAGED(file->source, "mesh \"%s\" has an index that is out of range: %.0f, with %u vertices",
                                 self->name, self->corners.items[i], self->point_count);
        }
        count += self->corners.items[i] < 0;
    }
    HORDE_FBX_TEMPORARY(file, self->polygons, count);
    for (uint32_t first = 0, end = 1; end <= self->corners.count; end++) {
        if (self->corners.items[end - 1] < 0 || end == self->corners.count) {
            self->polygons[self->polygon_count++] = (polygon){first, end - first, HORDE_NONE};
            self->most_corners = end - first > self->most_corners ? end - first : self->most_corners;
            first = end;
        }
    }
    return HORDE_OK;
}

/* A polygon's material is an index among those that are connected to the model. */
static horde_status sort_by_material(mesh_reader *self, horde_fbx_material *materials) {
    horde_fbx_file *file = self->scene->file;
    HORDE_FBX_EACH_LINK(file, link, self->model->object, "Material", NULL) {
        self->slot_count++;
    }
    self->slot_count += !self->slot_count;
    HORDE_FBX_TEMPORARY(file, self->slots, self->slot_count);
    for (uint32_t i = 0; i < self->slot_count; i++) {
        self->slots[i] = (material_slot){.material = materials, .first_polygon = HORDE_NONE};
    }
    material_slot *slot = self->slots;
    HORDE_FBX_EACH_LINK(file, link, self->model->object, "Material", NULL) {
        slot++->material = &materials[link->from->index];
    }
    attribute choices;
    HORDE_TRY(read_attribute(file, horde_fbx_child(file, self->model->geometry->record, "LayerElementMaterial"),
                             "Materials", NULL, 1, &choices));
    for (uint32_t i = self->polygon_count; i--;) {
        polygon *face = &self->polygons[i];
        float choice = 0;
        look_up(&choices, face->first, point_of(self, face->first), i, &choice);
        uint32_t index = horde_fbx_index(choice, self->slot_count);
        slot = &self->slots[index == HORDE_NONE ? 0 : index];
        if (face->count >= 3) {
            face->next = slot->first_polygon;
            slot->first_polygon = i;
            slot->corner_count += face->count;
            slot->triangle_count += face->count - 2;
        }
    }
    return HORDE_OK;
}

/* ---- Parts ---- */

static uint32_t add_vertex(mesh_reader *self, horde_rig_mesh *mesh, uint32_t face, uint32_t corner) {
    uint32_t point = point_of(self, corner);
    vertex added = {.surface.color = {1, 1, 1, 1}, .point = point, .next = self->last_vertex[point]};
    look_up(&self->normals, corner, point, face, added.surface.normal);
    look_up(&self->uvs, corner, point, face, added.surface.uv);
    look_up(&self->colors, corner, point, face, added.surface.color);
    for (uint32_t i = 0, other = added.next; i < MAX_VERTICES_COMPARED && other != HORDE_NONE; i++) {
        if (memcmp((const void *)&self->vertices[other].surface, (const void *)&added.surface, sizeof(surface)) == 0) {
            return other;
        }
        other = self->vertices[other].next;
    }
    self->vertices[mesh->vertex_count] = added;
    return self->last_vertex[point] = mesh->vertex_count++;
}

static void add_polygon(mesh_reader *self, horde_rig_mesh *mesh, uint32_t index) {
    polygon face = self->polygons[index];
    for (uint32_t i = 0; i < face.count; i++) {
        self->corner_vertices[i] = add_vertex(self, mesh, index, face.first + i);
        memcpy(self->outline[i], self->positions.items + (size_t)point_of(self, face.first + i) * 3,
               sizeof *self->outline);
    }
    uint32_t *triangles = mesh->indices + mesh->index_count, count = (face.count - 2) * 3;
    horde_fbx_triangulate(self->scene->file, self->outline, face.count, self->ring, triangles);
    for (uint32_t i = 0; i < count; i++) {
        triangles[i] = self->corner_vertices[triangles[i]];
    }
    mesh->index_count += count;
}

static horde_status keep_vertices(mesh_reader *self, const horde_fbx_material *material, horde_fbx_part *part) {
    horde_source *source = self->scene->file->source;
    horde_rig_mesh *mesh = part->mesh;
    uint64_t count = mesh->vertex_count;
    HORDE_FBX_TEMPORARY(self->scene->file, part->points, count);
    HORDE_KEEP(source, mesh->positions, count * 3);
    if (self->normals.values.count) {
        HORDE_KEEP(source, mesh->normals, count * 3);
    }
    if (self->uvs.values.count) {
        HORDE_KEEP(source, mesh->uvs, count * 2);
    }
    /* Under a texture, vertex colours are masks for some engine's shader, and are not shown. */
    if (self->colors.values.count && !material->textured) {
        HORDE_KEEP(source, mesh->colors, count * 4);
    }
    for (size_t i = 0; i < count; i++) {
        const vertex *from = &self->vertices[i];
        part->points[i] = from->point;
        self->last_vertex[from->point] = HORDE_NONE;
        for (size_t axis = 0; axis < 3; axis++) {
            mesh->positions[i * 3 + axis] = (float)self->positions.items[(size_t)from->point * 3 + axis];
        }
        if (mesh->normals) {
            memcpy(mesh->normals + i * 3, from->surface.normal, sizeof from->surface.normal);
        }
        if (mesh->uvs) { /* the rig's V counts from the top of the image */
            const double *rows = material->uv_transform, u = from->surface.uv[0], v = from->surface.uv[1];
            mesh->uvs[i * 2] = (float)(rows[0] * u + rows[1] * v + rows[2]);
            mesh->uvs[i * 2 + 1] = (float)(1 - (rows[3] * u + rows[4] * v + rows[5]));
        }
        if (mesh->colors) {
            horde_color_from_srgb(from->surface.color, mesh->colors + i * 4);
        }
    }
    return HORDE_OK;
}

static horde_status read_part(mesh_reader *self, const material_slot *slot, horde_fbx_part *part) {
    horde_source *source = self->scene->file->source;
    horde_fbx_material *material = slot->material;
    HORDE_TRY(material->index == HORDE_NONE ? horde_add_material(source, NULL, &material->index) : HORDE_OK);
    HORDE_TRY(read_uvs(self, material->uv_set));
    horde_rig_mesh *mesh = part->mesh = &source->rig.meshes[source->rig.mesh_count++];
    *mesh = (horde_rig_mesh){.name = self->name, .node = self->model->node, .material = material->index};
    HORDE_TRY(horde_charge_mesh(source, 0, slot->triangle_count));
    HORDE_KEEP(source, mesh->indices, (uint64_t)slot->triangle_count * 3);
    for (uint32_t face = slot->first_polygon; face != HORDE_NONE; face = self->polygons[face].next) {
        add_polygon(self, mesh, face);
    }
    HORDE_TRY(horde_charge_mesh(source, mesh->vertex_count, 0));
    return keep_vertices(self, material, part);
}

static horde_status read_parts(mesh_reader *self, horde_fbx_parts *parts) {
    horde_fbx_file *file = self->scene->file;
    uint32_t most = 0;
    for (uint32_t i = 0; i < self->slot_count; i++) {
        most = self->slots[i].corner_count > most ? self->slots[i].corner_count : most;
    }
    HORDE_FBX_TEMPORARY(file, self->vertices, most);
    HORDE_FBX_TEMPORARY(file, self->last_vertex, self->point_count);
    HORDE_FBX_TEMPORARY(file, self->outline, self->most_corners);
    HORDE_FBX_TEMPORARY(file, self->ring, self->most_corners);
    HORDE_FBX_TEMPORARY(file, self->corner_vertices, self->most_corners);
    HORDE_FBX_TEMPORARY(file, parts->items, self->slot_count);
    memset(self->last_vertex, 0xFF, self->point_count * sizeof *self->last_vertex);
    parts->point_count = self->point_count;
    for (uint32_t i = 0; i < self->slot_count; i++) {
        HORDE_TRY(self->slots[i].triangle_count ? read_part(self, &self->slots[i], &parts->items[parts->count++])
                                                : HORDE_OK);
    }
    return HORDE_OK;
}

/* ---- Meshes ---- */

static void measure(const mesh_reader *self) {
    for (size_t axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < self->point_count; i++) {
            low = fmin(low, self->positions.items[i * 3 + axis]);
            high = fmax(high, self->positions.items[i * 3 + axis]);
        }
        self->scene->size = fmax(self->scene->size, (high - low) * self->model->world_scale);
    }
}

static horde_status warn_of_omissions(const mesh_reader *self) {
    horde_fbx_file *file = self->scene->file;
    const horde_fbx_object *object = self->model->object;
    bool hidden = horde_fbx_number(file, object, "Visibility", 1) == 0;
    HORDE_FBX_EACH_LINK(file, link, object, "AnimationCurveNode", NULL) {
        const horde_fbx_object *curve = horde_fbx_linked(file, link->from, "AnimationCurve", NULL);
        horde_fbx_array values = {0};
        if (curve && horde_fbx_is(link->property, "Visibility")) {
            HORDE_TRY(horde_fbx_child_array(file, curve->record, "KeyValueFloat", &values));
        }
        for (uint32_t i = 0; i < values.count; i++) {
            hidden |= values.items[i] == 0;
        }
    }
    if (hidden) {
        HORDE_WARN(
            file->source,
            "the visibility of mesh \"%.*s\" is not followed: it is always shown, unless --skip-mesh leaves it out",
            HORDE_FBX_PRINT(object->name));
    }
    if (!self->model->channel_count && horde_fbx_child(file, self->model->geometry->record, "Shape")) {
        HORDE_WARN(file->source,
                   "the blend shapes of mesh \"%s\" are left out: they are in the old style; export FBX 2012 or later",
                   self->name);
    }
    return HORDE_OK;
}

static horde_status read_mesh(horde_fbx_scene *scene, const horde_fbx_model *model, horde_fbx_material *materials) {
    horde_fbx_file *file = scene->file;
    const horde_fbx_record *record = model->geometry->record;
    mesh_reader self = {.scene = scene, .model = model};
    HORDE_TRY(
        horde_fbx_copy_text(file, (model->geometry->name.size ? model->geometry : model->object)->name, &self.name));
    HORDE_TRY(horde_fbx_child_array(file, record, "Vertices", &self.positions));
    HORDE_TRY(horde_fbx_child_array(file, record, "PolygonVertexIndex", &self.corners));
    self.point_count = self.positions.count / 3;
    HORDE_TRY(list_polygons(&self));
    if (self.most_corners < 3) {
        HORDE_WARN(file->source, "mesh \"%s\" is left out: it has points or lines, not triangles", self.name);
        return HORDE_OK;
    }
    HORDE_TRY(sort_by_material(&self, materials));
    HORDE_TRY(read_attribute(file, horde_fbx_child(file, record, "LayerElementNormal"), "Normals", "NormalsIndex", 3,
                             &self.normals));
    HORDE_TRY(read_attribute(file, horde_fbx_child(file, record, "LayerElementColor"), "Colors", "ColorIndex", 4,
                             &self.colors));
    horde_fbx_parts parts = {0};
    HORDE_TRY(read_parts(&self, &parts));
    HORDE_TRY(horde_fbx_read_shapes(scene, model, parts));
    HORDE_TRY(horde_fbx_bind(scene, model, parts));
    for (uint32_t i = 0; i < parts.count; i++) {
        HORDE_TRY(horde_check_mesh(file->source, parts.items[i].mesh));
    }
    measure(&self);
    return warn_of_omissions(&self);
}

horde_status horde_fbx_read_meshes(horde_fbx_scene *scene) {
    horde_fbx_file *file = scene->file;
    uint64_t mesh_count = 0, joint_count = 0;
    for (const horde_fbx_model *model = scene->models; model < scene->models + scene->model_count; model++) {
        const horde_fbx_object *skin = horde_fbx_linked(file, model->geometry, "Deformer", "Skin");
        uint64_t slots = 0;
        if (model->geometry) {
            HORDE_FBX_EACH_LINK(file, link, model->object, "Material", NULL) {
                slots++;
            }
            mesh_count += slots + !slots;
        }
        if (skin) {
            HORDE_FBX_EACH_LINK(file, link, skin, "Deformer", "Cluster") {
                joint_count++;
            }
        }
    }
    HORDE_TRY(horde_reserve_meshes(file->source, mesh_count, joint_count));
    horde_fbx_material *materials;
    HORDE_TRY(horde_fbx_read_materials(scene, &materials));
    for (const horde_fbx_model *model = scene->models; model < scene->models + scene->model_count; model++) {
        horde_fbx_free_temporaries(file);
        HORDE_TRY(model->geometry ? read_mesh(scene, model, materials) : HORDE_OK);
    }
    return HORDE_OK;
}

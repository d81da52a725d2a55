/* Reads FBX 7, and warns of whatever in it would change a pose but is not applied. */
#include "import/fbx/scene.h"

/* FBX 2019 changed the unit of time, but a file has the new one only if it says so. */
static double ticks_per_second(horde_fbx_file *file) {
    const int old_definition = 127;
    const horde_fbx_record *header = horde_fbx_child(file, &file->root, "FBXHeaderExtension");
    const horde_fbx_record *definition =
        horde_fbx_child(file, horde_fbx_child(file, header, "OtherFlags"), "TCDefinition");
    bool stated = definition && horde_fbx_child_value(file, header, "FBXHeaderVersion").integer >= 1004;
    return stated && horde_fbx_value_at(file, definition, 0).integer != old_definition ? 141120000.0 : 46186158000.0;
}

static void warn_of_omissions(const horde_fbx_scene *scene) {
    static const struct {
        const char *class, *subclass, *noun, *advice;
        bool of_meshes;
    } omissions[] = {
        {"Constraint", NULL, "constraint", "bake the animation when you export", false},
        {"Deformer", "VertexCacheDeformer", "vertex cache", "export a skin or blend shapes", true},
        {"Geometry", "NurbsSurface", "NURBS surface", "convert it to polygons", true},
        {"Geometry", "TrimNurbsSurface", "trimmed NURBS surface", "convert it to polygons", true},
        {"Geometry", "Nurb", "NURBS surface", "convert it to polygons", true},
        {"Geometry", "Patch", "patch", "convert it to polygons", true},
        {"Geometry", "Subdiv", "subdivision surface", "convert it to polygons", true},
    };
    horde_source *source = scene->file->source;
    for (size_t i = 0; i < sizeof omissions / sizeof *omissions; i++) {
        for (uint32_t k = 0; k < scene->objects.count && !(source->lender && omissions[i].of_meshes); k++) {
            const horde_fbx_object *object = &scene->objects.items[k];
            if (horde_fbx_is_a(object, omissions[i].class, omissions[i].subclass)) {
                HORDE_WARN(source, "the %s \"%.*s\" is left out, like any other; %s", omissions[i].noun,
                           HORDE_FBX_PRINT(object->name), omissions[i].advice);
                break;
            }
        }
    }
}

static horde_status read_scene(horde_fbx_file *file, horde_bytes bytes) {
    HORDE_TRY(horde_fbx_parse(file, bytes));
    horde_fbx_scene scene = {.file = file, .ticks_per_second = ticks_per_second(file)};
    HORDE_TRY(horde_fbx_read_objects(file, &scene.objects));
    warn_of_omissions(&scene);
    HORDE_TRY(horde_fbx_read_nodes(&scene));
    HORDE_TRY(horde_fbx_read_blend_channels(&scene));
    if (!file->source->lender) {
        HORDE_TRY(horde_fbx_read_meshes(&scene));
    }
    return horde_fbx_read_clips(&scene);
}

horde_status horde_read_fbx(horde_source *source, horde_bytes file) {
    horde_fbx_file fbx = {.source = source};
    horde_status status = read_scene(&fbx, file);
    horde_fbx_free_temporaries(&fbx);
    /* Searches that gave up may have made a whole file look damaged, or a part of it look whole. */
    return fbx.exhausted ? horde_source_charge(source, UINT64_MAX, 1) : status;
}

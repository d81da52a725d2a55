/* The library's entry point, and the editor plugin that adds the importers and the inspector. */
#include "godot/crowd.h"
#include "godot/world.h"

static const gd_class *const classes[] = {&gd_asset_class, &gd_crowd_class, &gd_world_class};
enum {
    CLASS_COUNT = sizeof classes / sizeof(const gd_class *)
};

/* Those are in GDScript, in the folder above this library. They last as long as the node that adds them. */
static void notify_plugin(void *self, int32_t what) {
    if (what != GD_READY) {
        return;
    }
    gd_value library = gd_empty(GD(STRING)), loader = gd_singleton("ResourceLoader");
    gd_value settings = gd_singleton("ProjectSettings"), plugin = gd_object(((gd_instance *)self)->object);
    gd.get_library_path(gd.library, gd_native(&library));
    gd_value folder = gd_then(gd_then(gd_call(&settings, "localize_path", library), "get_base_dir"), "get_base_dir");
    gd_value script = gd_call(&loader, "load", gd_call(&folder, "path_join", gd_string("editor/plugin.gd")));
    if (gd_pointer(&script)) {
        gd_do(&plugin, "add_child", gd_ask(&script, "new"));
    }
    gd_free(script);
    gd_free(folder);
}

static const gd_class plugin_class = {
    .name = "HordeEditorPlugin", .parent = "EditorPlugin", .size = sizeof(gd_instance), .notified = notify_plugin};

static void with_plugin(void (*action)(GDExtensionConstStringNamePtr)) {
    gd_value name = gd_name(plugin_class.name);
    action(gd_native(&name));
    gd_free(name);
}

static void initialize(void *user, GDExtensionInitializationLevel level) {
    (void)user;
    for (size_t index = 0; level == GDEXTENSION_INITIALIZATION_SCENE && index < CLASS_COUNT; index++) {
        gd_register(classes[index]);
    }
    if (level == GDEXTENSION_INITIALIZATION_EDITOR) {
        /* Only the editor has this. */
        GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars add_help =
            (GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars)gd.find("editor_help_load_xml_from_utf8_chars");
        for (size_t index = 0; add_help && index < CLASS_COUNT; index++) {
            add_help(classes[index]->reference);
        }
        gd_register(&plugin_class);
        with_plugin(gd.editor_add_plugin);
    }
}

static void deinitialize(void *user, GDExtensionInitializationLevel level) {
    (void)user;
    if (level == GDEXTENSION_INITIALIZATION_EDITOR) {
        with_plugin(gd.editor_remove_plugin);
        gd_unregister(&plugin_class);
    }
    for (size_t index = CLASS_COUNT; level == GDEXTENSION_INITIALIZATION_SCENE && index > 0; index--) {
        gd_unregister(classes[index - 1]);
    }
}

HORDE_API GDExtensionBool horde_godot_start(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
                                            GDExtensionInitialization *levels);

GDExtensionBool horde_godot_start(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
                                  GDExtensionInitialization *levels) {
    *levels = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, initialize, deinitialize};
    return gd_load(find, library);
}

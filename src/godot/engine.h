/* Godot, through its Variants. Methods are called by name, so this needs no generated bindings.
 *
 * A gd_value owns what it holds, and zeros are null. A function that takes one by value consumes it, and the caller
 * owns one that is returned. A number, an RID or a node is plain bytes, and needs no copying or freeing. */
#ifndef HORDE_GODOT_ENGINE_H
#define HORDE_GODOT_ENGINE_H

#include "base/error.h"

#include <gdextension_interface.h>

#define GD(type) GDEXTENSION_VARIANT_TYPE_##type
typedef GDExtensionVariantType gd_type;

typedef struct gd_value {
    uint64_t opaque[3];
} gd_value;

/* A Transform3D. */
typedef struct gd_transform {
    float rows[3][3], origin[3];
} gd_transform;

/* Each function of the interface that the addon uses: its type, and its name. */
#define GD_FUNCTIONS(X)                                                                                                \
    X(CallableCustomCreate2, callable_custom_create2)                                                                  \
    X(ClassdbConstructObject2, classdb_construct_object2)                                                              \
    X(ClassdbGetMethodBind, classdb_get_method_bind)                                                                   \
    X(ClassdbRegisterExtensionClass5, classdb_register_extension_class5)                                               \
    X(ClassdbRegisterExtensionClassIntegerConstant, classdb_register_extension_class_integer_constant)                 \
    X(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)                                    \
    X(ClassdbRegisterExtensionClassProperty, classdb_register_extension_class_property)                                \
    X(ClassdbRegisterExtensionClassSignal, classdb_register_extension_class_signal)                                    \
    X(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)                                             \
    X(DictionaryOperatorIndex, dictionary_operator_index)                                                              \
    X(EditorAddPlugin, editor_add_plugin)                                                                              \
    X(EditorRemovePlugin, editor_remove_plugin)                                                                        \
    X(GetLibraryPath, get_library_path)                                                                                \
    X(GetVariantFromTypeConstructor, get_variant_from_type_constructor)                                                \
    X(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter)                                                   \
    X(GetVariantToTypeConstructor, get_variant_to_type_constructor)                                                    \
    X(GlobalGetSingleton, global_get_singleton)                                                                        \
    X(ImagePtrw, image_ptrw)                                                                                           \
    X(ObjectGetInstanceBinding, object_get_instance_binding)                                                           \
    X(ObjectGetInstanceFromId, object_get_instance_from_id)                                                            \
    X(ObjectGetInstanceId, object_get_instance_id)                                                                     \
    X(ObjectMethodBindPtrcall, object_method_bind_ptrcall)                                                             \
    X(ObjectSetInstance, object_set_instance)                                                                          \
    X(ObjectSetInstanceBinding, object_set_instance_binding)                                                           \
    X(PrintError, print_error)                                                                                         \
    X(RefSetObject, ref_set_object)                                                                                    \
    X(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars)                                                     \
    X(StringNewWithUtf8CharsAndLen2, string_new_with_utf8_chars_and_len2)                                              \
    X(StringToUtf8Chars, string_to_utf8_chars)                                                                         \
    X(VariantCall, variant_call)                                                                                       \
    X(VariantCanConvertStrict, variant_can_convert_strict)                                                             \
    X(VariantConstruct, variant_construct)                                                                             \
    X(VariantDestroy, variant_destroy)                                                                                 \
    X(VariantEvaluate, variant_evaluate)                                                                               \
    X(VariantGetIndexed, variant_get_indexed)                                                                          \
    X(VariantGetObjectInstanceId, variant_get_object_instance_id)                                                      \
    X(VariantGetPtrDestructor, variant_get_ptr_destructor)                                                             \
    X(VariantGetPtrUtilityFunction, variant_get_ptr_utility_function)                                                  \
    X(VariantGetType, variant_get_type)                                                                                \
    X(VariantGetTypeName, variant_get_type_name)                                                                       \
    X(VariantNewCopy, variant_new_copy)                                                                                \
    X(VariantStringify, variant_stringify)                                                                             \
    X(WorkerThreadPoolAddNativeGroupTask, worker_thread_pool_add_native_group_task)

#define GD_DECLARE_FUNCTION(type, name) GDExtensionInterface##type name;
extern struct gd_engine {
    GDExtensionInterfaceGetProcAddress find;
    GDExtensionClassLibraryPtr library;
    GD_FUNCTIONS(GD_DECLARE_FUNCTION)
} gd;

/* False if this Godot lacks one of the functions. */
bool gd_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);
/* Lends Horde the engine's worker threads. */
horde_host gd_host(void);
bool gd_in_editor(void);
/* Shows in the editor's debugger and on the console, as push_error does. */
void gd_report(const char *where, const horde_error *error);

/* ---- Making values ---- */

/* `native` points to what the type holds: three floats for a Vector3, say. */
gd_value gd_make(gd_type type, const void *native);
gd_value gd_empty(gd_type type);
gd_value gd_bool(bool value);
gd_value gd_int(int64_t value);
gd_value gd_float(double value);
gd_value gd_bounds(const horde_bounds *bounds); /* an AABB */
gd_value gd_string(const char *text);
gd_value gd_name(const char *text);
gd_value gd_object(GDExtensionObjectPtr object);
gd_value gd_singleton(const char *name);
gd_value gd_new(const char *class_name);
/* `items` may be NULL, which leaves them to be filled in. */
gd_value gd_packed(gd_type type, const void *items, size_t count);
gd_value gd_copy(const gd_value *value);
/* Null if the type has no constructor that takes the value. */
gd_value gd_convert(gd_type type, gd_value value);
gd_value gd_evaluate(gd_value left, GDExtensionVariantOperator operation, gd_value right);
void gd_free(gd_value value);
/* Frees what the slot held. */
void gd_assign(gd_value *slot, gd_value value);

/* ---- Reading them ---- */

gd_type gd_type_of(const gd_value *value);
/* The reverse of gd_make, in place. The value must not be null. */
void *gd_native(const gd_value *value);
/* Copies `size` bytes of that, or zeros from a null. */
void gd_take(gd_value value, void *native, size_t size);
/* These take any number or bool. */
int64_t gd_take_int(gd_value value);
double gd_take_float(gd_value value);
/* Writes UTF-8, cut short if need be, and returns the whole length. */
size_t gd_text(const gd_value *value, char *text, size_t size);
void gd_type_name(gd_type type, char *text, size_t size);
/* NULL unless it holds an object that has not been freed. */
GDExtensionObjectPtr gd_pointer(const gd_value *value);
bool gd_equal(const gd_value *left, const gd_value *right);

/* ---- Containers ---- */

size_t gd_size(const gd_value *container);
gd_value gd_item(const gd_value *list, size_t index);
/* A packed array's numbers; NULL if it is empty. */
const void *gd_items(const gd_value *array);
void *gd_writable_items(gd_value *array);
/* A dictionary's value for the key. One that is missing is added, as null. */
gd_value *gd_entry(const gd_value *dictionary, gd_value key);
void gd_put(const gd_value *dictionary, const char *key, gd_value value);

/* ---- Calls ---- */

enum {
    GD_MAX_ARGUMENTS = 8
};

/* Returns null if the call fails, as on an object that has been freed. */
gd_value gd_invoke(const gd_value *target, const char *method, gd_value *arguments, size_t count);
#define gd_call(target, method, ...)                                                                                   \
    gd_invoke(target, method, (gd_value[]){__VA_ARGS__}, sizeof((gd_value[]){__VA_ARGS__}) / sizeof(gd_value))
#define gd_do(target, method, ...) gd_free(gd_call(target, method, __VA_ARGS__))
#define gd_ask(target, method) gd_invoke(target, method, NULL, 0)
/* Calls a method of a value that is not needed afterwards. */
gd_value gd_then(gd_value target, const char *method);

#endif

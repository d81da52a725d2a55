/* require "horde.bake" */
#include "lua/module.h"

#include "bake/extension.h"
#include "bake/option_table.h"
#include "lua/arguments.h"

/* Stack slots, the same in bake() and bake.to_file(). */
enum {
    ANCHORS = 3, /* the strings and arrays that the options point to, in case a callback empties the user's tables */
    ON_MESSAGE,
    ON_PROGRESS,
    CALL_BACK,
    ADOPT
};

/* Pops the value on top, and keeps it from being collected until the call returns. */
static void anchor(lua_State *L) {
    lua_pushboolean(L, true);
    lua_rawset(L, ANCHORS);
}

/* A zeroed array that lasts until the call returns. */
static void *allocate(const horde_lua_value *value, size_t count, size_t size) {
    if (count > SIZE_MAX / size) {
        horde_lua_refuse(value, "the list is too long");
    }
    luaL_checkstack(value->L, LUA_MINSTACK, NULL);
    void *memory = memset(lua_newuserdata(value->L, count * size), 0, count * size);
    anchor(value->L);
    return memory;
}

static void read_text(const horde_lua_value *value, void *out) {
    horde_lua_read_text(value, out);
    lua_pushvalue(value->L, value->index);
    anchor(value->L);
}

/* Gives a value that is neither text nor a record in the form that horde_option_set takes. The baker checks ranges. */
static double read_number(const horde_lua_value *value, const horde_option *option) {
    float number = 0;
    switch (option->type) {
    case HORDE_OPTION_BOOL:
    case HORDE_OPTION_TRISTATE:
        horde_lua_check_type(value, LUA_TBOOLEAN);
        return lua_toboolean(value->L, value->index);
    case HORDE_OPTION_CHOICE:
        return horde_lua_choice(value, option->choices);
    case HORDE_OPTION_COUNT:
        return (double)horde_lua_whole(value, UINT32_MAX);
    case HORDE_OPTION_BYTES:
        return (double)horde_lua_whole(value, (uint64_t)1 << 53);
    case HORDE_OPTION_POSITIVE:
        horde_lua_read_positive(value, &number);
        return number;
    default:
        (option->range.least < 0 ? horde_lua_read_float : horde_lua_read_nonnegative)(value, &number);
        return number;
    }
}

static const char *lua_key(const horde_option *option) {
    return option->lua_key ? option->lua_key : option->key;
}

static void read_record(const horde_lua_value *table, const horde_option *options, const horde_lua_field *others,
                        void *record);

static void read_value(const horde_lua_value *value, const horde_option *option, char *out) {
    if (option->fields) {
        read_record(value, option->fields, &(horde_lua_field){0}, out);
        if (!*(char **)out) {
            horde_lua_refuse(value, "%s needs a %s", option->noun, option->fields->key);
        }
    } else if (option->type == HORDE_OPTION_CLIP && lua_type(value->L, value->index) == LUA_TNUMBER) {
        *(const char **)out = lua_pushfstring(value->L, "%d", (int)horde_lua_whole(value, INT32_MAX));
        anchor(value->L);
    } else if (horde_option_is_text(option)) {
        read_text(value, out);
    } else {
        horde_option_set(option, out, read_number(value, option));
    }
}

/* The value's context is the table that has its option. A value that is not a Lua table stands for a list of one. */
static void read_option(const horde_lua_value *value, void *field) {
    const horde_option *option = value->context;
    while (lua_key(option) != value->name) {
        option++;
    }
    if (!option->item_size) {
        read_value(value, option, field);
        return;
    }
    bool single = !lua_istable(value->L, value->index);
    horde_option_list *list = field;
    list->count = single ? 1 : horde_lua_length(value);
    list->items = allocate(value, list->count, option->item_size);
    for (size_t i = 0; i < list->count; i++) {
        horde_lua_value item = single ? *value : horde_lua_element(value, i);
        read_value(&item, option, list->items + i * option->item_size);
        lua_pop(value->L, single ? 0 : 1);
    }
}

/* `others` are further keys, which only Lua has; it ends with a NULL name. */
static void read_record(const horde_lua_value *table, const horde_option *options, const horde_lua_field *others,
                        void *record) {
    /* The longest table, and the three keys of read_options. */
    horde_lua_field fields[sizeof horde_bake_options / sizeof *horde_bake_options + 3] = {0}, *next = fields;
    for (const horde_option *option = options; option->type; option++) {
        if (option->key) {
            *next++ = (horde_lua_field){lua_key(option), read_option, option->offset};
        }
    }
    while (others->name) {
        *next++ = *others++;
    }
    horde_lua_value described = *table;
    described.context = (void *)options;
    horde_lua_options(&described, fields, record);
}

static void read_callback(const horde_lua_value *value, void *unused) {
    (void)unused;
    horde_lua_check_type(value, LUA_TFUNCTION);
    lua_pushvalue(value->L, value->index);
    lua_replace(value->L, strcmp(value->name, "on_message") == 0 ? ON_MESSAGE : ON_PROGRESS);
}

static void read_options(const horde_lua_value *value, horde_bake_settings *settings) {
    horde_bake_desc *desc = &settings->desc;
    desc->extras = &settings->extras;
    static const horde_lua_field others[] = {{"recipe", read_text, offsetof(horde_bake_desc, recipe)},
                                             {"on_message", read_callback, 0},
                                             {"on_progress", read_callback, 0},
                                             {0}};
    if (lua_istable(value->L, value->index)) {
        read_record(value, horde_bake_options, others, settings);
    } else if (lua_type(value->L, value->index) != LUA_TSTRING) {
        horde_lua_expected(value, "table or path");
    } else if (horde_is_recipe(lua_tostring(value->L, value->index))) {
        read_text(value, (void *)&desc->recipe);
    } else {
        const char **path = allocate(value, 1, sizeof *path);
        read_text(value, (void *)path);
        desc->inputs = (horde_names){path, 1};
    }
}

typedef struct bake_call {
    lua_State *L;
    horde_bake_settings settings;
    const char *text, *kind; /* the message to pass on, or NULL for progress */
    float done;
    bool failed; /* a callback's error is on top, and is raised once the baker has returned */
} bake_call;

/* Calls argument 1 with the message or progress in argument 2. It runs under lua_pcall, because even pushing a string
 * can raise an error, which must not jump out through the baker. */
static int call_back(lua_State *L) {
    const bake_call *self = lua_touserdata(L, 2);
    lua_pop(L, 1);
    if (self->text) {
        lua_pushstring(L, self->text);
        lua_pushstring(L, self->kind);
    } else {
        lua_pushnumber(L, self->done);
    }
    lua_call(L, lua_gettop(L) - 1, 0);
    return 0;
}

static void notify(bake_call *self, int callback) {
    if (!self->failed && !lua_isnil(self->L, callback)) {
        lua_pushvalue(self->L, CALL_BACK);
        lua_pushvalue(self->L, callback);
        lua_pushlightuserdata(self->L, self);
        self->failed = lua_pcall(self->L, 2, 0, 0) != 0;
    }
}

static void on_message(void *user, horde_bake_message kind, const char *text) {
    bake_call *self = user;
    self->text = text;
    self->kind = kind == HORDE_BAKE_WARNING ? "warning" : "note";
    notify(self, ON_MESSAGE);
}

static void on_progress(void *user, float done) {
    bake_call *self = user;
    self->text = NULL;
    self->done = done;
    notify(self, ON_PROGRESS);
}

static void prepare(lua_State *L, bake_call *self) {
    *self = (bake_call){.L = L, .settings.desc = {.on_message = on_message, .on_progress = on_progress, .user = self}};
    lua_settop(L, ANCHORS - 1);
    lua_newtable(L);
    lua_settop(L, ON_PROGRESS);
    lua_pushcfunction(L, call_back);
    lua_pushvalue(L, lua_upvalueindex(1));
    read_options(HORDE_LUA_ARGUMENT(1, "options"), &self->settings);
}

static int bake(lua_State *L) {
    lua_remove(L, 1); /* __call passes the module first */
    bake_call self;
    prepare(L, &self);
    horde_error error;
    horde_asset *asset = horde_bake(&self.settings.desc, &error);
    if (!self.failed) {
        horde_lua_require(L, asset, &error);
        lua_pushvalue(L, ADOPT);
        lua_pushlightuserdata(L, &asset);
        self.failed = lua_pcall(L, 1, 1, 0) != 0;
    }
    horde_asset_destroy(asset);
    return self.failed ? lua_error(L) : 1;
}

static int to_file(lua_State *L) {
    bake_call self;
    prepare(L, &self);
    horde_error error;
    horde_status status =
        horde_bake_to_file(&self.settings.desc, horde_lua_text(HORDE_LUA_ARGUMENT(2, "path")), &error);
    if (self.failed) {
        return lua_error(L);
    }
    horde_lua_require(L, status == HORDE_OK, &error);
    return 0;
}

static void set_function(lua_State *L, const char *name, lua_CFunction function) {
    lua_getfield(L, LUA_REGISTRYINDEX, HORDE_LUA_ADOPT);
    if (lua_isnil(L, -1)) {
        luaL_error(L, "horde.bake " HORDE_VERSION " needs the module horde of the same release");
    }
    lua_pushcclosure(L, function, 1);
    lua_setfield(L, -2, name);
}

int luaopen_horde_bake(lua_State *L) {
    lua_getglobal(L, "require");
    lua_pushliteral(L, "horde");
    lua_call(L, 1, 0);
    lua_newtable(L);
    set_function(L, "to_file", to_file);
    lua_newtable(L);
    set_function(L, "__call", bake);
    lua_setmetatable(L, -2);
    return 1;
}

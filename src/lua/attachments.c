/* Attachments, and the ring of crowds that they have joined. */
#include "lua/crowd.h"
#include "lua/results.h"

#include <stdlib.h>
#include <string.h>

#define CROWDS "horde.crowds"

/* Pushes a weak table of each crowd's userdata, by the address of its horde_crowd. */
static void push_crowds(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, CROWDS);
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        horde_lua_push_weak_table(L, "v");
        lua_pushvalue(L, -1);
        lua_setfield(L, LUA_REGISTRYINDEX, CROWDS);
    }
}

void horde_lua_register_crowd(lua_State *L, horde_crowd *crowd) {
    push_crowds(L);
    lua_pushlightuserdata(L, crowd);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

void horde_lua_join(horde_lua_crowd *parent, horde_lua_crowd *child) {
    for (const horde_lua_crowd *each = parent; each != child;) {
        each = each->joined;
        if (each == parent) {
            /* Swapping one link of each makes two rings one. */
            horde_lua_crowd *after = parent->joined;
            parent->joined = child->joined;
            child->joined = after;
            return;
        }
    }
}

void horde_lua_leave_ring(horde_lua_crowd *crowd) {
    horde_lua_crowd *before = crowd;
    while (before->joined != crowd) {
        before = before->joined;
    }
    before->joined = crowd->joined;
    before->revision += crowd->revision + 1; /* the ring's total must still go up */
}

uint64_t horde_lua_ring_revision(const horde_lua_crowd *crowd) {
    uint64_t total = crowd->revision;
    for (const horde_lua_crowd *each = crowd->joined; each != crowd; each = each->joined) {
        total += each->revision;
    }
    return total;
}

void horde_lua_lock_ring(horde_lua_crowd *crowd) {
    crowd->filtering = true;
    for (horde_lua_crowd *each = crowd->joined; each != crowd; each = each->joined) {
        each->filtering = true;
        horde_lua_retain(each);
    }
}

void horde_lua_unlock_ring(horde_lua_crowd *crowd) {
    crowd->filtering = false;
    for (horde_lua_crowd *each = crowd->joined, *next; each != crowd; each = next) {
        next = each->joined;
        each->filtering = false;
        horde_lua_release(each);
    }
}

void horde_lua_free_children(lua_State *L, const horde_lua_crowd *crowd) {
    size_t count = crowd->joined == crowd ? 0 : horde_crowd_list(crowd->crowd, NULL, 0);
    if (count == 0) {
        return;
    }
    horde_error error;
    horde_id *ids = malloc(count * sizeof *ids);
    if (!ids) {
        luaL_error(L, "out of memory");
    }
    horde_crowd_list(crowd->crowd, ids, count);
    horde_status status = horde_crowd_remove_many(crowd->crowd, ids, count, &error);
    free(ids);
    horde_lua_require(L, status == HORDE_OK, &error);
}

static horde_lua_crowd *check_child_crowd(lua_State *L) {
    const horde_lua_value *value = HORDE_LUA_ARGUMENT(4, "child_crowd");
    horde_lua_crowd *children = horde_lua_check(value, &horde_lua_crowd_class);
    horde_lua_use_crowd(value, children, HORDE_LUA_CHANGE);
    return children;
}

static void attach_ids(lua_State *L, horde_lua_crowd *self, const horde_id *ids, size_t count,
                       horde_lua_crowd *children, const horde_id *child_ids) {
    uint32_t socket = horde_lua_socket(HORDE_LUA_ARGUMENT(3, "socket"), self->asset);
    HORDE_LUA_TRY(L, horde_crowd_attach_many, self->crowd, ids, count, socket, children->crowd, child_ids);
    horde_lua_join(self, children);
}

static int attach(lua_State *L) {
    horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_CHANGE);
    horde_id id = horde_lua_id(HORDE_LUA_ARGUMENT(2, "id"), self);
    horde_lua_crowd *children = check_child_crowd(L);
    horde_id child = horde_lua_id(HORDE_LUA_ARGUMENT(5, "child"), children);
    attach_ids(L, self, &id, 1, children, &child);
    return 0;
}

static int attach_many(lua_State *L) {
    horde_lua_call *call = horde_lua_begin_crowd(L, 5, HORDE_LUA_CHANGE);
    size_t count = 0, child_count = 0;
    const horde_id *ids = horde_lua_ids(HORDE_LUA_ARGUMENT(2, "ids"), call, &count);
    horde_lua_crowd *children = check_child_crowd(L);
    const horde_lua_value *list = HORDE_LUA_ARGUMENT(5, "children");
    const horde_id *child_ids = horde_lua_ids_in(list, children, call, &child_count);
    if (child_count != count) {
        horde_lua_refuse(list, "one for each of the %lu ids expected, got %lu", (unsigned long)count,
                         (unsigned long)child_count);
    }
    attach_ids(L, call->pinned, ids, count, children, child_ids);
    return horde_lua_end(L, call, 0);
}

static int detach(lua_State *L) {
    const horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_CHANGE);
    HORDE_LUA_TRY(L, horde_crowd_detach, self->crowd, horde_lua_id(HORDE_LUA_ARGUMENT(2, "id"), self));
    return 0;
}

static int detach_many(lua_State *L) {
    horde_lua_call *call = horde_lua_begin_crowd(L, 2, HORDE_LUA_CHANGE);
    const horde_lua_crowd *self = call->pinned;
    size_t count = 0;
    const horde_id *ids = horde_lua_ids(HORDE_LUA_ARGUMENT(2, "ids"), call, &count);
    HORDE_LUA_TRY(L, horde_crowd_detach_many, self->crowd, ids, count);
    return horde_lua_end(L, call, 0);
}

static int get_attachment(lua_State *L) {
    const horde_lua_crowd *self = horde_lua_self(L, HORDE_LUA_READ);
    horde_id id = horde_lua_id(HORDE_LUA_ARGUMENT(2, "id"), self);
    horde_lua_check_out(L, 3);
    lua_settop(L, 3);
    horde_attachment attachment;
    HORDE_LUA_TRY(L, horde_crowd_get_attachment, self->crowd, id, &attachment);
    push_crowds(L);
    lua_pushlightuserdata(L, attachment.crowd);
    lua_rawget(L, -2);
    if (lua_isnil(L, -1)) {
        return 1; /* it has no parent, or one that is being collected */
    }
    horde_lua_push_whole(L, attachment.id);
    horde_lua_push_name(L, lua_gettop(L) - 1, HORDE_NAME_SOCKET, attachment.socket);
    if (lua_isnil(L, 3)) {
        return 3;
    }
    float offset[sizeof attachment.offset / sizeof(float)];
    memcpy(offset, &attachment.offset, sizeof offset);
    return 3 + horde_lua_return_floats(L, 3, offset, sizeof offset / sizeof *offset);
}

const luaL_Reg horde_lua_attachment_methods[] = {
    {"attach", attach},           {"attach_many", attach_many},       {"detach", detach},
    {"detach_many", detach_many}, {"get_attachment", get_attachment}, {0},
};

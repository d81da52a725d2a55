/* Camera matrices, for hosts that have no matrix library. */
#include "lua/drawing.h"
#include "lua/results.h"

#include <cglm/cglm.h>
#include <string.h>

static int return_matrix(lua_State *L, int out, mat4 matrix, const char *fault) {
    float floats[16];
    for (int i = 0; i < 16; i++) {
        floats[i] = matrix[i / 4][i % 4];
        if (!isfinite(floats[i])) {
            return luaL_error(L, "%s", fault);
        }
    }
    return horde_lua_return_floats(L, out, floats, 16);
}

static int look_at(lua_State *L) {
    vec3 eye, target, forward, side, up = {0, 1, 0};
    horde_lua_read_vector(HORDE_LUA_ARGUMENT(1, "eye"), eye);
    horde_lua_read_vector(HORDE_LUA_ARGUMENT(2, "target"), target);
    glm_vec3_sub(target, eye, forward);
    if (!lua_isnoneornil(L, 3)) {
        horde_lua_read_vector(HORDE_LUA_ARGUMENT(3, "up"), up);
    } else if (forward[0] == 0 && forward[2] == 0) {
        glm_vec3_copy((vec3){0, 0, -1}, up);
    }
    glm_vec3_cross(forward, up, side);
    if (glm_vec3_norm(side) == 0) {
        horde_lua_refuse(HORDE_LUA_ARGUMENT(2, "target"), "it is at the eye, or straight along `up` from it");
    }
    mat4 matrix;
    glm_lookat(eye, target, up, matrix);
    return return_matrix(L, 4, matrix, "the eye is too far away");
}

static int perspective(lua_State *L) {
    static const char *const names[] = {"field_of_view", "aspect", "near", "far"};
    float values[4];
    for (int i = 0; i < 4; i++) {
        horde_lua_read_positive(HORDE_LUA_ARGUMENT(i + 1, names[i]), &values[i]);
    }
    if (values[0] >= 180) {
        horde_lua_refuse(HORDE_LUA_ARGUMENT(1, names[0]), "less than 180 degrees expected, got %g", values[0]);
    }
    mat4 matrix;
    glm_perspective(glm_rad(values[0]), values[1], values[2], values[3], matrix);
    return return_matrix(L, 5, matrix, "near and far must differ");
}

static int orthographic(lua_State *L) {
    static const char *const names[] = {"left", "right", "bottom", "top", "near", "far"};
    float sides[6];
    for (int i = 0; i < 6; i++) {
        sides[i] = horde_lua_float(HORDE_LUA_ARGUMENT(i + 1, names[i]));
    }
    mat4 matrix;
    glm_ortho(sides[0], sides[1], sides[2], sides[3], sides[4], sides[5], matrix);
    return return_matrix(L, 7, matrix, "left and right, bottom and top, and near and far must differ");
}

static void product_of(const float a[16], const float b[16], mat4 product) {
    mat4 left, right;
    memcpy(left, a, sizeof left);
    memcpy(right, b, sizeof right);
    glm_mat4_mul(left, right, product);
}

static int multiply(lua_State *L) {
    float a[16], b[16];
    horde_lua_read_matrix(HORDE_LUA_ARGUMENT(1, "a"), a);
    horde_lua_read_matrix(HORDE_LUA_ARGUMENT(2, "b"), b);
    mat4 product;
    product_of(a, b, product);
    return return_matrix(L, 3, product, "the product is too large");
}

static void unproject(mat4 inverse, float x, float y, float depth, vec3 point) {
    vec4 result;
    glm_mat4_mulv(inverse, (vec4){2 * x - 1, 1 - 2 * y, depth, 1}, result);
    glm_vec3_divs(result, result[3], point);
}

static int ray(lua_State *L) {
    const horde_lua_value *value = HORDE_LUA_ARGUMENT(1, "camera");
    horde_lua_camera read;
    horde_lua_read_camera(value, &read);
    horde_camera camera = read.camera;
    float x = horde_lua_float(HORDE_LUA_ARGUMENT(2, "x")), y = horde_lua_float(HORDE_LUA_ARGUMENT(3, "y"));
    mat4 to_clip, to_eye, inverse;
    /* Unproject in view space: in world space, far from the origin, the two points could round to one. */
    memcpy(to_clip, camera.projection, sizeof to_clip);
    memcpy(to_eye, camera.view, sizeof to_eye);
    glm_mat4_inv(to_clip, inverse);
    vec3 origin, direction;
    unproject(inverse, x, y, -1, origin);
    unproject(inverse, x, y, 0, direction);
    glm_vec3_sub(direction, origin, direction);
    glm_mat4_inv(to_eye, inverse);
    glm_mat4_mulv3(inverse, origin, 1, origin);
    glm_mat4_mulv3(inverse, direction, 0, direction);
    glm_vec3_add(origin, camera.origin, origin);
    glm_vec3_normalize(direction);
    if (!glm_vec3_isvalid(origin) || !glm_vec3_isvalid(direction)) {
        horde_lua_refuse(value, "its matrices have no inverse");
    }
    horde_lua_push_floats(L, origin, 3);
    return 3 + horde_lua_push_floats(L, direction, 3);
}

static int project(lua_State *L) {
    static const char *const names[] = {"x", "y", "z"};
    horde_lua_camera read;
    horde_lua_read_camera(HORDE_LUA_ARGUMENT(1, "camera"), &read);
    horde_camera camera = read.camera;
    vec4 point = {0, 0, 0, 1}, clip;
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = horde_lua_float(HORDE_LUA_ARGUMENT(axis + 2, names[axis])) - camera.origin[axis];
    }
    mat4 matrix;
    product_of(camera.projection, camera.view, matrix);
    glm_mat4_mulv(matrix, point, clip);
    if (clip[3] <= 0) {
        lua_pushnil(L);
        return 1;
    }
    return horde_lua_push_floats(L, (float[]){(1 + clip[0] / clip[3]) / 2, (1 - clip[1] / clip[3]) / 2}, 2);
}

void horde_lua_open_matrices(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"look_at", look_at},
        {"perspective", perspective},
        {"orthographic", orthographic},
        {"multiply", multiply},
        {"ray", ray},
        {"project", project},
        {0},
    };
    luaL_setfuncs(L, functions, 0);
}

#include "mesh.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(bool condition, const char *complaint) {
    if (!condition) {
        fprintf(stderr, "make-zombie: %s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

static vec3s linear_color(uint32_t srgb) {
    vec3s color;
    for (int channel = 0; channel < 3; channel++) {
        color.raw[channel] = powf((float)(srgb >> (16 - 8 * channel) & 0xff) / 255, 2.2f);
    }
    return color;
}

/* From 0 to 1, and the same on every machine. */
static float noise(int seed) {
    uint32_t bits = (uint32_t)seed * 2654435761U;
    bits = (bits ^ bits >> 15) * 2246822519U;
    return (float)(bits >> 24) / 255;
}

void mesh_begin(mesh *body, int piece, int material) {
    body->current = (part){piece, material};
}

static int add_vertex(mesh *body, body_side side, point source) {
    require(body->vertex_count < MAX_VERTICES, "too many vertices");
    int vertex = body->vertex_count++;
    int own_joint = joint_on(side, source.joint);
    body->positions[vertex] = (vec3s){{source.x * outward(side), source.y, source.z}};
    body->colors[vertex] = linear_color(source.color);
    body->uvs[vertex] = (vec2s){{0.25f, 0.5f}};
    body->joints[vertex][0] = (uint8_t)own_joint;
    body->joints[vertex][1] = (uint8_t)(source.parent_weight > 0 ? skeleton[own_joint].parent : 0);
    body->weights[vertex][0] = 1 - source.parent_weight;
    body->weights[vertex][1] = source.parent_weight;
    body->parts[vertex] = body->current;
    return vertex;
}

static void add_triangle(mesh *body, body_side side, int first, int second, int third) {
    if (first == second || second == third || third == first) {
        return;
    }
    require(body->index_count + 3 <= MAX_INDICES, "too many triangles");
    body->indices[body->index_count++] = (uint16_t)first;
    body->indices[body->index_count++] = (uint16_t)(side == LEFT ? second : third);
    body->indices[body->index_count++] = (uint16_t)(side == LEFT ? third : second);
}

/* Returns how many vertices it took. */
static int add_ring(mesh *body, body_side side, int corners, const ring *section) {
    int count = section->half_width > 0 ? corners : 1;
    for (int corner = 0; corner < count; corner++) {
        float angle = 2 * GLM_PIf * ((float)corner + 0.5f) / (float)corners;
        point vertex = section->center;
        vertex.x += section->half_width * sinf(angle);
        vertex.z += section->half_depth * cosf(angle);
        vertex.y -= section->tatters * (0.6f * (float)(corner % 2) + 0.4f * noise(body->vertex_count));
        add_vertex(body, side, vertex);
    }
    return count;
}

void mesh_add_tube(mesh *body, body_side side, int corners, const ring *rings, int ring_count) {
    int upper = body->vertex_count;
    int upper_count = add_ring(body, side, corners, &rings[0]);
    for (int i = 1; i < ring_count; i++) {
        int lower = body->vertex_count;
        int lower_count = add_ring(body, side, corners, &rings[i]);
        for (int corner = 0; corner < corners; corner++) {
            int above = upper + corner % upper_count, above_next = upper + (corner + 1) % upper_count;
            int below = lower + corner % lower_count, below_next = lower + (corner + 1) % lower_count;
            add_triangle(body, side, above, below, below_next);
            add_triangle(body, side, above, below_next, above_next);
        }
        upper = lower;
        upper_count = lower_count;
    }
}

static void add_faces(mesh *body, body_side side, patch shape, const int *vertices) {
    for (int i = 0; i < shape.face_count; i++) {
        const int *face = shape.faces[i];
        add_triangle(body, side, vertices[face[0]], vertices[face[1]], vertices[face[2]]);
    }
}

void mesh_add_patch(mesh *body, body_side side, patch shape) {
    int vertices[MAX_VERTICES] = {0};
    for (int i = 0; i < shape.point_count; i++) {
        vertices[i] = add_vertex(body, side, shape.points[i]);
    }
    add_faces(body, side, shape, vertices);
}

void mesh_add_box(mesh *body, point center, float half_x, float half_y, float half_z) {
    static const int faces[][3] = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4},
                                   {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
    point corners[8];
    for (int i = 0; i < COUNT(corners); i++) {
        corners[i] = center;
        corners[i].x += i & 1 ? half_x : -half_x;
        corners[i].y += i & 2 ? half_y : -half_y;
        corners[i].z += i & 4 ? half_z : -half_z;
    }
    mesh_add_patch(body, LEFT, PATCH(corners, faces));
}

void mesh_add_symmetric(mesh *body, patch half) {
    int left = body->vertex_count;
    mesh_add_patch(body, LEFT, half);
    int vertices[MAX_VERTICES] = {0};
    for (int i = 0; i < half.point_count; i++) {
        vertices[i] = half.points[i].x == 0 ? left + i : add_vertex(body, RIGHT, half.points[i]);
    }
    add_faces(body, RIGHT, half, vertices);
}

/* How far from Z = 0 the surface is, on the side that `facing` names. */
static float surface_depth(mesh *body, float facing, float x, float y) {
    float depth = 0;
    for (int i = 0; i < body->index_count; i += 3) {
        const uint16_t *face = &body->indices[i];
        float distance = 0;
        if (glm_ray_triangle((vec3){x, y, 0}, (vec3){0, 0, facing}, body->positions[face[0]].raw,
                             body->positions[face[1]].raw, body->positions[face[2]].raw, &distance)) {
            depth = fmaxf(depth, distance);
        }
    }
    return depth;
}

void mesh_add_decal(mesh *body, float facing, patch shape) {
    int vertices[MAX_VERTICES] = {0};
    for (int i = 0; i < shape.point_count; i++) {
        point laid = shape.points[i];
        laid.x *= facing;
        laid.z = facing * (laid.z + surface_depth(body, facing, laid.x, laid.y));
        vertices[i] = add_vertex(body, LEFT, laid);
    }
    add_faces(body, LEFT, shape, vertices);
}

void mesh_stain(mesh *body, int first, point center, float radius) {
    for (int i = first; i < body->vertex_count; i++) {
        float distance = glms_vec3_distance(body->positions[i], (vec3s){{center.x, center.y, center.z}});
        float strength = 1 - glm_smoothstep(radius / 2, radius, distance);
        body->colors[i] = glms_vec3_lerp(body->colors[i], linear_color(center.color), strength);
    }
}

void mesh_make_glow(mesh *body, int first) {
    for (int i = first; i < body->vertex_count; i++) {
        body->uvs[i].x = 0.75f;
    }
}

static uint16_t copy_vertex(const mesh *from, int vertex, mesh *to) {
    require(to->vertex_count < MAX_VERTICES, "too many vertices");
    int copy = to->vertex_count++;
    to->positions[copy] = from->positions[vertex];
    to->normals[copy] = from->normals[vertex];
    to->colors[copy] = from->colors[vertex];
    to->uvs[copy] = from->uvs[vertex];
    to->parts[copy] = from->parts[vertex];
    memcpy(to->joints[copy], from->joints[vertex], sizeof *to->joints);
    memcpy(to->weights[copy], from->weights[vertex], sizeof *to->weights);
    return (uint16_t)copy;
}

void mesh_make_faceted(mesh *body) {
    const mesh smooth = *body;
    body->vertex_count = 0;
    for (int i = 0; i < body->index_count; i++) {
        body->indices[i] = copy_vertex(&smooth, smooth.indices[i], body);
    }
}

static bool is_in(const mesh *body, int vertex, part wanted) {
    return body->parts[vertex].piece == wanted.piece && body->parts[vertex].material == wanted.material;
}

void mesh_extract(const mesh *body, part wanted, mesh *out) {
    uint16_t copies[MAX_VERTICES] = {0};
    for (int i = 0; i < body->vertex_count; i++) {
        copies[i] = is_in(body, i, wanted) ? copy_vertex(body, i, out) : 0;
    }
    for (int i = 0; i < body->index_count; i++) {
        if (is_in(body, body->indices[i], wanted)) {
            out->indices[out->index_count++] = copies[body->indices[i]];
        }
    }
}

void mesh_finish(mesh *body) {
    for (int i = 0; i < body->index_count; i++) {
        const uint16_t *face = &body->indices[i - i % 3];
        int vertex = body->indices[i];
        vec3s to_next = glms_vec3_sub(body->positions[face[(i + 1) % 3]], body->positions[vertex]);
        vec3s to_last = glms_vec3_sub(body->positions[face[(i + 2) % 3]], body->positions[vertex]);
        vec3s normal = glms_vec3_scale_as(glms_vec3_cross(to_next, to_last), glms_vec3_angle(to_next, to_last));
        body->normals[vertex] = glms_vec3_add(body->normals[vertex], normal);
    }
    for (int i = 0; i < body->vertex_count; i++) {
        body->normals[i] = glms_vec3_normalize(body->normals[i]);
        body->colors[i] = glms_vec3_scale(body->colors[i], 1 - 0.2f * noise(i));
    }
}

#include "ruler.h"

#include <cglm/cglm.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A complete binary tree with the root at 1; the leaves are the nodes from `leaf_count` on. */
typedef struct ruler_node {
    vec3 box[2];
    uint32_t triangle;
    float key;
} ruler_node;

void *ruler_allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

static uint32_t leaf_count(const ruler_mesh *mesh) {
    uint32_t count = 1;
    while (count < mesh->count) {
        count *= 2;
    }
    return count;
}

ruler_mesh ruler_mesh_create(uint32_t count) {
    ruler_mesh mesh = {.count = count};
    mesh.corners = ruler_allocate(count, sizeof *mesh.corners);
    mesh.double_sided = ruler_allocate(count, sizeof *mesh.double_sided);
    mesh.seen = ruler_allocate(count, sizeof *mesh.seen);
    mesh.running_area = ruler_allocate(count, sizeof *mesh.running_area);
    mesh.nodes = ruler_allocate(2 * (size_t)leaf_count(&mesh), sizeof *mesh.nodes);
    return mesh;
}

void ruler_mesh_destroy(ruler_mesh *mesh) {
    free(mesh->corners);
    free(mesh->double_sided);
    free(mesh->seen);
    free(mesh->running_area);
    free(mesh->nodes);
}

static float *corner_of(const ruler_mesh *mesh, uint32_t triangle, int corner) {
    return (float *)mesh->positions[mesh->corners[triangle][corner % 3]];
}

static void normal_of(const ruler_mesh *mesh, uint32_t triangle, vec3 normal) {
    vec3 ab, ac;
    glm_vec3_sub(corner_of(mesh, triangle, 1), corner_of(mesh, triangle, 0), ab);
    glm_vec3_sub(corner_of(mesh, triangle, 2), corner_of(mesh, triangle, 0), ac);
    glm_vec3_cross(ab, ac, normal);
}

static void grow(vec3 box[2], float *point) {
    glm_vec3_minv(box[0], point, box[0]);
    glm_vec3_maxv(box[1], point, box[1]);
}

static int by_key(const void *a, const void *b) {
    float first = ((const ruler_node *)a)->key, second = ((const ruler_node *)b)->key;
    return (first > second) - (first < second);
}

static void sort_leaves(const ruler_mesh *mesh, ruler_node *leaves, uint32_t count) {
    vec3 box[2], sides;
    glm_aabb_invalidate(box);
    for (uint32_t i = 0; i < count; i++) {
        grow(box, corner_of(mesh, leaves[i].triangle, 0));
    }
    glm_vec3_sub(box[1], box[0], sides);
    int axis = sides[0] == glm_vec3_max(sides) ? 0 : sides[1] > sides[2] ? 1 : 2;
    for (uint32_t i = 0; i < count; i++) {
        leaves[i].key = corner_of(mesh, leaves[i].triangle, 0)[axis] + corner_of(mesh, leaves[i].triangle, 1)[axis];
    }
    qsort(leaves, count, sizeof *leaves, by_key);
}

void ruler_mesh_pose(ruler_mesh *mesh, const float *positions) {
    bool is_first = !mesh->positions;
    uint32_t width = leaf_count(mesh);
    ruler_node *leaves = &mesh->nodes[width];
    mesh->positions = (const float(*)[3])positions;
    for (uint32_t i = 0; i < mesh->count; i++) {
        vec3 normal;
        normal_of(mesh, i, normal);
        mesh->running_area[i + 1] = mesh->running_area[i] + glm_vec3_norm(normal);
        leaves[i].triangle = is_first ? i : leaves[i].triangle;
    }
    for (uint32_t run = width; run > 2 && is_first; run /= 2) {
        for (uint32_t first = 0; first < mesh->count; first += run) {
            sort_leaves(mesh, &leaves[first], mesh->count - first < run ? mesh->count - first : run);
        }
    }
    for (uint32_t index = 2 * width - 1; index > 0; index--) {
        ruler_node *node = &mesh->nodes[index];
        glm_aabb_invalidate(node->box);
        if (index < width) {
            glm_aabb_merge(mesh->nodes[2 * index].box, mesh->nodes[2 * index + 1].box, node->box);
        }
        for (int corner = 0; corner < 3 && index >= width && index - width < mesh->count; corner++) {
            grow(node->box, corner_of(mesh, node->triangle, corner));
        }
    }
}

static float squared_to_triangle(const ruler_mesh *mesh, uint32_t triangle, vec3 point) {
    vec3 normal, edge, offset, inward;
    normal_of(mesh, triangle, normal);
    float least = INFINITY;
    bool above = true;
    for (int i = 0; i < 3; i++) {
        glm_vec3_sub(corner_of(mesh, triangle, i + 1), corner_of(mesh, triangle, i), edge);
        glm_vec3_sub(point, corner_of(mesh, triangle, i), offset);
        glm_vec3_cross(normal, edge, inward);
        above = above && glm_vec3_dot(inward, offset) > 0;
        glm_vec3_scale(edge, glm_clamp_zo(glm_vec3_dot(offset, edge) / (glm_vec3_norm2(edge) + FLT_MIN)), edge);
        least = glm_min(least, glm_vec3_distance2(offset, edge));
    }
    float height = glm_vec3_dot(offset, normal);
    return above ? glm_min(least, height * height / glm_vec3_norm2(normal)) : least;
}

static float squared_to_box(const ruler_node *node, const float *point) {
    float sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        float gap = glm_max(glm_max(node->box[0][axis] - point[axis], point[axis] - node->box[1][axis]), 0);
        sum += gap * gap;
    }
    return sum;
}

static double distance_to(const ruler_mesh *mesh, vec3 point) {
    uint32_t stack[64] = {1}, width = leaf_count(mesh);
    float least = FLT_MAX;
    for (uint32_t depth = 1; depth > 0;) {
        uint32_t index = stack[--depth];
        if (squared_to_box(&mesh->nodes[index], point) >= least) {
            continue;
        }
        if (index >= width) {
            least = glm_min(least, squared_to_triangle(mesh, mesh->nodes[index].triangle, point));
            continue;
        }
        const ruler_node *children = &mesh->nodes[2 * index];
        uint32_t nearer = 2 * index + (squared_to_box(&children[1], point) < squared_to_box(&children[0], point));
        stack[depth++] = nearer ^ 1;
        stack[depth++] = nearer;
    }
    return sqrt((double)least);
}

static double fraction(double value) {
    return value - floor(value);
}

/* By the generalised winding number: the solid angles of the triangles (Van Oosterom and Strackee, 1983) sum to a whole
 * sphere inside a closed surface, and to nothing outside. */
static bool is_inside(const ruler_mesh *mesh, float *point) {
    float half_angles = 0;
    for (uint32_t triangle = 0; triangle < mesh->count; triangle++) {
        vec3 to[3], normal;
        for (int i = 0; i < 3; i++) {
            glm_vec3_sub(corner_of(mesh, triangle, i), point, to[i]);
            glm_vec3_normalize(to[i]);
        }
        glm_vec3_cross(to[1], to[2], normal);
        half_angles += atan2f(glm_vec3_dot(to[0], normal),
                              1 + glm_vec3_dot(to[0], to[1]) + glm_vec3_dot(to[1], to[2]) + glm_vec3_dot(to[2], to[0]));
    }
    return half_angles > GLM_PIf;
}

static void record(ruler_result *result, double distance, bool seen) {
    result->largest = fmax(result->largest, distance);
    result->largest_seen = fmax(result->largest_seen, seen ? distance : 0);
}

static void measure_one_way(const ruler_mesh *from, const ruler_mesh *to, bool from_level, uint32_t samples,
                            uint32_t seed, ruler_result *result) {
    uint32_t highest = 0;
    for (uint32_t corner = 0; corner < 3 * from->count; corner++) {
        highest = from->corners[corner / 3][corner % 3] > highest ? from->corners[corner / 3][corner % 3] : highest;
    }
    double *known = ruler_allocate(highest, sizeof *known); /* 1 more than a vertex's distance */
    for (uint32_t corner = 0; corner < 3 * from->count; corner++) {
        uint32_t vertex = from->corners[corner / 3][corner % 3];
        known[vertex] = known[vertex] > 0 ? known[vertex] : 1 + distance_to(to, (float *)from->positions[vertex]);
        record(result, known[vertex] - 1, from_level || from->seen[corner / 3]);
    }
    free(known);
    for (uint32_t i = 0, triangle = 0; i < samples; i++) {
        double number = (double)seed * samples + i;
        while (from->running_area[triangle + 1] <
               from->running_area[from->count] * (i + fraction(number * 0.618034)) / samples) {
            triangle++;
        }
        float root = (float)sqrt(fraction(number * 0.754877666));
        vec3 point;
        glm_vec3_lerp(corner_of(from, triangle, 1), corner_of(from, triangle, 2), (float)fraction(number * 0.569840291),
                      point);
        glm_vec3_lerp(corner_of(from, triangle, 0), point, root, point);
        double distance = distance_to(to, point);
        record(result, distance,
               from_level ? distance > result->largest_seen && !is_inside(to, point) : from->seen[triangle]);
        result->sum += distance;
        result->sample_count++;
    }
}

void ruler_compare(const ruler_mesh *full, const ruler_mesh *level, uint32_t samples, uint32_t seed,
                   ruler_result *result) {
    measure_one_way(full, level, false, samples, seed, result);
    measure_one_way(level, full, true, samples, seed, result);
}

ruler_camera ruler_aim(const ruler_mesh *mesh, uint32_t number) {
    float height = (float)(fraction(0.5 + number * 0.754877666) * 1.98 - 0.99), radius = sqrtf(1 - height * height);
    float angle = (float)fraction(number * 0.569840291) * 2 * GLM_PIf;
    ruler_camera camera = {.axes[2] = {radius * sinf(angle), height, radius * cosf(angle)}};
    glm_vec3_crossn(GLM_YUP, camera.axes[2], camera.axes[0]);
    glm_vec3_cross(camera.axes[2], camera.axes[0], camera.axes[1]);
    glm_aabb_center(mesh->nodes[1].box, camera.centre);
    camera.scale = (RULER_PICTURE_SIZE - 2) / (glm_aabb_size(mesh->nodes[1].box) + FLT_EPSILON);
    return camera;
}

static float side(const float *a, const float *b, const float *point) {
    return (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0]);
}

static void draw_triangle(const ruler_mesh *mesh, uint32_t triangle, const ruler_camera *camera, ruler_pixel *pixels) {
    vec3 seen[3], box[2];
    glm_aabb_invalidate(box);
    for (int i = 0; i < 3; i++) {
        vec3 offset;
        glm_vec3_sub(corner_of(mesh, triangle, i), (float *)camera->centre, offset);
        for (int axis = 0; axis < 3; axis++) {
            seen[i][axis] =
                glm_vec3_dot(offset, (float *)camera->axes[axis]) * camera->scale + RULER_PICTURE_SIZE / 2.0f;
        }
        grow(box, seen[i]);
    }
    float area = side(seen[0], seen[1], seen[2]);
    if (area == 0 || (area < 0 && !mesh->double_sided[triangle])) {
        return;
    }
    for (int y = (int)box[0][1]; y <= (int)box[1][1]; y++) {
        for (int x = (int)box[0][0]; x <= (int)box[1][0]; x++) {
            vec2 centre = {(float)x + 0.5f, (float)y + 0.5f};
            ruler_pixel pixel = {.triangle = triangle};
            for (int i = 0; i < 3; i++) {
                pixel.weights[i] = side(seen[(i + 1) % 3], seen[(i + 2) % 3], centre) / area;
                pixel.depth -= pixel.weights[i] * seen[i][2];
            }
            if (glm_vec3_min(pixel.weights) >= 0 && pixel.depth < pixels[y * RULER_PICTURE_SIZE + x].depth) {
                pixels[y * RULER_PICTURE_SIZE + x] = pixel;
            }
        }
    }
}

uint32_t ruler_draw(ruler_mesh *mesh, const ruler_camera *camera, ruler_pixel *pixels) {
    uint32_t covered = 0;
    for (int i = 0; i < RULER_PICTURE_SIZE * RULER_PICTURE_SIZE; i++) {
        pixels[i] = (ruler_pixel){.depth = INFINITY, .triangle = UINT32_MAX};
    }
    for (uint32_t triangle = 0; triangle < mesh->count; triangle++) {
        draw_triangle(mesh, triangle, camera, pixels);
    }
    for (int i = 0; i < RULER_PICTURE_SIZE * RULER_PICTURE_SIZE; i++) {
        if (pixels[i].triangle != UINT32_MAX) {
            mesh->seen[pixels[i].triangle] = true;
            covered++;
        }
    }
    return covered;
}

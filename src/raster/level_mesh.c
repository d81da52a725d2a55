/* Gathers a mesh level for the rasteriser. */
#include "base/host.h"
#include "raster/canvas.h"

static void list_triangles(horde_level_mesh *mesh, const horde_level *level) {
    const horde_asset_info *info = mesh->info;
    for (uint32_t i = 0, triangle = 0; i < level->part_count; i++) {
        const horde_part *part = &info->parts[level->first_part + i];
        const horde_material *material = &info->materials[part->material];
        for (uint32_t first = 0; first < part->index_count; first += 3, triangle++) {
            const uint32_t *indices = &info->indices[part->first_index + first];
            mesh->sources[triangle] = (horde_triangle_source){material, indices};
            mesh->triangles[triangle].flags = material->flags;
            for (int corner = 0; corner < 3; corner++) {
                mesh->triangles[triangle].points[corner] = info->vertices[indices[corner]].animated;
            }
        }
    }
}

/* Numbers the animated vertices in use, and rewrites the triangles' corners to those numbers. */
static bool number_points(horde_level_mesh *mesh, uint32_t *point_of, const horde_host *host) {
    for (uint32_t i = 0; i < mesh->triangle_count * 3; i++) {
        uint32_t *used = &point_of[mesh->triangles[i / 3].points[i % 3]];
        mesh->point_count += !*used;
        *used = 1;
    }
    mesh->points = horde_allocate(host, mesh->point_count, sizeof *mesh->points);
    if (!mesh->points) {
        return false;
    }
    for (uint32_t vertex = 0, point = 0; vertex < mesh->info->animated_vertex_count; vertex++) {
        if (point_of[vertex]) {
            mesh->points[point] = vertex;
            point_of[vertex] = point++;
        }
    }
    for (uint32_t i = 0; i < mesh->triangle_count * 3; i++) {
        uint32_t *point = &mesh->triangles[i / 3].points[i % 3];
        *point = point_of[*point];
    }
    return true;
}

bool horde_level_mesh_build(horde_level_mesh *mesh, const horde_asset_info *info, uint32_t level,
                            const horde_host *host) {
    *mesh = (horde_level_mesh){
        .info = info, .level = &info->levels[level], .triangle_count = info->levels[level].triangle_count};
    mesh->triangles = horde_allocate(host, mesh->triangle_count, sizeof *mesh->triangles);
    mesh->sources = horde_allocate(host, mesh->triangle_count, sizeof *mesh->sources);
    if (!mesh->triangles || !mesh->sources) {
        return false;
    }
    list_triangles(mesh, &info->levels[level]);
    uint32_t *point_of = horde_allocate(host, info->animated_vertex_count, sizeof *point_of);
    bool built = point_of && number_points(mesh, point_of, host);
    horde_free(host, point_of, info->animated_vertex_count, sizeof *point_of);
    return built;
}

void horde_level_mesh_free(horde_level_mesh *mesh, const horde_host *host) {
    horde_free(host, mesh->points, mesh->point_count, sizeof *mesh->points);
    horde_free(host, mesh->triangles, mesh->triangle_count, sizeof *mesh->triangles);
    horde_free(host, mesh->sources, mesh->triangle_count, sizeof *mesh->sources);
    *mesh = (horde_level_mesh){0};
}

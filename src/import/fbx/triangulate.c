/* Ear clipping, in the plane that a polygon faces most. */
#include "import/fbx/scene.h"

/* Twice the signed area. */
static double area(const double *a, const double *b, const double *c) {
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

/* Leaves two coordinates in which the polygon runs anticlockwise. The normal is by Newell's method. */
static void flatten(double (*corners)[3], uint32_t count) {
    double normal[3] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const double *a = corners[i], *b = corners[(i + 1) % count];
        for (int k = 0; k < 3; k++) {
            normal[k] += (a[(k + 1) % 3] - b[(k + 1) % 3]) * (a[(k + 2) % 3] + b[(k + 2) % 3]);
        }
    }
    int axis = fabs(normal[1]) > fabs(normal[0]);
    axis = fabs(normal[2]) > fabs(normal[axis]) ? 2 : axis;
    for (uint32_t i = 0; i < count; i++) {
        double x = corners[i][(axis + 1) % 3], y = corners[i][(axis + 2) % 3];
        corners[i][0] = normal[axis] < 0 ? -x : x;
        corners[i][1] = y;
    }
}

static bool coincide(const double *a, const double *b) {
    return a[0] == b[0] && a[1] == b[1];
}

/* A polygon with a hole visits some points twice, and those do not count as inside. */
static bool is_ear(double (*corners)[3], const uint32_t *ring, const uint32_t triangle[3]) {
    const double *a = corners[triangle[0]], *b = corners[triangle[1]], *c = corners[triangle[2]];
    if (!(area(a, b, c) > 0)) {
        return false;
    }
    for (uint32_t i = ring[triangle[2]]; i != triangle[0]; i = ring[i]) {
        const double *p = corners[i];
        if (area(a, b, p) >= 0 && area(b, c, p) >= 0 && area(c, a, p) >= 0 && !coincide(p, a) && !coincide(p, b) &&
            !coincide(p, c)) {
            return false;
        }
    }
    return true;
}

void horde_fbx_triangulate(horde_fbx_file *file, double (*corners)[3], uint32_t count, uint32_t *ring,
                           uint32_t *triangles) {
    flatten(corners, count);
    bool convex = true;
    for (uint32_t i = 0; i < count; i++) {
        ring[i] = (i + 1) % count;
        convex &= area(corners[i], corners[ring[i]], corners[(i + 2) % count]) > 0;
    }
    /* A polygon that crosses itself may have no ear; after a whole round of misses, any corner is cut. */
    for (uint32_t at = 0, left = count, misses = 0; left >= 3;) {
        uint32_t triangle[3] = {at, ring[at], ring[ring[at]]};
        if (convex || left == 3 || misses >= left || !horde_fbx_spend(file, left) || is_ear(corners, ring, triangle)) {
            memcpy(triangles, triangle, sizeof triangle);
            triangles += 3;
            ring[at] = triangle[2];
            left--;
            misses = 0;
        } else {
            at = ring[at];
            misses++;
        }
    }
}

#include "steer/detour.h"

#include <recastnavigation/DetourCrowd.h>
#include <recastnavigation/DetourNavMeshBuilder.h>

#include <memory>

struct detour {
    dtNavMesh mesh;
    dtCrowd crowd;
    float radius = 0, range = 0;
};

/* One polygon, so that paths cost as little as they can. */
static bool make_square(dtNavMesh &mesh, float half_side, float radius) {
    const unsigned short side = 10000, border = 0x800F, flags = 1;
    const unsigned short vertices[] = {0, 0, 0, 0, 0, side, side, 0, side, side, 0, 0};
    const unsigned short polygon[] = {0, 1, 2, 3, border, border, border, border};
    const unsigned char area = 0;
    dtNavMeshCreateParams params = {};
    params.verts = vertices;
    params.vertCount = params.nvp = 4;
    params.polys = polygon;
    params.polyFlags = &flags;
    params.polyAreas = &area;
    params.polyCount = 1;
    params.bmin[0] = params.bmin[2] = -half_side;
    params.bmax[0] = params.bmax[2] = half_side;
    params.bmax[1] = params.walkableHeight = params.ch = params.walkableClimb = 2;
    params.walkableRadius = radius;
    params.cs = 2 * half_side / side;
    unsigned char *data = nullptr;
    int size = 0;
    return dtCreateNavMeshData(&params, &data, &size) && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA));
}

detour *detour_create(float half_side, uint32_t capacity, float radius, float range) {
    auto made = std::make_unique<detour>();
    made->radius = radius;
    made->range = range;
    bool ready = make_square(made->mesh, half_side, radius) && made->crowd.init(int(capacity), radius, &made->mesh);
    return ready ? made.release() : nullptr;
}

void detour_destroy(detour *crowd) {
    delete crowd;
}

bool detour_add(detour *crowd, const float from[2], const float to[2], float speed) {
    dtCrowdAgentParams params = {};
    params.radius = crowd->radius;
    params.height = 1.8F;
    params.maxAcceleration = 8;
    params.maxSpeed = speed;
    params.collisionQueryRange = crowd->range;
    params.separationWeight = 2;
    params.updateFlags = DT_CROWD_SEPARATION;
    const float start[3] = {from[0], 0, from[1]}, end[3] = {to[0], 0, to[1]};
    int agent = crowd->crowd.addAgent(start, &params);
    return agent >= 0 &&
           crowd->crowd.requestMoveTarget(agent, crowd->crowd.getAgent(agent)->corridor.getFirstPoly(), end);
}

void detour_update(detour *crowd, float seconds) {
    crowd->crowd.update(seconds, nullptr);
}

void detour_get(detour *crowd, uint32_t agent, float position[2], float velocity[2]) {
    const dtCrowdAgent *found = crowd->crowd.getAgent(int(agent));
    for (int axis = 0; axis < 2; axis++) {
        position[axis] = found->npos[2 * axis];
        velocity[axis] = found->vel[2 * axis];
    }
}

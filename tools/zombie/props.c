/* The game's static models, each a piece of one model that has no body. */
#include "model.h"

enum {
    TREE,
    GRAVE,
    HOUSE,
    BARREL,
    CRATE,
    TRACER,
    BALL
};

enum {
    PLAIN,
    FIRE
};

enum {
    BARK = 0x4a3424,
    NEEDLES = 0x2c5238,
    STONE = 0x94968e,
    PLASTER = 0xc8b898,
    TILES = 0x84402c,
    PAINT = 0xd02814,
    WHITE = 0xf0f0e8
};

static ring circle(float y, float radius, uint32_t color, float tatters) {
    return (ring){{.y = y, .color = color}, radius, radius, tatters};
}

static void add_box(mesh *body, vec3s center, uint32_t color, float half_x, float half_y, float half_z) {
    mesh_add_box(body, (point){center.x, center.y, center.z, color, 0, 0}, half_x, half_y, half_z);
}

static void add_tree(mesh *body) {
    mesh_begin(body, TREE, PLAIN);
    mesh_add_tube(body, LEFT, 5, (ring[]){circle(2.8f, 0.18f, BARK, 0), circle(-0.5f, 0.3f, BARK, 0)}, 2);
    for (int tier = 0; tier < 3; tier++) {
        float y = 2.5f + 1.4f * (float)tier, radius = 1.9f - 0.45f * (float)tier;
        const ring rings[] = {circle(y + 2.4f, 0, NEEDLES, 0), circle(y, radius, NEEDLES, 0.35f),
                              circle(y + 0.2f, 0, HOLLOW, 0)};
        mesh_add_tube(body, LEFT, 8, rings, COUNT(rings));
    }
}

/* 7 m along X and 5 m along Z. Its walls go on below the ground, for slopes. */
static void add_house(mesh *body) {
    static const point roof[] = {
        {3.9f, 4.9f, 0, TILES, 0, 0}, {3.9f, 2.7f, 3, TILES, 0, 0}, {3.9f, 2.7f, -3, TILES, 0, 0},
        {0, 4.75f, 0, TILES, 0, 0},   {0, 2.7f, 3, TILES, 0, 0},    {0, 2.7f, -3, TILES, 0, 0},
    };
    static const int faces[][3] = {{0, 1, 2}, {3, 4, 1}, {3, 1, 0}, {3, 2, 5}, {3, 0, 2}, {4, 5, 2}, {4, 2, 1}};
    mesh_begin(body, HOUSE, PLAIN);
    mesh_add_symmetric(body, PATCH(roof, faces));
    add_box(body, (vec3s){{0, 0.7f, 0}}, PLASTER, 3.5f, 2.1f, 2.5f);
    add_box(body, (vec3s){{0, 0.7f, 0}}, BARK, 0.55f, 1.4f, 2.55f);
    add_box(body, (vec3s){{2, 4.5f, -0.8f}}, STONE, 0.35f, 1, 0.35f);
    mesh_begin(body, HOUSE, FIRE);
    add_box(body, (vec3s){{-2, 1.5f, 0}}, HOLLOW, 0.4f, 0.4f, 2.53f);
    add_box(body, (vec3s){{2, 1.5f, 0}}, HOLLOW, 0.4f, 0.4f, 2.53f);
}

static void build(mesh *body) {
    add_tree(body);
    mesh_begin(body, GRAVE, PLAIN);
    add_box(body, (vec3s){{0, 0.5f, 0}}, STONE, 0.11f, 0.8f, 0.08f);
    add_box(body, (vec3s){{0, 0.9f, 0}}, STONE, 0.38f, 0.1f, 0.07f);
    add_house(body);

    mesh_begin(body, BARREL, PLAIN);
    const ring barrel[] = {circle(1.3f, 0, MUD, 0), circle(1.3f, 0.42f, PAINT, 0), circle(0.65f, 0.52f, PAINT, 0),
                           circle(-0.1f, 0.42f, PAINT, 0)};
    mesh_add_tube(body, LEFT, 8, barrel, COUNT(barrel));

    mesh_begin(body, CRATE, PLAIN);
    add_box(body, (vec3s){{0, 0.5f, 0}}, WHITE, 0.45f, 0.45f, 0.45f);
    mesh_begin(body, CRATE, FIRE);
    add_box(body, (vec3s){{0, 0.5f, 0}}, HOLLOW, 0.47f, 0.47f, 0.1f);
    add_box(body, (vec3s){{0, 0.5f, 0}}, HOLLOW, 0.1f, 0.47f, 0.47f);

    /* 1 m along Z, and 1 m in radius: the game scales them. */
    mesh_begin(body, TRACER, FIRE);
    add_box(body, (vec3s){{0, 0, 0.5f}}, WHITE, 0.025f, 0.025f, 0.5f);
    mesh_begin(body, BALL, FIRE);
    ring ball[7];
    for (int i = 0; i < COUNT(ball); i++) {
        float angle = GLM_PIf * (float)i / 6;
        ball[i] = circle(cosf(angle), i % 6 ? sinf(angle) : 0, BLOOD, 0);
    }
    mesh_add_tube(body, LEFT, 10, ball, COUNT(ball));
    mesh_make_faceted(body);
}

const model props_model = {
    .build = build,
    .pieces = (const char *const[]){"tree", "grave", "house", "barrel", "crate", "tracer", "ball", NULL},
    .materials =
        (const material[]){[PLAIN] = {.name = "plain"}, [FIRE] = {.name = "fire", .glow = {{1, 0.55f, 0.1f}}}, {0}},
};

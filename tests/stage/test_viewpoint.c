#include "stage/viewpoint.h"
#include "support/check.h"
#include "support/random.h"

#include <cglm/cglm.h>

/* From 0 to 1, from the lower left. */
static void project(const horde_camera *camera, const float point[3], double place[2]) {
    mat4 matrix;
    horde_camera_matrix(camera, (float *)matrix);
    double clip[4];
    for (int row = 0; row < 4; row++) {
        clip[row] = matrix[3][row];
        for (int i = 0; i < 3; i++) {
            clip[row] += matrix[i][row] * ((double)point[i] - camera->origin[i]);
        }
    }
    place[0] = clip[0] / clip[3] / 2 + 0.5;
    place[1] = clip[1] / clip[3] / 2 + 0.5;
}

static void the_shadow_map_moves_by_whole_texels(void **state) {
    (void)state;
    const float to_sun[3] = {0.5F, 0.7F, 0.4F};
    test_random random = {1};
    for (int far = 0; far < 2; far++) {
        const float point[3] = {(float)far * 10000, 0, 3};
        double first[2];
        for (int i = 0; i < 100; i++) {
            horde_viewpoint viewpoint = {.eye = {point[0], 12, 0}, .target = {point[0], 0, 30}};
            horde_viewpoint_orbit(&viewpoint, (float)random_between(&random, -3, 3),
                                  (float)random_between(&random, -1, 1));
            horde_viewpoint_pan(&viewpoint, (float)random_between(&random, -1, 1),
                                (float)random_between(&random, -1, 1));
            horde_camera sun = horde_viewpoint_shadow_camera(&viewpoint, 1.5F, to_sun, 60, 2048);
            double place[2];
            project(&sun, point, i ? place : first);
            for (int axis = 0; i && axis < 2; axis++) {
                assert_near(remainder((place[axis] - first[axis]) * 2048, 1), 0, 0.01);
            }
        }
    }
}

static void a_ray_leads_back_to_its_pixel(void **state) {
    (void)state;
    const horde_viewpoint viewpoints[] = {{.eye = {100, 5, 40}, .target = {90, 0, 0}, .field_of_view = 40},
                                          {.eye = {0, 50, 50}, .span = 20},
                                          {.eye = {0, 30, 0}}};
    for (int i = 0; i < 3; i++) {
        vec3 point;
        vec3 direction;
        horde_viewpoint_ray(&viewpoints[i], 2, 0.1F, 0.3F, point, direction);
        glm_vec3_muladds(direction, 25, point);
        horde_camera camera = horde_viewpoint_camera(&viewpoints[i], 200, 100);
        double place[2];
        project(&camera, point, place);
        assert_near(place[0], 0.1, 1e-5);
        assert_near(place[1], 0.7, 1e-5);
    }
}

static void orbit_and_zoom_stay_in_bounds(void **state) {
    (void)state;
    horde_viewpoint viewpoint = {.eye = {0, 3, 4}};
    horde_viewpoint_orbit(&viewpoint, GLM_PI_2f, 0);
    assert_near(glm_vec3_distance(viewpoint.eye, (vec3){4, 3, 0}), 0, 1e-5);
    horde_viewpoint_orbit(&viewpoint, 0, -9);
    assert_true(viewpoint.eye[1] > 0);
    horde_viewpoint_orbit(&viewpoint, 0, 9);
    assert_true(viewpoint.eye[0] > 0);
    horde_viewpoint_zoom(&viewpoint, 2);
    assert_near(horde_viewpoint_distance(&viewpoint), 10, 1e-4);
    horde_viewpoint_zoom(&viewpoint, 0);
    assert_true(horde_viewpoint_distance(&viewpoint) > horde_viewpoint_complete(&viewpoint).near);
    viewpoint.span = 8;
    horde_viewpoint_zoom(&viewpoint, 0.5F);
    assert_near(viewpoint.span, 4, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shadow_map_moves_by_whole_texels),
        cmocka_unit_test(a_ray_leads_back_to_its_pixel),
        cmocka_unit_test(orbit_and_zoom_stay_in_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

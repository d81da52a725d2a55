/* Running out of memory. The linker sends the simplifier's calls to calloc and free here. */
#include "figure.h"

static size_t requests, refused_request;
static long blocks;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
void *__real_calloc(size_t count, size_t size);
void __real_free(void *memory);
void *__wrap_calloc(size_t count, size_t size);
void __wrap_free(void *memory);

void *__wrap_calloc(size_t count, size_t size) {
    if (++requests == refused_request) {
        return NULL;
    }
    blocks++;
    return __real_calloc(count, size);
}

void __wrap_free(void *memory) {
    blocks -= memory != NULL;
    __real_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void any_refused_allocation_is_an_error_with_no_leak(void **state) {
    (void)state;
    figure *model = figure_create();
    figure_add(model, (figure_piece){FIGURE_TUBE, 4, 5, .radius = 1, .height = 3});
    figure_add(model, (figure_piece){FIGURE_TUBE, 4, 2, .radius = 1.1f, .height = 1});
    figure_make_piece(model, 40, 0);
    long blocks_before = blocks;
    for (size_t request = 1;; request++) {
        horde_error error;
        requests = 0;
        refused_request = request;
        horde_status status = figure_try(model, &error);
        if (requests < request) {
            assert_int_equal(status, HORDE_OK);
            assert_true(request > 50);
            break;
        }
        assert_int_equal(status, HORDE_ERROR_MEMORY);
        assert_contains(error.message, "out of memory");
        assert_int_equal(model->level_count, 0);
        assert_int_equal(blocks, blocks_before);
    }
    figure_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_refused_allocation_is_an_error_with_no_leak)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

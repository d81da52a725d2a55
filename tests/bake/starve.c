#include "bake/starve.h"

static long allocations_left = -1; /* the one that finds 0 fails */

static bool may_allocate(void) {
    return allocations_left < 0 || allocations_left-- > 0;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap sets these names */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);

void *__wrap_malloc(size_t size) {
    return may_allocate() ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return may_allocate() ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *memory, size_t size) {
    return may_allocate() ? __real_realloc(memory, size) : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */

void starve_bake(horde_bake_desc desc) {
    for (long allowed = 0;; allowed += desc.no_levels ? 1 : 1 + allowed / 4) {
        horde_bake_desc whole = oven_desc(desc);
        horde_error error = {0};
        allocations_left = allowed;
        horde_asset *asset = horde_bake(&whole, &error);
        bool one_failed = allocations_left < 0;
        allocations_left = -1;
        horde_asset_destroy(asset);
        assert_int_equal(error.status, one_failed ? HORDE_ERROR_MEMORY : HORDE_OK);
        assert_int_equal(asset == NULL, one_failed);
        if (!one_failed && allowed == 0) {
            skip();
        }
        if (!one_failed) {
            return;
        }
    }
}

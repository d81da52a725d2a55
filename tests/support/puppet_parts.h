/* The steps of building a puppet. */
#ifndef HORDE_TESTS_SUPPORT_PUPPET_PARTS_H
#define HORDE_TESTS_SUPPORT_PUPPET_PARTS_H

#include "support/check.h"
#include "support/puppet.h"

void puppet_build_mesh(puppet *model, const puppet_desc *desc);
void puppet_build_clips(puppet *model, const puppet_desc *desc);
void puppet_build_masks(puppet *model, const puppet_desc *desc);

static inline void *puppet_allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    require(memory);
    return memory;
}

#endif

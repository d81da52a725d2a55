/* Damaging a world's save, and using what is still accepted. The tests and the fuzzer share these. */
#ifndef HORDE_TESTS_STEER_MUTATE_H
#define HORDE_TESTS_STEER_MUTATE_H

#include "steer/fixture.h"

/* A small battle, `frames` into its script. Its fields are renewed slowly, so saves catch them at every stage. */
field *small_battle(uint32_t frames);
void mutate_save(uint8_t *bytes, size_t size, test_random *random);
/* Makes the header fit the bytes, and restores them over the field's crowds. True if they were accepted. */
bool use_or_refuse_save(field *self, const uint8_t *bytes, size_t size);

#endif

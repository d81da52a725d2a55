/* What the fuzzer and the quick seeded pass share. */
#ifndef HORDE_TESTS_SPRITES_MUTATE_H
#define HORDE_TESTS_SPRITES_MUTATE_H

#include "support/random.h"

#include <horde/horde.h>

/* A puppet of two clips, with or without pieces, dyes and a variant. */
horde_asset *small_asset(bool varied);
/* The file of a few tiny sprites of it, to be freed. */
void *small_sprite_file(const horde_asset *asset, size_t *size);
/* Changes one word of a file of sprites. */
void mutate_sprites(void *bytes, size_t size, test_random *random);
/* Mends the file's length and checksums. If it then opens, reads its tiles as the shader does. Returns whether it
 * opened; fails on a read outside the tables. */
bool use_or_refuse_sprites(const horde_asset *asset, const void *bytes, size_t size);

#endif

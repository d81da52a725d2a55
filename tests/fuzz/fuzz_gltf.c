/* A libFuzzer target: a model file, through import and bake. scripts/fuzz runs it. */
#include "fuzz/model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return bake_input(data, size);
}

/* Changing bytes blindly seldom leaves valid JSON. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    test_random random = {seed};
    return seed % 4 ? mutate_model(data, size, capacity, &random) : LLVMFuzzerMutate(data, size, capacity);
}

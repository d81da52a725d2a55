/* A libFuzzer target: a file of sprites, past its checksums. scripts/fuzz runs it. */
#include "fuzz/fuzzer.h"
#include "sprites/mutate.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static horde_asset *assets[2];
    for (int varied = 0; varied < 2; varied++) {
        assets[varied] = assets[varied] ? assets[varied] : small_asset(varied);
        use_or_refuse_sprites(assets[varied], data, size);
    }
    return 0;
}

/* Changing bytes blindly seldom leaves the file's length right. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    if (seed % 4 == 0) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    mutate_sprites(data, size, &(test_random){seed});
    return size;
}

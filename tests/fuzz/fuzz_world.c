/* A libFuzzer target: a steering world's save, past its checksum. scripts/fuzz runs it. */
#include "fuzz/fuzzer.h"
#include "steer/mutate.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static field *battle;
    battle = battle ? battle : small_battle(0);
    use_or_refuse_save(battle, data, size);
    return 0;
}

/* Changing bytes blindly seldom leaves the save's length right. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    if (seed % 4 == 0) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    mutate_save(data, size, &(test_random){seed});
    return size;
}

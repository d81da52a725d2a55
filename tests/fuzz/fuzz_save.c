/* A libFuzzer target: a save of two crowds, past its checksum. scripts/fuzz runs it. */
#include "fuzz/fuzzer.h"
#include "support/saves.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static horde_asset *asset;
    asset = asset ? asset : busy_asset();
    use_or_refuse_save(asset, data, size);
    return 0;
}

// What libFuzzer calls. RAYSMITH_FUZZ_TARGET names the target.
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/mutate.h"
#include "tests/fuzz/targets.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    uint64_t state = seed;
    size_t changed = random_below(2, &state) ? mutate_text(bytes, size, capacity, &state) : 0;
    return changed ? changed : LLVMFuzzerMutate(bytes, size, capacity);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *name = getenv("RAYSMITH_FUZZ_TARGET");
    const fuzz_target *target = fuzz_targets;
    while (target->name && (!name || strcmp(target->name, name) != 0))
        target++;
    require(target->name, "RAYSMITH_FUZZ_TARGET must name a target of tests/fuzz/targets.c");
    fuzz_run(target, bytes, size);
    return 0;
}

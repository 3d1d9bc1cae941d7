// Changes that keep a text well formed, and so get further into a parser than random bytes do.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Makes a number extreme or, in JSON, drops a value or copies one to another place. Returns the new
// size, or 0 if it found nothing to change.
size_t mutate_text(uint8_t *bytes, size_t size, size_t capacity, uint64_t *seed);

// From 0 to count - 1.
size_t random_below(size_t count, uint64_t *seed);

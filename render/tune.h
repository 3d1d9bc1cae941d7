#pragma once
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
static inline uint32_t tune(const char *name, uint32_t fallback) {
    char key[32];
    snprintf(key, sizeof key, "T_%s", name);
    const char *value = getenv(key);
    return value ? (uint32_t)strtoul(value, NULL, 10) : fallback;
}

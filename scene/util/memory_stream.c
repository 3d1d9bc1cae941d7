#include "scene/util/memory_stream.h"

#include <stdlib.h>
#include <string.h>

typedef struct gathering {
    char **bytes;
    size_t *size, capacity;
} gathering;

// Taking fewer bytes than were offered sets the stream's error.
static ssize_t gather(void *cookie, const char *more, size_t count) {
    gathering *g = cookie;
    size_t needed = *g->size + count + 1;
    if (needed > g->capacity) {
        size_t roomy = needed > 2 * g->capacity ? needed : 2 * g->capacity;
        char *grown = realloc(*g->bytes, roomy);
        if (!grown)
            return 0;
        *g->bytes = grown;
        g->capacity = roomy;
    }
    *(char *)mempcpy(*g->bytes + *g->size, more, count) = '\0';
    *g->size += count;
    return (ssize_t)count;
}

static int release(void *cookie) {
    free(cookie);
    return 0;
}

FILE *memory_stream_open(char **bytes, size_t *size) {
    *size = 0;
    *bytes = calloc(1, 1);
    gathering *g = *bytes ? malloc(sizeof *g) : NULL;
    if (!g)
        return NULL;
    *g = (gathering){bytes, size, 1};
    FILE *stream = fopencookie(g, "w", (cookie_io_functions_t){.write = gather, .close = release});
    if (!stream)
        free(g);
    return stream;
}

bool memory_stream_close(FILE *stream, failure *why) {
    bool whole = stream && !ferror(stream);
    whole &= stream && fclose(stream) == 0;
    return whole || FAIL_OUT_OF_MEMORY(why);
}

#include "scene/formats/image_queue.h"

#include <stdio.h>

#include "scene/util/parallel.h"

typedef struct decode_job {
    const queued_image *sources;
    image *images;
    failure *failures;
} decode_job;

uint32_t image_queue_add(image_queue *queue, queued_image wanted) {
    char *key;
    if ((!queue->indices && !(queue->indices = json_object())) ||
        asprintf(&key, "%a %s", wanted.glossiness, wanted.name) < 0)
        return NO_INDEX;
    const json_t *known = json_object_get(queue->indices, key);
    uint32_t index = known ? (uint32_t)json_integer_value(known) : queue->images.count;
    if (!known) {
        wanted.name = strdup(wanted.name);
        if (!wanted.name || json_object_set_new_nocheck(queue->indices, key, json_integer(index)) ||
            !ARRAY_PUSH(queue->images, wanted)) {
            free(wanted.name);
            index = NO_INDEX;
        }
    }
    free(key);
    return index;
}

static void decode_one(void *context, size_t index) {
    const decode_job *job = context;
    const queued_image *source = &job->sources[index];
    image *picture = &job->images[index];
    failure *why = &job->failures[index];
    bool ok = source->bytes ? image_decode(source->name, source->bytes, source->size, picture, why)
                            : image_read(source->name, picture, why);
    if (!ok || source->glossiness <= 0.0f || picture->format != PIXELS_RGBA8)
        return;
    uint8_t *bytes = picture->pixels;
    for (size_t i = 3, end = image_byte_count(picture); i < end; i += 4)
        bytes[i] = (uint8_t)(255.5f - (float)bytes[i] * source->glossiness);
}

// A white pixel holds the image's place, so that the indices of the others never depend on it.
static bool do_without(const failure *cause, const char *model_path, model *out, image *picture,
                       failure *why) {
    if (strstr(cause->message, "past the limit") || strstr(cause->message, "out of memory"))
        return FAIL(why, STATUS_INPUT, "%s", cause->message);
    warn(&out->warnings, "%s: a texture is left out: %s", model_path, cause->message);
    if (!image_create(picture, 1, 1, PIXELS_RGBA8, why))
        return false;
    memset(picture->pixels, 0xff, image_byte_count(picture));
    return true;
}

bool image_queue_load(const image_queue *queue, const char *model_path, model *out, failure *why) {
    uint32_t count = queue->images.count;
    if (count == 0)
        return true;
    failure *failures = calloc(count, sizeof *failures);
    if (!failures || !ARRAY_RESERVE(out->images, count)) {
        free(failures);
        return FAIL_OUT_OF_MEMORY(why);
    }
    out->images.count = count;
    parallel_for(count, decode_one,
                 &(decode_job){queue->images.items, out->images.items, failures});

    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++)
        if (failures[i].status != STATUS_OK)
            ok = do_without(&failures[i], model_path, out, &out->images.items[i], why);
    for (uint32_t m = 0; m < out->materials.count; m++) {
        uint32_t *maps = out->materials.items[m].values.textures;
        for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
            if (maps[slot] != NO_INDEX &&
                failures[out->textures.items[maps[slot]].image].status != STATUS_OK)
                maps[slot] = NO_INDEX;
    }
    free(failures);
    return ok;
}

void image_queue_free(image_queue *queue) {
    for (uint32_t i = 0; i < queue->images.count; i++)
        free(queue->images.items[i].name);
    ARRAY_FREE(queue->images);
    json_decref(queue->indices);
    queue->indices = NULL;
}

#include "scene/formats/texture_files.h"

#include "scene/formats/side_file.h"
#include "scene/util/parallel.h"

uint32_t texture_files_insert(texture_files *set, texture_file file) {
    set_key key =
        file.bytes || file.is_missing ? key_of_name(span_of(file.path)) : key_of_file(file.path);
    key.c ^= float_to_bits(file.glossiness);
    uint32_t index = key_set_add(&set->keys, key);
    if (index != set->files.count)
        return index;
    file.path = strdup(file.path);
    file.image = NO_INDEX;
    if (file.path && ARRAY_PUSH(set->files, file))
        return index;
    free(file.path);
    return NO_INDEX;
}

bool texture_files_add(texture_files *set, const char *referrer, span name, uint32_t *index,
                       warning_list *warnings, failure *why) {
    *index = NO_INDEX;
    char *written = span_copy(name);
    if (!written)
        return FAIL_OUT_OF_MEMORY(why);
    texture_file file = {.path = side_file_find(referrer, written)};
    if (file.path) {
        free(written);
    } else {
        warn(warnings, "%s: texture '%s' was not found", referrer, excerpt(name).text);
        file = (texture_file){.path = written, .is_missing = true};
    }
    uint32_t place = texture_files_insert(set, file);
    free(file.path);
    *index = file.is_missing ? NO_INDEX : place;
    return place < set->files.count || FAIL_OUT_OF_MEMORY(why);
}

typedef struct decoding {
    const texture_file *file;
    image picture;
    bool ok;
    failure why;
} decoding;

static void decode(void *context, size_t index) {
    decoding *job = (decoding *)context + index;
    const texture_file *file = job->file;
    if (file->is_missing)
        return;
    job->ok = file->bytes
                  ? image_decode(file->path, file->bytes, file->size, &job->picture, &job->why)
                  : image_read(file->path, &job->picture, &job->why);
    if (!job->ok || file->glossiness <= 0.0f || job->picture.format != PIXELS_RGBA8)
        return;
    uint8_t *bytes = job->picture.pixels;
    for (size_t i = 3, end = image_byte_count(&job->picture); i < end; i += 4)
        bytes[i] = (uint8_t)(255.5f - (float)bytes[i] * file->glossiness);
}

bool texture_files_load(texture_files *set, model *loaded, failure *why) {
    size_t count = set->files.count;
    for (size_t i = 0; i < count; i++)
        if (!set->files.items[i].bytes && !set->files.items[i].is_missing &&
            !model_note_side_file(loaded, set->files.items[i].path, why))
            return false;
    decoding *jobs = calloc(count + 1, sizeof *jobs);
    if (!jobs || !ARRAY_RESERVE(loaded->images, loaded->images.count + count) ||
        !ARRAY_RESERVE(loaded->lost_images, count)) {
        free(jobs);
        return FAIL_OUT_OF_MEMORY(why);
    }
    for (size_t i = 0; i < count; i++)
        jobs[i].file = &set->files.items[i];
    parallel_for(count, decode, jobs);
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        if (jobs[i].ok) {
            set->files.items[i].image = loaded->images.count;
            loaded->images.items[loaded->images.count++] = jobs[i].picture;
        } else if (strstr(jobs[i].why.message, "past the limit") ||
                   strstr(jobs[i].why.message, "out of memory")) {
            *why = jobs[i].why;
            ok = false;
        } else {
            loaded->lost_images.items[loaded->lost_images.count++] = (uint32_t)i;
            if (!jobs[i].file->is_missing)
                warn(&loaded->warnings, "%s; the texture is left out", jobs[i].why.message);
        }
    }
    free(jobs);
    return ok;
}

bool texture_files_load_and_bind(texture_files *set, model *loaded, failure *why) {
    if (!texture_files_load(set, loaded, why))
        return false;
    uint32_t *moved = calloc((size_t)loaded->textures.count + 1, sizeof *moved), kept = 0;
    if (!moved)
        return FAIL_OUT_OF_MEMORY(why);
    for (uint32_t i = 0; i < loaded->textures.count; i++) {
        texture map = loaded->textures.items[i];
        map.image = set->files.items[map.image].image;
        moved[i] = map.image == NO_INDEX ? NO_INDEX : kept;
        if (map.image != NO_INDEX)
            loaded->textures.items[kept++] = map;
    }
    loaded->textures.count = kept;
    for (uint32_t i = 0; i < loaded->materials.count; i++) {
        uint32_t *maps = loaded->materials.items[i].values.textures;
        for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
            maps[slot] = maps[slot] == NO_INDEX ? NO_INDEX : moved[maps[slot]];
    }
    free(moved);
    return true;
}

void texture_files_free(texture_files *set) {
    for (uint32_t i = 0; i < set->files.count; i++)
        free(set->files.items[i].path);
    ARRAY_FREE(set->files);
    key_set_free(&set->keys);
}

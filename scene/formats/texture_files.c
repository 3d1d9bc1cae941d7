#include "scene/formats/texture_files.h"

#include "scene/expansion.h"
#include "scene/images/read.h"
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
                       model *loaded, failure *why) {
    char path[PATH_MAX];
    *index = NO_INDEX;
    if (!side_file_find(&set->search, loaded, referrer, name, path))
        return FAIL_OUT_OF_MEMORY(why);
    if (path[0]) {
        *index = texture_files_insert(set, (texture_file){.path = path});
        return *index != NO_INDEX || FAIL_OUT_OF_MEMORY(why);
    }
    warn(&loaded->warnings, "%s: texture '%s' " SIDE_FILE_MISSING, referrer, excerpt(name).text);
    texture_file missing = {.path = span_copy(name), .is_missing = true};
    bool ok = missing.path && side_file_note_absent(&set->search, loaded, referrer, name, true) &&
              texture_files_insert(set, missing) != NO_INDEX;
    free(missing.path);
    return ok || FAIL_OUT_OF_MEMORY(why);
}

typedef struct decoding {
    texture_file file;      // with its bytes, unless they cannot be had
    file_contents contents; // which holds those of a file of its own
    image picture;
    failure why;
} decoding;

// Of the files that are to be read. One file counts once.
static double add_up_sizes(const texture_files *set) {
    key_set seen = {0};
    double bytes = 0;
    for (uint32_t i = 0; i < set->files.count; i++) {
        const texture_file *file = &set->files.items[i];
        if (!file->bytes && !file->is_missing && key_set_is_new(&seen, key_of_file(file->path)))
            bytes += (double)file_size(file->path);
    }
    key_set_free(&seen);
    return bytes;
}

// Gets the image's bytes, and gives the memory that it will take.
static size_t prepare(decoding *job) {
    texture_file *file = &job->file;
    if (!file->bytes && !file->is_missing && file_read(file->path, &job->contents, &job->why)) {
        file->bytes = job->contents.bytes;
        file->size = job->contents.size;
    }
    size_t decoded = 0;
    if (file->bytes && !image_measure(file->path, file->bytes, file->size, &decoded, &job->why)) {
        file->bytes = NULL;
        decoded = 0;
        file_contents_free(&job->contents);
    }
    return decoded > file->size ? decoded : file->size;
}

// All headers are judged before any image is decoded.
static bool prepare_all(const texture_files *set, decoding *jobs, failure *why) {
    double input = (double)set->embedding_bytes + add_up_sizes(set), made = 0;
    for (uint32_t i = 0; i < set->files.count; i++) {
        jobs[i].file = set->files.items[i];
        made += (double)prepare(&jobs[i]);
        if (side_file_failure_is_fatal(&jobs[i].why))
            return FAIL_AS(jobs[i].why.kind, why, "%s", jobs[i].why.message);
        if (!check_room("its set of textures", DECODED_BASE_BYTES, input, made, why))
            return false;
    }
    return true;
}

static void decode(void *context, size_t index) {
    decoding *job = (decoding *)context + index;
    const texture_file *file = &job->file;
    bool ok =
        file->bytes && image_decode(file->path, file->bytes, file->size, &job->picture, &job->why);
    file_contents_free(&job->contents);
    if (!ok || file->glossiness == 0.0f)
        return;
    free(job->picture.jpeg.bytes); // which the pixels are about to differ from
    job->picture.jpeg = (encoded_image){0};
    for (size_t i = 0; i < image_pixel_count(&job->picture); i++) {
        vec4 pixel = image_get_pixel(&job->picture, i);
        pixel.w = 1.0f - pixel.w * file->glossiness;
        image_set_pixel(&job->picture, i, pixel);
    }
}

static bool decode_all(texture_files *set, decoding *jobs, model *loaded, failure *why) {
    parallel_for(set->files.count, decode, jobs);
    bool ok = true;
    for (uint32_t i = 0; i < set->files.count; i++) {
        if (jobs[i].picture.pixels) {
            image_ready_for_rendering(jobs[i].file.path, &jobs[i].picture, &loaded->warnings);
            set->files.items[i].image = loaded->images.count;
            loaded->images.items[loaded->images.count++] = jobs[i].picture;
        } else if (side_file_failure_is_fatal(&jobs[i].why)) {
            *why = jobs[i].why;
            ok = false;
        } else {
            loaded->lost_images.items[loaded->lost_images.count++] = i;
            if (!jobs[i].file.is_missing)
                warn(&loaded->warnings, "%s; the texture is left out", jobs[i].why.message);
        }
    }
    return ok;
}

bool texture_files_load(texture_files *set, model *loaded, failure *why) {
    size_t count = set->files.count;
    if (count > MAX_TEXTURES)
        return FAIL(why, STATUS_INPUT, "%zu textures are past the limit of %d", count,
                    MAX_TEXTURES);
    decoding *jobs = calloc(count + 1, sizeof *jobs);
    if (!jobs || !ARRAY_RESERVE(loaded->images, loaded->images.count + count) ||
        !ARRAY_RESERVE(loaded->lost_images, count)) {
        free(jobs);
        return FAIL_OUT_OF_MEMORY(why);
    }
    bool ok = prepare_all(set, jobs, why) && decode_all(set, jobs, loaded, why);
    for (size_t i = 0; i < count; i++)
        file_contents_free(&jobs[i].contents);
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
    key_set_free(&set->search.noted);
}

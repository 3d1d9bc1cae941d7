#include "scene/formats/texture_files.h"

#include "scene/formats/side_file.h"
#include "scene/util/parallel.h"

bool texture_files_add(texture_files *set, const char *referrer, span name, uint32_t *index,
                       warning_list *warnings, failure *why) {
    *index = NO_INDEX;
    char *written = span_copy(name);
    if (!written)
        return FAIL_OUT_OF_MEMORY(why);
    texture_file file = {side_file_find(referrer, written), NO_INDEX};
    free(written);
    if (!file.path) {
        warn(warnings, "%s: texture '%s' was not found", referrer, excerpt(name).text);
        return true;
    }
    *index = key_set_add(&set->paths, key_of_name(span_of(file.path)));
    if (*index == set->files.count && ARRAY_PUSH(set->files, file))
        return true;
    free(file.path);
    return *index < set->files.count || FAIL_OUT_OF_MEMORY(why);
}

typedef struct decoding {
    const char *path;
    image picture;
    bool ok;
    failure why;
} decoding;

static void decode(void *context, size_t index) {
    decoding *job = (decoding *)context + index;
    job->ok = image_read(job->path, &job->picture, &job->why);
}

bool texture_files_load(texture_files *set, model *loaded, failure *why) {
    size_t count = set->files.count;
    decoding *jobs = calloc(count + 1, sizeof *jobs);
    if (!jobs || !ARRAY_RESERVE(loaded->images, loaded->images.count + count)) {
        free(jobs);
        return FAIL_OUT_OF_MEMORY(why);
    }
    for (size_t i = 0; i < count; i++)
        jobs[i].path = set->files.items[i].path;
    parallel_for(count, decode, jobs);
    for (size_t i = 0; i < count; i++) {
        if (jobs[i].ok) {
            set->files.items[i].image = loaded->images.count;
            loaded->images.items[loaded->images.count++] = jobs[i].picture;
        } else {
            warn(&loaded->warnings, "%s; the texture is left out", jobs[i].why.message);
        }
    }
    free(jobs);
    return true;
}

void texture_files_free(texture_files *set) {
    for (uint32_t i = 0; i < set->files.count; i++)
        free(set->files.items[i].path);
    ARRAY_FREE(set->files);
    key_set_free(&set->paths);
}

// Files are copied as they are, so a model's side files must lie around its copy as they lay around
// it. Each folder that holds a model and all of those, or an image, becomes one folder of the pack.
#include "scene/share/pack.h"

#include <ctype.h>
#include <jansson.h>
#include <unistd.h>

#include "scene/file/scene_file.h"
#include "scene/open/in_use.h"
#include "scene/open/missing.h"
#include "scene/util/encoding.h"
#include "scene/util/paths.h"

typedef struct packer {
    path_text scene_path; // absolute
    json_t *origins;      // of the pack's folders, by their names in lower case
    ARRAY(char *) added;  // files and folders, in order
} packer;

// A file that the scene names, and its side files.
typedef struct bundle {
    const char *path;
    const scene_model *source; // NULL for an image
    path_text origin;          // the folder that holds them all
    path_text inside;          // the file's path from there
} bundle;

static uint32_t bundle_size(const bundle *b) {
    return 1 + (b->source ? b->source->side_file_count : 0);
}

// NULL for a side file that was not found. `copy` is that of the bundle's first file.
static const char *bundle_file(const bundle *b, uint32_t index, const char *copy,
                               path_text *destination) {
    const side_file *named = index ? &b->source->side_files[index - 1] : NULL;
    if (named && !named->place)
        return NULL;
    *destination = path_beside(copy, named ? named->place : path_file_name(copy));
    return named ? named->path : b->path;
}

// How many folders above its start a relative path reaches.
static int levels_climbed(const char *path) {
    int level = 0, highest = 0;
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1) {
        level += strncmp(path, "../", 3) == 0                   ? 1
                 : slash == path || strncmp(path, "./", 2) == 0 ? 0
                                                                : -1;
        highest = level > highest ? level : highest;
    }
    return highest;
}

// ".." leads out of the real folder, and not out of a link to it.
static bundle find_bundle(const char *path, const scene_model *source) {
    bundle b = {path, source, .inside = path_beside("", path_file_name(path))};
    path_text folder = path_absolute(path_beside(path, ".").text);
    int levels = 0;
    for (uint32_t i = 0; source && i < source->side_file_count; i++)
        if (source->side_files[i].place && levels_climbed(source->side_files[i].place) > levels)
            levels = levels_climbed(source->side_files[i].place);
    if (!levels || !realpath(folder.text, b.origin.text))
        b.origin = folder;
    for (; levels > 0; levels--) {
        const char *name = path_file_name(b.origin.text);
        b.inside = path_within(*name ? name : "root", b.inside.text);
        b.origin = path_absolute(path_beside(b.origin.text, ".").text);
    }
    return b;
}

static bool files_are_equal(const char *a, const char *b) {
    file_contents first;
    failure ignored; // copying it will say why
    if (file_size(a) != file_size(b) || !file_read(a, &first, &ignored))
        return false;
    bool same = file_holds(b, first.bytes, first.size);
    file_contents_free(&first);
    return same;
}

// An earlier pack's copies are used again, and nothing else is disturbed.
static bool has_room_for(const bundle *b, const char *copy) {
    for (uint32_t i = 0; i < bundle_size(b); i++) {
        path_text destination;
        const char *original = bundle_file(b, i, copy, &destination);
        if (original && !path_is_vacant(destination.text) &&
            !files_are_equal(original, destination.text))
            return false;
    }
    return true;
}

// Names that differ only in case would be one folder on some disks.
static path_text in_lower_case(const char *name) {
    path_text lower = path_beside("", name);
    for (char *c = lower.text; *c; c++)
        *c = (char)tolower((uint8_t)*c);
    return lower;
}

// Its origin's name, with a number if another origin has that or other files are in the way.
static bool choose_copy(packer *p, const bundle *b, path_text *copy, failure *why) {
    const char *own = path_file_name(b->origin.text);
    bool is_usable = *own && *own != '.' && is_utf8(own) && strlen(own) < 200 &&
                     strncmp(in_lower_case(own).text, "scene.", 6) != 0;
    for (uint32_t number = 1;; number++) {
        char name[NAME_MAX];
        snprintf(name, sizeof name, number > 1 ? "%.200s-%u" : "%.200s", is_usable ? own : "files",
                 number);
        const char *holder =
            json_string_value(json_object_get(p->origins, in_lower_case(name).text));
        *copy = path_beside(p->scene_path.text, path_within(name, b->inside.text).text);
        if ((!holder || strcmp(holder, b->origin.text) == 0) && has_room_for(b, copy->text))
            return json_object_set_new(p->origins, in_lower_case(name).text,
                                       json_string_nocheck(b->origin.text)) == 0 ||
                   FAIL_OUT_OF_MEMORY(why);
    }
}

// Before it is made, so that nothing is ever left unlisted.
static bool note_addition(packer *p, const char *path, size_t length, failure *why) {
    char *kept = strndup(path, length);
    bool is_new = kept && path_is_vacant(kept);
    if (is_new && ARRAY_PUSH(p->added, kept))
        return true;
    free(kept);
    return (kept && !is_new) || FAIL_OUT_OF_MEMORY(why);
}

static bool make_folders(packer *p, const char *path, failure *why) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        path_text step = path_beside("", path);
        step.text[slash + 1 - path] = '\0';
        if (!note_addition(p, path, (size_t)(slash - path), why) ||
            !file_make_folders(step.text, why))
            return false;
    }
    return true;
}

static bool copy_file(packer *p, const char *original, const char *destination, failure *why) {
    file_contents file = {0};
    bool ok =
        make_folders(p, destination, why) &&
        (!path_is_vacant(destination) || (file_read(original, &file, why) &&
                                          note_addition(p, destination, strlen(destination), why) &&
                                          file_write(destination, file.bytes, file.size, why)));
    file_contents_free(&file);
    return ok;
}

static bool pack_file(void *context, const scene_model *source, path_text *path, failure *why) {
    packer *p = context;
    path_text original = *path;
    bundle b = find_bundle(original.text, source);
    if (!choose_copy(p, &b, path, why))
        return false;
    for (uint32_t i = 0; i < bundle_size(&b); i++) {
        path_text destination;
        const char *file = bundle_file(&b, i, path->text, &destination);
        if (file && !copy_file(p, file, destination.text, why))
            return false;
    }
    return true;
}

bool scene_pack(const scene *s, const char *source, const char *folder, failure *why) {
    if (!folder[0])
        return FAIL(why, STATUS_USAGE, "the folder's name is empty");
    packer p = {.scene_path = path_within(path_absolute(folder).text, PACKED_SCENE_NAME)};
    bool ok = check_output_spares(p.scene_path.text, source, s, why) && scene_check_whole(s, why) &&
              ((p.origins = json_object()) || FAIL_OUT_OF_MEMORY(why)) &&
              make_folders(&p, p.scene_path.text, why) &&
              scene_file_write_visiting(s, p.scene_path.text, pack_file, &p, why);
    while (p.added.count) {
        char *added = p.added.items[--p.added.count];
        if (!ok)
            remove(added);
        free(added);
    }
    ARRAY_FREE(p.added);
    json_decref(p.origins);
    return ok;
}

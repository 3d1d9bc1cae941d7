// The files that a scene file names, and side files for the meshes and images that have none.
//
// A side file is named after its bytes, and is never replaced or removed. So saving again writes
// only what has changed, and harms no scene that names an earlier one.
#include <unistd.h>

#include "scene/file/writer.h"
#include "scene/formats/key_set.h"
#include "scene/formats/ply/exact.h"
#include "scene/images/write.h"
#include "scene/util/paths.h"

static void note_name(writer *w, const char *absolute, const char *written) {
    json_object_set_new_nocheck(
        w->relative_paths, absolute,
        json_string_nocheck(w->path ? path_relative(w->path, written).text : ""));
}

static void write_noted_name(writer *w, const char *key, const char *absolute) {
    write_item(&w->json, key);
    const char *relative = json_string_value(json_object_get(w->relative_paths, absolute));
    if (!relative)
        WRITER_FAIL(&w->json, "out of memory");
    else if (!is_utf8(relative))
        WRITER_FAIL(&w->json, "JSON cannot hold the name of %s, which is not UTF-8", absolute);
    else
        write_string(&w->json, relative);
}

void write_file_name(writer *w, const char *key, const char *absolute, const scene_model *source) {
    if (!w->json.failed && !json_object_get(w->relative_paths, absolute)) {
        path_text written = path_beside("", absolute);
        w->json.failed = w->visit && !w->visit(w->context, source, &written, w->json.why);
        note_name(w, absolute, written.text);
    }
    write_noted_name(w, key, absolute);
}

path_text scene_side_folder(const char *path) {
    path_text folder;
    snprintf(folder.text, sizeof folder.text, "%.*s.files/", (int)path_stem_length(path), path);
    return folder;
}

void scene_take_side_files(scene *s, const char *path) {
    path_text folder = scene_side_folder(path_absolute(path).text);
    size_t length = strlen(folder.text);
    for (scene_image *held = s->images.items; held < s->images.items + s->images.count; held++)
        if (held->path && !held->is_missing && strncmp(held->path, folder.text, length) == 0)
            held->path = NULL;
    for (scene_model *held = s->models.items; held < s->models.items + s->models.count; held++)
        if (held->path && !held->missing && strncmp(held->path, folder.text, length) == 0)
            held->path = NULL;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->files.count; i++)
        if (strncmp(s->files.items[i], folder.text, length) != 0)
            s->files.items[kept++] = s->files.items[i];
    s->files.count = kept;
}

// A file that has the name but other bytes, as after someone has edited it, is passed over.
static bool store(const char *scene_path, const char *extension, encoded_image content,
                  path_text *stored, failure *why) {
    set_key hash = key_of_name((span){content.bytes, content.bytes + content.size});
    path_text folder = scene_side_folder(path_absolute(scene_path).text);
    for (uint32_t attempt = 0;; attempt++) {
        char name[32];
        snprintf(name, sizeof name, "%08x%08x%s", hash.a ^ hash.c, hash.b + attempt, extension);
        *stored = path_within(folder.text, name);
        if (access(stored->text, F_OK) != 0)
            return file_make_folders(stored->text, why) &&
                   file_write(stored->text, content.bytes, content.size, why);
        if (file_holds(stored->text, content.bytes, content.size))
            return true;
    }
}

// `held` is a mesh for ".ply", and else an image.
static bool make_side_file(const char *scene_path, const void *held, const char *extension,
                           path_text *stored, failure *why) {
    encoded_image content = {0};
    bool ok =
        (strcmp(extension, ".ply") == 0 ? ply_encode_exact(held, &content.bytes, &content.size, why)
                                        : image_encode(extension, held, &content, why)) &&
        store(scene_path, extension, content, stored, why);
    free(content.bytes);
    if (!ok)
        why->status = STATUS_OUTPUT;
    return ok;
}

static void write_side_file_name(writer *w, const char *key, const void *held,
                                 const char *extension) {
    if (!w->path)
        return;
    char identity[32];
    snprintf(identity, sizeof identity, "%p", held);
    path_text stored;
    if (!w->json.failed && !json_object_get(w->side_files, identity)) {
        w->json.failed = !make_side_file(w->path, held, extension, &stored, w->json.why);
        if (!w->json.failed) {
            json_object_set_new(w->side_files, identity, json_string_nocheck(stored.text));
            note_name(w, stored.text, stored.text);
        }
    }
    const char *absolute = json_string_value(json_object_get(w->side_files, identity));
    if (absolute)
        write_noted_name(w, key, absolute);
    else
        WRITER_FAIL(&w->json, "out of memory");
}

void write_image_name(writer *w, const char *key, uint32_t index) {
    const scene_image *source = &w->s->images.items[index];
    if (source->path)
        write_file_name(w, key, source->path, NULL);
    else
        write_side_file_name(w, key, &source->image,
                             source->image.format == PIXELS_RGBA8 ? ".png" : ".exr");
}

void write_mesh_name(writer *w, const char *key, uint32_t index) {
    const mesh *held = &w->s->meshes.items[index];
    w->json.failed = w->json.failed || !mesh_fetch(held, w->json.why);
    write_side_file_name(w, key, held, ".ply");
}

#include "scene/formats/import.h"

#include <jansson.h>

#include "scene/formats/read.h"
#include "scene/formats/shape_mesh.h"
#include "scene/image_places.h"
#include "scene/images/read.h"
#include "scene/revisions.h"
#include "scene/util/paths.h"

static uint32_t shifted(uint32_t index, uint32_t offset) {
    return index == NO_INDEX ? NO_INDEX : index + offset;
}

#define RESERVE_MORE(array, more) ARRAY_RESERVE(array, (size_t)(array).count + (more))

// With this done, moving the model in cannot fail half way.
static bool make_room_for_model(scene *s, const model *loaded) {
    return RESERVE_MORE(s->models, 1) && RESERVE_MORE(s->meshes, loaded->meshes.count) &&
           RESERVE_MORE(s->materials, loaded->materials.count) &&
           RESERVE_MORE(s->material_ids, loaded->materials.count) &&
           RESERVE_MORE(s->strings,
                        loaded->materials.count + 2 * (size_t)loaded->side_files.count) &&
           RESERVE_MORE(s->files, (size_t)loaded->side_files.count + 1) &&
           RESERVE_MORE(s->textures, loaded->textures.count) &&
           RESERVE_MORE(s->images, loaded->images.count);
}

static void move_model_in(scene *s, const char *path, model *loaded, model_style *style,
                          rig *moving) {
    scene_note_change(s, CHANGED_MATERIALS);
    uint32_t first_mesh = scene_find_mesh_places(s, loaded->meshes.count);
    uint32_t first_material = scene_find_material_places(s, loaded->materials.count);
    uint32_t first_texture = scene_claim_textures(s, loaded->textures.count);
    uint32_t first_image = scene_claim_images(s, loaded->images.count);
    uint32_t owner = s->models.count++;
    s->models.items[owner] = (scene_model){path,
                                           loaded->parts.items,
                                           loaded->parts.count,
                                           style,
                                           moving,
                                           loaded->cameras.items,
                                           loaded->cameras.count,
                                           .side_files = loaded->side_files.items,
                                           .side_file_count = loaded->side_files.count,
                                           .variants = loaded->variants};
    if (moving) {
        *moving = loaded->rig;
        loaded->rig = (rig){0};
    }
    for (uint32_t i = 0; i < loaded->parts.count; i++) {
        model_part *part = &loaded->parts.items[i];
        part->material =
            part->mesh == NO_INDEX ? NO_INDEX : shifted(part->material, first_material);
        part->mesh = shifted(part->mesh, first_mesh);
    }
    for (uint32_t i = 0; i < loaded->variants.swaps.count; i++)
        loaded->variants.swaps.items[i].material += first_material;
    for (uint32_t i = 0; i < loaded->materials.count; i++) {
        model_material *brought = &loaded->materials.items[i];
        for (uint32_t slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
            brought->values.textures[slot] = shifted(brought->values.textures[slot], first_texture);
        const char *name = scene_keep_string(s, brought->name);
        scene_material added = {name ? name : "material", owner, .values = brought->values};
        scene_place_material(s, first_material + i, &added);
    }
    for (uint32_t i = 0; i < loaded->textures.count; i++) {
        texture map = loaded->textures.items[i];
        map.image = shifted(map.image, first_image);
        s->textures.items[first_texture + i] = map;
    }
    for (uint32_t i = 0, lost = 0; i < loaded->images.count; i++) {
        while (lost < loaded->lost_images.count && loaded->lost_images.items[lost] == i + lost)
            lost++;
        scene_put_image(s, first_image + i,
                        (scene_image){NULL, owner, i + lost, .image = loaded->images.items[i]});
    }
    for (uint32_t i = 0; i < loaded->meshes.count; i++)
        scene_place_mesh(s, first_mesh + i, &loaded->meshes.items[i]);
    if (path)
        s->files.items[s->files.count++] = path;
    for (uint32_t i = 0; i < loaded->side_files.count; i++) {
        side_file *named = &loaded->side_files.items[i];
        named->path = (char *)scene_keep_string(s, named->path);
        named->place = (char *)scene_keep_string(s, named->place);
        s->files.items[s->files.count++] = named->path;
    }

    loaded->side_files.items = NULL;
    loaded->variants = (variant_set){0};
    loaded->parts.items = NULL;
    loaded->cameras.items = NULL;
    loaded->side_files.count = loaded->cameras.count = 0;
    loaded->parts.count = loaded->materials.count = loaded->images.count = loaded->meshes.count = 0;
}

// Where a search for the path's model or image can start; NO_INDEX if it was never loaded.
static uint32_t first_import(const scene *s, const char *path) {
    const json_t *index = json_object_get(s->imports, path);
    return index ? (uint32_t)json_integer_value(index) : NO_INDEX;
}

static bool note_import(scene *s, const char *path, size_t index) {
    if (first_import(s, path) <= index)
        return true;
    return (s->imports || (s->imports = json_object())) &&
           json_object_set_new_nocheck(s->imports, path, json_integer((json_int_t)index)) == 0;
}

bool scene_add_model(scene *s, const char *path, model *loaded, uint32_t *index, failure *why) {
    const char *kept_path = path ? scene_intern(s, path_absolute(path).text) : NULL;
    for (uint32_t i = 0; i < loaded->warnings.count; i++)
        warn(&s->warnings, "%s", loaded->warnings.items[i]);
    model_style *style = malloc(sizeof *style);
    rig *moving = loaded->rig.clips.count ? malloc(sizeof *moving) : NULL;
    bool ready = style && (moving || !loaded->rig.clips.count) &&
                 (!path || (kept_path && note_import(s, kept_path, s->models.count))) &&
                 make_room_for_model(s, loaded);
    if (ready) {
        *index = s->models.count;
        *style = loaded->style;
        move_model_in(s, kept_path, loaded, style, moving);
    } else {
        free(style);
        free(moving);
    }
    model_free(loaded);
    return ready || FAIL_OUT_OF_MEMORY(why);
}

static bool same_text(const char *held, const char *wanted) {
    return held && strcmp(held, wanted) == 0;
}

bool scene_import_model(scene *s, const char *path, uint32_t *index, failure *why) {
    return scene_import_styled_model(s, path, &(model_style){0}, index, why);
}

uint32_t scene_find_model_file(const scene *s, const char *path, const model_style *style) {
    path_text absolute = path_absolute(path);
    for (uint32_t i = first_import(s, absolute.text); i < s->models.count; i++) {
        const scene_model *held = &s->models.items[i];
        if (held->part_count && !held->missing && same_text(held->path, absolute.text) &&
            model_styles_equal(held->style, style))
            return i;
    }
    return NO_INDEX;
}

bool scene_import_styled_model(scene *s, const char *path, const model_style *style,
                               uint32_t *index, failure *why) {
    model loaded = {0};
    *index = scene_find_model_file(s, path, style);
    return *index != NO_INDEX || (model_read_styled(path, style, &loaded, why) &&
                                  scene_add_model(s, path, &loaded, index, why));
}

static bool make_room_for_image(scene *s, const char *path, scene_image *added, failure *why) {
    added->path = scene_intern(s, path);
    return (added->path && RESERVE_MORE(s->images, 1) && RESERVE_MORE(s->files, 1)) ||
           FAIL_OUT_OF_MEMORY(why);
}

static uint32_t add_image_file(scene *s, scene_image added) {
    uint32_t index = scene_claim_images(s, 1);
    scene_put_image(s, index, added);
    if (added.path)
        s->files.items[s->files.count++] = added.path;
    return index;
}

uint32_t scene_find_image_file(const scene *s, const char *path) {
    path_text absolute = path_absolute(path);
    for (uint32_t i = first_import(s, absolute.text); i < s->images.count; i++)
        if (same_text(s->images.items[i].path, absolute.text) && !s->images.items[i].is_missing)
            return i;
    return NO_INDEX;
}

bool scene_add_image_file(scene *s, const char *path, image *pixels, uint32_t *index,
                          failure *why) {
    scene_image added = {.model = NO_INDEX, .image = *pixels};
    if (!make_room_for_image(s, path_absolute(path).text, &added, why))
        return false;
    *pixels = (image){0};
    image_ready_for_rendering(path, &added.image, &s->warnings);
    *index = add_image_file(s, added);
    return note_import(s, added.path, *index) || FAIL_OUT_OF_MEMORY(why);
}

bool scene_import_image(scene *s, const char *path, uint32_t *index, failure *why) {
    image pixels = {0};
    *index = scene_find_image_file(s, path);
    bool ok = *index != NO_INDEX || (image_read(path, &pixels, why) &&
                                     scene_add_image_file(s, path, &pixels, index, why));
    image_free(&pixels);
    return ok;
}

bool scene_borrow_image(scene *s, shared_image *shared, const char *path, uint32_t *index,
                        failure *why) {
    scene_image added = {.model = NO_INDEX};
    if (!make_room_for_image(s, path_absolute(path).text, &added, why) ||
        !shared_image_read(shared, path, why))
        return false;
    for (uint32_t i = 0; i < shared->warnings.count; i++)
        warn(&s->warnings, "%s", shared->warnings.items[i]);
    added.image = shared->picture;
    added.lender = shared->identity;
    *index = add_image_file(s, added);
    return true;
}

// A pink chequer, which is bright in every channel that a mask might read.
static bool make_chequer(image *picture, failure *why) {
    enum {
        SIDE = 64,
        SQUARE = 8
    };
    if (!image_create(picture, SIDE, SIDE, PIXELS_RGBA8, why))
        return false;
    for (size_t i = 0; i < image_pixel_count(picture); i++) {
        bool is_pale = (i % SIDE / SQUARE + i / SIDE / SQUARE) % 2;
        image_set_pixel(picture, i, v4(1.0f, is_pale ? 0.75f : 0.0f, 1.0f, 1.0f));
    }
    return true;
}

bool scene_add_missing_image(scene *s, const char *path, uint32_t owner, uint32_t index_in_model,
                             uint32_t *index, failure *why) {
    scene_image added = {NULL, owner, index_in_model, .is_missing = true};
    bool has_room = path ? make_room_for_image(s, path_absolute(path).text, &added, why)
                         : RESERVE_MORE(s->images, 1) || FAIL_OUT_OF_MEMORY(why);
    if (!has_room || !make_chequer(&added.image, why))
        return false;
    *index = add_image_file(s, added);
    return true;
}

bool scene_add_missing_model(scene *s, const char *path, const model_style *style,
                             const missing_model *missing, uint32_t *index, failure *why) {
    model box = {.style = *style};
    model_material pink = {strdup("missing"), material_default()};
    pink.values.color = v3(1.0f, 0.0f, 1.0f);
    bool ok = pink.name && ARRAY_PUSH(box.materials, pink);
    if (!ok)
        free(pink.name);
    ok = ok && ARRAY_PUSH(box.parts, (model_part){.transform = affine_identity()}) &&
         ARRAY_PUSH(box.meshes, (mesh){0}) && shape_mesh_make(SHAPE_box, box.meshes.items);
    missing_model *kept = ok ? malloc(sizeof *kept) : NULL;
    if (!kept) {
        model_free(&box);
        return FAIL_OUT_OF_MEMORY(why);
    }
    if (!scene_add_model(s, path, &box, index, why)) {
        free(kept);
        return false;
    }
    *kept = (missing_model){missing->cause, json_incref(missing->keys)};
    s->models.items[*index].missing = kept;
    return true;
}

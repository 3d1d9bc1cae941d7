#include "scene/scene.h"

#include <jansson.h>
#include <search.h>
#include <unistd.h>

void scene_init(scene *s) {
    *s = (scene){
        .camera = {.eye = {0, 0, 5}, .fov = DEFAULT_FOV, .height = 2},
        .environment = {.color = {0.5f, 0.7f, 1},
                        .nadir = {1, 1, 1},
                        .image = NO_INDEX,
                        .intensity = 1},
        .settings = settings_default(),
    };
    (void)!getentropy(&s->version.identity, sizeof s->version.identity); // never fails for so few
}

void scene_model_free_rig(scene_model *source) {
    if (source->rig)
        rig_free(source->rig);
    free(source->rig);
    source->rig = NULL;
}

void scene_model_free_parts(scene_model *source) {
    scene_model_free_rig(source);
    variant_set_free(&source->variants);
    while (source->camera_count)
        free(source->cameras[--source->camera_count].name);
    free(source->cameras);
    source->cameras = NULL;
    while (source->part_count)
        free(source->parts[--source->part_count].name);
    free(source->parts);
    free(source->style);
    free(source->side_files);
    if (source->missing)
        json_decref(source->missing->keys);
    free(source->missing);
    source->missing = NULL;
    source->side_files = NULL;
    source->side_file_count = 0;
    source->parts = NULL;
    source->style = NULL;
}

bool scene_model_lacks_files(const scene_model *source) {
    bool lacks = source->missing;
    for (uint32_t i = 0; i < source->side_file_count; i++)
        lacks |= source->side_files[i].is_missing;
    return lacks;
}

static void leave_alone(void *text) {
    (void)text;
}

void scene_free(scene *s) {
    for (uint32_t i = 0; i < s->images.count; i++)
        if (!s->images.items[i].lender)
            image_free(&s->images.items[i].image);
    for (uint32_t i = 0; i < s->meshes.count; i++)
        mesh_free(&s->meshes.items[i]);
    for (uint32_t i = 0; i < s->models.count; i++)
        scene_model_free_parts(&s->models.items[i]);
    for (uint32_t i = 0; i < s->strings.count; i++)
        free(s->strings.items[i]);
    for (uint32_t i = 0; i < s->key_blocks.count; i++)
        free(s->key_blocks.items[i]);
    while (s->last_awaited) {
        awaited_camera *freed = s->last_awaited;
        s->last_awaited = freed->earlier;
        free(freed);
    }
    ARRAY_FREE(s->key_blocks);
    ARRAY_FREE(s->cameras);
    ARRAY_FREE(s->object_ids);
    ARRAY_FREE(s->material_ids);
    ARRAY_FREE(s->objects);
    ARRAY_FREE(s->materials);
    ARRAY_FREE(s->textures);
    ARRAY_FREE(s->images);
    ARRAY_FREE(s->meshes);
    ARRAY_FREE(s->models);
    ARRAY_FREE(s->files);
    ARRAY_FREE(s->strings);
    tdestroy(s->string_tree, leave_alone);
    json_decref(s->imports);
    warnings_free(&s->warnings);
    scene_init(s);
}

const char *shape_name(shape_kind shape) {
#define SHAPE_NAME(name, half_height) #name,
    static const char *const names[] = {SHAPE_LIST(SHAPE_NAME)};
    return names[shape];
}

double shape_half_height(shape_kind shape) {
#define SHAPE_HALF_HEIGHT(name, half_height) half_height,
    static const float half_heights[] = {SHAPE_LIST(SHAPE_HALF_HEIGHT)};
    return half_heights[shape];
}

light light_default(light_kind kind) {
    float angle = kind == LIGHT_SPOT ? 30.0f : kind == LIGHT_SUN ? 0.53f : 0.0f;
    return (light){.kind = kind, .color = {1, 1, 1}, .intensity = 1, .angle = angle};
}

light light_rescaled(light source, double factor) {
    if (source.kind != LIGHT_SUN)
        source.intensity = (float)(source.intensity * factor * factor);
    source.radius = (float)(source.radius * factor);
    return source;
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(a, b);
}

const char *scene_keep_string(scene *s, char *text) {
    bool has_room = text && ARRAY_RESERVE(s->strings, (size_t)s->strings.count + 1);
    char **kept = has_room ? tsearch(text, &s->string_tree, compare_texts) : NULL;
    if (has_room && (!kept || *kept == text))
        return s->strings.items[s->strings.count++] = text;
    free(text);
    return kept ? *kept : NULL;
}

const char *scene_intern(scene *s, const char *text) {
    return scene_keep_string(s, strdup(text));
}

bool scene_keep_keys(scene *s, key_list *list, keyframes **kept, failure *why) {
    *kept = NULL;
    if (!list->count)
        return true;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    if (!ARRAY_RESERVE(s->key_blocks, (size_t)s->key_blocks.count + 1))
        return FAIL_OUT_OF_MEMORY(why);
    if (!keyframes_make(list, kept, why))
        return false;
    s->key_blocks.items[s->key_blocks.count++] = *kept;
    return true;
}

static void mark_used(keyframes *keys) {
    if (keys)
        keys->is_used = true;
}

// Only once they have doubled, so that setting the keys of many objects in turn stays quick.
void scene_release_unused_keys(scene *s) {
    if (s->key_blocks.count <= 2 * s->swept_key_blocks)
        return;
    mark_used(s->camera_motion.keys);
    for (uint32_t i = 0; i < s->cameras.count; i++)
        mark_used(s->cameras.items[i].motion.keys);
    for (uint32_t i = 0; i < s->objects.count; i++)
        mark_used(s->objects.items[i].keys);
    s->swept_key_blocks = 0;
    for (uint32_t i = 0; i < s->key_blocks.count; i++) {
        keyframes *keys = s->key_blocks.items[i];
        if (keys->is_used) {
            keys->is_used = false;
            s->key_blocks.items[s->swept_key_blocks++] = keys;
        } else {
            free(keys);
        }
    }
    s->key_blocks.count = s->swept_key_blocks;
}

scene_object scene_object_default(object_kind kind) {
    return (scene_object){.kind = kind,
                          .parent = NO_INDEX,
                          .pose = pose_identity(),
                          .material = NO_INDEX,
                          .first_stand_in = NO_INDEX,
                          .light_scale = 1,
                          .size = {1, 1, 1},
                          .model = NO_INDEX,
                          .part = NO_INDEX,
                          .variant = NO_INDEX,
                          .light = light_default(LIGHT_POINT),
                          .play.speed = 1};
}

uint32_t scene_assigned_material(const scene *s, uint32_t object) {
    while (s->objects.items[object].material == NO_INDEX &&
           s->objects.items[object].parent != NO_INDEX)
        object = s->objects.items[object].parent;
    return s->objects.items[object].material;
}

const char *scene_category(const scene *s, uint32_t object) {
    while (!s->objects.items[object].category && s->objects.items[object].parent != NO_INDEX)
        object = s->objects.items[object].parent;
    return s->objects.items[object].category;
}

uint32_t scene_stand_in(const scene *s, const scene_object *object, uint32_t original) {
    for (uint32_t i = object->first_stand_in; i != NO_INDEX;
         i = s->materials.items[i].next_stand_in)
        if (s->materials.items[i].original == original)
            return i;
    return original;
}

uint32_t scene_part_material(const scene *s, const scene_object *object, const model_part *part) {
    const variant_set *variants = scene_object_variants(s, object);
    return scene_stand_in(s, object, part_material_in(variants, part, object->variant));
}

const variant_set *scene_object_variants(const scene *s, const scene_object *object) {
    static const variant_set none;
    return object->kind == OBJECT_MODEL ? &s->models.items[object->model].variants : &none;
}

const char *scene_object_variant(const scene *s, const scene_object *object) {
    const variant_set *variants = scene_object_variants(s, object);
    return object->variant < variants->names.count ? variants->names.items[object->variant] : NULL;
}

scene_material stand_in_for(const scene *s, const scene_object *object, uint32_t original) {
    scene_material copy = s->materials.items[original];
    copy.keeper = object->id;
    copy.original = original;
    copy.next_stand_in = object->first_stand_in;
    return copy;
}

part_range scene_object_parts(const scene *s, const scene_object *object) {
    if (object->kind != OBJECT_MODEL)
        return (part_range){0};
    const scene_model *source = &s->models.items[object->model];
    return object->part == NO_INDEX
               ? (part_range){source->parts, source->parts + source->part_count}
               : (part_range){source->parts + object->part, source->parts + object->part + 1};
}

bool scene_shows_missing_model(const scene *s) {
    for (uint32_t i = 0; i < s->objects.count; i++)
        if (scene_object_is_missing(s, &s->objects.items[i]))
            return true;
    return false;
}

uint32_t scene_subtree_end(const scene *s, uint32_t object) {
    uint32_t end = object + 1;
    while (end < s->objects.count && s->objects.items[end].parent != NO_INDEX &&
           s->objects.items[end].parent >= object)
        end++;
    return end;
}

scene_object scene_object_now(const scene *s, uint32_t object) {
    scene_object now = s->objects.items[object];
    if (scene_has_time(s))
        keyframes_apply(now.keys, s->settings.at, &now);
    return now;
}

const rig *scene_object_clips(const scene *s, const scene_object *object) {
    return object->kind == OBJECT_MODEL ? s->models.items[object->model].rig : NULL;
}

const rig *scene_object_rig(const scene *s, const scene_object *object) {
    const rig *r = scene_object_clips(s, object);
    return r && object->play.clip < r->clips.count ? r : NULL;
}

affine scene_world_transform(const scene *s, uint32_t object) {
    if (object == NO_INDEX)
        return affine_identity();
    affine above = scene_world_transform(s, s->objects.items[object].parent);
    return affine_with_pose(above, scene_object_now(s, object).pose);
}

bool scene_material_is_lamp(const scene_material *used) {
    bool is_detail = used->model != NO_INDEX && used->values.textures[TEXTURE_EMISSION] != NO_INDEX;
    return !is_detail && v3_largest(used->values.emission) > 0;
}

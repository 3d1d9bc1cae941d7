#include "scene/scene.h"

#include "scene/util/files.h"

void scene_init(scene *s) {
    *s = (scene){
        .camera = {.eye = {0, 0, 5}, .fov = DEFAULT_FOV, .height = 2},
        .environment = {.color = {0.5f, 0.7f, 1},
                        .nadir = {1, 1, 1},
                        .image = NO_INDEX,
                        .intensity = 1},
        .settings = {.width = 1280, .height = 720, .samples = 128, .bounces = 12},
    };
}

static void free_parts(model_part *parts, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        free(parts[i].name);
    free(parts);
}

void scene_free(scene *s) {
    for (uint32_t i = 0; i < s->images.count; i++)
        image_free(&s->images.items[i].image);
    for (uint32_t i = 0; i < s->meshes.count; i++)
        mesh_free(&s->meshes.items[i]);
    for (uint32_t i = 0; i < s->models.count; i++)
        free_parts(s->models.items[i].parts, s->models.items[i].part_count);
    for (uint32_t i = 0; i < s->strings.count; i++)
        free(s->strings.items[i]);
    ARRAY_FREE(s->objects);
    ARRAY_FREE(s->materials);
    ARRAY_FREE(s->textures);
    ARRAY_FREE(s->images);
    ARRAY_FREE(s->meshes);
    ARRAY_FREE(s->models);
    ARRAY_FREE(s->side_files);
    ARRAY_FREE(s->strings);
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

// Takes over `text`, which may be NULL.
static const char *keep_string(scene *s, char *text) {
    if (text && ARRAY_PUSH(s->strings, text))
        return text;
    free(text);
    return NULL;
}

const char *scene_intern(scene *s, const char *text) {
    return keep_string(s, strdup(text));
}

scene_object scene_object_default(object_kind kind) {
    return (scene_object){.kind = kind,
                          .parent = NO_INDEX,
                          .pose = pose_identity(),
                          .material = NO_INDEX,
                          .size = {1, 1, 1},
                          .model = NO_INDEX,
                          .part = NO_INDEX,
                          .light = light_default(LIGHT_POINT)};
}

static uint32_t shifted(uint32_t index, uint32_t offset) {
    return index == NO_INDEX ? NO_INDEX : index + offset;
}

#define RESERVE_MORE(array, more) ARRAY_RESERVE(array, (size_t)(array).count + (more))

// With this done, moving the model in cannot fail half way.
static bool make_room_for_model(scene *s, const model *loaded) {
    return RESERVE_MORE(s->models, 1) && RESERVE_MORE(s->meshes, loaded->meshes.count) &&
           RESERVE_MORE(s->materials, loaded->materials.count) &&
           RESERVE_MORE(s->strings, (size_t)loaded->materials.count + loaded->side_files.count) &&
           RESERVE_MORE(s->side_files, loaded->side_files.count) &&
           RESERVE_MORE(s->textures, loaded->textures.count) &&
           RESERVE_MORE(s->images, loaded->images.count);
}

// Each array moves before the one that it refers to, whose count is then still the offset.
static void move_model_in(scene *s, const char *path, model *loaded) {
    uint32_t owner = s->models.count++;
    s->models.items[owner] = (scene_model){path, loaded->parts.items, loaded->parts.count};
    for (uint32_t i = 0; i < loaded->parts.count; i++) {
        model_part *part = &loaded->parts.items[i];
        part->material =
            part->mesh == NO_INDEX ? NO_INDEX : shifted(part->material, s->materials.count);
        part->mesh = shifted(part->mesh, s->meshes.count);
    }
    for (uint32_t i = 0; i < loaded->materials.count; i++) {
        model_material *brought = &loaded->materials.items[i];
        for (uint32_t slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
            brought->values.textures[slot] =
                shifted(brought->values.textures[slot], s->textures.count);
        const char *name = keep_string(s, brought->name);
        s->materials.items[s->materials.count++] =
            (scene_material){name ? name : "material", owner, brought->values};
    }
    for (uint32_t i = 0; i < loaded->textures.count; i++) {
        texture map = loaded->textures.items[i];
        map.image = shifted(map.image, s->images.count);
        s->textures.items[s->textures.count++] = map;
    }
    for (uint32_t i = 0, lost = 0; i < loaded->images.count; i++) {
        while (lost < loaded->lost_images.count && loaded->lost_images.items[lost] == i + lost)
            lost++;
        s->images.items[s->images.count++] =
            (scene_image){NULL, owner, i + lost, loaded->images.items[i]};
    }
    for (uint32_t i = 0; i < loaded->meshes.count; i++)
        s->meshes.items[s->meshes.count++] = loaded->meshes.items[i];
    for (uint32_t i = 0; i < loaded->side_files.count; i++)
        s->side_files.items[s->side_files.count++] = keep_string(s, loaded->side_files.items[i]);
    for (uint32_t i = 0; i < loaded->warnings.count; i++)
        warn(&s->warnings, "%s", loaded->warnings.items[i]);

    loaded->parts.items = NULL;
    loaded->side_files.count = 0;
    loaded->parts.count = loaded->materials.count = loaded->images.count = loaded->meshes.count = 0;
}

bool scene_add_model(scene *s, const char *path, model *loaded, uint32_t *index, failure *why) {
    const char *kept_path = path ? keep_string(s, path_absolute(path)) : NULL;
    bool ready = (kept_path || !path) && make_room_for_model(s, loaded);
    if (ready) {
        *index = s->models.count;
        move_model_in(s, kept_path, loaded);
    }
    model_free(loaded);
    return ready || FAIL_OUT_OF_MEMORY(why);
}

static bool same_text(const char *held, const char *wanted) {
    return held && strcmp(held, wanted) == 0;
}

bool scene_import_model(scene *s, const char *path, uint32_t *index, failure *why) {
    char *absolute = path_absolute(path);
    if (!absolute)
        return FAIL_OUT_OF_MEMORY(why);
    uint32_t found = 0;
    while (found < s->models.count && !same_text(s->models.items[found].path, absolute))
        found++;
    free(absolute);
    if (found < s->models.count) {
        *index = found;
        return true;
    }
    model loaded = {0};
    return model_read(path, &loaded, why) && scene_add_model(s, path, &loaded, index, why);
}

bool scene_import_image(scene *s, const char *path, uint32_t *index, failure *why) {
    char *absolute = path_absolute(path);
    if (!absolute)
        return FAIL_OUT_OF_MEMORY(why);
    uint32_t found = 0;
    while (found < s->images.count && !same_text(s->images.items[found].path, absolute))
        found++;
    if (found < s->images.count) {
        free(absolute);
    } else {
        scene_image added = {keep_string(s, absolute), NO_INDEX, NO_INDEX, {0}};
        if (!added.path || !RESERVE_MORE(s->images, 1))
            return FAIL_OUT_OF_MEMORY(why);
        if (!image_read(path, &added.image, why))
            return false;
        s->images.items[s->images.count++] = added;
    }
    *index = found;
    return true;
}

uint32_t scene_subtree_end(const scene *s, uint32_t object) {
    uint32_t end = object + 1;
    while (end < s->objects.count && s->objects.items[end].parent != NO_INDEX &&
           s->objects.items[end].parent >= object)
        end++;
    return end;
}

affine scene_world_transform(const scene *s, uint32_t object) {
    if (object == NO_INDEX)
        return affine_identity();
    const scene_object *own = &s->objects.items[object];
    return affine_with_pose(scene_world_transform(s, own->parent), own->pose);
}

bool scene_material_is_lamp(const scene_material *used) {
    bool is_detail = used->model != NO_INDEX && used->values.textures[TEXTURE_EMISSION] != NO_INDEX;
    return !is_detail && v3_largest(used->values.emission) > 0;
}

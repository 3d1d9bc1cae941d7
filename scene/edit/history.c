#include "scene/edit/history.h"

#include "scene/image_places.h"
#include "scene/revisions.h"

typedef enum record_kind {
    RECORD_OBJECT,
    RECORD_SUBTREES,
    RECORD_MATERIAL,
    RECORD_TEXTURE,
    RECORD_CAMERA,
    RECORD_LENS,
    RECORD_CAMERA_MOTION,
    RECORD_NAMED_CAMERAS,
    RECORD_ENVIRONMENT,
    RECORD_SETTINGS,
    RECORD_UP_AXIS
} record_kind;

// Holds what the scene does not. Exchanging the two is doing, undoing and redoing alike.
typedef struct edit_record {
    record_kind kind;
    uint32_t index;
    union {
        scene_object object;
        struct {
            scene_object *objects; // owned
            uint32_t count;
            bool in_scene;
        } subtrees;
        scene_material material;
        texture texture;
        camera camera;
        camera_motion camera_motion;
        struct {
            named_camera_list list; // owned
            uint32_t output;
        } cameras;
        environment environment;
        render_settings settings;
        up_axis up;
    };
} edit_record;

#define SWAP(type, a, b)                                                                           \
    do {                                                                                           \
        type held = (a); /* NOLINT(bugprone-macro-parentheses): a type takes none */               \
        (a) = (b);                                                                                 \
        (b) = held;                                                                                \
    } while (0)

bool index_list_copy(index_list *to, const index_list *from) {
    if (!ARRAY_RESERVE(*to, from->count))
        return false;
    for (to->count = 0; to->count < from->count; to->count++)
        to->items[to->count] = from->items[to->count];
    return true;
}

// After scene_note_change.
static void note_object(scene *s, uint32_t index) {
    s->object_ids.items[s->objects.items[index].id - 1] =
        (object_entry){index, s->version.revision};
}

// The least that a renderer must redo. A name is nothing to it.
static unsigned changes_between(const scene_object *a, const scene_object *b) {
    bool same_place = poses_equal(&a->pose, &b->pose) && d3_equal(a->size, b->size);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits give equal pixels
    bool same_light = memcmp(&a->light, &b->light, sizeof a->light) == 0;
    bool same_thing = a->kind == b->kind && a->hidden == b->hidden && a->material == b->material &&
                      a->shape == b->shape && a->model == b->model && a->part == b->part &&
                      a->hidden_from_camera == b->hidden_from_camera && a->catcher == b->catcher &&
                      a->first_stand_in == b->first_stand_in && a->keys == b->keys &&
                      a->variant == b->variant && a->light_scale == b->light_scale &&
                      playbacks_equal(a->play, b->play);
    return (same_place ? 0u : CHANGED_POSES) | (same_light ? 0u : CHANGED_LIGHTS) |
           (same_thing ? 0u : CHANGED_OBJECTS);
}

static void exchange_object(scene *s, edit_record *record) {
    const scene_object *held = &s->objects.items[record->index];
    record->object.id = held->id;
    record->object.parent = held->parent;
    record->object.folded = held->folded;
    scene_note_change(s, changes_between(held, &record->object));
    SWAP(scene_object, s->objects.items[record->index], record->object);
    note_object(s, record->index);
}

// Needs no memory: the arrays never shrink, and had room for these objects once.
static void exchange_subtrees(scene *s, edit_record *record) {
    uint32_t first = record->index, count = record->subtrees.count;
    scene_object *place = s->objects.items + first;
    bool removing = record->subtrees.in_scene;
    scene_note_change(s, CHANGED_OBJECTS);
    if (removing) {
        for (uint32_t i = 0; i < count; i++)
            s->object_ids.items[place[i].id - 1].index = NO_INDEX;
        s->objects.count -= count;
        memcpy(record->subtrees.objects, place, count * sizeof *place);
        memmove(place, place + count, (s->objects.count - first) * sizeof *place);
    } else {
        memmove(place + count, place, (s->objects.count - first) * sizeof *place);
        memcpy(place, record->subtrees.objects, count * sizeof *place);
        s->objects.count += count;
    }
    for (uint32_t i = first; i < s->objects.count; i++) {
        scene_object *object = &s->objects.items[i];
        if ((removing || i >= first + count) && object->parent != NO_INDEX &&
            object->parent >= first)
            object->parent = removing ? object->parent - count : object->parent + count;
        if (!object->id)
            object->id = ++s->object_ids.count;
        note_object(s, i);
    }
    record->subtrees.in_scene = !removing;
}

static bool loses_textures(const material *before, const material *after) {
    for (uint32_t slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        if (before->textures[slot] != NO_INDEX && before->textures[slot] != after->textures[slot])
            return true;
    return false;
}

static void exchange(draft *d, edit_record *record) {
    scene *s = &d->scene;
    uint32_t i = record->index;
    unsigned changes = 0;
    switch (record->kind) {
    case RECORD_OBJECT:
        exchange_object(s, record);
        return;
    case RECORD_SUBTREES:
        exchange_subtrees(s, record);
        return;
    case RECORD_MATERIAL:
        d->may_have_unused_images |=
            loses_textures(&s->materials.items[i].values, &record->material.values);
        SWAP(scene_material, s->materials.items[i], record->material);
        if (!s->materials.items[i].id)
            d->first_vacant_material = minu(d->first_vacant_material, i);
        changes = CHANGED_MATERIALS;
        break;
    case RECORD_TEXTURE:
        d->may_have_unused_images = true;
        SWAP(texture, s->textures.items[i], record->texture);
        changes = CHANGED_MATERIALS;
        break;
    case RECORD_LENS:
        record->camera.eye = s->camera.eye;
        record->camera.target = s->camera.target;
        // fall through
    case RECORD_CAMERA:
        SWAP(camera, s->camera, record->camera);
        break;
    case RECORD_CAMERA_MOTION:
        SWAP(camera_motion, s->camera_motion, record->camera_motion);
        break;
    case RECORD_NAMED_CAMERAS:
        SWAP(named_camera_list, s->cameras, record->cameras.list);
        SWAP(uint32_t, d->output_camera, record->cameras.output);
        break;
    case RECORD_ENVIRONMENT:
        d->may_have_unused_images = true;
        SWAP(environment, s->environment, record->environment);
        changes = CHANGED_ENVIRONMENT;
        break;
    case RECORD_SETTINGS:
        SWAP(render_settings, s->settings, record->settings);
        if (settings_compare(&s->settings, &record->settings) == EFFECT_WORLD)
            changes = CHANGED_SCENE;
        break;
    case RECORD_UP_AXIS:
        SWAP(up_axis, s->up, record->up);
        changes = s->up == record->up ? 0 : CHANGED_ENVIRONMENT;
        break;
    }
    scene_note_change(s, changes);
}

static void record_free(edit_record *record) {
    if (record->kind == RECORD_SUBTREES)
        free(record->subtrees.objects);
    if (record->kind == RECORD_NAMED_CAMERAS)
        ARRAY_FREE(record->cameras.list);
}

static void step_free(edit_step *step) {
    for (uint32_t i = 0; i < step->records.count; i++)
        record_free(&step->records.items[i]);
    ARRAY_FREE(step->records);
    ARRAY_FREE(step->selection);
}

static void step_exchange(draft *d, edit_step *step, bool backwards) {
    for (uint32_t i = 0; i < step->records.count; i++)
        exchange(d, &step->records.items[backwards ? step->records.count - 1 - i : i]);
    SWAP(index_list, d->selection, step->selection);
}

// Reserves the step's place in the history too, so that committing cannot fail.
static bool start_step(draft *d) {
    return ARRAY_RESERVE(d->steps, d->applied + 1) &&
           index_list_copy(&d->pending.selection, &d->selection);
}

static bool apply(draft *d, edit_record change, failure *why) {
    uint32_t count = d->pending.records.count;
    const edit_record *records = d->pending.records.items;
    if (count && records[count - 1].kind == change.kind &&
        records[count - 1].index == change.index && change.kind != RECORD_SUBTREES) {
        exchange(d, &change);
        record_free(&change);
        return true;
    }
    if ((!count && !start_step(d)) || !ARRAY_PUSH(d->pending.records, change))
        return FAIL_OUT_OF_MEMORY(why);
    exchange(d, &d->pending.records.items[count]);
    return true;
}

void draft_free(draft *d) {
    for (uint32_t i = 0; i < d->steps.count; i++)
        step_free(&d->steps.items[i]);
    step_free(&d->pending);
    ARRAY_FREE(d->steps);
    ARRAY_FREE(d->selection);
    scene_free(&d->scene);
    *d = (draft){0};
}

uint64_t draft_state(const draft *d) {
    if (d->pending.records.count)
        return d->scene.version.revision;
    return d->applied ? d->steps.items[d->applied - 1].id : 0;
}

void edit_commit(draft *d, const char *label) {
    if (!d->pending.records.count)
        return;
    while (d->steps.count > d->applied)
        step_free(&d->steps.items[--d->steps.count]);
    d->pending.label = label;
    d->pending.id = d->scene.version.revision;
    d->steps.items[d->steps.count++] = d->pending;
    d->applied++;
    d->pending = (edit_step){0};
}

bool edit_finish(draft *d, bool ok) {
    if (ok)
        step_free(&d->pending);
    edit_roll_back(d);
    if (d->may_have_unused_images)
        scene_release_unused_images(&d->scene);
    d->may_have_unused_images = false;
    scene_release_unused_keys(&d->scene);
    return ok;
}

void edit_roll_back(draft *d) {
    if (d->pending.records.count)
        step_exchange(d, &d->pending, true);
    step_free(&d->pending);
}

const char *edit_undo(draft *d) {
    edit_roll_back(d);
    if (!d->applied)
        return NULL;
    edit_step *step = &d->steps.items[--d->applied];
    step_exchange(d, step, true);
    return step->label;
}

const char *edit_redo(draft *d) {
    edit_roll_back(d);
    if (d->applied == d->steps.count)
        return NULL;
    edit_step *step = &d->steps.items[d->applied++];
    step_exchange(d, step, false);
    return step->label;
}

bool edit_set_object(draft *d, uint32_t object, const scene_object *value, failure *why) {
    return apply(d, (edit_record){RECORD_OBJECT, object, .object = *value}, why);
}

bool edit_set_pose(draft *d, uint32_t object, pose placed, failure *why) {
    scene_object value = d->scene.objects.items[object];
    value.pose = placed;
    return edit_set_object(d, object, &value, why);
}

static bool apply_subtrees(draft *d, uint32_t first, const scene_object *inserted, uint32_t count,
                           failure *why) {
    if (!count)
        return true;
    scene_object *held = reallocarray(NULL, count, sizeof *held);
    if (!held)
        return FAIL_OUT_OF_MEMORY(why);
    if (inserted)
        memcpy(held, inserted, count * sizeof *held);
    scene *s = &d->scene;
    edit_record change = {RECORD_SUBTREES, first, .subtrees = {held, count, !inserted}};
    if ((!inserted || (ARRAY_RESERVE(s->objects, (size_t)s->objects.count + count) &&
                       ARRAY_RESERVE(s->object_ids, (size_t)s->object_ids.count + count))) &&
        apply(d, change, why))
        return true;
    free(held);
    return FAIL_OUT_OF_MEMORY(why);
}

bool edit_insert_objects(draft *d, uint32_t at, const scene_object *objects, uint32_t count,
                         failure *why) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t depth = 0;
        for (uint32_t up = objects[i].parent; objects[i].kind == OBJECT_GROUP && up != NO_INDEX;
             depth++)
            up = (up < at ? d->scene.objects.items[up] : objects[up - at]).parent;
        if (depth >= MAX_GROUP_DEPTH)
            return FAIL(why, STATUS_USAGE, "groups would be nested more than %d deep",
                        MAX_GROUP_DEPTH);
    }
    return apply_subtrees(d, at, objects, count, why);
}

bool edit_remove_objects(draft *d, uint32_t first, uint32_t end, failure *why) {
    return apply_subtrees(d, first, NULL, end - first, why);
}

bool edit_set_material(draft *d, uint32_t index, const scene_material *value, failure *why) {
    return apply(d, (edit_record){RECORD_MATERIAL, index, .material = *value}, why);
}

bool edit_set_texture_record(draft *d, uint32_t index, const texture *value, failure *why) {
    return apply(d, (edit_record){RECORD_TEXTURE, index, .texture = *value}, why);
}

bool edit_set_camera(draft *d, const camera *value, failure *why) {
    const camera *now = &d->scene.camera;
    bool stays = d3_equal(value->eye, now->eye) && d3_equal(value->target, now->target);
    return apply(d, (edit_record){stays ? RECORD_LENS : RECORD_CAMERA, .camera = *value}, why);
}

bool edit_set_camera_motion(draft *d, camera_motion value, failure *why) {
    return apply(d, (edit_record){RECORD_CAMERA_MOTION, .camera_motion = value}, why);
}

bool edit_splice_cameras(draft *d, uint32_t first, uint32_t removed, const named_camera *added,
                         uint32_t output_camera, failure *why) {
    const named_camera_list *old = &d->scene.cameras;
    named_camera_list list = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i <= old->count; i++) {
        ok = i != first || !added || ARRAY_PUSH(list, *added);
        if (i < old->count && (i < first || i >= first + removed))
            ok = ok && ARRAY_PUSH(list, old->items[i]);
    }
    if (ok && apply(d, (edit_record){RECORD_NAMED_CAMERAS, .cameras = {list, output_camera}}, why))
        return true;
    ARRAY_FREE(list);
    return FAIL_OUT_OF_MEMORY(why);
}

bool edit_set_environment(draft *d, const environment *value, failure *why) {
    return apply(d, (edit_record){RECORD_ENVIRONMENT, .environment = *value}, why);
}

bool edit_set_settings(draft *d, const render_settings *value, failure *why) {
    return apply(d, (edit_record){RECORD_SETTINGS, .settings = *value}, why);
}

bool edit_set_up_axis(draft *d, up_axis value, failure *why) {
    return apply(d, (edit_record){RECORD_UP_AXIS, .up = value}, why);
}

void edit_look_through(draft *d, camera view) {
    if (!d3_equal(view.eye, d->scene.camera.eye) || !d3_equal(view.target, d->scene.camera.target))
        d->scene.camera_motion = (camera_motion){.keys = d->scene.camera_motion.keys};
    d->scene.camera = view;
}

#include "scene/edit/history.h"

typedef enum record_kind {
    RECORD_OBJECT,
    RECORD_POSE,
    RECORD_SUBTREES,
    RECORD_MATERIAL,
    RECORD_TEXTURE,
    RECORD_CAMERA,
    RECORD_LENS,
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

void scene_change_merge(scene_change *into, scene_change more) {
    into->flags |= more.flags;
    if (more.first_object >= more.end_object)
        return;
    bool has_range = into->first_object < into->end_object;
    into->first_object = minu(more.first_object, has_range ? into->first_object : NO_INDEX);
    into->end_object = maxu(more.end_object, into->end_object);
}

static void touch_objects(draft *d, unsigned flag, uint32_t first, uint32_t end) {
    scene_change_merge(&d->change, (scene_change){flag, first, end});
    d->objects_revision += flag == CHANGED_OBJECTS;
}

// Needs no memory: the array never shrinks, and had room for these objects once.
static void exchange_subtrees(draft *d, edit_record *record) {
    scene *s = &d->scene;
    uint32_t first = record->index, count = record->subtrees.count;
    scene_object *place = s->objects.items + first;
    bool removing = record->subtrees.in_scene;
    if (removing) {
        s->objects.count -= count;
        memcpy(record->subtrees.objects, place, count * sizeof *place);
        memmove(place, place + count, (s->objects.count - first) * sizeof *place);
    } else {
        memmove(place + count, place, (s->objects.count - first) * sizeof *place);
        memcpy(place, record->subtrees.objects, count * sizeof *place);
        s->objects.count += count;
    }
    for (uint32_t i = removing ? first : first + count; i < s->objects.count; i++) {
        uint32_t *parent = &s->objects.items[i].parent;
        if (*parent != NO_INDEX && *parent >= first)
            *parent = removing ? *parent - count : *parent + count;
    }
    record->subtrees.in_scene = !removing;
    touch_objects(d, CHANGED_OBJECTS, first, s->objects.count);
}

static void exchange(draft *d, edit_record *record) {
    scene *s = &d->scene;
    uint32_t i = record->index;
    d->revision++;
    switch (record->kind) {
    case RECORD_OBJECT:
        SWAP(scene_object, s->objects.items[i], record->object);
        touch_objects(d, CHANGED_OBJECTS, i, i + 1);
        break;
    case RECORD_POSE:
        SWAP(pose, s->objects.items[i].pose, record->object.pose);
        SWAP(dvec3, s->objects.items[i].size, record->object.size);
        touch_objects(d, CHANGED_POSES, i, scene_subtree_end(s, i));
        break;
    case RECORD_SUBTREES:
        exchange_subtrees(d, record);
        break;
    case RECORD_MATERIAL:
        SWAP(scene_material, s->materials.items[i], record->material);
        d->change.flags |= CHANGED_MATERIALS;
        break;
    case RECORD_TEXTURE:
        SWAP(texture, s->textures.items[i], record->texture);
        d->change.flags |= CHANGED_MATERIALS;
        break;
    case RECORD_LENS:
        record->camera.eye = s->camera.eye;
        record->camera.target = s->camera.target;
        // fall through
    case RECORD_CAMERA:
        SWAP(camera, s->camera, record->camera);
        break;
    case RECORD_ENVIRONMENT:
        SWAP(environment, s->environment, record->environment);
        d->change.flags |= CHANGED_ENVIRONMENT;
        break;
    case RECORD_SETTINGS:
        SWAP(render_settings, s->settings, record->settings);
        if (s->settings.clay != record->settings.clay)
            d->change.flags |= CHANGED_MATERIALS;
        break;
    case RECORD_UP_AXIS:
        SWAP(up_axis, s->up, record->up);
        d->change.flags |= CHANGED_ENVIRONMENT;
        break;
    }
}

static void step_free(edit_step *step) {
    for (uint32_t i = 0; i < step->records.count; i++)
        if (step->records.items[i].kind == RECORD_SUBTREES)
            free(step->records.items[i].subtrees.objects);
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
        return d->revision;
    return d->applied ? d->steps.items[d->applied - 1].id : 0;
}

void edit_commit(draft *d, const char *label) {
    if (!d->pending.records.count)
        return;
    while (d->steps.count > d->applied)
        step_free(&d->steps.items[--d->steps.count]);
    d->pending.label = label;
    d->pending.id = d->revision;
    d->steps.items[d->steps.count++] = d->pending;
    d->applied++;
    d->pending = (edit_step){0};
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

bool edit_set_pose(draft *d, uint32_t object, pose placed, dvec3 size, failure *why) {
    scene_object value = {.pose = placed, .size = size};
    return apply(d, (edit_record){RECORD_POSE, object, .object = value}, why);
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
    if ((!inserted || ARRAY_RESERVE(s->objects, (size_t)s->objects.count + count)) &&
        apply(d, change, why))
        return true;
    free(held);
    return FAIL_OUT_OF_MEMORY(why);
}

bool edit_insert_objects(draft *d, uint32_t at, const scene_object *objects, uint32_t count,
                         failure *why) {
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

bool edit_set_environment(draft *d, const environment *value, failure *why) {
    return apply(d, (edit_record){RECORD_ENVIRONMENT, .environment = *value}, why);
}

bool edit_set_settings(draft *d, const render_settings *value, failure *why) {
    return apply(d, (edit_record){RECORD_SETTINGS, .settings = *value}, why);
}

bool edit_set_up_axis(draft *d, up_axis value, failure *why) {
    return apply(d, (edit_record){RECORD_UP_AXIS, .up = value}, why);
}

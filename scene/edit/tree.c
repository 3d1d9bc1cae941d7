#include "scene/edit/tree.h"

#include <stdio.h>

#include "scene/edit/pose.h"

// Selected siblings that follow one another, with their descendants. Edits go run by run, since
// each insertion or removal shifts all the objects behind it.
typedef object_range run;
typedef ARRAY(run) run_list;

static bool find_runs(const draft *d, run_list *runs, failure *why) {
    const scene_object *objects = d->scene.objects.items;
    for (uint32_t i = 0; i < d->selection.count; i++) {
        run next = {d->selection.items[i], scene_subtree_end(&d->scene, d->selection.items[i])};
        run *last = runs->count ? &runs->items[runs->count - 1] : NULL;
        if (last && last->end == next.first &&
            objects[last->first].parent == objects[next.first].parent)
            last->end = next.end;
        else if (!ARRAY_PUSH(*runs, next))
            return FAIL_OUT_OF_MEMORY(why);
    }
    return true;
}

typedef ARRAY(scene_object) object_list;

// Appends the run to `copies`, which are going to be inserted at `at`, under `parent`.
static bool copy_run(const scene *s, run from, uint32_t at, uint32_t parent, object_list *copies,
                     failure *why) {
    uint32_t first = at + copies->count, old_parent = s->objects.items[from.first].parent;
    for (uint32_t i = from.first; i < from.end; i++) {
        scene_object copy = s->objects.items[i];
        copy.parent = copy.parent == old_parent ? parent : copy.parent - from.first + first;
        if (!ARRAY_PUSH(*copies, copy))
            return FAIL_OUT_OF_MEMORY(why);
    }
    return true;
}

static bool remove_runs(draft *d, const run_list *runs, failure *why) {
    for (uint32_t i = runs->count; i--;)
        if (!edit_remove_objects(d, runs->items[i].first, runs->items[i].end, why))
            return false;
    d->selection.count = 0;
    return true;
}

bool edit_add(draft *d, const scene_object *object, failure *why) {
    uint32_t at = d->scene.objects.count;
    return edit_insert_objects(d, at, object, 1, why) && select_range(d, at, at + 1, why);
}

bool edit_delete(draft *d, failure *why) {
    run_list runs = {0};
    bool ok = find_runs(d, &runs, why) && remove_runs(d, &runs, why);
    ARRAY_FREE(runs);
    return ok;
}

bool edit_duplicate(draft *d, failure *why) {
    run_list runs = {0};
    object_list copies = {0};
    bool ok = find_runs(d, &runs, why);
    for (uint32_t i = 0, added = 0; ok && i < runs.count; i++, added += copies.count) {
        run from = {runs.items[i].first + added, runs.items[i].end + added};
        uint32_t parent = d->scene.objects.items[from.first].parent;
        copies.count = 0;
        ok = copy_run(&d->scene, from, from.end, parent, &copies, why);
        for (uint32_t copy = 0; copy < copies.count; copy++)
            copies.items[copy].id = 0;
        ok = ok && edit_insert_objects(d, from.end, copies.items, copies.count, why) &&
             (i ? select_also : select_range)(d, from.end, from.end + copies.count, why);
    }
    ARRAY_FREE(runs);
    ARRAY_FREE(copies);
    return ok;
}

static uint32_t index_after_removing(const run_list *runs, uint32_t index) {
    uint32_t removed = 0;
    for (uint32_t i = 0; i < runs->count && runs->items[i].end <= index; i++)
        removed += runs->items[i].end - runs->items[i].first;
    return index == NO_INDEX ? index : index - removed;
}

// Moves the selection under `parent`, to stand before the object that is now at `before`.
static bool move_selection(draft *d, uint32_t parent, uint32_t before, failure *why) {
    const scene *s = &d->scene;
    run_list runs = {0};
    object_list moved = {0};
    bool ok = find_runs(d, &runs, why);
    uint32_t at = index_after_removing(&runs, before);
    uint32_t new_parent = index_after_removing(&runs, parent);
    for (uint32_t i = 0; ok && i < runs.count; i++) {
        run from = runs.items[i];
        uint32_t first_copy = moved.count;
        ok = parent >= from.first && parent < from.end
                 ? FAIL(why, STATUS_USAGE, "a group cannot go inside itself")
                 : copy_run(s, from, at, new_parent, &moved, why);
        for (uint32_t top = from.first; ok && top < from.end; top = scene_subtree_end(s, top))
            ok = pose_under(s, top, parent, &moved.items[first_copy + top - from.first].pose, why);
    }
    ok = ok && remove_runs(d, &runs, why) &&
         edit_insert_objects(d, at, moved.items, moved.count, why) &&
         select_range(d, at, at + moved.count, why);
    ARRAY_FREE(runs);
    ARRAY_FREE(moved);
    return ok;
}

bool edit_reparent(draft *d, uint32_t parent, failure *why) {
    const scene *s = &d->scene;
    if (parent == NO_INDEX)
        return move_selection(d, parent, s->objects.count, why);
    if (s->objects.items[parent].kind != OBJECT_GROUP)
        return FAIL(why, STATUS_USAGE, "only a group can hold other objects");
    return move_selection(d, parent, scene_subtree_end(s, parent), why);
}

bool edit_group(draft *d, const char *name, failure *why) {
    if (!d->selection.count)
        return true;
    uint32_t at = d->selection.items[0];
    scene_object group = scene_object_default(OBJECT_GROUP);
    group.name = name;
    group.parent = d->scene.objects.items[at].parent;
    if (!edit_insert_objects(d, at, &group, 1, why))
        return false;
    for (uint32_t i = 0; i < d->selection.count; i++)
        d->selection.items[i]++;
    return move_selection(d, at, at + 1, why) && select_range(d, at, at + 1, why);
}

bool edit_ungroup(draft *d, uint32_t group, failure *why) {
    const scene *s = &d->scene;
    scene_object old = s->objects.items[group];
    if (old.kind != OBJECT_GROUP)
        return FAIL(why, STATUS_USAGE, "only a group can be ungrouped");
    if (old.keys)
        return FAIL(why, STATUS_USAGE, "ungrouping would lose the group's keyframes");
    uint32_t end = scene_subtree_end(s, group);
    object_list children = {0};
    bool ok =
        end == group + 1 || copy_run(s, (run){group + 1, end}, group, old.parent, &children, why);
    for (uint32_t i = group + 1; ok && i < end; i = scene_subtree_end(s, i)) {
        scene_object *child = &children.items[i - group - 1];
        child->hidden |= old.hidden;
        child->hidden_from_camera |= old.hidden_from_camera;
        child->catcher |= old.catcher;
        child->category = child->category ? child->category : old.category;
        if (child->material == NO_INDEX && child->kind != OBJECT_LIGHT)
            child->material = old.material;
        ok = pose_under(s, i, old.parent, &child->pose, why);
    }
    ok = ok && edit_remove_objects(d, group, end, why) &&
         edit_insert_objects(d, group, children.items, children.count, why) &&
         select_range(d, group, end - 1, why);
    ARRAY_FREE(children);
    return ok;
}

bool object_can_split(const scene *s, uint32_t object) {
    const scene_object *whole = &s->objects.items[object];
    return whole->kind == OBJECT_MODEL && whole->part == NO_INDEX &&
           s->models.items[whole->model].part_count > 1;
}

static scene_object object_for_part(scene *s, const scene_object *whole, uint32_t part_index) {
    const model_part *part = &s->models.items[whole->model].parts[part_index];
    scene_object child = scene_object_default(OBJECT_MODEL);
    child.model = whole->model;
    child.part = part_index;
    child.play = whole->play;
    child.light_scale = whole->light_scale;
    // As an object of its own kind, a light can be edited; but no clip would move it.
    const rig *r = s->models.items[whole->model].rig;
    bool is_carried = r && r->mounts.items[part_index].node != NO_INDEX;
    pose placed = pose_identity();
    if (part->mesh == NO_INDEX && !is_carried && pose_from_affine(part->transform, &placed)) {
        child = scene_object_default(OBJECT_LIGHT);
        child.light = scene_part_light(whole, part);
        child.hidden = s->settings.lights == LIGHTS_NONE;
        child.pose = placed;
    }
    const char *name = part->name;
    if ((!name || !*name) && part->mesh != NO_INDEX)
        name = s->materials.items[part->material].name;
    char numbered[32];
    snprintf(numbered, sizeof numbered, "Part %u", part_index + 1);
    child.name = scene_intern(s, name && *name ? name : numbered);
    return child;
}

bool edit_split(draft *d, uint32_t object, failure *why) {
    scene *s = &d->scene;
    if (!object_can_split(s, object))
        return FAIL(why, STATUS_USAGE, "only a model of several parts can be split");
    scene_object whole = s->objects.items[object], group = scene_object_default(OBJECT_GROUP);
    group.name = whole.name;
    group.category = whole.category;
    group.parent = whole.parent;
    group.hidden = whole.hidden;
    group.hidden_from_camera = whole.hidden_from_camera;
    group.catcher = whole.catcher;
    group.pose = whole.pose;
    group.keys = whole.keys;
    group.material = whole.material;
    object_list children = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < s->models.items[whole.model].part_count; i++) {
        scene_object child = object_for_part(s, &whole, i);
        child.parent = object;
        child.variant = whole.variant;
        child.first_stand_in = whole.first_stand_in;
        ok = (child.name && ARRAY_PUSH(children, child)) || FAIL_OUT_OF_MEMORY(why);
    }
    ok = ok && edit_set_object(d, object, &group, why) &&
         edit_insert_objects(d, object + 1, children.items, children.count, why) &&
         select_range(d, object, object + 1, why);
    ARRAY_FREE(children);
    return ok;
}

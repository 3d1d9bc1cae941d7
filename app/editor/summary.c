#include "app/editor/summary.h"

#include "scene/edit/own_materials.h"
#include "scene/space/placement.h"
#include "scene/util/paths.h"

const char *object_label(const scene *s, uint32_t object) {
    const scene_object *own = &s->objects.items[object];
    if (own->name)
        return own->name;
    if (own->kind == OBJECT_MODEL && s->models.items[own->model].path)
        return path_file_name(s->models.items[own->model].path);
    static const char *const kinds[] = {"group", "shape", "model", "light"};
    return own->kind == OBJECT_SHAPE ? shape_name(own->shape) : kinds[own->kind];
}

static const model_part *part_of(const scene *s, listed_thing thing) {
    return &s->models.items[s->objects.items[thing.object].model].parts[thing.part];
}

const char *thing_label(const scene *s, listed_thing thing) {
    if (thing.part == NO_INDEX)
        return object_label(s, thing.object);
    const model_part *part = part_of(s, thing);
    if (part->name && part->name[0])
        return part->name;
    return part->mesh == NO_INDEX ? "light" : s->materials.items[part->material].name;
}

bool thing_is_light(const scene *s, listed_thing thing) {
    const scene_object *own = &s->objects.items[thing.object];
    return thing.part == NO_INDEX ? own->kind == OBJECT_LIGHT : part_of(s, thing)->mesh == NO_INDEX;
}

affine thing_transform(const scene *s, listed_thing thing) {
    affine own = scene_world_transform(s, thing.object);
    return thing.part == NO_INDEX ? own : affine_multiply(own, part_of(s, thing)->transform);
}

dbox object_bounds(const scene *s, uint32_t object, bool is_rough) {
    dbox box =
        (is_rough ? scene_rough_bounds : scene_bounds)(s, object, scene_subtree_end(s, object));
    if (dbox_is_empty(box))
        box.min = box.max = scene_world_transform(s, object).origin;
    return box;
}

static bool list_row(scene_summary *summary, const scene *s, listed_thing thing, bool is_folded) {
    bool is_listed = summary->search[0] ? strcasestr(thing_label(s, thing), summary->search) != NULL
                                        : !is_folded;
    return !is_listed || ARRAY_PUSH(summary->rows, thing);
}

// Lights always, since they change the picture unseen. The rest only when they are looked for.
static bool list_parts(scene_summary *summary, const scene *s, uint32_t object, bool is_folded,
                       bool is_hidden) {
    const scene_object *own = &s->objects.items[object];
    part_range parts = scene_object_parts(s, own);
    for (const model_part *part = parts.first; part != parts.end; part++) {
        bool is_light = part->mesh == NO_INDEX;
        if (is_light ? s->settings.lights == LIGHTS_NONE : !summary->search[0])
            continue;
        listed_thing listed = {object, (uint32_t)(part - s->models.items[own->model].parts)};
        if ((parts.end - parts.first > 1 && !list_row(summary, s, listed, is_folded)) ||
            (is_light && !is_hidden && !ARRAY_PUSH(summary->unseen, listed)))
            return false;
    }
    return true;
}

static void list_things(scene_summary *summary, const scene *s) {
    summary->rows.count = summary->unseen.count = 0;
    uint32_t folded_end = 0, hidden_end = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < s->objects.count; i++) {
        const scene_object *object = &s->objects.items[i];
        listed_thing thing = {i, NO_INDEX};
        if (i >= hidden_end && object->hidden)
            hidden_end = scene_subtree_end(s, i);
        bool is_unseen = object->kind == OBJECT_LIGHT ||
                         (object->kind == OBJECT_SHAPE && object->hidden_from_camera);
        ok = (!is_unseen || i < hidden_end || ARRAY_PUSH(summary->unseen, thing)) &&
             list_row(summary, s, thing, i < folded_end);
        if (i >= folded_end && object->folded)
            folded_end = scene_subtree_end(s, i);
        ok = ok && list_parts(summary, s, i, i < folded_end, i < hidden_end);
    }
}

// The middle of what there is to see: a part's own origin may be far from it.
static dvec3 find_pivot(const scene *s, const index_list *selection) {
    dbox box = dbox_empty();
    for (uint32_t i = 0; i < selection->count; i++) {
        uint32_t object = selection->items[i];
        box = s->objects.items[object].kind == OBJECT_SHAPE
                  ? dbox_grow(box, scene_world_transform(s, object).origin)
                  : dbox_join(box, object_bounds(s, object, true));
    }
    return selection->count ? dbox_center(box) : d3(0, 0, 0);
}

void summary_update(scene_summary *summary, const draft *d, uint64_t selection_number) {
    scene now = draft_now(d);
    now.cameras.count = 0; // which name no files, and of which one may have no name
    failure unwanted;
    unsigned changes = scene_changes_since(&now, summary->version);
    bool is_edited = changes || summary->version.revision != now.version.revision;
    bool is_reselected = summary->selection_number != selection_number;
    double playhead = d->has_playhead ? d->playhead : INFINITY;
    if (summary->rows_are_stale || (changes & CHANGED_OBJECTS) || (is_edited && summary->search[0]))
        list_things(summary, &now);
    if (changes & (CHANGED_OBJECTS | CHANGED_MATERIALS | CHANGED_ENVIRONMENT)) {
        summary->missing.count = 0;
        scene_list_missing(&now, &summary->missing, &unwanted);
    }
    if (is_reselected || changes & CHANGED_OBJECTS) {
        summary->materials.count = 0;
        summary->counted_material = NO_INDEX;
        if (d->selection.count)
            scene_list_materials(&now, d->selection.items[0], &summary->materials, &unwanted);
    }
    if (changes || is_reselected || playhead != summary->playhead) {
        summary->pivot = find_pivot(&now, &d->selection);
        summary->knows_bounds = false;
    }
    summary->version = now.version;
    summary->selection_number = selection_number;
    summary->playhead = playhead;
    summary->rows_are_stale = false;
}

dbox summary_bounds(scene_summary *summary, const draft *d) {
    scene now = draft_now(d);
    if (!summary->knows_bounds)
        summary->bounds = dbox_empty();
    for (uint32_t i = 0; !summary->knows_bounds && i < d->selection.count; i++)
        summary->bounds =
            dbox_join(summary->bounds, object_bounds(&now, d->selection.items[i], false));
    summary->knows_bounds = true;
    return summary->bounds;
}

void summary_free(scene_summary *summary) {
    ARRAY_FREE(summary->rows);
    ARRAY_FREE(summary->unseen);
    ARRAY_FREE(summary->materials);
    ARRAY_FREE(summary->missing);
}

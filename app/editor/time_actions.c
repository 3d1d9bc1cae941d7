#include "app/editor/time_actions.h"

#include "app/editor/camera_actions.h"
#include "scene/animate/timeline.h"
#include "scene/file/schema.h"
#include "scene/util/clock.h"

enum {
    MOST_FRAMES = 1000000
};

double editor_frame_now(const editor *e) {
    const draft *d = &e->document.draft;
    return d->has_playhead ? round(d->playhead * d->scene.settings.fps) : 0;
}

static void set_playhead(editor *e, bool is_set, double seconds) {
    e->document.draft.has_playhead = is_set;
    e->document.draft.playhead = fmin(fmax(seconds, -MAX_SECONDS), MAX_SECONDS);
    editor_follow_camera(e);
}

void editor_go_to_time(editor *e, double seconds) {
    e->is_playing = false;
    set_playhead(e, true, seconds);
}

void editor_go_to_frame(editor *e, double frame) {
    editor_go_to_time(e, round(frame) / e->document.draft.scene.settings.fps);
}

void editor_leave_time(editor *e) {
    const scene *s = &e->document.draft.scene;
    e->is_playing = false;
    set_playhead(e, scene_has_time(s), s->settings.at);
}

static void note_later(void *context, double seconds) {
    double *latest = context;
    *latest = fmax(*latest, seconds);
}

uint32_t editor_last_frame(const editor *e) {
    const scene *s = &e->document.draft.scene;
    const keyframes *keys = editor_keys(e, KEYS_OF_CAMERA);
    double latest = 0;
    for (uint32_t i = 0; i < keyframes_count(keys); i++)
        note_later(&latest, keys->keys[i].time);
    for (uint32_t i = 0; i < s->objects.count; i++)
        scene_sample_motion(s, i, note_later, &latest);
    return (uint32_t)fmin(round(latest * s->settings.fps), MOST_FRAMES);
}

bool editor_play_or_stop(editor *e) {
    if (!e->is_playing && !editor_last_frame(e))
        return editor_check(
            e, FAIL(&e->why, STATUS_USAGE, "Nothing moves yet: set keys at two frames"));
    e->is_playing = !e->is_playing;
    e->played_from = editor_frame_now(e);
    e->played_at = clock_seconds();
    return true;
}

// Frames that there was no time to show are skipped.
void editor_keep_playing(editor *e, double now) {
    if (!e->is_playing || e->document.draft.pending.records.count)
        return;
    double fps = e->document.draft.scene.settings.fps;
    double frame = floor(e->played_from + (now - e->played_at) * fps);
    set_playhead(e, true, fmod(frame, editor_last_frame(e) + 1) / fps);
}

void editor_go_to_key(editor *e, int way) {
    double now = editor_frame_now(e), nearest = INFINITY;
    for (key_owner owner = 0; owner <= KEYS_OF_SELECTION; owner++) {
        const keyframes *keys = editor_keys(e, owner);
        for (uint32_t i = 0; i < keyframes_count(keys); i++) {
            double gap =
                way * (round(keys->keys[i].time * e->document.draft.scene.settings.fps) - now);
            nearest = gap > 0 ? fmin(nearest, gap) : nearest;
        }
    }
    if (nearest < INFINITY)
        editor_go_to_frame(e, now + way * nearest);
}

const keyframes *editor_keys(const editor *e, key_owner owner) {
    const named_camera *own = document_camera(&e->document);
    uint32_t active = editor_active_object(e);
    if (owner == KEYS_OF_CAMERA)
        return own ? own->motion.keys : NULL;
    return active == NO_INDEX ? NULL : e->document.draft.scene.objects.items[active].keys;
}

key_owner editor_key_owner(const editor *e) {
    return keys_find(&e->document.draft, editor_keys(e, KEYS_OF_SELECTION)) ? KEYS_OF_SELECTION
                                                                            : KEYS_OF_CAMERA;
}

// Every member that can have keys gets one, so that a later change to any of them is in time.
static bool key_members(editor *e, keyframes **keys, const field *table, uint32_t variant,
                        const void *now) {
    const char *const *members =
        table == camera_fields ? keyed_camera_members : keyed_object_members;
    for (; *members; members++) {
        const field *row = keyed_field(table, variant, *members);
        bool is_level = strcmp(*members, "up") == 0 && d3_length(((const camera *)now)->up) == 0;
        if (row && row->type != FIELD_SPECIAL && !is_level &&
            !keys_set(&e->document.draft, keys, row, now, &e->why))
            return false;
    }
    return true;
}

static bool key_camera(editor *e) {
    if (!place_camera_at_view(e))
        return false;
    editor_follow_camera(e);
    named_camera keyed = *document_camera(&e->document);
    const camera *view = &e->document.draft.scene.camera;
    return key_members(e, &keyed.motion.keys, camera_fields, view->projection, view) &&
           set_output_camera(e, &keyed);
}

static bool key_object(editor *e, uint32_t index) {
    draft *d = &e->document.draft;
    scene_object keyed = d->scene.objects.items[index], now = draft_object_now(d, index);
    return key_members(e, &keyed.keys, object_fields, object_field_variant(&now), &now) &&
           edit_set_object(d, index, &keyed, &e->why);
}

bool editor_set_key(editor *e, key_owner owner) {
    const index_list *selection = &e->document.draft.selection;
    editor_settle(e);
    if (owner == KEYS_OF_SELECTION && !editor_need_selection(e))
        return false;
    editor_go_to_frame(e, editor_frame_now(e));
    bool ok = owner != KEYS_OF_CAMERA || key_camera(e);
    for (uint32_t i = 0; ok && owner == KEYS_OF_SELECTION && i < selection->count; i++)
        ok = key_object(e, selection->items[i]);
    return editor_conclude(e, "Set key", ok);
}

static bool change_keys(editor *e, key_owner owner, key_change change) {
    draft *d = &e->document.draft;
    if (!keys_find(d, editor_keys(e, owner)))
        return FAIL(&e->why, STATUS_USAGE, "There is no key at this frame");
    if (owner == KEYS_OF_CAMERA) {
        named_camera changed = *document_camera(&e->document);
        return keys_change(d, &changed.motion.keys, change, &e->why) &&
               set_output_camera(e, &changed);
    }
    for (uint32_t i = 0; i < d->selection.count; i++) {
        scene_object changed = d->scene.objects.items[d->selection.items[i]];
        if (!keys_change(d, &changed.keys, change, &e->why) ||
            !edit_set_object(d, d->selection.items[i], &changed, &e->why))
            return false;
    }
    return true;
}

bool editor_change_keys(editor *e, key_owner owner, key_change change) {
    if (change.kind != KEYS_MOVE) {
        editor_settle(e);
        return editor_conclude(e, change.kind == KEYS_REMOVE ? "Remove key" : "Interpolation",
                               change_keys(e, owner, change));
    }
    bool ok = change_keys(e, owner, change);
    if (ok)
        set_playhead(e, true, change.to);
    return editor_adjust(e, "Move key", ok);
}

bool editor_choose_clip(editor *e, uint32_t clip) {
    draft *d = &e->document.draft;
    bool ok = editor_need_selection(e);
    for (uint32_t i = 0; ok && i < d->selection.count; i++) {
        uint32_t first = d->selection.items[i], end = scene_subtree_end(&d->scene, first);
        for (uint32_t index = first; ok && index < end; index++) {
            scene_object changed = d->scene.objects.items[index];
            const rig *r = scene_object_clips(&d->scene, &changed);
            if (!r || changed.play.clip == clip || (clip != NO_INDEX && clip >= r->clips.count))
                continue;
            changed.play.clip = clip;
            ok = edit_set_object(d, index, &changed, &e->why);
        }
    }
    return editor_conclude(e, "Clip", ok);
}

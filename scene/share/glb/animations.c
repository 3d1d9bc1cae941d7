// The first animation is the scene's timeline: its keys, and each clip as its object plays it. Then
// come the models' clips as they are.
#include "scene/animate/cameras.h"
#include "scene/revisions.h"
#include "scene/share/glb/curve.h"
#include "scene/share/glb/parts.h"
#include "scene/space/decompose.h"
#include "scene/space/view.h"
#include "scene/util/text.h"

typedef struct animation {
    glb *g;
    scene played;     // a shallow copy, whose objects say what moves
    bool is_timeline; // else cameras' keys do not count
    double end;       // until which loops are repeated
    json_t *out;
    time_list corners; // of the channel that is being made
} animation;

typedef struct channel {
    const animation *a;
    const mover *moved;
} channel;

node_part part_of_key(const field *row) {
    static const char *const members[] = {"position", "rotation", "scale", "quaternion", NULL};
    int index = word_index(members, row->key);
    return index < 0 ? NODE_PART_COUNT : index == 3 ? NODE_ROTATION : (node_part)index;
}

static void give_pose(const pose *p, node_part part, double *values) {
    dvec3 v = part == NODE_TRANSLATION ? p->position : p->scale;
    if (part == NODE_ROTATION)
        rotation_quaternion(p->rotation, values);
    else
        memcpy(values, D3_NUMBERS(v), 3 * sizeof *values);
}

static named_camera camera_of(const animation *a, const mover *moved) {
    named_camera shown = a->g->cameras.items[moved->camera];
    if (!a->is_timeline)
        shown.motion.keys = NULL;
    return shown;
}

static void sample_keys(const void *context, double seconds, double *values) {
    const channel *c = context;
    scene then = scene_at(&c->a->played, seconds);
    pose p = scene_object_now(&then, c->moved->object).pose;
    p.scale = d3_mul(p.scale, c->moved->stretch);
    give_pose(&p, c->moved->part, values);
}

static void sample_clip(const void *context, double seconds, double *values) {
    const channel *c = context;
    const scene_object *object = &c->a->played.objects.items[c->moved->object];
    const rig *r = scene_object_rig(&c->a->played, object);
    const deformer *d = c->moved->morphed;
    rig_view view = rig_get_view(r);
    clip_cue cue = playback_cue(r, object->play, seconds);
    if (!d)
        sample_node(&view, cue, c->moved->rig_node, c->moved->part, values);
    for (uint32_t i = 0; d && i < d->counts.targets; i++)
        values[i] = weight_at(&view, cue, c->moved->rig_node, i, d->rest_weights[i]);
}

static void sample_camera(const void *context, double seconds, double *values) {
    const channel *c = context;
    scene then = scene_at(&c->a->played, seconds);
    named_camera shown = camera_of(c->a, c->moved);
    then.camera = shown.view;
    then.camera_motion = shown.motion;
    camera view = scene_camera_now(&then);
    affine placed = camera_to_world(&view, then.up, AXES_OF_OPENGL);
    give_pose(&(pose){placed.origin, .rotation = rotation_angles(placed)}, c->moved->part, values);
}

static void add_corner(animation *a, double seconds) {
    if (!a->g->failed && a->corners.count == MOST_FITTED_KEYS)
        a->g->failed = !fail_too_many_keys(a->g->why);
    if (!a->g->failed)
        glb_allocated(a->g, ARRAY_PUSH(a->corners, seconds));
}

// Of the keys that move `part`, or of all for NODE_PART_COUNT. Gives whether all of them are steps.
static bool add_key_corners(animation *a, const keyframes *all, node_part part) {
    bool is_stepped = true;
    for (uint32_t track = 0; all && track < all->track_count; track++) {
        if (part != NODE_PART_COUNT && part_of_key(all->keys[all->starts[track]].row) != part)
            continue;
        for (uint32_t i = all->starts[track]; i < all->starts[track + 1]; i++) {
            add_corner(a, all->keys[i].time);
            is_stepped &= all->keys[i].way == INTERPOLATION_STEP || i + 1 == all->starts[track + 1];
        }
    }
    return is_stepped;
}

static void add_loop_corners(animation *a, const rig *r, const rig_track *track, playback play) {
    double length = r->clips.items[play.clip].seconds;
    double from = -play.start * play.speed, to = (a->end - play.start) * play.speed;
    double first = floor(fmin(from, to) / length), laps = floor(fmax(from, to) / length) - first;
    add_corner(a, 0);
    add_corner(a, a->end);
    for (uint32_t lap = 0; lap <= laps && !a->g->failed; lap++) {
        for (uint32_t key = 0; key <= track->key_count; key++) {
            double own = key < track->key_count ? r->numbers.items[track->times + key] : 0;
            add_corner(a, fmin(play.start + ((first + lap) * length + own) / play.speed, a->end));
        }
    }
}

// Gives the track, or NULL if the object plays none for that part of the node.
static const rig_track *add_clip_corners(animation *a, uint32_t object, uint32_t node,
                                         node_part part) {
    playback play = a->played.objects.items[object].play;
    const rig *r = scene_object_rig(&a->played, &a->played.objects.items[object]);
    if (!r)
        return NULL;
    rig_view view = rig_get_view(r);
    const rig_track *track = find_track(&view, playback_cue(r, play, 0), node, part);
    if (!track)
        return NULL;
    if (play.speed == 0)
        add_corner(a, 0);
    else if (play.loops && r->clips.items[play.clip].seconds > 0)
        add_loop_corners(a, r, track, play);
    else
        for (uint32_t key = 0; key < track->key_count; key++)
            add_corner(a, play.start + r->numbers.items[track->times + key] / play.speed);
    return track;
}

static void add_camera_corners(animation *a, camera_motion motion) {
    const scene *s = &a->played;
    uint32_t carrier = scene_find_object(s, motion.carrier);
    add_key_corners(a, motion.keys, NODE_PART_COUNT);
    const scene_object *bearer = carrier == NO_INDEX ? NULL : scene_camera_bearer(s, carrier);
    if (!bearer)
        return;
    for (uint32_t up = carrier; up != NO_INDEX; up = s->objects.items[up].parent)
        add_key_corners(a, s->objects.items[up].keys, NODE_PART_COUNT);
    const scene_model *source = &s->models.items[bearer->model];
    if (!source->rig || motion.carried >= source->camera_count)
        return;
    for (uint32_t node = source->cameras[motion.carried].riding.node; node != NO_INDEX;
         node = source->rig->nodes.items[node].parent)
        for (node_part part = 0; part < NODE_WEIGHTS; part++)
            add_clip_corners(a, (uint32_t)(bearer - s->objects.items), node, part);
}

static void write_channel(animation *a, uint32_t node, node_part part, const curve *c) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    glb *g = a->g;
    fitted_keys keys = {0};
    g->failed = g->failed || !curve_fit(c, &a->corners, &keys, g->why);
    uint32_t width = part == NODE_WEIGHTS ? 1 : c->width;
    json_t *sampler = json_pack("{ss}", "interpolation", c->is_stepped ? "STEP" : "LINEAR");
    glb_set(
        g, sampler, "input",
        glb_add_array(g, (glb_array){keys.times.items, keys.times.count, 1, .needs_bounds = true}));
    glb_set(g, sampler, "output",
            glb_add_array(
                g, (glb_array){keys.values.items, keys.values.count / width, .width = width}));
    glb_append(g, a->out, "channels",
               json_pack("{sI s{sI ss}}", "sampler",
                         (json_int_t)glb_append(g, a->out, "samplers", sampler), "target", "node",
                         (json_int_t)node, "path", paths[part]));
    ARRAY_FREE(keys.times);
    ARRAY_FREE(keys.values);
}

static void add_channel(animation *a, const mover *moved) {
    curve c = {.context = &(channel){a, moved}, .is_turn = moved->part == NODE_ROTATION};
    c.width = moved->morphed ? moved->morphed->counts.targets : c.is_turn ? 4 : 3;
    a->corners.count = 0;
    if (moved->kind == MOVER_KEYS) {
        c.sample = sample_keys;
        c.is_stepped = add_key_corners(a, a->played.objects.items[moved->object].keys, moved->part);
    } else if (moved->kind == MOVER_CLIP) {
        const rig_track *track = add_clip_corners(a, moved->object, moved->rig_node, moved->part);
        c.sample = sample_clip;
        c.is_stepped = track && track->interpolation == INTERPOLATION_STEP;
    } else {
        c.sample = sample_camera;
        add_camera_corners(a, camera_of(a, moved).motion);
    }
    if (a->corners.count)
        write_channel(a, moved->node, moved->part, &c);
}

// Gives whether anything moved.
static bool add_animation(animation *a, const char *name) {
    glb *g = a->g;
    a->out = json_object();
    for (uint32_t i = 0; i < g->movers.count && !g->failed; i++)
        add_channel(a, &g->movers.items[i]);
    ARRAY_FREE(a->corners);
    bool moves = json_object_size(a->out) > 0;
    glb_set_text(g, a->out, "name", name);
    if (moves)
        glb_append(g, g->root, "animations", a->out);
    else
        json_decref(a->out);
    return moves;
}

// What the timeline is made of.
typedef struct survey {
    double start, end;
    bool loops;
    const rig_clip *sole_clip; // if nothing moves but by one clip, played as it is
    uint32_t sources;
} survey;

static void survey_keys(survey *found, const keyframes *all) {
    found->sources += all != NULL;
    for (uint32_t i = 0; i < keyframes_count(all); i++) {
        found->start = fmin(found->start, all->keys[i].time);
        found->end = fmax(found->end, all->keys[i].time);
    }
}

static void survey_clip(survey *found, const rig *r, playback play) {
    const rig_clip *played = &r->clips.items[play.clip];
    bool is_plain = playbacks_equal(play, (playback){play.clip, .speed = 1});
    found->sources += !is_plain || played != found->sole_clip;
    found->sole_clip = is_plain ? played : NULL;
    if (play.speed == 0)
        return;
    double length = played->seconds / play.speed;
    found->loops |= play.loops;
    found->end = fmax(found->end, play.loops ? fmax(play.start, 0) + fabs(length)
                                             : play.start + fmax(length, 0));
}

static survey survey_timeline(const glb *g) {
    survey found = {0};
    for (uint32_t i = 0; i < g->cameras.count; i++)
        survey_keys(&found, g->cameras.items[i].motion.keys);
    for (uint32_t i = 0; i < g->s->objects.count; i++) {
        const scene_object *object = &g->s->objects.items[i];
        survey_keys(&found, object->keys);
        if (scene_object_rig(g->s, object))
            survey_clip(&found, scene_object_rig(g->s, object), object->play);
    }
    if (found.sources != 1)
        found.sole_clip = NULL;
    return found;
}

// Readers play the first animation, so one that moves nothing must come before clips that are not
// to play.
static void add_rest(glb *g) {
    json_t *times = glb_add_array(g, (glb_array){(float[]){0}, 1, 1, .needs_bounds = true});
    json_t *places = glb_add_array(g, (glb_array){(float[]){0, 0, 0}, 1, .width = 3});
    json_t *rest =
        json_pack("{ss s[{so so}] s[{si s{sI ss}}]}", "name", "rest", "samplers", "input", times,
                  "output", places, "channels", "sampler", 0, "target", "node",
                  (json_int_t)glb_add_node(g, NO_INDEX, "rest"), "path", "translation");
    glb_allocated(g, json_array_insert_new(json_object_get(g->root, "animations"), 0, rest) == 0);
}

// All the objects that show the model play it together, and nothing else moves.
static void add_clip(glb *g, scene_object *objects, uint32_t model_index, uint32_t clip) {
    for (uint32_t i = 0; i < g->s->objects.count; i++) {
        objects[i] = g->s->objects.items[i];
        objects[i].keys = NULL;
        objects[i].play = (playback){objects[i].model == model_index ? clip : NO_INDEX, .speed = 1};
    }
    animation a = {g, .played = *g->s};
    a.played.objects.items = objects;
    add_animation(&a, g->s->models.items[model_index].rig->clips.items[clip].name);
}

void glb_add_animations(glb *g) {
    survey found = survey_timeline(g);
    if (found.start < 0)
        warn(g->warnings, "motion before the time 0 is left out, since glTF starts there");
    if (found.loops)
        warn(g->warnings, "glTF has no loops, so clips repeat only until %g s", found.end);
    animation timeline = {g, *g->s, true, .end = found.end};
    bool moves = add_animation(&timeline, found.sole_clip ? found.sole_clip->name : "scene");

    scene_object *objects = glb_allocate(g, g->s->objects.count, sizeof *objects);
    for (uint32_t i = 0; objects && i < g->s->models.count; i++) {
        const rig *r = g->s->models.items[i].rig;
        for (uint32_t clip = 0; r && clip < r->clips.count; clip++)
            if (&r->clips.items[clip] != found.sole_clip)
                add_clip(g, objects, i, clip);
    }
    free(objects);
    if (!moves && json_object_get(g->root, "animations"))
        add_rest(g);
}

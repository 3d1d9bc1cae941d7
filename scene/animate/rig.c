#include "scene/animate/rig.h"

#include "scene/space/decompose.h"
#include "scene/util/name_search.h"

void rig_free(rig *r) {
    for (uint32_t i = 0; i < r->clips.count; i++)
        free(r->clips.items[i].name);
    ARRAY_FREE(r->nodes);
    ARRAY_FREE(r->tracks);
    ARRAY_FREE(r->numbers);
    ARRAY_FREE(r->clips);
    ARRAY_FREE(r->mounts);
}

rig_node rig_node_of(affine rest, uint32_t parent) {
    pose parts = {.position = rest.origin};
    pose_decompose(rest, &parts);
    rig_node node = {{AFFINE_ROWS(rest)},
                     {parts.position.x, parts.position.y, parts.position.z},
                     .scale = {parts.scale.x, parts.scale.y, parts.scale.z},
                     .parent = parent};
    rotation_quaternion(parts.rotation, node.rotation);
    return node;
}

static int compare_tracks(const void *a, const void *b) {
    const rig_track *left = a, *right = b;
    return left->target != right->target
               ? (left->target > right->target ? 1 : -1)
               : (left->values > right->values) - (left->values < right->values);
}

bool rig_end_clip(rig *r, char *name) {
    rig_clip last = r->clips.count ? r->clips.items[r->clips.count - 1] : (rig_clip){0};
    rig_clip added = {name, .first_track = last.first_track + last.track_count};
    added.track_count = r->tracks.count - added.first_track;
    if (added.track_count)
        qsort(r->tracks.items + added.first_track, added.track_count, sizeof(rig_track),
              compare_tracks);
    for (uint32_t i = added.first_track; i < r->tracks.count; i++) {
        const rig_track *track = &r->tracks.items[i];
        added.seconds = fmax(added.seconds, r->numbers.items[track->times + track->key_count - 1]);
    }
    if (ARRAY_PUSH(r->clips, added))
        return true;
    free(name);
    return false;
}

uint32_t rig_depth(const rig *r, uint32_t most) {
    uint32_t deepest = 0;
    for (uint32_t i = 0; i < r->nodes.count && deepest <= most; i++) {
        uint32_t depth = 0;
        for (uint32_t up = i; up != NO_INDEX && depth <= most; up = r->nodes.items[up].parent)
            depth++;
        deepest = maxu(deepest, depth);
    }
    return deepest;
}

mount rig_settle(const rig *r, const bool *is_moved, mount given) {
    while (given.node != NO_INDEX && !is_moved[given.node]) {
        const rig_node *node = &r->nodes.items[given.node];
        given = (mount){node->parent, affine_multiply(affine_of_pose(&node->rest), given.within)};
    }
    return given;
}

bool rig_find_clip(const rig *r, const char *name, uint32_t *index, failure *why) {
    name_search search = {name, "clip", .found = NO_INDEX};
    for (uint32_t i = 0; r && i < r->clips.count; i++)
        name_search_offer(&search, r->clips.items[i].name);
    return name_search_end(&search, index, why);
}

clip_cue playback_cue(const rig *r, playback play, double seconds) {
    const rig_clip *played = &r->clips.items[play.clip];
    double own = (seconds - play.start) * play.speed;
    if (play.loops && played->seconds > 0)
        own -= floor(own / played->seconds) * played->seconds;
    return (clip_cue){played->first_track, played->track_count, own};
}

affine mount_transform(const rig *r, clip_cue cue, mount riding) {
    rig_view view = rig_get_view(r);
    pose_matrix carried =
        rig_carry(&view, cue, riding.node, (pose_matrix){AFFINE_ROWS(riding.within)});
    return affine_of_pose(&carried);
}

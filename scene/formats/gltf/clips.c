// Animations. A damaged one is left out with a warning, since the model is whole without it.
#include "scene/formats/gltf/accessor.h"
#include "scene/formats/gltf/scene.h"
#include "scene/formats/vertices.h"
#include "scene/util/text.h"

static const char *const part_names[] = {"translation", "rotation", "scale", "weights", NULL};
static const char *const way_names[] = {"CUBICSPLINE", "LINEAR", "STEP", NULL};

typedef struct clip_reader {
    gltf *file;
    rig *r;
    uint32_t *places; // for each accessor, 1 + where it is among the rig's numbers; or 0
} clip_reader;

// Many tracks share their times.
static uint32_t add_numbers(clip_reader *c, const gltf_accessor *accessor) {
    uint32_t *place = &c->places[accessor->source.index];
    if (*place)
        return *place - 1;
    size_t count = (size_t)accessor->count * accessor->width, first = c->r->numbers.count;
    float *numbers =
        gltf_read_floats(accessor, gltf_select_first(accessor->count), accessor->width);
    if (numbers && !floats_are_finite(numbers, count))
        gltf_fail(accessor->source, "holds a number that is not finite");
    if (numbers && !c->file->failed &&
        gltf_allocated(c->file, ARRAY_RESERVE(c->r->numbers, first + count))) {
        memcpy(c->r->numbers.items + first, numbers, count * sizeof *numbers);
        c->r->numbers.count += (uint32_t)count;
        *place = (uint32_t)first + 1;
    }
    free(numbers);
    return (uint32_t)first;
}

static bool check_times(gltf_value place, const float *times, uint32_t count) {
    for (uint32_t i = 1; i < count; i++)
        if (times[i] < times[i - 1])
            return GLTF_FAIL(place, "its times go back, at key %u", i);
    return gltf_charge(place, count);
}

static void read_track(clip_reader *c, gltf_value sampler, uint32_t node, node_part part) {
    uint32_t width = part == NODE_WEIGHTS ? 1 : part == NODE_ROTATION ? 4 : 3;
    const char *way = gltf_text(sampler, "interpolation", "LINEAR");
    if (word_index(way_names, way) < 0)
        gltf_fail(sampler, "the interpolation \"%.40s\" is unknown", way);
    gltf_accessor times = gltf_open_accessor(sampler, "input", 1, 1);
    gltf_accessor values = gltf_open_accessor(sampler, "output", width, width);
    if (!gltf_require(sampler, "input") || !gltf_require(sampler, "output") || c->file->failed)
        return;
    rig_track track = {node * NODE_PART_COUNT + part, (uint32_t)word_index(way_names, way),
                       .key_count = times.count};
    size_t rows = (size_t)times.count * (track.interpolation == INTERPOLATION_SMOOTH ? 3 : 1);
    if (!rows || values.count < rows || (part == NODE_WEIGHTS && values.count % rows)) {
        gltf_fail(sampler, "%u values do not fit %u keys", values.count, times.count);
        return;
    }
    track.width = part == NODE_WEIGHTS ? (uint32_t)(values.count / rows) : width;
    track.times = add_numbers(c, &times);
    track.values = add_numbers(c, &values);
    if (!c->file->failed && check_times(sampler, c->r->numbers.items + track.times, times.count))
        gltf_allocated(c->file, ARRAY_PUSH(c->r->tracks, track));
}

static void read_channels(clip_reader *c, gltf_value source) {
    gltf_value channels = gltf_array(source, "channels"), samplers = gltf_array(source, "samplers");
    for (uint32_t i = 0; i < gltf_count(channels) && !c->file->failed; i++) {
        gltf_value channel = gltf_element(channels, i), target = gltf_object(channel, "target");
        gltf_value node = gltf_follow(target, "node", "nodes");
        const char *path = gltf_text(target, "path", "");
        uint64_t sampler = gltf_size(channel, "sampler", UINT32_MAX);
        if (word_index(part_names, path) < 0)
            gltf_warn(source, "only nodes and morph targets move, so its \"%.40s\" does not", path);
        else if (sampler >= gltf_count(samplers))
            gltf_fail(source, "channel %u has no sampler", i);
        else if (node.json)
            read_track(c, gltf_element(samplers, (uint32_t)sampler), node.index,
                       (node_part)word_index(part_names, path));
    }
}

void gltf_read_clips(gltf *file) {
    rig *r = &file->out->rig;
    clip_reader c = {file, r,
                     gltf_scratch(file, gltf_list_count(file, "accessors"), sizeof(uint32_t))};
    for (uint32_t i = 0; i < gltf_list_count(file, "animations") && !file->failed; i++) {
        uint32_t first_track = r->tracks.count;
        gltf_value source = gltf_item(file, "animations", i);
        char *name = gltf_copy_name(source);
        read_channels(&c, source);
        if (file->failed && file->why->kind == FAILURE_PLAIN) {
            warn(&file->out->warnings, "%s: clip %u moves nothing: %s", file->path, i,
                 file->why->message);
            file->failed = false;
            *file->why = (failure){0};
            r->tracks.count = first_track;
        }
        gltf_allocated(file, rig_end_clip(r, name));
    }
    for (uint32_t i = 0; i < r->tracks.count; i++) {
        uint32_t target = r->tracks.items[i].target;
        file->is_morphed[target / NODE_PART_COUNT] |= target % NODE_PART_COUNT == NODE_WEIGHTS;
    }
}

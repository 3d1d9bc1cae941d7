// Lays the pieces of all lamps out in a row, along a curve that keeps neighbours together.
#pragma once

#include "device/guide/choice.h"
#include "device/math/morton.h"

#define ROW_LENGTH 0x1p31f // at most, before masses are rounded up
#define LEAST_NEARNESS 1e-3f

// Returns where it is in the world.
DEVICE_FN vec3 describe_piece(const world_view *world, const emitter *source, uint32_t number,
                              light_piece *piece) {
    if (source->kind != EMITTER_SURFACE)
        return source->position;
    const hittable *object = &(*world->d_world)->members[source->member];
    if (source->piece_count == 1)
        return object->position;
    piece->triangle = number - source->first_piece;
    uint32_t primitive = source->triangle_leaves[piece->triangle];
    if (primitive == NO_INDEX) {
        piece->area_share = 0.0f;
        return object->position;
    }
    triangle t = leaf_triangle(object, primitive);
    piece->area_share = v3_length(v3_scale(v3_cross(t.ab, t.ac), 0.5f * source->inverse_area));
    vec3 middle = triangle_point(t, v2(1.0f / 3.0f, 1.0f / 3.0f));
    return v3_add(mat3_apply(object->to_world, middle), object->position);
}

// All of space is drawn into a ball, with most room for what is near.
DEVICE_FN uint64_t curve_key(vec3 from_eye) {
    vec3 drawn_in = v3_scale(from_eye, 1.0f / (1.0f + v3_length(from_eye)));
    uint64_t key = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        float place = clampf((v3_axis(drawn_in, axis) + 1.0f) * 0x1p15f, 0.0f, 0xffff);
        key |= spread_bits((uint32_t)place) << axis;
    }
    return key;
}

// Half of the row goes by power, and half is shared evenly, so that a weak lamp has bins of its own
// to be told apart by.
DEVICE_FN void weigh_pieces(const pieces_args *args, uint32_t number) {
    const emitter *lamps = (*args->world.d_lights)->emitters;
    uint32_t lamp = last_at_most(&lamps->first_piece, sizeof *lamps, args->lamp_count, number);
    light_piece piece = {lamp, NO_INDEX, 1.0f, 0};
    const emitter *source = &lamps[piece.light];
    vec3 place = describe_piece(&args->world, source, number, &piece);
    vec3 from_eye = v3_scale(v3_sub(place, (*args->world.d_camera)->eye), 1.0f / args->reach);
    bool is_sun = source->kind == EMITTER_SUN;
    float nearness =
        is_sun ? 1.0f : maxf(1.0f / square(1.0f + v3_dot(from_eye, from_eye)), LEAST_NEARNESS);
    float share = 0.5f * (source->probability + 1.0f / (float)args->lamp_count);
    if (piece.area_share > 0.0f)
        piece.mass = 1 + (uint32_t)(minf(piece.area_share, 1.0f) * share * nearness * ROW_LENGTH);
    args->unordered[number] = piece;
    args->keys[number] = is_sun ? (uint64_t)1 << (PIECE_KEY_BITS - 1) : curve_key(from_eye);
    args->numbers[number] = number;
}

// Leaves the masses in `starts`, to be summed.
DEVICE_FN void order_pieces(const pieces_args *args, uint32_t place) {
    uint32_t number = args->numbers[place];
    args->lamps.pieces[place] = args->unordered[number];
    args->lamps.starts[place] = args->unordered[number].mass;
    args->lamps.places[number] = place;
}

DEVICE_FN void index_bins(const pieces_args *args, uint32_t bin) {
    const lamp_row *lamps = &args->lamps;
    lamps->bin_firsts[bin] = piece_at(lamps, bin * lamps->bin_length, 0, lamps->piece_count - 1);
}

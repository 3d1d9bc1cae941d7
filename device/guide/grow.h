// Grows the guide's tree between lessons, where many paths have come by.
#pragma once

#include "device/guide/fit.h"

#define FIRST_WIDTH 0.4f
#define FIRST_GUIDED_SHARE 0.375f

// Cell 0: it scatters as the BSDF does, and has no choice of its own.
DEVICE_FN guide_cell blank_cell(void) {
    guide_cell cell;
    memset(&cell, 0, sizeof cell);
    cell.direct = cell.onward = 1.0f;
    for (uint32_t i = 0; i < GUIDE_LOBES; i++)
        cell.lobes[i].width = FIRST_WIDTH;
    return cell;
}

DEVICE_FN void plant_guide(const growth_args *args, uint32_t root) {
    args->grown.nodes[root] = 0;
    args->grown_boxes[root] = root_box(&args->grown, root);
    if (root == 0) {
        args->grown.cells[0] = blank_cell();
        share_among_bins(&args->grown, 0, NULL);
    }
}

// Wide lobes in a spiral over the hemisphere.
DEVICE_FN guide_cell first_cell(uint32_t facing) {
    const float golden_turn = 0.381966f;
    guide_cell cell = blank_cell();
    mat3 axes = frame_around(axis_vector(facing / 2, facing & 1 ? -1.0f : 1.0f));
    for (uint32_t i = 0; i < GUIDE_LOBES; i++) {
        float turn = (float)i * golden_turn;
        vec2 u = v2(((float)i + 0.5f) / GUIDE_LOBES, turn - floorf(turn));
        point_lobe(&cell.lobes[i], frame_to_world(axes, sample_cosine_hemisphere(u)), 0.0f);
        cell.lobes[i].share = (uint16_t)(FIRST_GUIDED_SHARE * CERTAIN / GUIDE_LOBES);
        cell.guided_share += lobe_share(cell.lobes[i]);
    }
    return cell;
}

// The same lobes, as they look from a part of their cell.
DEVICE_FN guide_cell cell_within(const guide_cell *whole, node_box part) {
    guide_cell cell = *whole;
    vec3 offset = guide_spot_at(whole, part.middle, 0.0f).offset;
    for (uint32_t i = 0; i < GUIDE_LOBES; i++) {
        guide_lobe *lobe = &cell.lobes[i];
        vec3 aim = lobe_aim(*lobe, offset);
        point_lobe(lobe, aim,
                   lobe->parallax * part.size * whole->inverse_size / maxf(v3_length(aim), 1e-3f));
    }
    return cell;
}

// The new cell starts from what the borrowed one has learned, this lesson included.
DEVICE_FN void give_cell(const growth_args *args, node_box box, uint32_t borrowed, uint32_t own) {
    const guide_view *guide = &args->grown;
    guide_cell cell = borrowed ? cell_within(&guide->cells[borrowed], box) : first_cell(box.facing);
    cell.middle = box.middle;
    cell.inverse_size = 1.0f / box.size;
    guide->cells[own] = cell;
    size_t length = guide->bin_count + 1;
    for (size_t i = 0; i < length; i++)
        guide->choices[own * length + i] = guide->choices[borrowed * length + i];
    // Surfaces are flat, so a part has about this much of the paths.
    carry_sums(args, borrowed, own, square(box.size * guide->cells[borrowed].inverse_size));
}

DEVICE_FN void plan_growth(const growth_args *args, uint32_t index) {
    uint32_t node = args->old.nodes[index];
    uint32_t visits = node & NODE_HAS_CHILDREN ? 0 : args->old_sums.visits[index];
    args->splits[index] = visits >= args->visits_to_split;
    args->births[index] = visits >= args->visits_to_own && !(node & NODE_OWNS_CELL);
}

// Runs after fit_cells.
DEVICE_FN void grow_guide(const growth_args *args, uint32_t index) {
    uint32_t node = args->old.nodes[index];
    node_box box = args->old_boxes[index];
    if (args->births[index + 1] != args->births[index]) {
        uint32_t own = args->cell_count + args->births[index];
        give_cell(args, box, node & NODE_INDEX, own);
        node = own | NODE_OWNS_CELL;
    }
    if (args->splits[index + 1] != args->splits[index]) {
        uint32_t first = args->node_count + 8 * args->splits[index];
        for (uint32_t child = 0; child < 8; child++) {
            args->grown.nodes[first + child] = node & NODE_INDEX;
            args->grown_boxes[first + child] = child_box(box, child);
        }
        node = first | NODE_HAS_CHILDREN;
    }
    args->grown.nodes[index] = node;
    args->grown_boxes[index] = box;
}

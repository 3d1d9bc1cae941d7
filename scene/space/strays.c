// Tells a scene's subject from a few small items that lie far from it, such as a point that a
// scanner left at the origin.
#include "scene/space/crowd.h"
#include "scene/space/placement.h"

// Of the scene's size squared. Anything larger shows, as a wide floor does, and is no stray.
#define MOST_STRAY_AREA 1e-4
#define MOST_STRAY_SHARE 0.4

typedef struct stray_search {
    const scene *s;
    uint64_t item_count, items_passed;
    point_sample sample;
    crowd most;
    dbox subject;
    uint64_t stray_count;
    double stray_area;
} stray_search;

// Stops at a shape, which somebody placed on purpose.
static bool take_sample(void *context, const placement *placed) {
    stray_search *search = context;
    if (placed->kind != PLACED_MESH)
        return placed->kind == PLACED_LIGHT;
    const mesh *geometry = &search->s->meshes.items[placed->index];
    point_sample *sample = &search->sample;
    uint64_t first = search->items_passed;
    search->items_passed += mesh_item_count(geometry);
    while (sample->count < CROWD_SAMPLES) {
        uint64_t item = search->item_count * sample->count / CROWD_SAMPLES;
        if (item >= search->items_passed)
            break;
        sample->points[sample->count] =
            mesh_item_corner(geometry, item - first, sample->count % 3, placed->transform);
        sample->count++;
    }
    return true;
}

static bool sort_items(void *context, const placement *placed) {
    stray_search *search = context;
    const mesh *geometry =
        placed->kind == PLACED_MESH ? &search->s->meshes.items[placed->index] : NULL;
    for (uint32_t item = 0; geometry && item < mesh_item_count(geometry); item++) {
        bool strays = false;
        for (size_t corner = 0; corner < (geometry->triangle_count ? 3 : 1); corner++) {
            dvec3 point = mesh_item_corner(geometry, item, corner, placed->transform);
            if (crowd_is_far_from(search->most, point))
                strays = true;
            else
                search->subject = dbox_grow(search->subject, point);
        }
        search->stray_count += strays;
        if (strays && geometry->triangle_count)
            search->stray_area += triangle_area(geometry, item, placed->transform);
    }
    return true;
}

bool scene_leave_out_strays(const scene *s, dbox *bounds) {
    const uint64_t most_items = 1 << 28; // instances can make far more than there is time to visit
    scene_census census = scene_take_census(s);
    stray_search search = {s, census.triangles + census.points, .subject = dbox_empty()};
    if (!search.item_count || search.item_count > most_items ||
        !scene_visit(s, 0, s->objects.count, take_sample, &search))
        return false;
    search.most = crowd_of(&search.sample);
    double size = d3_length(dbox_extent(*bounds));
    if (!crowd_is_lost_in(search.most, size))
        return false;
    scene_visit(s, 0, s->objects.count, sort_items, &search);
    if ((double)search.stray_count > MOST_STRAY_SHARE * (double)search.item_count ||
        search.stray_area > MOST_STRAY_AREA * size * size)
        return false;
    *bounds = search.subject;
    return true;
}

#include "render/world/world.h"

#include "render/world/bvh_build.h"
#include "render/world/lights.h"
#include "render/world/mesh_batch.h"
#include "render/world/records.h"
#include "scene/space/view.h"

static device_address handle(const world *w, size_t offset) {
    return buffer_slice(w->handles, offset, sizeof(device_address)).address;
}

// Constructs members [first, end) again, and rebuilds the list's BVH over all of them.
static bool create_members(world *w, device *dev, uint32_t first, uint32_t end, failure *why) {
    uint32_t count = w->plan.members.count;
    device_buffer records = {0};
    if (!records_upload_hittables(w, dev, first, end, &records, why))
        return false;
    device_resize(dev, &w->arena, sizeof(arena_head) + count * sizeof(hittable));
    device_resize(dev, &w->member_boxes, count * sizeof(bvh_item));
    create_world_args args = {.records = records.address,
                              .record_count = end - first,
                              .first_member = first,
                              .member_count = count,
                              .member_boxes = w->member_boxes.address,
                              .arena = w->arena.address,
                              .d_world = handle(w, offsetof(world_handles, world))};
    device_start_timer(dev);
    launch_bound_members(dev, work_exactly(end - first), &args);
    device_free(dev, &w->list_slots);
    w->list_slots = bvh_build(
        dev, &(bvh_desc){.items = w->member_boxes, .tree_count = 1, .roots = &args.list_root});
    w->geometries.bvh_ms += device_stop_timer_ms(dev);
    args.list_slots = w->list_slots.address;
    launch_create_world(dev, work_exactly(maxu(end - first, 1)), &args);
    device_free(dev, &records);
    return true;
}

static bool create_light_list(world *w, device *dev, failure *why) {
    create_lights_args args = {.arena = w->arena.address,
                               .d_lights = handle(w, offsetof(world_handles, lights))};
    if (!lights_upload(w, dev, &args.lights, why))
        return false;
    launch_create_lights(dev, work_exactly(1), &args);
    return true;
}

// Surfaces name their emitters by number, so they go up again if those differ.
static bool find_lights(world *w, device *dev, const scene *s, bool new_surfaces, failure *why) {
    return lights_find(w, dev, s, &new_surfaces, why) &&
           (!new_surfaces || records_upload_surfaces(w, dev, s, why));
}

static bool lay_out(world *w, device *dev, const scene *s, failure *why) {
    w->layouts++;
    return layout_plan(&w->plan, &w->geometries, s, why) &&
           geometry_build_new(&w->geometries, dev, s, why) && find_lights(w, dev, s, true, why) &&
           create_members(w, dev, 0, w->plan.members.count, why) && create_light_list(w, dev, why);
}

static bool any_emitter_among(const world *w, const layout_news *news) {
    for (uint32_t i = 0; i < w->lights.placements.count; i++)
        if (w->lights.placements.items[i] >= news->first_placement)
            return w->lights.placements.items[i] < news->end_placement;
    return false;
}

bool world_follow(world *w, device *dev, const scene *s, failure *why) {
    scene_version seen = w->version;
    unsigned changes = scene_changes_since(s, seen);
    w->version = s->version;
    w->knows_bounds = false;
    w->geometries.bvh_ms = 0.0;
    device_resize(dev, &w->handles, sizeof(world_handles));
    if (((changes & CHANGED_MATERIALS) &&
         !materials_upload(&w->materials, dev, s, &changes, why)) ||
        ((changes & CHANGED_ENVIRONMENT) &&
         !environment_upload(&w->sky, dev, &w->materials, s, why)))
        return false;
    layout_news news = {0};
    if ((changes & CHANGED_OBJECTS) ||
        ((changes & (CHANGED_POSES | CHANGED_LIGHTS)) &&
         !layout_follow(&w->plan, s, scene_objects_changed_since(s, seen), &news)))
        return lay_out(w, dev, s, why);
    bool relight =
        (changes & (CHANGED_LIGHTS | CHANGED_ENVIRONMENT)) || any_emitter_among(w, &news);
    bool resized = records_volumes_differ(w, s, news.first_placement, news.end_placement);
    return (!(resized || (changes & CHANGED_LIGHTS)) || find_lights(w, dev, s, resized, why)) &&
           (!news.end_member || create_members(w, dev, news.first_member, news.end_member, why)) &&
           (!relight || create_light_list(w, dev, why));
}

// Snapped to a coarse grid: most scenes get zero, and a moving camera seldom changes it.
dvec3 world_origin_for(const camera *view) {
    int exponent;
    frexp(camera_distance(view), &exponent);
    double grid = ldexp(64.0, exponent);
    return d3(round(view->target.x / grid) * grid, round(view->target.y / grid) * grid,
              round(view->target.z / grid) * grid);
}

static camera_record describe_camera(const camera *view, up_axis up, dvec3 origin, double aspect) {
    view_axes axes = camera_axes(view, up);
    bool orthographic = view->projection == PROJECTION_ORTHOGRAPHIC;
    view_window window = camera_window(view, aspect);
    double focus = view->focus_distance > 0.0 ? view->focus_distance : camera_distance(view);
    return (camera_record){.eye = d3_to_float(d3_sub(view->eye, origin)),
                           .right = d3_to_float(axes.right),
                           .up = d3_to_float(axes.up),
                           .forward = d3_to_float(axes.forward),
                           .half_width = (float)window.half_width,
                           .half_height = (float)window.half_height,
                           .shift_x = (float)(view->shift_x * window.half_width),
                           .shift_y = (float)(view->shift_y * window.half_height),
                           .lens_radius = (float)(view->aperture / 2.0),
                           .focus_distance = focus > 0.0 ? (float)focus : 1.0f,
                           .orthographic = orthographic};
}

bool world_set_origin(world *w, device *dev, dvec3 origin, failure *why) {
    if (d3_equal(origin, w->origin))
        return true;
    w->origin = origin;
    return create_members(w, dev, 0, w->plan.members.count, why) && create_light_list(w, dev, why);
}

bool world_set_camera(world *w, device *dev, const camera *view, up_axis up, double aspect,
                      failure *why) {
    dvec3 origin = world_origin_for(view);
    if (!world_set_origin(w, dev, origin, why))
        return false;
    create_camera_args args = {describe_camera(view, up, origin, aspect), world_get_view(w),
                               w->arena.address, handle(w, offsetof(world_handles, camera))};
    launch_create_camera(dev, work_exactly(1), &args);
    return true;
}

dbox world_bounds(world *w, const scene *s) {
    if (!w->knows_bounds)
        w->bounds = scene_bounds(s, 0, s->objects.count);
    w->knows_bounds = true;
    return w->bounds;
}

world_view world_get_view(const world *w) {
    const material_store *looks = &w->materials;
    return (world_view){.d_world = handle(w, offsetof(world_handles, world)),
                        .d_lights = handle(w, offsetof(world_handles, lights)),
                        .d_camera = handle(w, offsetof(world_handles, camera)),
                        .surfaces = w->surface_buffer.address,
                        .attributes = w->geometries.attribute_buffer.address,
                        .library = {looks->material_buffer.address, looks->texture_buffer.address,
                                    looks->image_buffer.address, looks->albedo_table.address},
                        .closed_solids = w->glass.closed};
}

void world_free(world *w, device *dev) {
    material_store_free(&w->materials, dev);
    environment_store_free(&w->sky, dev);
    geometry_store_free(&w->geometries, dev);
    layout_free(&w->plan);
    light_store_free(&w->lights, dev);
    ARRAY_FREE(w->surfaces);
    ARRAY_FREE(w->mesh_volumes);
    device_free(dev, &w->handles);
    device_free(dev, &w->arena);
    device_free(dev, &w->surface_buffer);
    device_free(dev, &w->member_boxes);
    device_free(dev, &w->list_slots);
    *w = (world){0};
}

#include "render/labels/labels.h"

#include "render/arrays/loans.h"
#include "render/film/measure.h"
#include "render/renderer_state.h"
#include "render/world/copies.h"

bool renderer_set_categories(renderer *r, const scene *s, const category_table *table,
                             failure *why) {
    device *dev = r->tracer.dev;
    if (!table->greatest) {
        device_free(dev, &r->film.categories);
        return true;
    }
    size_t count = (size_t)s->object_ids.count + 1;
    uint32_t *by_id = calloc(count, sizeof *by_id);
    if (!by_id)
        return renderer_finish(r, FAIL_OUT_OF_MEMORY(why), why);
    for (uint32_t i = 0; i < s->objects.count; i++)
        by_id[s->objects.items[i].id] = category_number(table, scene_category(s, i));
    device_store(dev, &r->film.categories, by_id, count * sizeof *by_id);
    free(by_id);
    return true;
}

static bool wants_any(const object_arrays *objects, object_fact first, object_fact end) {
    bool wanted = false;
    for (object_fact fact = first; fact < end; fact++)
        wanted |= objects->facts[fact].data != NULL;
    return wanted;
}

static void read_tallies(renderer *r, device_buffer instance, const object_arrays *objects) {
    device *dev = r->tracer.dev;
    uint32_t rows = r->film.view_count * objects->object_count;
    device_buffer tallies = device_alloc_zeroed(dev, rows * sizeof(object_tally));
    wave_job job = film_centre_rays(&r->film, &r->tracer);
    launch_tally_objects(dev, work_exactly(film_pixel_count(&r->film)),
                         &(tally_objects_args){job.world, job.desc, objects->object_count,
                                               instance.address, tallies.address});
    array_loans loans = {.dev = dev};
    const caller_array *facts = objects->facts;
    report_tallies_args args = {tallies.address,
                                loan_output(&loans, &facts[FACT_visible_pixels], rows),
                                loan_output(&loans, &facts[FACT_whole_pixels], rows),
                                loan_output(&loans, &facts[FACT_visible_box], rows),
                                loan_output(&loans, &facts[FACT_whole_box], rows),
                                loan_output(&loans, &facts[FACT_visible_share], rows)};
    launch_report_tallies(dev, work_exactly(rows), &args);
    loans_return(&loans);
    device_free(dev, &tallies);
}

// The instance map stays on the device for the tally, whether or not the caller wants it too.
static bool read_with_tallies(renderer *r, const caller_array into[CHANNEL_COUNT],
                              const object_arrays *objects, const render_settings *finish,
                              failure *why) {
    device *dev = r->tracer.dev;
    uint32_t pixels = film_pixel_count(&r->film);
    array_loans loans = {.dev = dev};
    device_buffer own = {0}, instance = loan_dense_output(&loans, &into[CHANNEL_instance], pixels,
                                                          channel_layout(CHANNEL_instance));
    if (!into[CHANNEL_instance].data)
        instance = own = device_alloc(dev, pixels * sizeof(uint32_t));
    caller_array redirected[CHANNEL_COUNT];
    memcpy(redirected, into, sizeof redirected);
    redirected[CHANNEL_instance] =
        (caller_array){buffer_pointer(instance), .on_gpu = device_describe(dev)->is_gpu};
    bool ok = renderer_read(r, redirected, finish, why);
    if (ok)
        read_tallies(r, instance, objects);
    loans_return(&loans);
    device_free(dev, &own);
    return ok;
}

static bool read_poses(renderer *r, const scene *s, const world_arrays *worlds,
                       const object_arrays *objects, failure *why) {
    follower_record *followers = copies_follow_objects(s, worlds, objects->object_count, why);
    if (!followers)
        return false;
    const world *w = &r->tracer.world;
    device *dev = r->tracer.dev;
    device_buffer uploaded = {0};
    device_store(dev, &uploaded, followers, objects->object_count * sizeof *followers);
    free(followers);
    array_loans loans = {.dev = dev};
    uint32_t rows = r->film.view_count * objects->object_count;
    report_poses_args args = {
        world_get_view(w).d_camera,
        uploaded.address,
        objects->object_count,
        r->film.instants.counts.last + 1,
        r->film.views_a_world,
        worlds->object_count,
        {w->origin.x, w->origin.y, w->origin.z},
        loan_input(&loans, &worlds->poses, worlds->count * worlds->object_count),
        loan_output(&loans, &objects->facts[FACT_object_to_world], rows),
        loan_output(&loans, &objects->facts[FACT_object_to_camera], rows)};
    launch_report_poses(dev, work_exactly(rows), &args);
    loans_return(&loans);
    device_free(dev, &uploaded);
    return true;
}

bool renderer_read_labels(renderer *r, const scene *s, const world_arrays *worlds,
                          const caller_array into[CHANNEL_COUNT], const object_arrays *objects,
                          const render_settings *finish, failure *why) {
    if (!wants_any(objects, 0, FACT_COUNT))
        return renderer_read(r, into, finish, why);
    bool ok = wants_any(objects, 0, FACT_object_to_world)
                  ? read_with_tallies(r, into, objects, finish, why)
                  : renderer_read(r, into, finish, why);
    if (ok && wants_any(objects, FACT_object_to_world, FACT_COUNT))
        ok = read_poses(r, s, worlds ? worlds : &(world_arrays){0}, objects, why);
    return renderer_finish(r, ok, why);
}

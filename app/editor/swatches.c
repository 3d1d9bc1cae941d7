#include "app/editor/swatches.h"

#include "app/editor/stage.h"
#include "scene/edit/material.h"
#include "scene/edit/tree.h"

enum {
    CPU_SAMPLES = 24,
    GPU_SAMPLES = 256
};

static bool add_shape(draft *d, scene_object shape, dvec3 position, float grey, failure *why) {
    material values = material_default();
    values.color = v3_all(grey);
    shape.pose.position = position;
    return edit_add_material(d, "", &values, &shape.material, why) && edit_add(d, &shape, why);
}

// A ball on a floor, across a pale stripe that shows what it reflects and refracts.
static bool furnish(draft *d, uint32_t entry, failure *why) {
    scene *s = &d->scene;
    s->environment.kind = ENVIRONMENT_STUDIO;
    s->camera.eye = d3(1.3, 1.7, 2.6);
    s->camera.target = d3(0, 0.46, 0);
    s->camera.fov = 23;
    s->settings.width = s->settings.height = SWATCH_SIDE;
    s->settings.bounces = 8;
    s->settings.clamp = 6;
    return add_shape(d, stage_shape(s, SHAPE_quad, d3(40, 1, 40)), d3(0, 0, 0), 0.12f, why) &&
           add_shape(d, stage_shape(s, SHAPE_quad, d3(40, 1, 0.7)), d3(0, 1e-3, -0.7), 0.5f, why) &&
           add_shape(d, stage_shape(s, SHAPE_sphere, d3(1, 1, 1)), d3(0, 0.5, 0), 0, why) &&
           library_fill(d, entry, s->objects.items[2].material, 1, why);
}

static bool render_swatch(renderer *r, uint32_t entry, image *picture) {
    draft d = {0};
    failure why;
    scene_init(&d.scene);
    d.scene.settings.samples = renderer_get_stats(r).gpu_memory ? GPU_SAMPLES : CPU_SAMPLES;
    bool ok = furnish(&d, entry, &why) && renderer_begin(r, &d.scene, &(picture_desc){0}, &why) &&
              renderer_advance(r, &(render_goal){.samples = d.scene.settings.samples}, &why) &&
              renderer_read_image(r, PIXELS_RGBA8, NULL, picture, &why);
    draft_free(&d);
    return ok;
}

static void render_all(void *context) {
    swatches *all = context;
    renderer *r = NULL;
    failure why;
    bool ok = renderer_create(&all->device, &r, &why);
    while (ok && all->done < LIBRARY_SIZE && !all->is_unwanted) {
        ok = render_swatch(r, all->done, &all->pictures[all->done]);
        all->done += ok;
        if (all->wake)
            all->wake();
    }
    renderer_destroy(r);
}

void swatches_start(swatches *all, raysmith_renderer_desc device, void (*wake)(void)) {
    if (all->is_started)
        return;
    all->is_started = true;
    all->device = device;
    all->wake = wake;
    task_start_aside(&all->rendering, render_all, all);
}

void swatches_free(swatches *all) {
    all->is_unwanted = true;
    task_wait(&all->rendering);
    for (size_t i = 0; i < LIBRARY_SIZE; i++)
        image_free(&all->pictures[i]);
}

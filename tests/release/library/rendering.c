// Pictures whose values follow from the scene, whatever the sampler.
#include "check.h"

enum {
    SIDE = 8,
    VALUES = 4 * SIDE * SIDE,
    ENDLESS = 1000000 // samples, which only a cancelled or timed render is asked for
};

static const double PI = 3.14159265358979323846;

// One unit to a pixel, with the origin in the middle.
static const raysmith_camera FRONT = {.eye = {0, 0, 5}, .orthographic_height = SIDE};

typedef struct picture {
    float linear[SIDE][SIDE][4];
    uint8_t display[SIDE][SIDE][4];
} picture;

static raysmith_render_desc into(picture *out, const raysmith_camera *camera, uint32_t samples) {
    return (raysmith_render_desc){.width = SIDE,
                                  .height = SIDE,
                                  .linear = &out->linear[0][0][0],
                                  .display = &out->display[0][0][0],
                                  .camera = camera,
                                  .samples = samples};
}

static picture take(raysmith_renderer *renderer, const raysmith_scene *scene,
                    const raysmith_camera *camera, uint32_t samples) {
    picture out = {0};
    raysmith_render_desc desc = into(&out, camera, samples);
    CHECK_OK(raysmith_render(renderer, scene, &desc, NULL));
    return out;
}

static bool pixel_is(const float pixel[4], double red, double green, double blue, double alpha) {
    double color_error = fabs(pixel[0] - red) + fabs(pixel[1] - green) + fabs(pixel[2] - blue);
    return color_error + fabs(pixel[3] - alpha) < 1e-3;
}

static double mean_red(picture shot) {
    double sum = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            sum += shot.linear[y][x][0];
    return sum / (SIDE * SIDE);
}

static void check_pixels_follow_edits(raysmith_renderer *renderer, raysmith_scene *scene) {
    CHECK(mean_red(take(renderer, scene, NULL, 1)) > 0); // the studio

    raysmith_option options[] = {{"env", "0,0,0.25"}, {"tonemap", "none"}, {"spp", "3"}, {0}};
    CHECK_OK(raysmith_scene_set_options(scene, options, NULL));
    raysmith_material_desc glow = {.emission = {2, 0.5f, 0}};
    raysmith_object_desc desc = {.position = {-2, 2, 0}, .scale = {2, 2, 2}};
    raysmith_object square;
    CHECK_OK(raysmith_material_add(scene, &glow, &desc.material, NULL));
    CHECK_OK(raysmith_object_add_instance(scene, add_square(scene), &desc, &square, NULL));
    CHECK_OK(raysmith_renderer_prepare(renderer, scene, NULL));
    CHECK(raysmith_renderer_describe(renderer).device_bytes > 0);

    picture shot = take(renderer, scene, &FRONT, 0);
    CHECK(pixel_is(shot.linear[1][1], 2, 0.5, 0, 1));
    CHECK(pixel_is(shot.linear[6][1], 0, 0, 0.25, 1));
    CHECK(shot.display[1][1][0] == 255 && shot.display[1][1][3] == 255);
    CHECK_NEAR(shot.display[1][1][1], 188, 1);
    raysmith_renderer_info info = raysmith_renderer_describe(renderer);
    CHECK(info.samples == 3 && info.rays >= UINT64_C(3) * SIDE * SIDE);
    CHECK(info.peak_device_bytes >= info.device_bytes && info.build_ms >= 0 && info.render_ms >= 0);

    raysmith_camera shifted = FRONT;
    shifted.shift[0] = -1; // the frame moves left, so what it shows moves right
    shot = take(renderer, scene, &shifted, 1);
    CHECK(pixel_is(shot.linear[1][5], 2, 0.5, 0, 1));
    raysmith_camera rolled = FRONT;
    rolled.up[1] = -1;
    shot = take(renderer, scene, &rolled, 1);
    CHECK(pixel_is(shot.linear[6][6], 2, 0.5, 0, 1));
    raysmith_camera wide_pixels = FRONT;
    wide_pixels.pixel_aspect = 2;
    CHECK_NEAR(mean_red(take(renderer, scene, &wide_pixels, 1)), 0.25, 0.02);
    raysmith_camera perspective = {.eye = {0, 0, 8}, .fov = 90};
    CHECK_NEAR(mean_red(take(renderer, scene, &perspective, 1)), 0.125, 0.02);

    desc.position[0] = 2;
    CHECK_OK(raysmith_object_set(scene, square, &desc, NULL));
    shot = take(renderer, scene, &FRONT, 1);
    CHECK(pixel_is(shot.linear[1][6], 2, 0.5, 0, 1));
    glow.emission[0] = 0.25f;
    CHECK_OK(raysmith_material_set(scene, desc.material, &glow, NULL));
    CHECK_OK(set_option(scene, "exposure", "1", NULL));
    CHECK_OK(set_option(scene, "transparent", "true", NULL));
    shot = take(renderer, scene, &FRONT, 1);
    CHECK(pixel_is(shot.linear[1][6], 0.25, 0.5, 0, 1));
    CHECK(pixel_is(shot.linear[1][1], 0, 0, 0, 0));
    CHECK_NEAR(shot.display[1][6][0], 188, 1);
    CHECK(shot.display[1][1][3] == 0);

    desc.hidden = true;
    CHECK_OK(raysmith_object_set(scene, square, &desc, NULL));
    shot = take(renderer, scene, &FRONT, 1);
    CHECK(pixel_is(shot.linear[1][6], 0, 0, 0, 0));
}

static void check_units_of_light(raysmith_renderer *renderer, raysmith_scene *scene) {
    raysmith_material_desc white = {.color = {1, 1, 1}};
    raysmith_object_desc floor = {.scale = {10, 1, 10}}, overhead = {.position = {0, 2, 0}};
    raysmith_light_desc lamp = {.type = RAYSMITH_LIGHT_SUN, .intensity = {1, 1, 1}};
    raysmith_object light;
    CHECK_OK(set_option(scene, "env", "none", NULL));
    CHECK_OK(raysmith_material_add(scene, &white, &floor.material, NULL));
    CHECK_OK(raysmith_object_add_shape(scene, "quad", &floor, NULL, NULL));
    CHECK_OK(raysmith_object_add_light(scene, &lamp, &overhead, &light, NULL));
    raysmith_camera close = {.eye = {0, 1, 1}, .orthographic_height = 0.01};
    CHECK_NEAR(mean_red(take(renderer, scene, &close, 64)), 1 / PI, 0.01);

    lamp = (raysmith_light_desc){.type = RAYSMITH_LIGHT_POINT, .intensity = {8, 8, 8}};
    CHECK_OK(raysmith_light_set(scene, light, &lamp, NULL));
    CHECK_NEAR(mean_red(take(renderer, scene, &close, 64)), 2 / PI, 0.02);
    CHECK_OK(set_option(scene, "clay", "true", NULL));
    CHECK(mean_red(take(renderer, scene, &close, 64)) < 1.9 / PI);
    CHECK_OK(set_option(scene, "bounces", "0", NULL));
    CHECK(mean_red(take(renderer, scene, &close, 1)) == 0);
}

static bool same_display(picture a, picture b) {
    return memcmp(a.display, b.display, VALUES) == 0;
}

static void check_repeatable(raysmith_renderer *renderer, raysmith_scene *scene) {
    CHECK_OK(raysmith_object_add_shape(scene, "sphere", NULL, NULL, NULL));
    raysmith_camera framed = raysmith_scene_frame(scene, SIDE, SIDE);
    picture first = take(renderer, scene, &framed, 2);
    CHECK_OK(set_option(scene, "seed", "1", NULL));
    CHECK(!same_display(first, take(renderer, scene, &framed, 2)));
    CHECK_OK(set_option(scene, "seed", "0", NULL));

    picture unused;
    raysmith_render_desc desc = into(&unused, &framed, 1);
    desc.width = 0;
    CHECK_FAILS(RAYSMITH_ERROR_USAGE, raysmith_render(renderer, scene, &desc, &error));
    CHECK_FAILS(RAYSMITH_ERROR_USAGE, raysmith_render(renderer, scene, NULL, &error));
    CHECK_FAILS(RAYSMITH_ERROR_USAGE, raysmith_renderer_prepare(renderer, NULL, &error));

    picture again = {0};
    desc = into(&again, &framed, 2);
    desc.linear = NULL;
    CHECK_OK(raysmith_render(renderer, scene, &desc, NULL));
    CHECK(same_display(first, again));
}

static bool note_samples(void *context, double samples) {
    *(double *)context = samples;
    return true;
}

static bool cancel_after_a_sample(void *context, double samples) {
    return note_samples(context, samples) && samples < 1;
}

static void check_stopping(raysmith_renderer *renderer, raysmith_scene *scene) {
    CHECK_OK(set_option(scene, "env", "0.5,0.5,0.5", NULL));
    double reached = 0;
    picture shot = {0};
    raysmith_render_desc desc = into(&shot, NULL, 5);
    desc.progress = note_samples;
    desc.context = &reached;
    CHECK_OK(raysmith_render(renderer, scene, &desc, NULL));
    CHECK(reached == 5);

    // Large enough that no device could finish before it is stopped.
    desc.width = desc.height = 256;
    desc.linear = calloc((size_t)desc.width * desc.height, 4 * sizeof(float));
    desc.display = NULL;
    CHECK(desc.linear);
    desc.samples = ENDLESS;
    desc.progress = cancel_after_a_sample;
    CHECK_FAILS(RAYSMITH_CANCELLED, raysmith_render(renderer, scene, &desc, &error));
    CHECK(reached >= 1 && reached < ENDLESS);
    CHECK(pixel_is(desc.linear, 0.5, 0.5, 0.5, 1));

    desc.progress = NULL;
    desc.seconds = 0.01;
    CHECK_OK(raysmith_render(renderer, scene, &desc, NULL));
    uint32_t samples = raysmith_renderer_describe(renderer).samples;
    CHECK(samples >= 1 && samples < ENDLESS);
    free(desc.linear);
}

void check_rendering(raysmith_renderer *renderer) {
    void (*const checks[])(raysmith_renderer *, raysmith_scene *) = {
        check_pixels_follow_edits, check_units_of_light, check_stopping, check_repeatable};
    // The one renderer outlives each scene.
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) {
        raysmith_scene *scene;
        CHECK_OK(raysmith_scene_create(&scene, NULL));
        checks[i](renderer, scene);
        raysmith_scene_destroy(scene);
    }
}

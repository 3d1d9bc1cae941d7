// The BVHs find what brute force and exact arithmetic find, whatever the scene.
#include "render/bench/brute_force.h"
#include "tests/support/render.h"
#include "tests/support/render_rays.h"
#include "tests/support/render_scenes.h"

enum {
    EXACT_RAYS = 150
};

// The size of a test on this back end.
static uint32_t scaled(uint32_t on_cpu) {
    return testing_gpu() ? 16 * on_cpu : on_cpu;
}

// Aims near a random primitive, from a few times its size away; every fourth ray along an axis.
static ray_query random_ray(const renderer *r, const scene *s, uint64_t *seed, uint32_t index) {
    const layout *plan = &r->tracer.world.plan;
    placement placed = {.kind = PLACED_SHAPE, .transform = affine_identity()};
    if (plan->placements.count)
        placed = plan->placements.items[(uint32_t)(test_random(seed) * plan->placements.count)];
    dvec3 centre = {0};
    double size = 1.0;
    const mesh *source = placed.kind == PLACED_MESH ? &s->meshes.items[placed.index] : NULL;
    if (source && source->triangle_count) {
        const uint32_t *corners =
            source->indices + 3 * (size_t)(test_random(seed) * source->triangle_count);
        centre = d3_from_float(source->positions[corners[0]]);
        size = d3_length(d3_sub(d3_from_float(source->positions[corners[1]]), centre));
    } else if (source && source->vertex_count) {
        centre =
            d3_from_float(source->positions[(size_t)(test_random(seed) * source->vertex_count)]);
        size = source->point_radius;
    }
    size = size > 0.0 ? size : 1.0;
    dvec3 target = affine_point(placed.transform, d3_add(centre, random_point(seed, 0.7 * size)));
    dvec3 away = affine_vector(placed.transform, random_point(seed, index & 1 ? size : 30 * size));
    if (index % 4 == 0)
        away = d3(index % 3 == 0 ? away.x : 0, index % 3 == 1 ? away.y : 0,
                  index % 3 == 2 ? away.z : 0);
    return query_between(r, d3_add(target, away), target);
}

static void check_against_exact(const renderer *r, const scene *s, ray_query query, ray_hit hit) {
    dvec3 origin = d3_add(d3_from_float(query.origin), r->tracer.world.origin);
    double least = INFINITY, most = 0.0, t = hit.member == NO_INDEX ? INFINITY : hit.t;
    for (int side = -1; side <= 1; side++) {
        double nearest = INFINITY;
        for (uint32_t i = 0; i < r->tracer.world.plan.placements.count; i++)
            nearest =
                fmin(nearest, exact_distance(s, &r->tracer.world.plan.placements.items[i], origin,
                                             d3_from_float(query.direction), side * 2e-4));
        least = fmin(least, nearest);
        most = fmax(most, nearest);
    }
    double rounding = 1e-5 * d3_length(origin);
    if (t < least * 0.9999 - rounding || t > most * 1.0001 + rounding)
        fail_msg("a ray hit at %.9g, not between %.9g and %.9g", t, least, most);
}

// The most entries that any walk below `link` can hold at once.
static uint32_t stack_needed(const bvh_slot *slots, uint32_t link) {
    if (link & BVH_LEAF)
        return 0;
    const bvh_node *node = &slots[link >> 3].node;
    uint32_t children = 0, deepest = 0;
    while (children < BVH_WIDTH && node->boxes[0][children] != float_to_bits(-INFINITY))
        deepest = maxu(deepest, stack_needed(slots, node->children + BVH_LINK_STEP * children++));
    assert_true(children >= 2);
    return children - 1 + deepest;
}

static void check_tree_fits_stack(const renderer *r, device_buffer buffer, uint32_t root) {
    if (root == BVH_NO_LINK)
        return;
    bvh_slot *slots = malloc(buffer.bytes);
    assert_non_null(slots);
    device_download(r->tracer.dev, slots, buffer, buffer.bytes);
    assert_in_range(stack_needed(slots, root), 0, BVH_STACK_SIZE);
    free(slots);
}

static void check_trees_fit_stack(const renderer *r) {
    hittable_list list;
    device_download(r->tracer.dev, &list, r->tracer.world.list_arena, sizeof list);
    check_tree_fits_stack(r, r->tracer.world.list_slots, list.root);
    const geometry_store *store = &r->tracer.world.geometries;
    for (uint32_t i = 0; i < store->geometries.count; i++)
        check_tree_fits_stack(r, batch_of(store, &store->geometries.items[i])->slots,
                              store->geometries.items[i].root);
}

// Returns the share of the rays that hit.
static double check_world(renderer *r, const scene *s) {
    uint64_t seed = 7;
    uint32_t count = scaled(1500), hit_count = 0, disagreements = 0;
    check_trees_fit_stack(r);
    ray_query *rays = test_malloc(count * sizeof *rays);
    float *expected = test_malloc(count * sizeof *expected);
    for (uint32_t i = 0; i < count; i++)
        rays[i] = random_ray(r, s, &seed, i);
    failure why = {0};
    assert_ok(brute_force_cast(&r->tracer.world, r->tracer.dev, rays, count, expected, &why), why);
    for (int coherent = 0; coherent < 2; coherent++) {
        ray_hit *hits = cast_on_device(r, rays, count, coherent);
        for (uint32_t i = 0; i < count; i++) {
            hit_count += hits[i].member != NO_INDEX;
            // nvcc may fuse a transform's products differently in the two kernels.
            float rounding = 1e-5f * (hits[i].t + v3_length(rays[i].origin));
            if (testing_gpu())
                disagreements += fabsf(hits[i].t - expected[i]) > minf(rounding, expected[i]);
            else
                disagreements += hits[i].t != expected[i];
            if (i < EXACT_RAYS && !coherent)
                check_against_exact(r, s, rays[i], hits[i]);
        }
        free(hits);
    }
    assert_in_range(disagreements, 0, testing_gpu() ? count / 4000 : 0);
    test_free(expected);
    test_free(rays);
    return hit_count / (2.0 * count);
}

// Checks plain and refined trees, frees the scene, and returns the share of the rays that hit.
static double check_scene(scene *s) {
    renderer *r = renderer_with(s);
    double share = check_world(r, s);
    if (s->meshes.count) {
        failure why = {0};
        renderer_forget(r);
        assert_ok(renderer_sync(r, s, INFINITY, &why), why);
        assert_true(check_world(r, s) == share);
    }
    renderer_destroy(r);
    scene_free(s);
    return share;
}

static double check_mesh(mesh alone) {
    scene s;
    scene_init(&s);
    add_instance(&s, add_meshes(&s, &alone, 1));
    return check_scene(&s);
}

static mesh random_soup(uint64_t *seed, uint32_t count, double size) {
    mesh soup = mesh_of_loose(count, 3);
    for (uint32_t i = 0; i < soup.vertex_count; i += 3) {
        dvec3 centre = random_point(seed, 1.0);
        for (uint32_t corner = i; corner < i + 3; corner++)
            soup.positions[corner] = d3_to_float(d3_add(centre, random_point(seed, size)));
    }
    return soup;
}

static mesh random_cloud(uint64_t *seed, uint32_t count, float radius) {
    mesh cloud = mesh_of_loose(count, 1);
    cloud.point_radius = radius;
    for (uint32_t i = 0; i < count; i++)
        cloud.positions[i] = d3_to_float(random_point(seed, 1.0));
    return cloud;
}

static void soups_of_every_small_size(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (uint32_t count = 1; count < 40; count += 1 + count / 6)
        assert_true(check_mesh(random_soup(&seed, count, 0.5)) > 0.01);
    assert_true(check_mesh(random_soup(&seed, scaled(3000), 0.08)) > 0.3);
}

static void grids_flat_and_hilly(void **state) {
    (void)state;
    uint64_t seed = 2;
    assert_true(check_mesh(mesh_of_grid(scaled(30), 30)) > 0.2);
    assert_true(check_mesh(mesh_of_grid(scaled(200), 1)) > 0.1);
    mesh hills = mesh_of_grid(scaled(30), 30);
    for (uint32_t i = 0; i < hills.vertex_count; i++)
        hills.positions[i].y = (float)(0.1 * test_random(&seed));
    assert_true(check_mesh(hills) > 0.3);
}

// A corrugated sheet whose strips are 2 long, and run along x or along a cube's diagonal.
static mesh slivers(uint32_t strips, double width, bool slanting) {
    mesh sheet = mesh_of_grid(1, strips);
    dvec3 along = slanting ? d3_normalize(d3(1, 1, 1)) : d3(1, 0, 0);
    dvec3 across = d3_normalize(d3(0, -1, 1)), up = d3_cross(across, along);
    for (uint32_t i = 0; i < sheet.vertex_count; i++) {
        vec3 flat = sheet.positions[i];
        dvec3 section = d3_add(d3_scale(across, flat.z), d3_scale(up, 0.1 * sin(20.0 * flat.z)));
        sheet.positions[i] =
            d3_to_float(d3_add(d3_scale(along, flat.x), d3_scale(section, width / 2)));
    }
    return sheet;
}

static size_t tree_bytes(mesh alone) {
    scene s;
    scene_init(&s);
    add_instance(&s, add_meshes(&s, &alone, 1));
    renderer *r = renderer_with(&s);
    const geometry_store *store = &r->tracer.world.geometries;
    size_t bytes = batch_of(store, &store->geometries.items[0])->slots.bytes;
    renderer_destroy(r);
    scene_free(&s);
    return bytes;
}

static void slanting_slivers_are_split_and_still_hit(void **state) {
    (void)state;
    assert_true(check_mesh(slivers(scaled(300), 0.5, true)) > 0.1);
    assert_true(tree_bytes(slivers(300, 0.5, true)) > 10 * tree_bytes(slivers(300, 0.5, false)));
}

// Each of these strips would take a thousand leaves.
static void splitting_keeps_within_its_memory(void **state) {
    (void)state;
    assert_in_range(tree_bytes(slivers(4200, 0.01, true)), 64u << 20, 200u << 20);
}

static void point_clouds(void **state) {
    (void)state;
    uint64_t seed = 3;
    assert_true(check_mesh(random_cloud(&seed, 1, 0.5f)) > 0.9);
    assert_true(check_mesh(random_cloud(&seed, scaled(2000), 0.03f)) > 0.9);
}

static void each_shape_alone(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (uint32_t i = 0; i < 2 * SHAPE_COUNT; i++) {
        scene s;
        scene_init(&s);
        scene_object *object = add_shape(&s, (shape_kind)(i / 2), d3(0, 0, 0), 2);
        object->pose = i & 1 ? random_pose(&seed, 3) : object->pose;
        assert_true(check_scene(&s) > 0.1);
    }
}

static void instances_turned_mirrored_and_stretched(void **state) {
    (void)state;
    uint64_t seed = 5;
    scene s;
    scene_init(&s);
    mesh parts[] = {random_soup(&seed, 30, 0.3), mesh_of_ball(4), random_cloud(&seed, 20, 0.1f)};
    uint32_t models[] = {add_meshes(&s, parts, 2), add_meshes(&s, parts + 2, 1)};
    for (uint32_t i = 0; i < scaled(120); i++) {
        scene_object *object = i % 3 == 2
                                   ? add_shape(&s, (shape_kind)(i % SHAPE_COUNT), d3(0, 0, 0), 1)
                                   : add_instance(&s, models[i % 3]);
        object->pose = random_pose(&seed, 6);
    }
    assert_true(check_scene(&s) > 0.5);
}

static void scenes_with_nothing_to_hit(void **state) {
    (void)state;
    uint64_t seed = 6;
    scene s;
    scene_init(&s);
    assert_true(check_scene(&s) == 0.0);
    assert_true(check_mesh(mesh_of_loose(0, 3)) == 0.0);
    assert_true(check_mesh(mesh_of_loose(1000, 3)) == 0.0);
    mesh needles = random_soup(&seed, 1000, 0.5);
    for (uint32_t i = 0; i < needles.vertex_count; i += 3)
        needles.positions[i + 2] = needles.positions[i + i % 2];
    assert_true(check_mesh(needles) == 0.0);
}

static void empty_meshes_among_others(void **state) {
    (void)state;
    uint64_t seed = 7;
    scene s;
    scene_init(&s);
    for (uint32_t i = 0; i < 9; i++) {
        mesh part = i % 3 == 1 ? random_soup(&seed, 20, 0.5) : mesh_of_loose(i % 3, 3);
        add_instance(&s, add_meshes(&s, &part, 1))->pose = random_pose(&seed, 1);
    }
    assert_true(check_scene(&s) > 0.1);
}

// With a `ratio` of 1 they coincide. Otherwise each is larger than the last, and either around it
// or beside it: a greedy builder makes a chain of those.
static void check_series(uint32_t count, double first_size, double ratio, bool nested) {
    mesh triangles = mesh_of_loose(count, 3);
    scene s;
    scene_init(&s);
    for (uint32_t i = 0; i < count; i++) {
        double size = first_size * pow(ratio, i), x = nested ? 0.0 : 4.0 * size;
        vec3 *corners = triangles.positions + 3 * (size_t)i;
        corners[0] = d3_to_float(d3(x - size, -size, 1.5 * size));
        corners[1] = d3_to_float(d3(x + size, -size, 0.0));
        corners[2] = d3_to_float(d3(x, size, -0.5 * size));
        add_shape(&s, SHAPE_sphere, d3(x, 0, 0), size);
    }
    assert_true(check_mesh(triangles) > 0.02);
    assert_true(check_scene(&s) > 0.9);
}

static void coincident_primitives(void **state) {
    (void)state;
    check_series(2000, 1.0, 1.0, true);
}

static void series_that_invite_deep_trees(void **state) {
    (void)state;
    for (int nested = 0; nested < 2; nested++) {
        check_series(68, 1e-10, 2.0, nested);
        check_series(250, 1e-10, 1.2, nested);
        check_series(1500, 1e-8, 1.025, nested);
    }
}

static void equal_distances_go_to_the_earlier_primitive(void **state) {
    (void)state;
    for (uint32_t corners = 1; corners <= 3; corners += 2) {
        scene s = scene_from_json(
            "'render': {'size': [8, 8], 'spp': 4}, 'camera': {'eye': [0, 0, 5], 'fov': 2},"
            "'materials': {'plain': {'color': 1, 'unlit': true}}");
        // Only the first mesh's first primitive is red. Meshes 0 and 1 share a tree.
        mesh copies[3];
        for (uint32_t m = 0; m < 3; m++) {
            copies[m] = mesh_of_loose(300, corners);
            copies[m].point_radius = 1.0f;
            copies[m].colors = calloc(copies[m].vertex_count, sizeof(vec4));
            assert_non_null(copies[m].colors);
            for (uint32_t i = 0; i < copies[m].vertex_count; i++) {
                if (corners == 3)
                    copies[m].positions[i] = v3((float)(i % 3) - 1.0f, i % 3 == 1 ? 1 : -1, 0);
                copies[m].colors[i] = m == 0 && i < corners ? v4(1, 0, 0, 1) : v4(0, 1, 0, 1);
            }
        }
        uint32_t first = add_meshes(&s, copies, 2), second = add_meshes(&s, copies + 2, 1);
        for (uint32_t i = 0; i < 20; i++)
            add_instance(&s, i ? second : first)->material = 0;
        dvec3 seen = mean_radiance(s);
        assert_true(seen.x == 1.0 && seen.y == 0.0);
    }
}

static void equal_distances_go_to_the_earlier_object(void **state) {
    (void)state;
    for (uint32_t shape = 0; shape < SHAPE_COUNT; shape++) {
        scene s = scene_from_json("'render': {'size': [8, 8], 'spp': 4}, 'materials': {'red': "
                                  "{'color': [1, 0, 0], 'unlit': true}},"
                                  "'camera': {'eye': [1, 5, 2], 'fov': 2}");
        for (uint32_t i = 0; i < 300; i++)
            add_shape(&s, (shape_kind)shape, d3(0, 0, 0), 1)->material = i ? NO_INDEX : 0;
        assert_true(mean_radiance(s).x == 1.0);
    }
}

// Seen from straight above, each sphere of the lattice lies under the middle of one pixel.
static void a_great_many_spheres(void **state) {
    (void)state;
    uint32_t side = testing_gpu() ? 1000 : 150;
    scene s = scene_from_json(
        "'render': {'size': [%u, %u], 'spp': 2, 'bounces': 200}, 'environment': [1, 1, 1],"
        "'camera': {'type': 'orthographic', 'eye': [0, 0, 50], 'height': %u},"
        "'materials': {'white': {'color': 1}}",
        side, side, side);
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t column = i % side, row = i / side;
        dvec3 centre = d3(column + 0.5 - side / 2.0, side / 2.0 - 0.5 - row, i % 7);
        add_shape(&s, SHAPE_sphere, centre, 0.8)->material = 0;
    }
    renderer *r = renderer_with(&s);
    check_trees_fit_stack(r);
    image picture = render_loaded(r, &s);
    assert_near(mean_color(&picture).x, 1.0, 0.002);
    uint32_t *objects = test_malloc(s.objects.count * sizeof *objects);
    caller_array into[CHANNEL_COUNT] = {[CHANNEL_instance].data = objects};
    failure why = {0};
    assert_ok(renderer_read(r, into, NULL, &why), why);
    for (uint32_t i = 0; i < s.objects.count; i++)
        assert_int_equal(objects[i], i + 1);
    test_free(objects);
    image_free(&picture);
    renderer_destroy(r);
    scene_free(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(soups_of_every_small_size),
        cmocka_unit_test(grids_flat_and_hilly),
        cmocka_unit_test(slanting_slivers_are_split_and_still_hit),
        cmocka_unit_test(splitting_keeps_within_its_memory),
        cmocka_unit_test(point_clouds),
        cmocka_unit_test(each_shape_alone),
        cmocka_unit_test(instances_turned_mirrored_and_stretched),
        cmocka_unit_test(scenes_with_nothing_to_hit),
        cmocka_unit_test(empty_meshes_among_others),
        cmocka_unit_test(coincident_primitives),
        cmocka_unit_test(series_that_invite_deep_trees),
        cmocka_unit_test(equal_distances_go_to_the_earlier_primitive),
        cmocka_unit_test(equal_distances_go_to_the_earlier_object),
        cmocka_unit_test(a_great_many_spheres),
    };
    return run_device_tests(tests, argc, argv);
}

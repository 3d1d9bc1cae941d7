// A world that is laid out by many threads is the one that a single walk of the scene describes.
#include "render/renderer_state.h"
#include "scene/util/parallel.h"
#include "tests/support/render.h"
#include "tests/support/render_scenes.h"

enum {
    CROWD = 3 * SLICE_ITEMS + 7,
    PARTS = 3
};

static uint32_t add_three_balls(scene *s) {
    mesh parts[PARTS] = {mesh_of_ball(2), mesh_of_ball(2), mesh_of_ball(2)};
    return add_meshes(s, parts, PARTS);
}

static uint32_t add_to(scene *s, uint32_t parent, object_kind kind, uint32_t model, uint32_t part) {
    scene_object object = scene_object_default(kind);
    object.parent = parent;
    object.model = model;
    object.part = part;
    failure why = {0};
    assert_ok(scene_add_object(s, &object, &why), why);
    return s->objects.count - 1;
}

// Shapes, lights, whole models, and groups of one to three parts; some hidden, and some squashed.
// Returns how many members they should come to.
static uint32_t add_crowd(scene *s, uint32_t model) {
    uint64_t seed = 1;
    uint32_t members = 0;
    const object_kind kinds[] = {OBJECT_SHAPE, OBJECT_LIGHT, OBJECT_MODEL, OBJECT_GROUP};
    for (uint32_t i = 0; s->objects.count < CROWD; i++) {
        object_kind kind = kinds[i % 4];
        uint32_t index =
            add_to(s, NO_INDEX, kind, kind == OBJECT_MODEL ? model : NO_INDEX, NO_INDEX);
        for (uint32_t part = 0; kind == OBJECT_GROUP && part <= i % PARTS; part++)
            add_to(s, index, OBJECT_MODEL, model, part);
        scene_object *top = &s->objects.items[index];
        top->pose = random_pose(&seed, 50);
        top->hidden = i % 7 == 6;
        if (i % 11 == 10)
            top->pose.scale = d3(0, 0, 0);
        members += kind != OBJECT_LIGHT && !top->hidden && i % 11 != 10;
    }
    return members;
}

typedef struct comparison {
    const world *w;
    uint32_t next, seated;
} comparison;

static bool compare_placement(void *context, const placement *placed) {
    comparison *c = context;
    const layout *plan = &c->w->plan;
    uint32_t index = c->next++;
    assert_int_equal(plan->placements.items[index].object, placed->object);
    placement_home home = plan->homes.items[index];
    if (home.member == NO_INDEX)
        return true;
    member its = plan->members.items[home.member];
    assert_memory_equal(&plan->placements.items[its.placement].transform, &placed->transform,
                        sizeof(affine));
    surface_record surface = c->w->surfaces.items[its.first_surface + home.part];
    assert_int_equal(surface.order, index);
    assert_int_equal(surface.object, placed->object_id);
    assert_int_equal(surface.part, placed->part);
    if (placed->kind == PLACED_MESH) {
        const geometry_store *store = &c->w->geometries;
        uint32_t part = store->geometries.items[its.geometry].first_part + home.part;
        assert_int_equal(store->parts.items[part].mesh, placed->index);
    }
    c->seated++;
    return true;
}

static void each_placement_of_a_crowd_has_its_surface(void **state) {
    (void)state;
    scene s;
    scene_init(&s);
    uint32_t members = add_crowd(&s, add_three_balls(&s));
    renderer *r = renderer_with(&s);
    const world *w = &r->tracer.world;
    comparison c = {.w = w};
    assert_true(scene_visit(&s, 0, s.objects.count, compare_placement, &c));
    assert_int_equal(c.next, w->plan.placements.count);
    assert_int_equal(w->plan.members.count, members);
    uint32_t present = 0, listed = 0;
    for (uint32_t i = 0; i < w->surfaces.count; i++)
        present += w->surfaces.items[i].gaps != GAP_ABSENT;
    for (uint32_t i = 0; i < members; i++)
        listed += w->plan.members.items[i].placement_count;
    assert_int_equal(present, c.seated);
    assert_int_equal(listed, c.seated);
    assert_int_equal(w->lights.placements.count, scene_take_census(&s).lights);
    renderer_destroy(r);
    scene_free(&s);
}

// Some of them have their parts in two slices.
static void every_copy_of_a_model_uses_its_one_tree(void **state) {
    (void)state;
    scene s;
    scene_init(&s);
    uint32_t model = add_three_balls(&s), count = SLICE_ITEMS + 3;
    for (uint32_t i = 0; i < count; i++)
        add_instance(&s, model)->pose.position.x = i == 1 ? 0 : i;
    renderer *r = renderer_with(&s);
    assert_int_equal(r->tracer.world.plan.members.count, count);
    assert_int_equal(r->tracer.world.geometries.geometries.count, 1);
    renderer_destroy(r);
    scene_free(&s);
}

static void the_first_object_out_of_range_is_named(void **state) {
    (void)state;
    scene s;
    scene_init(&s);
    renderer *r = renderer_with(&s);
    for (uint32_t id = 1; id <= CROWD; id++)
        add_shape(&s, SHAPE_sphere, d3(id % 20000 ? 0 : 1e30, 0, 0), 1);
    renderer_forget(r);
    failure why = {0};
    assert_false(renderer_sync(r, &s, 0, &why));
    assert_non_null(strstr(why.message, "object 20000 of the scene is out of range"));
    renderer_destroy(r);
    scene_free(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_placement_of_a_crowd_has_its_surface),
        cmocka_unit_test(every_copy_of_a_model_uses_its_one_tree),
        cmocka_unit_test(the_first_object_out_of_range_is_named),
    };
    return run_device_tests(tests, argc, argv);
}

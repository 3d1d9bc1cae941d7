#include "tests/support/edited.h"

#include "app/editor/actions.h"
#include "app/editor/add_actions.h"
#include "app/editor/heartbeat.h"
#include "app/editor/properties.h"
#include "scene/file/scene_file.h"
#include "scene/images/write.h"
#include "tests/support/scene_text.h"

editor *open_editor(const char *path) {
    setenv("XDG_STATE_HOME", scratch_path("state").text, true);
    editor *e = calloc(1, sizeof *e);
    assert_non_null(e);
    assert_ok(document_open(&e->document, path, NULL, &e->why), e->why);
    e->width = 320;
    e->height = 240;
    e->ui_scale = 1;
    return e;
}

void close_editor(editor *e) {
    editor_free(e, false);
    free(e);
}

int close_editor_in_state(void **state) {
    close_editor(*state);
    return 0;
}

test_path three_part_model(void) {
    scratch_text("parts.mtl", "newmtl red\nKd 0.8 0.1 0.1\nnewmtl blue\nKd 0.1 0.1 0.8\n");
    return scratch_text("parts.obj", "mtllib parts.mtl\nvt 0 0\nvt 1 0\nvt 0 1\n"
                                     "v -1.5 0 0\nv -0.6 0 0\nv -1 1 0\n"
                                     "v -0.5 0 0.2\nv 0.5 0 0.2\nv 0 1.2 0\n"
                                     "v 0.6 0 0\nv 1.5 0 0\nv 1 1 0\n"
                                     "o left\nusemtl red\nf 1/1 2/2 3/3\n"
                                     "o middle\nusemtl blue\nf 4/1 5/2 6/3\n"
                                     "o right\nusemtl red\nf 7/1 8/2 9/3\n");
}

test_path small_texture(void) {
    uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 250, 250, 250, 255};
    test_path path = scratch_path("texture.png");
    failure why;
    assert_ok(image_write(path.text, &(image){2, 2, PIXELS_RGBA8, .pixels = pixels}, &why), why);
    return path;
}

uint32_t object_named(const editor *e, const char *name) {
    const scene *s = &e->document.draft.scene;
    for (uint32_t i = 0; i < s->objects.count; i++)
        if (strcmp(object_label(s, i), name) == 0)
            return i;
    fail_msg("no object is called %s", name);
    return 0;
}

void select_named(editor *e, const char *name) {
    editor_select(e, object_named(e, name), false);
}

void set_property(editor *e, uint32_t subject, const char *key, double x, double y, double z) {
    property p;
    assert_true(property_find(e, subject, key, &p));
    p.value = (field_value){{x, y, z}};
    assert_ok(property_adjust(e, &p), e->why);
    editor_settle(e);
}

char *saved_text(const scene *s) {
    char *text;
    failure why;
    assert_ok(scene_file_text(s, scratch_path("saved.json").text, &text, &why), why);
    return text;
}

void assert_saves_as(const scene *s, const char *text) {
    char *now = saved_text(s);
    assert_string_equal(now, text);
    free(now);
}

void assert_depth_first(const scene *s) {
    for (uint32_t i = 0; i < s->objects.count; i++) {
        // The parent is a group on the way up from the object before.
        uint32_t parent = s->objects.items[i].parent, above = i - 1;
        while (above != NO_INDEX && above != parent)
            above = s->objects.items[above].parent;
        assert_int_equal(above, parent);
        assert_true(parent == NO_INDEX || s->objects.items[parent].kind == OBJECT_GROUP);
    }
}

vec2 pixel_of(const editor *e, dvec3 point) {
    viewport v = editor_viewport(e);
    vec2 pixel;
    assert_true(viewport_project(&v, point, &pixel));
    return pixel;
}

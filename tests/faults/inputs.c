#include "tests/faults/inputs.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "scene/images/write.h"
#include "scene/util/array.h"
#include "scene/util/paths.h"
#include "tests/faults/allocations.h"
#include "tests/support/gltf_file.h"

enum {
    REPEATS = 70, // the counts in the PLY and glTF texts follow from this
    WIDTH = 12,
    HEIGHT = 8
};

#define TEN(text) text text text text text text text text text text

static_assert(4 * REPEATS >= LARGE_ALLOCATION && 4 * WIDTH * HEIGHT >= LARGE_ALLOCATION,
              "four bytes an item make an allocation that can fail");

#define PLY_SQUARE                                                                                 \
    "element vertex 280\nproperty float x\nproperty float y\nproperty float z\n"                   \
    "property uchar red\nproperty uchar green\nproperty uchar blue\n"
#define PLY_CORNERS "end_header\n<0 0 @ 255 0 0\n2 1 @ 0 255 0\n4 0 @ 0 0 255\n2 4 @ 9 9 9\n>"
#define SUITE_START                                                                                \
    "{'version': 1, 'settings': {'size': [12, 8], 'spp': 1, 'env': 'picture.pfm'}, 'cases': ["

// Written with ' for ". What stands in < > is repeated, with the repeat's number for @.
static const char *const texts[][2] = {
    {"parts.mtl", "newmtl red\nKd 0.8 0.1 0.1\nmap_Kd Picture.PNG\nmap_d picture.png\n"
                  "newmtl lamp\nKe 4 4 4\nbump missing.png\n"},
    {"parts.obj", "mtllib parts.mtl\n<vt 0 0\nvt 1 0\nvt 0 1\nvn 0 0 1\n"
                  "v 0 0 @ 1 0 0\nv 2 1 @\nv 4 0 @\nv 2 4 @\nv 2 2 @.5\n"
                  "o dart\nusemtl red\nf -5/1/1 -4/2/1 -3/3/1 -2/1/1\n"
                  "o roof\ns 1\nusemtl lamp\nf -5 -1 -2\nf -1 -3 -2\n>"
                  "usemtl unknown\nf 1 2 5\nl 1 2\n"},
    {"faces.ply",
     "ply\nformat ascii 1.0\ncomment TextureFile picture.png\n" PLY_SQUARE
     "element face 70\nproperty list uchar int vertex_indices\n"
     "property list uchar float texcoord\n" PLY_CORNERS "<4 0 1 2 3 8 0 0 1 0 1 1 0 1\n>"},
    {"points.ply", "ply\nformat ascii 1.0\n" PLY_SQUARE PLY_CORNERS},
    {"tiles.ply",
     "ply\nformat ascii 1.0\ncomment TextureFile picture.png\n" PLY_SQUARE
     "element face 70\nproperty list uchar int vertex_indices\nproperty int texnumber\n"
     "property uchar red\nproperty uchar green\nproperty uchar blue\n" PLY_CORNERS
     "<3 0 1 2 0 9 9 9\n>"},
    {"strip.ply",
     "ply\nformat ascii 1.0\n" PLY_SQUARE
     "element tristrips 1\nproperty list int int vertex_indices\n" PLY_CORNERS "70< @>\n"},
    {"painted.obj",
     "<v 0 0 @\nv 1 0 \\\n1\nv 0 1 @\n#MRGB ffff0000ff00ff00ff0000ff\ns 1\nf -3 -2 -1\n>"},
    {"apart.gltf",
     "{'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0}], 'scenes': [{'nodes': [0]}],"
     " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
     " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 3}],"
     " 'bufferViews': [{'buffer': 0, 'byteOffset': 96, 'byteLength': 36}],"
     " 'buffers': [{'uri': 'binary.stl', 'byteLength': 132}]}"},
    {"inline.gltf",
     "{'asset': {'version': '2.0'}, 'nodes': [<{'mesh': 0, 'translation': [@, 0, 0]},> {}],"
     " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'mode': 5}]}],"
     " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 70}],"
     " 'bufferViews': [{'buffer': 0, 'byteLength': 840}], 'buffers': [{'byteLength': 840,"
     " 'uri': 'data:;base64,<AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA>'}]}"},
    // Its string outgrows Jansson's buffer just before its end, and a number follows.
    {"brief.gltf",
     "{'buffers': [{'uri': 'data:;base64,<AAAA>AAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA',"
     " 'byteLength': 240}], 'asset': {'version': '2.0'},"
     " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
     " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 3}],"
     " 'bufferViews': [{'buffer': 0, 'byteOffset': 204, 'byteLength': 36}]}"},
    {"facets.stl", "solid many\n<facet normal 0 0 1\nouter loop\nvertex 0 0 @\nvertex 1 0 @\n"
                   "vertex 0 1 @\nendloop\nendfacet\n>endsolid many\n"},
    {"facet.stl", "solid one\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
                  "vertex 0 1 0\nendloop\nendfacet\nendsolid one\n"},
    {"ball.json", "{'version': 1, 'environment': 'sky', 'objects': [{'type': 'sphere'}]}"},
    {"scene.json",
     "{'version': 1, 'environment': {'file': 'picture.pfm'},"
     " 'materials': {'a name that is longer than most': {'textures': {'color': 'picture.png'}}},"
     " 'objects': [{'type': 'group', 'name': 'all', 'objects': ["
     "  {'type': 'box', 'size': 1.0000000000000002, 'material': 'a name that is longer than most'},"
     "  {'type': 'disk', 'position': [0, 2, 0], 'material': {'type': 'emitter'}},"
     "  <{'type': 'sphere', 'position': [@, 0, 3], 'material': {'color': 0.@}},>"
     "  {'type': 'mesh', 'file': 'facet.stl'}, {'type': 'sun_light'}]}]}"},
    {"broken.json", "{'version': 1, 'objects': [" TEN("{'type': 'sphere', 'radius': 2},") "]}"},
    {"list.txt", "ball.json\nfacet.stl\n"},
    {"views.json", "{'camera_angle_x': 0.7, 'frames': [{'file_path': 'a', 'transform_matrix':"
                   " [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 4], [0, 0, 0, 1]]}]}"},
    {"new-suite.json",
     SUITE_START "{'name': 'ball', 'scene': 'ball.json', 'reference': 'out/kept/ball.png'}]}"},
    {"suite.json", SUITE_START "{'name': 'ball', 'scene': 'ball.json', 'reference': 'ball.png'}]}"},
    {"failing-suite.json",
     SUITE_START "{'name': 'ball', 'scene': 'ball.json', 'reference': 'picture.png'}]}"},
};

static void print_piece(const char *start, const char *end, int repeat, FILE *out) {
    for (const char *c = start; c < end; c++)
        if (*c == '@')
            fprintf(out, "%d", repeat);
        else
            fputc(*c == '\'' ? '"' : *c, out);
}

// The caller frees it.
static char *expand(const char *pattern) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (bool repeated = false; *pattern; repeated = !repeated) {
        const char *end = strchrnul(pattern, repeated ? '>' : '<');
        for (int i = 0; i < (repeated ? REPEATS : 1); i++)
            print_piece(pattern, end, i, out);
        pattern = *end ? end + 1 : end;
    }
    assert_int_equal(fclose(out), 0);
    return text;
}

static void make_texts(void) {
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        char *text = expand(texts[i][1]);
        scratch_text(texts[i][0], text);
        free(text);
    }
}

static void make_utf16(const char *name, const char *pattern) {
    char *text = expand(pattern);
    uint16_t units[4096] = {0xfeff};
    size_t length = strlen(text);
    assert_true(length < COUNT_OF(units));
    for (size_t i = 0; i < length; i++)
        units[1 + i] = (uint8_t)text[i];
    scratch_bytes(name, units, (1 + length) * sizeof *units);
    free(text);
}

static void make_pictures(void) {
    static const char *const names[] = {"picture.png", "picture.jpg", "picture.hdr", "picture.pfm",
                                        "picture.exr"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        pixel_format format;
        image picture = {0};
        failure why;
        assert_ok(image_file_pixels(names[i], &format, &why) &&
                      image_create(&picture, WIDTH, HEIGHT, format, &why),
                  why);
        for (size_t value = 0; value < (size_t)4 * picture.width * picture.height; value++)
            if (format == PIXELS_RGBA8)
                ((uint8_t *)picture.pixels)[value] = (uint8_t)(255 - value / 2);
            else
                ((float *)picture.pixels)[value] = 1 - (float)value / 512;
        assert_ok(image_write(names[i], &picture, &why), why);
        image_free(&picture);
    }
}

static void make_gltf(void) {
    test_gltf g = test_gltf_quad();
    float corners[REPEATS][3], fours[REPEATS][4];
    uint16_t indices[3 * REPEATS];
    const uint8_t joints[4 * REPEATS] = {0};
    for (size_t i = 0; i < REPEATS; i++) {
        memcpy(corners[i], (float[]){(float)i, (float)(i % 2), 0}, sizeof *corners);
        memcpy(fours[i], (float[]){1, 0, 0, 0}, sizeof *fours);
    }
    for (size_t i = 0; i < COUNT_OF(indices); i++)
        indices[i] = (uint16_t)((i / 3 + i % 3) % REPEATS);
    test_gltf_accessor(&g, PRIMITIVE "attributes/POSITION", "VEC3", GLTF_FLOAT, REPEATS, corners);
    test_gltf_accessor(&g, PRIMITIVE "indices", "SCALAR", GLTF_UINT16, COUNT_OF(indices), indices);
    test_gltf_accessor(&g, PRIMITIVE "attributes/TEXCOORD_0", "VEC2", GLTF_FLOAT, REPEATS, fours);
    test_gltf_accessor(&g, PRIMITIVE "attributes/WEIGHTS_0", "VEC4", GLTF_FLOAT, REPEATS, fours);
    test_gltf_accessor(&g, PRIMITIVE "attributes/JOINTS_0", "VEC4", GLTF_UINT8, REPEATS, joints);
    test_gltf_accessor(&g, PRIMITIVE "targets/0/POSITION", "VEC3", GLTF_FLOAT, REPEATS, corners);
    test_gltf_set(&g, PRIMITIVE "material", "0");
    test_gltf_accessor(&g, "animations/0/samplers/0/input", "SCALAR", GLTF_FLOAT, REPEATS,
                       (float[REPEATS]){0});
    test_gltf_accessor(&g, "animations/0/samplers/0/output", "SCALAR", GLTF_FLOAT, REPEATS, fours);
    test_gltf_set(&g, "animations/0/channels",
                  "[{'sampler': 0, 'target': {'node': 0, 'path': 'weights'}}]");
    test_gltf_set(&g, "skins", "[{'joints': [0]}]");
    test_gltf_set(&g, "nodes",
                  "[{'name': 'copies', 'mesh': 0, 'children': [1], 'extensions':"
                  "  {'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 0}}}},"
                  " {'mesh': 0, 'skin': 0, 'weights': [1],"
                  "  'extensions': {'KHR_lights_punctual': {'light': 0}}}]");
    test_gltf_set(&g, "extensions", "{'KHR_lights_punctual': {'lights': [{'type': 'point'}]}}");
    test_gltf_set(&g, "materials",
                  "[{'name': 'glow', 'emissiveFactor': [1, 1, 1], 'emissiveTexture': {'index': 0},"
                  "  'normalTexture': {'index': 1}}]");
    test_gltf_set(&g, "textures", "[{'source': 0}, {'source': 1}]");
    test_gltf_set(&g, "images", "[{'uri': 'picture.png'}, {'uri': 'data:,Pf 1 1 -1%%0A0000'}]");
    test_gltf_write_glb(&g, "posed.glb");
}

static void make_binary_files(void) {
    const float facet[12] = {0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0};
    uint8_t stl[80 + 4 + 50 * REPEATS] = {[80] = REPEATS, [133] = 0xfc}; // the first has a colour
    for (size_t i = 0; i < REPEATS; i++)
        memcpy(stl + 84 + 50 * i, facet, sizeof facet);
    scratch_bytes("binary.stl", stl, sizeof stl);

    FILE *ply = fopen("binary.ply", "we");
    fprintf(ply,
            "ply\nformat binary_little_endian 1.0\nelement vertex %d\n"
            "property uchar x\nproperty uchar y\nproperty uchar z\n"
            "property uchar nx\nproperty uchar ny\nproperty uchar nz\n"
            "property uchar s\nproperty uchar t\n"
            "element face %d\nproperty list uchar int vertex_indices\nend_header\n",
            3 * REPEATS, REPEATS);
    for (int i = 0; i < REPEATS; i++)
        fwrite("\0\0\0\0\0\1\0\0\1\0\0\0\0\1\1\0\0\1\0\0\0\1\0\1", 8, 3, ply);
    for (int i = 0; i < REPEATS; i++)
        fwrite("\3\0\0\0\0\1\0\0\0\2\0\0\0", 13, 1, ply);
    assert_int_equal(fclose(ply), 0);

    make_utf16("wide.obj", "o caf\xe9\n<v 0 0 @\nv 1 0 @\nv 0 1 @\nf -3 -2 -1\n>");
    make_utf16("wide.json",
               "{'version': 1,<    >'objects': [{'type': 'mesh', 'file': 'wide.obj'}]}");
}

void make_inputs(void) {
    assert_int_equal(symlink(path_absolute("tests/fuzz/seeds").text, scratch_path("seeds").text),
                     0);
    assert_int_equal(chdir(scratch_path("").text), 0);
    setenv("XDG_STATE_HOME", scratch_path("out/state").text, true);
    make_texts();
    make_pictures();
    make_gltf();
    make_binary_files();
}

#include "tests/faults/inputs.h"

#include <stdlib.h>
#include <string.h>
#include <uchar.h>
#include <unistd.h>

#include "scene/images/write.h"
#include "scene/util/array.h"
#include "tests/support/gltf_file.h"

#define PLY_SQUARE                                                                                 \
    "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n"                     \
    "property uchar red\nproperty uchar green\nproperty uchar blue\n"
#define PLY_CORNERS "end_header\n0 0 0 255 0 0\n2 1 0 0 255 0\n4 0 0 0 0 255\n2 4 0 9 9 9\n"
#define SUITE_START                                                                                \
    "{'version': 1, 'settings': {'size': [6, 4], 'spp': 1, 'env': 'picture.pfm'}, 'cases': ["

// Written with ' for ".
static const char *const texts[][2] = {
    {"parts.mtl", "newmtl red\nKd 0.8 0.1 0.1\nmap_Kd Picture.PNG\nmap_d picture.png\n"
                  "newmtl lamp\nKe 4 4 4\nbump missing.png\n"},
    {"parts.obj", "mtllib parts.mtl\nvt 0 0\nvt 1 0\nvt 0 1\nvn 0 0 1\n"
                  "v 0 0 0 1 0 0\nv 2 1 0\nv 4 0 0\nv 2 4 0\nv 2 2 2\n"
                  "o dart\nusemtl red\nf 1/1/1 2/2/1 3/3/1 4/1/1\n"
                  "o roof\ns 1\nusemtl lamp\nf 1 5 4\nf 5 3 4\nusemtl unknown\nf 1 2 5\nl 1 2\n"},
    {"faces.ply",
     "ply\nformat ascii 1.0\ncomment TextureFile picture.png\n" PLY_SQUARE
     "element face 1\nproperty list uchar int vertex_indices\n"
     "property list uchar float texcoord\n" PLY_CORNERS "4 0 1 2 3 8 0 0 1 0 1 1 0 1\n"},
    {"points.ply", "ply\nformat ascii 1.0\n" PLY_SQUARE PLY_CORNERS},
    {"tiles.ply", "ply\nformat ascii 1.0\ncomment TextureFile picture.png\n" PLY_SQUARE
                  "element face 1\nproperty list uchar int vertex_indices\nproperty int texnumber\n"
                  "property uchar red\nproperty uchar green\nproperty uchar blue\n" PLY_CORNERS
                  "3 0 1 2 0 9 9 9\n"},
    {"strip.ply",
     "ply\nformat ascii 1.0\n" PLY_SQUARE
     "element tristrips 1\nproperty list int int vertex_indices\n" PLY_CORNERS "4 0 1 3 2\n"},
    {"painted.obj",
     "v 0 0 0\nv 1 0 \\\n1\nv 0 1 0\n#MRGB ffff0000ff00ff00ff0000ff\ns 1\nf 1 2 3\n"},
    {"apart.gltf",
     "{'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0}], 'scenes': [{'nodes': [0]}],"
     " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
     " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 3}],"
     " 'bufferViews': [{'buffer': 0, 'byteOffset': 96, 'byteLength': 36}],"
     " 'buffers': [{'uri': 'binary.stl', 'byteLength': 132}]}"},
    {"facet.stl", "solid one\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
                  "vertex 0 1 0\nendloop\nendfacet\nendsolid one\n"},
    {"ball.json", "{'version': 1, 'environment': 'sky', 'objects': [{'type': 'sphere'}]}"},
    {"scene.json",
     "{'version': 1, 'environment': {'file': 'picture.pfm'},"
     " 'materials': {'a name that is longer than most': {'textures': {'color': 'picture.png'}}},"
     " 'objects': [{'type': 'group', 'name': 'all', 'objects': ["
     "  {'type': 'box', 'size': 1.0000000000000002, 'material': 'a name that is longer than most'},"
     "  {'type': 'disk', 'position': [0, 2, 0], 'material': {'type': 'emitter'}},"
     "  {'type': 'mesh', 'file': 'facet.stl'}, {'type': 'sun_light'}]}]}"},
    {"broken.json", "{'version': 1, 'objects': [{'type': 'sphere'},]}"},
    {"list.txt", "ball.json\nfacet.stl\n"},
    {"views.json", "{'camera_angle_x': 0.7, 'frames': [{'file_path': 'a', 'transform_matrix':"
                   " [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 4], [0, 0, 0, 1]]}]}"},
    {"new-suite.json",
     SUITE_START "{'name': 'ball', 'scene': 'ball.json', 'reference': 'out/kept/ball.png'}]}"},
    {"suite.json", SUITE_START "{'name': 'ball', 'scene': 'ball.json', 'reference': 'ball.png'}]}"},
    {"failing-suite.json",
     SUITE_START "{'name': 'ball', 'scene': 'ball.json', 'reference': 'picture.png'}]}"},
};

static void make_texts(void) {
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        char *text = strdup(texts[i][1]);
        for (char *quote = text; (quote = strchr(quote, '\''));)
            *quote = '"';
        scratch_text(texts[i][0], text);
        free(text);
    }
}

static void make_pictures(void) {
    static const char *const names[] = {"picture.png", "picture.jpg", "picture.hdr", "picture.pfm",
                                        "picture.exr"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        pixel_format format;
        image picture = {0};
        failure why;
        assert_ok(image_file_pixels(names[i], &format, &why) &&
                      image_create(&picture, 6, 4, format, &why),
                  why);
        for (size_t value = 0; value < (size_t)4 * picture.width * picture.height; value++)
            if (format == PIXELS_RGBA8)
                ((uint8_t *)picture.pixels)[value] = (uint8_t)(255 - 2 * value);
            else
                ((float *)picture.pixels)[value] = 1 - (float)value / 128;
        assert_ok(image_write(names[i], &picture, &why), why);
        image_free(&picture);
    }
}

static void make_gltf(void) {
    test_gltf g = test_gltf_quad();
    const float fours[16] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    const uint8_t joints[16] = {0};
    test_gltf_accessor(&g, PRIMITIVE "attributes/TEXCOORD_0", "VEC2", GLTF_FLOAT, 4, fours);
    test_gltf_accessor(&g, PRIMITIVE "attributes/WEIGHTS_0", "VEC4", GLTF_FLOAT, 4, fours);
    test_gltf_accessor(&g, PRIMITIVE "attributes/JOINTS_0", "VEC4", GLTF_UINT8, 4, joints);
    test_gltf_set(&g, PRIMITIVE "targets", "[{'POSITION': 0}]");
    test_gltf_set(&g, PRIMITIVE "material", "0");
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
    uint8_t stl[80 + 4 + 50] = {[80] = 1, [133] = 0xfc}; // one facet, with a colour
    memcpy(stl + 84, facet, sizeof facet);
    scratch_bytes("binary.stl", stl, sizeof stl);

    static const char ply[] = "ply\nformat binary_little_endian 1.0\nelement vertex 3\n"
                              "property uchar x\nproperty uchar y\nproperty uchar z\n"
                              "property uchar nx\nproperty uchar ny\nproperty uchar nz\n"
                              "property uchar s\nproperty uchar t\n"
                              "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
                              "\0\0\0\0\0\1\0\0\1\0\0\0\0\1\1\0\0\1\0\0\0\1\0\1"
                              "\3\0\0\0\0\1\0\0\0\2\0\0\0";
    scratch_bytes("binary.ply", ply, sizeof ply - 1);

    static const char16_t obj[] = u"\ufeffv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    static const char16_t json[] =
        u"\ufeff{\"version\": 1, \"objects\": [{\"type\": \"mesh\", \"file\": \"wide.obj\"}]}";
    scratch_bytes("wide.obj", obj, sizeof obj - sizeof *obj);
    scratch_bytes("wide.json", json, sizeof json - sizeof *json);
}

void make_inputs(void) {
    assert_int_equal(chdir(scratch_path("").text), 0);
    setenv("XDG_STATE_HOME", scratch_path("out/state").text, true);
    make_texts();
    make_pictures();
    make_gltf();
    make_binary_files();
}

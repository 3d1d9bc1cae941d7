#include "scene/formats/read.h"

#include <stdio.h>
#include <string.h>

#include "device/data/bvh.h"
#include "scene/formats/camera_targets.h"
#include "scene/formats/mend.h"
#include "scene/formats/point_radius.h"
#include "scene/formats/readers.h"
#include "scene/formats/rigging.h"
#include "scene/formats/tangents.h"
#include "scene/util/paths.h"

typedef struct model_format {
    const char *extension;
    model_reader *read;
} model_format;

static const model_format formats[] = {
    {".obj", obj_read},  {".ply", ply_read},    {".stl", stl_read},    {".gltf", gltf_read},
    {".glb", gltf_read}, {".fbx", assimp_read}, {".dae", assimp_read}, {".3mf", three_mf_read},
    {".off", off_read},  {".spz", spz_read},
};

static const model_format *format_of(const char *path) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (path_has_extension(path, formats[i].extension))
            return &formats[i];
    return NULL;
}

bool path_is_model(const char *path) {
    return format_of(path);
}

static bool fail_unknown_format(const char *path, failure *why) {
    static const char *const packed[] = {".gz",  ".xz", ".bz2", ".zst",
                                         ".zip", ".7z", ".rar", ".tar"};
    for (size_t i = 0; i < COUNT_OF(packed); i++)
        if (path_has_extension(path, packed[i]))
            return FAIL(why, STATUS_INPUT, "%s: is a %s archive; unpack it first", path, packed[i]);
    char known[256], *end = known;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        end = stpcpy(stpcpy(end, " "), formats[i].extension);
    return FAIL(why, STATUS_INPUT, "%s: unknown kind of model; the name must end in one of%s", path,
                known);
}

static bool check_start(const char *path, file_contents file, failure *why) {
    static const struct {
        const char *start, *packer;
    } packed[] = {{"\x1f\x8b\x08", "gzip"}, {"\3757zXZ", "xz"},      {"\x28\xb5\x2f\xfd", "zstd"},
                  {"7z\xbc\xaf", "7-Zip"},  {"Rar!\x1a\x07", "RAR"}, {"BZh91AY&SY", "bzip2"},
                  {"PK\3\4", "ZIP"}};
    if (file.size == 0)
        return FAIL(why, STATUS_INPUT, "holds no geometry: the file is empty");
    size_t count = COUNT_OF(packed) - path_has_extension(path, ".3mf"); // which is a ZIP archive
    for (size_t i = path_has_extension(path, ".spz"); i < count; i++)   // and that may be gzipped
        if (strncmp(file.bytes, packed[i].start, strlen(packed[i].start)) == 0)
            return FAIL(why, STATUS_INPUT, "is compressed with %s; unpack it first",
                        packed[i].packer);
    return file_check_not_impostor(file, why);
}

static_assert(MAX_MESH_ITEMS == BVH_MOST_ITEMS && MAX_INSTANCES == BVH_MOST_ITEMS,
              "what a BVH holds");

static bool measure_meshes(model *loaded, failure *why) {
    for (uint32_t i = 0; i < loaded->meshes.count; i++) {
        mesh *geometry = &loaded->meshes.items[i];
        if (mesh_item_count(geometry) > MAX_MESH_ITEMS)
            return FAIL(why, STATUS_INPUT,
                        "a mesh of %u triangles or points is past the limit of %d",
                        mesh_item_count(geometry), MAX_MESH_ITEMS);
        geometry->bounds = mesh_find_bounds(geometry);
        if (!geometry->triangle_count && !mesh_is_splats(geometry) &&
            loaded->style.point_radius > 0.0f)
            geometry->point_radius = loaded->style.point_radius;
        if (!geometry->triangle_count && geometry->vertex_count && geometry->point_radius == 0.0f)
            geometry->point_radius = point_cloud_radius(geometry);
    }
    for (uint32_t i = 0; i < loaded->parts.count; i++) {
        uint32_t index = loaded->parts.items[i].mesh;
        if (index != NO_INDEX && loaded->meshes.items[index].vertex_count)
            return true;
    }
    return FAIL(why, STATUS_INPUT, "holds no geometry");
}

bool model_read(const char *path, model *loaded, failure *why) {
    return model_read_styled(path, &(model_style){0}, loaded, why);
}

bool model_read_styled(const char *path, const model_style *style, model *loaded, failure *why) {
    *loaded = (model){.style = *style};
    const model_format *format = format_of(path);
    if (!format)
        return fail_unknown_format(path, why);
    if (style->color_by[0] && format->read != ply_read)
        return FAIL(why, STATUS_INPUT, "%s: only a PLY file has properties to colour by", path);
    if (format->read == assimp_read && file_size(path) > MAX_ASSIMP_FILE_BYTES)
        return FAIL(why, STATUS_INPUT, "%s: is past the limit of %llu bytes for its format", path,
                    MAX_ASSIMP_FILE_BYTES);
    file_contents file;
    if (!file_read(path, &file, why))
        return false;
    bool ok = check_start(path, file, why) && format->read(path, file, loaded, why);
    file_contents_free(&file);
    loaded->style = *style; // a reader in another process replaces the whole model
    if (ok &&
        ((model_add_tangents(loaded) && model_finish_rig(path, loaded)) ||
         FAIL_OUT_OF_MEMORY(why)) &&
        measure_meshes(loaded, why)) {
        model_place_camera_targets(loaded);
        mend_transforms(path, loaded);
        if (format->read != gltf_read) // whose specification says what black vertices mean
            mend_black_vertices(path, loaded);
        return true;
    }
    model_free(loaded);
    return FAIL_IN(why, "%s", path);
}

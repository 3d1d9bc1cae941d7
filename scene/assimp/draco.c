// Assimp decodes Draco only as part of a glTF file. So the data is wrapped in the smallest GLB that
// holds it, with every attribute but positions and normals posing as a set of colours, which Assimp
// hands back untouched.
#include <stdio.h>

#include "scene/assimp/assimp.h"
#include "scene/assimp/library.h"

static_assert(DRACO_ATTRIBUTE_COUNT - 2 <= AI_MAX_NUMBER_OF_COLOR_SETS, "each needs a colour set");

// Maps each attribute's name to its accessor, or else to its id in the compressed data.
static void write_attributes(FILE *out, const draco_mesh *compressed, bool ids) {
    fputs("\"attributes\":{", out);
    for (uint32_t i = 0, accessor = 1, color_set = 0; i < DRACO_ATTRIBUTE_COUNT; i++) {
        if (!compressed->attributes[i].values)
            continue;
        if (i < 2)
            fputs(i == 0 ? "\"POSITION\"" : ",\"NORMAL\"", out);
        else
            fprintf(out, ",\"COLOR_%u\"", color_set++);
        fprintf(out, ":%u", ids ? compressed->attributes[i].id : accessor++);
    }
    fputs("}", out);
}

static void write_json(FILE *out, const draco_mesh *compressed) {
    fprintf(out,
            "{\"asset\":{\"version\":\"2.0\"},\"extensionsUsed\":[\"KHR_draco_mesh_compression\"],"
            "\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
            "\"buffers\":[{\"byteLength\":%zu}],"
            "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],"
            "\"accessors\":[{\"componentType\":5125,\"type\":\"SCALAR\",\"count\":%u}",
            compressed->size, compressed->size, compressed->index_count);
    for (int i = 0; i < DRACO_ATTRIBUTE_COUNT; i++)
        if (compressed->attributes[i].values)
            fprintf(out, ",{\"componentType\":5126,\"type\":\"VEC%u\",\"count\":%u}",
                    compressed->attributes[i].width, compressed->vertex_count);
    fputs("],\"meshes\":[{\"primitives\":[{\"indices\":0,", out);
    write_attributes(out, compressed, false);
    fputs(",\"extensions\":{\"KHR_draco_mesh_compression\":{\"bufferView\":0,", out);
    write_attributes(out, compressed, true);
    fputs("}}}]}]}", out);
}

static const struct aiScene *import_wrapped(const assimp_library *library,
                                            const draco_mesh *compressed, failure *why) {
    enum {
        JSON_START = 20,
        JSON_SIZE = 2048, // twice what the longest needs
        BINARY_START = JSON_START + JSON_SIZE + 8
    };
    size_t size = BINARY_START + compressed->size;
    char *glb = malloc(size);
    FILE *out = glb ? fmemopen(glb + JSON_START, JSON_SIZE + 1, "w") : NULL;
    if (!out) {
        free(glb);
        (void)FAIL_OUT_OF_MEMORY(why);
        return NULL;
    }
    write_json(out, compressed);
    fprintf(out, "%*s", JSON_SIZE - (int)ftell(out), "");
    fclose(out);
    const uint32_t header[] = {0x46546c67 /* glTF */, 2, (uint32_t)size, JSON_SIZE,
                               0x4e4f534a /* JSON */};
    const uint32_t binary_header[] = {(uint32_t)compressed->size, 0x004e4942 /* BIN */};
    memcpy(glb, header, sizeof header);
    memcpy(glb + JSON_START + JSON_SIZE, binary_header, sizeof binary_header);
    memcpy(glb + BINARY_START, compressed->bytes, compressed->size);
    const struct aiScene *imported = assimp_import(library, glb, size, "glb", 0, why);
    free(glb);
    return imported;
}

static bool copy_decoded(const struct aiMesh *decoded, const draco_mesh *into) {
    if (decoded->mNumVertices != into->vertex_count || decoded->mNumFaces != into->index_count / 3)
        return false;
    for (size_t f = 0; f < decoded->mNumFaces; f++)
        memcpy(into->indices + 3 * f, decoded->mFaces[f].mIndices, 3 * sizeof(uint32_t));
    for (uint32_t i = 0, color_set = 0; i < DRACO_ATTRIBUTE_COUNT; i++) {
        draco_attribute attribute = into->attributes[i];
        if (!attribute.values)
            continue;
        const float *values = i == 0   ? (const float *)decoded->mVertices
                              : i == 1 ? (const float *)decoded->mNormals
                                       : (const float *)decoded->mColors[color_set++];
        if (!values)
            return false;
        for (size_t v = 0, stride = i < 2 ? 3 : 4; v < into->vertex_count; v++)
            memcpy(attribute.values + v * attribute.width, values + v * stride,
                   attribute.width * sizeof(float));
    }
    return true;
}

bool assimp_decode_draco(const draco_mesh *compressed, failure *why) {
    assimp_library library;
    if (!assimp_open(&library, why))
        return false;
    const struct aiScene *imported = import_wrapped(&library, compressed, why);
    if (!imported)
        return false;
    bool ok = imported->mNumMeshes == 1 && copy_decoded(imported->mMeshes[0], compressed);
    library.aiReleaseImport(imported);
    return ok || FAIL(why, STATUS_INPUT,
                      "the data does not match its accessors, or this Assimp lacks Draco");
}

// Runs Assimp in a child process, and catches the damage that it would pass over.
#include <assimp/postprocess.h>
#include <errno.h>

#include "scene/formats/assimp/convert.h"
#include "scene/formats/isolate.h"
#include "scene/formats/readers.h"
#include "scene/util/paths.h"

// Assimp reads neither FBX 6 nor COLLADA's polygons with holes.
static const char *remedy_for(const conversion *c) {
    return path_has_extension(c->path, ".fbx")
               ? "if it opens elsewhere, export it as glTF, or convert it to FBX 2011 or later"
               : "if it opens elsewhere, export it as glTF, or with its faces triangulated";
}

static bool fail_damaged(const conversion *c, const char *cause) {
    if (strstr(cause, "bad_alloc"))
        return FAIL_OUT_OF_MEMORY(c->why);
    return FAIL(c->why, STATUS_INPUT, "damaged, cut short or unsupported; Assimp says: %.*s; %s",
                (int)strcspn(cause, "\r\n"), cause, remedy_for(c));
}

// Of an FBX object that it cannot read, Assimp tells only its log.
static void hear_log(const char *line, char *context) {
    conversion *c = (conversion *)context;
    const char *cause = strncmp(line, "Error", 5) == 0 ? strstr(line, "FBX-") : NULL;
    if (strstr(line, "std::bad_alloc") || (cause && strstr(cause, "vertex index out of range")))
        c->has_failed = !fail_damaged(c, cause ? cause : line);
    else if (cause)
        warn(&c->out->warnings, "%s: a damaged object is left out; Assimp says: %.*s", c->path,
             (int)strcspn(cause, "\r\n"), cause);
}

// Assimp's post-processing would follow a bad index, and leave a plausible one in its place.
static bool check_indices(const conversion *c) {
    for (unsigned m = 0; m < c->source->mNumMeshes; m++) {
        const struct aiMesh *source = c->source->mMeshes[m];
        for (unsigned f = 0; f < source->mNumFaces; f++)
            for (unsigned i = 0; i < source->mFaces[f].mNumIndices; i++)
                if (source->mFaces[f].mIndices[i] >= source->mNumVertices)
                    return FAIL(c->why, STATUS_INPUT, "mesh \"%.100s\": an index is out of range",
                                source->mName.data);
    }
    return true;
}

// Its process ends soon after, which frees Assimp's scene faster than Assimp would.
static bool import_geometry(void *context) {
    conversion *c = context;
    const assimp_library *library = c->library;
    library->aiAttachLogStream(&(struct aiLogStream){hear_log, context});
    errno = 0;
    c->source = library->aiImportFileFromMemory(c->file.bytes, (unsigned)c->file.size, 0,
                                                strrchr(c->path, '.') + 1);
    if (errno == ENOMEM && !c->source) // which its XML parser calls a malformed file
        return FAIL_OUT_OF_MEMORY(c->why);
    if (c->has_failed)
        return false;
    if (!c->source)
        return fail_damaged(c, library->aiGetErrorString());
    if (!check_indices(c))
        return false;
    c->source = library->aiApplyPostProcessing(c->source, aiProcess_Triangulate |
                                                              aiProcess_JoinIdenticalVertices);
    if (c->has_failed)
        return false;
    return c->source ? convert_geometry(c) : fail_damaged(c, "its faces cannot be made triangles");
}

// Recoding text may open the C library's files, which import_geometry cannot.
static bool recode_clip_names(conversion *c) {
    for (uint32_t i = 0; i < c->out->rig.clips.count; i++) {
        rig_clip *clip = &c->out->rig.clips.items[i];
        char *recoded = clip->name ? span_copy_utf8(span_of(clip->name)) : NULL;
        if (clip->name && !recoded)
            return FAIL_OUT_OF_MEMORY(c->why);
        free(clip->name);
        clip->name = recoded;
    }
    return true;
}

static bool finish_import(void *context) {
    return recode_clip_names(context) && convert_materials(context);
}

bool assimp_read(const char *path, file_contents file, model *loaded, failure *why) {
    assimp_library library;
    conversion c = {.library = &library,
                    .path = path,
                    .file = file,
                    .out = loaded,
                    .images = {.embedding_bytes = file.size},
                    .why = why};
    isolated_work work = {.library = "Assimp",
                          .input_bytes = file.size,
                          .decode = import_geometry,
                          .finish = finish_import,
                          .context = &c,
                          .made = loaded};
    return assimp_open(&library, why) && run_isolated(&work, why);
}

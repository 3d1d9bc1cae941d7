#include "scene/formats/model_pipe.h"

#include <errno.h>

#include "scene/animate/deformer.h"

// One walk over a model both sends and receives it, so the two cannot disagree. A record travels
// with its sender's pointers in it, which tell the receiver which blocks follow.
typedef struct channel {
    FILE *pipe;
    bool receiving, broken;
} channel;

static void pass_bytes(channel *c, void *bytes, size_t size) {
    for (size_t done = 0; done < size && !c->broken;) {
        char *rest = (char *)bytes + done;
        clearerr(c->pipe);
        done += c->receiving ? fread(rest, 1, size - done, c->pipe)
                             : fwrite(rest, 1, size - done, c->pipe);
        c->broken = done < size && !(ferror(c->pipe) && errno == EINTR);
    }
    if (c->broken && c->receiving)
        memset(bytes, 0, size);
}

// Returns this side's copy of `block`.
static void *pass_block(channel *c, void *block, size_t size) {
    if (block && c->receiving) {
        block = c->broken ? NULL : calloc(size + 1, 1);
        c->broken |= !block;
    }
    if (block)
        pass_bytes(c, block, size);
    return block;
}

static char *pass_text(channel *c, char *text) {
    size_t size = text && !c->receiving ? strlen(text) + 1 : 0;
    pass_bytes(c, &size, sizeof size);
    return pass_block(c, text, size);
}

#define PASS(c, pointer, count) ((pointer) = pass_block(c, pointer, (count) * sizeof *(pointer)))
#define PASS_ARRAY(c, array)                                                                       \
    (PASS(c, (array).items, (array).count),                                                        \
     (array).capacity = (array).count = (array).items ? (array).count : 0)

static_assert(sizeof(model) - sizeof(model_style) == 256 && sizeof(mesh) == 152,
              "a new pointer in a model or a mesh must be passed below");

static void pass_mesh(channel *c, mesh *geometry) {
    PASS(c, geometry->indices, (size_t)geometry->triangle_count * 3);
    PASS(c, geometry->positions, geometry->vertex_count);
    PASS(c, geometry->normals, geometry->vertex_count);
    PASS(c, geometry->tangents, geometry->vertex_count);
    PASS(c, geometry->uvs[0], geometry->vertex_count);
    PASS(c, geometry->uvs[1], geometry->vertex_count);
    PASS(c, geometry->colors, geometry->vertex_count);
    geometry->on_gpu = NULL;
    geometry->splats = (splat_arrays){0}; // no decoder that runs apart gives any
    deformer_array arrays[DEFORMER_ARRAY_COUNT];
    if (!PASS(c, geometry->deformer, (size_t)1))
        return;
    deformer_list_arrays(geometry->deformer, geometry->vertex_count, arrays);
    for (size_t i = 0; i < DEFORMER_ARRAY_COUNT; i++)
        *arrays[i].items = pass_block(c, *arrays[i].items, arrays[i].bytes_each * arrays[i].count);
}

static void pass_rig(channel *c, rig *r) {
    PASS_ARRAY(c, r->nodes);
    PASS_ARRAY(c, r->tracks);
    PASS_ARRAY(c, r->numbers);
    PASS_ARRAY(c, r->clips);
    PASS_ARRAY(c, r->mounts);
    for (uint32_t i = 0; i < r->clips.count; i++)
        r->clips.items[i].name = pass_text(c, r->clips.items[i].name);
}

static void pass_model(channel *c, model *m) {
    pass_bytes(c, m, sizeof *m);
    PASS_ARRAY(c, m->meshes);
    PASS_ARRAY(c, m->parts);
    PASS_ARRAY(c, m->materials);
    PASS_ARRAY(c, m->textures);
    PASS_ARRAY(c, m->images);
    PASS_ARRAY(c, m->lost_images);
    PASS_ARRAY(c, m->side_files);
    PASS_ARRAY(c, m->warnings);
    PASS_ARRAY(c, m->cameras);
    PASS_ARRAY(c, m->variants.names);
    PASS_ARRAY(c, m->variants.swaps);
    pass_rig(c, &m->rig);
    for (uint32_t i = 0; i < m->variants.names.count; i++)
        m->variants.names.items[i] = pass_text(c, m->variants.names.items[i]);
    for (uint32_t i = 0; i < m->cameras.count; i++)
        m->cameras.items[i].name = pass_text(c, m->cameras.items[i].name);
    for (uint32_t i = 0; i < m->meshes.count; i++)
        pass_mesh(c, &m->meshes.items[i]);
    for (uint32_t i = 0; i < m->parts.count; i++)
        m->parts.items[i].name = pass_text(c, m->parts.items[i].name);
    for (uint32_t i = 0; i < m->materials.count; i++)
        m->materials.items[i].name = pass_text(c, m->materials.items[i].name);
    for (uint32_t i = 0; i < m->images.count; i++) {
        image *picture = &m->images.items[i];
        picture->pixels = pass_block(c, picture->pixels, image_byte_count(picture));
        PASS(c, picture->jpeg.bytes, picture->jpeg.size);
    }
    for (uint32_t i = 0; i < m->side_files.count; i++) {
        side_file *named = &m->side_files.items[i];
        named->path = pass_text(c, named->path);
        named->place = pass_text(c, named->place);
    }
    for (uint32_t i = 0; i < m->warnings.count; i++)
        m->warnings.items[i] = pass_text(c, m->warnings.items[i]);
}

static bool pass_outcome(channel c, failure *outcome, model *made) {
    pass_bytes(&c, outcome, sizeof *outcome);
    if (outcome->status == STATUS_OK)
        pass_model(&c, made);
    return !c.broken;
}

void model_pipe_send(FILE *pipe, failure *outcome, model *made) {
    pass_outcome((channel){.pipe = pipe}, outcome, made);
}

bool model_pipe_receive(FILE *pipe, failure *outcome, model *made) {
    return pass_outcome((channel){.pipe = pipe, .receiving = true}, outcome, made);
}

// PLY: one mesh, or one for each texture file, or with no faces a point cloud or splats.
#include "scene/formats/parts.h"
#include "scene/formats/ply/exact.h"
#include "scene/formats/ply/mesh.h"
#include "scene/formats/ply/splats.h"
#include "scene/formats/readers.h"
#include "scene/formats/splats.h"
#include "scene/formats/texture_files.h"
#include "scene/formats/vertices.h"

typedef struct ply_reader {
    const char *path;
    ply_header header;
    ply_cursor cursor;
    ply_vertices vertices;
    ply_faces faces;
    model *loaded;
    failure *why;
} ply_reader;

// Asking for the colours or the size of points asks for points.
static bool reads_splats(const ply_reader *reader) {
    return model_style_is_plain(&reader->loaded->style) && ply_find_splats(&reader->header);
}

static bool skip_element(ply_cursor *cursor, const ply_element *element, failure *why) {
    for (size_t i = 0; element->properties.count && i < element->count; i++)
        if (!ply_read_record(cursor, element, why))
            return ply_fail_at(cursor, element, i, why);
    return true;
}

// Faces need the vertices, which the file may put after them. So the elements that come before the
// vertices are passed over at first, and read afterwards.
static bool read_elements(ply_reader *reader) {
    const ply_element *first = reader->header.elements.items, *vertices = first;
    const ply_element *end = first + reader->header.elements.count;
    ply_cursor *cursor = &reader->cursor;
    cursor->header = &reader->header;
    cursor->rest = reader->header.body;
    bool has_faces = false;
    for (const ply_element *element = first; element < end; element++)
        has_faces |= ply_holds_faces(element) && element->count;
    for (; vertices->kind != ELEMENT_VERTICES; vertices++)
        if (!skip_element(cursor, vertices, reader->why))
            return false;
    ply_cursor start = {cursor->header, cursor->rest, .ignores_lines = cursor->ignores_lines};
    if (!ply_read_vertices(cursor, vertices, has_faces, &reader->loaded->style, &reader->vertices,
                           reader->why) ||
        (reads_splats(reader) &&
         !ply_read_splats(&start, vertices, &reader->vertices.geometry, reader->why)))
        return false;
    span after_vertices = cursor->rest;
    cursor->rest = reader->header.body;
    for (const ply_element *element = first; element < end; element++) {
        if (element == vertices)
            cursor->rest = after_vertices;
        else if (ply_holds_faces(element)
                     ? !ply_read_faces(cursor, element, &reader->vertices.geometry, &reader->faces,
                                       reader->why)
                     : !skip_element(cursor, element, reader->why))
            return false;
    }
    return true;
}

static void forget_elements(ply_reader *reader) {
    mesh_free(&reader->vertices.geometry);
    ply_faces_free(&reader->faces);
    ply_cursor_free(&reader->cursor);
}

// Nearly every text file has a record to a line, which lets us name the line that lacks a value and
// pass over spare ones. The others are read again, with any white space between values.
static bool read_body(ply_reader *reader) {
    if (read_elements(reader))
        return true;
    if (!reader->header.is_text)
        return false;
    failure by_line = *reader->why;
    size_t records_by_line = reader->cursor.records_read;
    bool seemed_lined = records_by_line > 0 && !reader->cursor.spare_values;
    forget_elements(reader);
    *reader = (ply_reader){reader->path,
                           reader->header,
                           {.ignores_lines = true},
                           .loaded = reader->loaded,
                           .why = reader->why};
    bool ok = read_elements(reader);
    if (ok && !has_more(&reader->cursor.rest))
        return true;
    if (ok || seemed_lined || reader->cursor.records_read <= records_by_line)
        *reader->why = by_line;
    return false;
}

static void report_flaws(ply_reader *reader) {
    warning_list *warnings = &reader->loaded->warnings;
    const char *path = reader->path, *spare = reader->cursor.spare_values;
    if (spare)
        warn(warnings, "%s: line %zu: values that the header does not list are ignored", path,
             text_line_number(reader->header.file, spare));
    if (has_more(&reader->cursor.rest))
        warn(warnings, "%s: %zu bytes after the last element are ignored", path,
             span_length(reader->cursor.rest));
    if (reader->cursor.has_bad_values)
        warn(warnings, "%s: a normal or UV is not finite; such values are read as 0", path);
    if (reader->cursor.has_alpha && !reads_splats(reader))
        warn(warnings, "%s: " ALPHA_IGNORED, path);
    if (reader->cursor.has_short_faces)
        warn(warnings, "%s: " POLYGON_LEFT_OUT, path);
    if (reader->faces.face.gave_up)
        warn(warnings, "%s: " POLYGON_GAVE_UP, path);
}

// Adds a material for each texture file, or a plain one.
static bool add_materials(ply_reader *reader, uint32_t count, bool has_colors, bool has_uvs) {
    model *loaded = reader->loaded;
    texture_files files = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        texture map = texture_default(NO_INDEX);
        map.srgb = true;
        ok = model_add_plain_material(loaded, has_colors, reader->why);
        if (ok && has_uvs && i < reader->header.texture_files.count)
            ok = texture_files_add(&files, reader->path, reader->header.texture_files.items[i],
                                   &map.image, loaded, reader->why);
        if (ok && map.image != NO_INDEX) {
            loaded->materials.items[i].values.textures[TEXTURE_COLOR] = loaded->textures.count;
            ok = ARRAY_PUSH(loaded->textures, map) || FAIL_OUT_OF_MEMORY(reader->why);
        }
    }
    ok = ok && texture_files_load_and_bind(&files, loaded, reader->why);
    if (ok)
        model_whiten_textured(loaded);
    texture_files_free(&files);
    return ok;
}

// NOLINTBEGIN(clang-analyzer-core.NullDereference): a part has the arrays that its faces fill
// Where faces have values of their own, each corner becomes a vertex.
static void copy_corner(const mesh *vertices, const ply_faces *faces, size_t corner, mesh *out) {
    uint32_t from = faces->indices.items[corner], to = out->vertex_count++;
    out->indices[to] = to;
    out->positions[to] = vertices->positions[from];
    if (out->normals)
        out->normals[to] = vertices->normals[from];
    if (out->uvs[0])
        out->uvs[0][to] = faces->uvs.count ? faces->uvs.items[corner] : vertices->uvs[0][from];
    if (out->colors)
        out->colors[to] =
            faces->colors.count ? faces->colors.items[corner] : vertices->colors[from];
}
// NOLINTEND(clang-analyzer-core.NullDereference)

static bool add_unshared_parts(ply_reader *reader, mesh *parts, bool has_colors, bool has_uvs) {
    const ply_faces *faces = &reader->faces;
    const mesh *vertices = &reader->vertices.geometry;
    uint32_t part_count = reader->loaded->materials.count;
    for (uint32_t i = 0; i < faces->indices.count / 3; i++)
        parts[faces->textures.count ? faces->textures.items[i] : 0].triangle_count++;
    for (mesh *part = parts; part < parts + part_count; part++) {
        vertex_arrays wanted = {.normals = vertices->normals, .uvs = has_uvs, .colors = has_colors};
        part->vertex_count = 3 * part->triangle_count;
        if (part->vertex_count &&
            (!(part->indices = malloc(part->vertex_count * sizeof(uint32_t))) ||
             !mesh_allocate_vertices(part, wanted)))
            return FAIL_OUT_OF_MEMORY(reader->why);
        part->vertex_count = 0; // until copy_corner fills them
    }
    for (uint32_t i = 0; i < faces->indices.count; i++)
        copy_corner(vertices, faces, i,
                    &parts[faces->textures.count ? faces->textures.items[i / 3] : 0]);
    for (uint32_t i = 0; i < part_count; i++)
        if (parts[i].triangle_count && !model_add_part(reader->loaded, &parts[i], span_of(""), i,
                                                       reader->vertices.origin, reader->why))
            return false;
    return true;
}

static bool add_parts(ply_reader *reader) {
    ply_faces *faces = &reader->faces;
    mesh *geometry = &reader->vertices.geometry;
    uint32_t corners = faces->indices.count;
    if ((faces->uvs.count && faces->uvs.count != corners) ||
        (faces->colors.count && faces->colors.count != corners) ||
        (faces->textures.count && faces->textures.count != corners / 3))
        return FAIL(reader->why, STATUS_INPUT,
                    "only some of its face elements have colours or UVs");
    mesh whole = *geometry;
    whole.indices = faces->indices.items;
    whole.triangle_count = corners / 3;
    if (!mesh_close_gaps(corners ? &whole : geometry, reader->path, &reader->loaded->warnings,
                         reader->why))
        return false;
    if (mesh_is_splats(geometry))
        return model_add_splats(reader->loaded, geometry, reader->vertices.origin, reader->why);
    bool has_colors = geometry->colors || faces->colors.count;
    bool has_uvs = geometry->uvs[0] || faces->uvs.count;
    uint32_t count = faces->textures.count ? maxu(reader->header.texture_files.count, 1) : 1;
    if (!add_materials(reader, count, has_colors, has_uvs))
        return false;
    if (!faces->uvs.count && !faces->colors.count && count == 1) {
        if (corners) {
            geometry->triangle_count = corners / 3;
            geometry->indices = faces->indices.items;
            faces->indices.items = NULL;
        }
        return model_add_part(reader->loaded, geometry, span_of(""), 0, reader->vertices.origin,
                              reader->why);
    }
    mesh *parts = calloc(count, sizeof *parts);
    bool ok = parts ? add_unshared_parts(reader, parts, has_colors, has_uvs)
                    : FAIL_OUT_OF_MEMORY(reader->why);
    for (uint32_t i = 0; parts && i < count; i++)
        mesh_free(&parts[i]);
    free(parts);
    return ok;
}

// The bytes of a binary file must not be mended as those of a text file are.
static bool declares_binary(span file) {
    while (file.at < file.end) {
        span line = take_line(&file);
        if (word_is(take_word(&line), "format"))
            return !word_is(take_word(&line), "ascii");
    }
    return false;
}

bool ply_read(const char *path, file_contents file, model *loaded, failure *why) {
    if (!loaded->style.color_by[0] && ply_is_exact(file))
        return ply_read_exact(file, loaded, why);
    ply_reader reader = {.path = path, .loaded = loaded, .why = why};
    text_file text = {.all = {file.bytes + utf8_mark_size(file.bytes), file.bytes + file.size}};
    bool ok = (declares_binary(text.all) || text_open(file, false, &text, why)) &&
              ply_header_read(path, text.all, loaded->style.color_by, &reader.header,
                              &loaded->warnings, why);
    if (ok && reads_splats(&reader)) {
        warnings_free(&loaded->warnings); // of the properties that a mesh has no use for
        ply_warn_beside_splats(path, &reader.header, &loaded->warnings);
    } else if (ok) {
        ply_warn_of_partial_splats(path, &reader.header, &loaded->warnings);
    }
    ok = ok && read_body(&reader) && add_parts(&reader);
    if (ok)
        report_flaws(&reader);
    forget_elements(&reader);
    ply_header_free(&reader.header);
    text_close(&text);
    return ok;
}

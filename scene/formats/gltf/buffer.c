#include "scene/formats/gltf/buffer.h"

#include <ctype.h>
#include <strings.h>

#include "scene/formats/gltf/meshopt.h"

static int base64_digit(char c) {
    return c >= 'A' && c <= 'Z'   ? c - 'A'
           : c >= 'a' && c <= 'z' ? c - 'a' + 26
           : c >= '0' && c <= '9' ? c - '0' + 52
           : c == '+' || c == '-' ? 62
           : c == '/' || c == '_' ? 63
                                  : -1;
}

static bool decode_base64_in_place(char *text, size_t *size) {
    size_t length = 0;
    uint32_t bits = 0, bit_count = 0;
    for (size_t i = 0; i < *size && text[i] != '='; i++) {
        int digit = base64_digit(text[i]);
        if (digit < 0 && isspace((uint8_t)text[i]))
            continue;
        if (digit < 0)
            return false;
        bits = bits << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            text[length++] = (char)(bits >> bit_count);
        }
    }
    *size = length;
    return true;
}

bool gltf_is_data_uri(const char *uri) {
    return strncasecmp(uri, "data:", 5) == 0;
}

bool gltf_data_uri_bytes(gltf_value owner, const char *uri, byte_span *bytes) {
    const char *comma = strchr(uri, ',');
    if (!comma)
        return GLTF_FAIL(owner, "the data URI has no comma");
    char *decoded = gltf_scratch(owner.file, strlen(comma), 1);
    if (!decoded)
        return false;
    *bytes = (byte_span){(const uint8_t *)decoded, decode_percents(comma + 1, decoded)};
    bool base64 = comma - uri >= 7 && strncasecmp(comma - 7, ";base64", 7) == 0;
    return !base64 || decode_base64_in_place(decoded, &bytes->size) ||
           GLTF_FAIL(owner, "the data URI is not valid base64");
}

// A single letter before the colon is a Windows drive.
static bool is_url(const char *uri) {
    size_t length = 0;
    while (isalnum((uint8_t)uri[length]) || (uri[length] && strchr("+-.", uri[length])))
        length++;
    return (length > 1 && uri[length] == ':') || strncmp(uri, "//", 2) == 0;
}

const char *gltf_find_file(gltf *file, const char *uri, char path[PATH_MAX]) {
    char *name = gltf_scratch(file, strlen(uri) + 1, 1);
    if (!name)
        return SIDE_FILE_MISSING;
    if (is_url(uri))
        return "is a URL, and only local files are read";
    decode_percents(uri, name);
    side_search *search = &file->images.search;
    bool ok = side_file_find(search, file->out, file->path, span_of(name), path);
    // Not every exporter encodes a % that is part of the name.
    if (ok && !path[0] && strcmp(name, uri) != 0)
        ok = side_file_find(search, file->out, file->path, span_of(uri), path);
    gltf_allocated(file, ok && (path[0] || side_file_note_absent(search, file->out, file->path,
                                                                 span_of(name), true)));
    return path[0] ? NULL : SIDE_FILE_MISSING;
}

// A clip's reader goes on after a failure, so only a sound file may be kept.
static bool add_side_file(gltf_value buffer, const char *path, set_key key, uint32_t *index) {
    gltf *file = buffer.file;
    file_contents contents;
    failure why;
    if (!file_read(path, &contents, &why))
        return gltf_pass_on(buffer, &why);
    if (!(file_check_not_impostor(contents, &why) ||
          GLTF_FAIL(buffer, "%s: %s", path, why.message)) ||
        !gltf_allocated(file, ARRAY_PUSH(file->side_files, contents))) {
        file_contents_free(&contents);
        return false;
    }
    file->input_bytes += contents.size;
    *index = key_set_add(&file->side_keys, key);
    return gltf_allocated(file, *index != NO_INDEX);
}

static void read_side_file(gltf_value buffer, const char *uri, byte_span *bytes) {
    gltf *file = buffer.file;
    char path[PATH_MAX];
    const char *problem = gltf_find_file(file, uri, path);
    if (problem) {
        gltf_fail(buffer, "\"%.300s\" %s", uri, problem);
        return;
    }
    set_key key = key_of_file(path);
    uint32_t index = key_set_find(&file->side_keys, key);
    if (index == NO_INDEX && !add_side_file(buffer, path, key, &index))
        return;
    file_contents contents = file->side_files.items[index];
    *bytes = (byte_span){(const uint8_t *)contents.bytes, contents.size};
}

static bool load_buffer(gltf_value buffer, byte_span *bytes) {
    const char *uri = gltf_text(buffer, "uri", NULL);
    if (uri && gltf_is_data_uri(uri))
        gltf_data_uri_bytes(buffer, uri, bytes);
    else if (uri)
        read_side_file(buffer, uri, bytes);
    else if (buffer.index == 0 && buffer.file->binary_chunk.bytes)
        *bytes = buffer.file->binary_chunk;
    else
        gltf_fail(buffer, "has neither a \"uri\" nor a GLB binary chunk");
    size_t promised = gltf_size(buffer, "byteLength", 0);
    if (promised > bytes->size)
        gltf_fail(buffer, "cut short: %.300s has %zu bytes of %zu",
                  uri && !gltf_is_data_uri(uri) ? uri : "it", bytes->size, promised);
    return !buffer.file->failed;
}

static bool stored_bytes(gltf_value view, byte_span *bytes) {
    gltf_value buffer = gltf_follow(view, "buffer", "buffers");
    size_t offset = gltf_size(view, "byteOffset", 0), size = gltf_size(view, "byteLength", 0);
    if (!gltf_require(view, "buffer") || !gltf_require(view, "byteLength") || view.file->failed)
        return false;
    byte_span *whole = &view.file->buffers[buffer.index];
    if (!whole->bytes && !load_buffer(buffer, whole)) {
        *whole = (byte_span){0};
        return false;
    }
    if (offset + size > whole->size)
        return GLTF_FAIL(view, "ends at byte %zu, past the %zu of its buffer", offset + size,
                         whole->size);
    *bytes = (byte_span){whole->bytes + offset, size};
    return true;
}

bool gltf_view_bytes(gltf_value owner, byte_span *bytes) {
    gltf_require(owner, "bufferView");
    gltf_value view = gltf_follow(owner, "bufferView", "bufferViews");
    gltf_value meshopt = gltf_extension(view, "EXT_meshopt_compression");
    if (!meshopt.json)
        return stored_bytes(view, bytes);
    byte_span *decoded = &view.file->decoded_views[view.index], packed;
    bool ok = decoded->bytes ||
              (stored_bytes(meshopt, &packed) && gltf_decode_meshopt(meshopt, packed, decoded));
    *decoded = ok ? *decoded : (byte_span){0};
    *bytes = *decoded;
    return ok;
}

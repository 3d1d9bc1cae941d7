#include "app/batch/whole.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scene/image.h"
#include "scene/images/read.h"
#include "scene/util/files.h"
#include "scene/util/paths.h"

enum {
    HEAD_BYTES = 4096
};

typedef struct opened_file {
    const char *path;
    int descriptor;
    uint64_t size;
    char head[HEAD_BYTES + 1]; // padded with zeros
} opened_file;

// Little-endian. Zero beyond the file's end.
static uint64_t number_at(const opened_file *file, uint64_t at, size_t size) {
    uint8_t bytes[8];
    uint64_t number = 0;
    if (at < file->size && pread(file->descriptor, bytes, size, (off_t)at) == (ssize_t)size)
        while (size > 0)
            number = number << 8 | bytes[--size];
    return number;
}

static bool ends_with(const opened_file *file, const char *ending) {
    char tail[16];
    size_t size = strlen(ending);
    return file->size >= size &&
           pread(file->descriptor, tail, size, (off_t)(file->size - size)) == (ssize_t)size &&
           memcmp(tail, ending, size) == 0;
}

static bool png_is_whole(const opened_file *file) {
    return ends_with(file, "IEND\xae\x42\x60\x82");
}

static bool jpeg_is_whole(const opened_file *file) {
    return ends_with(file, "\xff\xd9");
}

static bool json_is_whole(const opened_file *file) {
    return ends_with(file, "\n}\n") || ends_with(file, "\n}");
}

static bool pfm_is_whole(const opened_file *file) {
    char *rest;
    uint64_t width = strtoull(file->head + 2, &rest, 10), height = strtoull(rest, &rest, 10);
    const char *end = strchr(rest + (*rest != '\0'), '\n');
    return end && file->size == (uint64_t)(end + 1 - file->head) + 12 * width * height;
}

static bool npy_is_whole(const opened_file *file) {
    uint64_t size = 4;
    char *at = strchr(file->head + 10, '(');
    while (at && (*at == '(' || *at == ','))
        size *= strtoull(at + 1, &at, 10);
    return at && file->size == 10 + number_at(file, 8, 2) + size;
}

// Attributes (a name, a type, a size and a value) are followed by the offsets of the blocks of
// rows. The first block follows the last offset, and starts with its row and its size.
static bool exr_is_whole(const opened_file *file) {
    uint64_t at = 8;
    while (at < HEAD_BYTES && file->head[at]) {
        for (int word = 0; word < 2 && at < HEAD_BYTES; word++)
            at += strlen(file->head + at) + 1;
        at += 4 + number_at(file, at, 4);
    }
    uint64_t last_block = number_at(file, number_at(file, at + 1, 8) - 8, 8);
    return last_block && file->size == last_block + 8 + number_at(file, last_block + 4, 4);
}

// Rows are run-length coded, with no index, so this one is read through.
static bool hdr_is_whole(const opened_file *file) {
    image picture = {0};
    failure ignored;
    bool whole = image_read(file->path, &picture, &ignored);
    image_free(&picture);
    return whole;
}

// What follows `mark` in the head, if `room` bytes do; else NULL.
static const char *after(const opened_file *file, const char *mark, size_t size, size_t room) {
    const char *found = memmem(file->head, HEAD_BYTES - room, mark, size);
    return found ? found + size : NULL;
}

static uint32_t big_endian(const char *bytes, size_t size) {
    uint32_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | (uint8_t)bytes[i];
    return number;
}

// Ours have one chunk between the header and the end, which is deflated for speed.
static picture_shape png_shape(const opened_file *file) {
    bool is_ours = memcmp(file->head + 37, "IDAT\x78\x01", 6) == 0 &&
                   file->size == 57 + (uint64_t)big_endian(file->head + 33, 4);
    return (picture_shape){big_endian(file->head + 16, 4), big_endian(file->head + 20, 4),
                           .has_alpha = file->head[25] & 4, .is_foreign = !is_ours};
}

// Ours have both quantisation tables in one segment, straight after JFIF's.
static picture_shape jpeg_shape(const opened_file *file) {
    bool is_ours = memcmp(file->head + 20, "\xff\xdb\0\x84", 4) == 0;
    const char *frame = after(file, "\xff\xc0\0\x11\x08", 5, 4);
    return frame ? (picture_shape){big_endian(frame + 2, 2), big_endian(frame, 2),
                                   .is_foreign = !is_ours}
                 : (picture_shape){.is_foreign = true};
}

static picture_shape pfm_shape(const opened_file *file) {
    char *rest;
    uint32_t width = (uint32_t)strtoul(file->head + 2, &rest, 10);
    return (picture_shape){width, .height = (uint32_t)strtoul(rest, NULL, 10)};
}

// "-Y 720 +X 1280"
static picture_shape hdr_shape(const opened_file *file) {
    const char *rows = after(file, "\n-Y ", 4, 0), *columns = after(file, " +X ", 4, 0);
    return rows && columns ? (picture_shape){(uint32_t)strtoul(columns, NULL, 10),
                                             (uint32_t)strtoul(rows, NULL, 10),
                                             .is_foreign = !after(file, "stb_image_write", 15, 0)}
                           : (picture_shape){0};
}

// Each attribute has its size after its type. Channels are in alphabetical order.
static picture_shape exr_shape(const opened_file *file) {
    const char *window = after(file, "dataWindow\0box2i", 17, 20);
    const char *channels = after(file, "channels\0chlist", 16, 6);
    if (!window || !channels)
        return (picture_shape){0};
    uint64_t last_pixel = (uint64_t)(window + 12 - file->head);
    picture_shape shape = {(uint32_t)number_at(file, last_pixel, 4) + 1,
                           (uint32_t)number_at(file, last_pixel + 4, 4) + 1,
                           .has_alpha = strcmp(channels + 4, "A") == 0};
    for (channel map = 0; map < MAP_COUNT; map++) {
        char name[64];
        int length = snprintf(name, sizeof name, "%c%s.", '\0', map_names[map]);
        shape.layers |= (map_set)(after(file, name, (size_t)length, 0) != NULL) << map;
    }
    return shape;
}

// A row of boxes, each of which starts with its size. A size of 1 stands for a longer one.
static bool mp4_is_whole(const opened_file *file) {
    uint64_t at = 0;
    bool has_index = false;
    for (unsigned char head[16] = {0}; at < file->size;) {
        if (pread(file->descriptor, head, sizeof head, (off_t)at) < 8)
            return false;
        uint64_t size = 0;
        bool is_long = memcmp(head, "\0\0\0\1", 4) == 0;
        for (int i = is_long ? 8 : 0; i < (is_long ? 16 : 4); i++)
            size = size << 8 | head[i];
        if (size < 8 || size > file->size - at)
            return false;
        has_index |= memcmp(head + 4, "moov", 4) == 0;
        at += size;
    }
    return has_index;
}

typedef struct format {
    const char *extension;
    bool (*is_whole)(const opened_file *file);
    picture_shape (*shape)(const opened_file *file); // NULL for what is no picture
} format;

static const format *format_of(const char *path) {
    static const format formats[] = {{".png", png_is_whole, png_shape},
                                     {".jpg", jpeg_is_whole, jpeg_shape},
                                     {".jpeg", jpeg_is_whole, jpeg_shape},
                                     {".pfm", pfm_is_whole, pfm_shape},
                                     {".exr", exr_is_whole, exr_shape},
                                     {".hdr", hdr_is_whole, hdr_shape},
                                     {".npy", npy_is_whole, NULL},
                                     {".mp4", mp4_is_whole, NULL},
                                     {"", json_is_whole, NULL}};
    const format *found = formats;
    while (!path_has_extension(path, found->extension))
        found++;
    return found;
}

// Close the descriptor if this succeeds.
static bool open_file(const char *path, opened_file *file) {
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return false;
    *file = (opened_file){path, open(path, O_RDONLY | O_CLOEXEC), (uint64_t)info.st_size, ""};
    if (file->descriptor < 0)
        return false;
    if (read(file->descriptor, file->head, HEAD_BYTES) > 0)
        return true;
    close(file->descriptor);
    return false;
}

bool file_looks_whole(const char *path) {
    opened_file file;
    if (!open_file(path, &file))
        return false;
    bool whole = format_of(path)->is_whole(&file);
    close(file.descriptor);
    return whole;
}

picture_shape picture_read_shape(const char *path) {
    opened_file file;
    if (!format_of(path)->shape || !open_file(path, &file))
        return (picture_shape){0};
    picture_shape shape = format_of(path)->shape(&file);
    close(file.descriptor);
    return shape;
}

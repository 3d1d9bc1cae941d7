#include "app/batch/whole.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scene/image.h"
#include "scene/images/read.h"
#include "scene/util/array.h"
#include "scene/util/files.h"

enum {
    HEAD_BYTES = 4096
};

typedef struct opened_file {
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
static bool hdr_is_whole(const char *path) {
    image picture = {0};
    failure ignored;
    bool whole = image_read(path, &picture, &ignored);
    image_free(&picture);
    return whole;
}

bool file_looks_whole(const char *path) {
    static const struct {
        const char *extension;
        bool (*is_whole)(const opened_file *file);
    } formats[] = {{".png", png_is_whole}, {".jpg", jpeg_is_whole}, {".jpeg", jpeg_is_whole},
                   {".pfm", pfm_is_whole}, {".npy", npy_is_whole},  {".exr", exr_is_whole}};
    if (path_has_extension(path, ".hdr"))
        return hdr_is_whole(path);
    bool (*is_whole)(const opened_file *file) = json_is_whole;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (path_has_extension(path, formats[i].extension))
            is_whole = formats[i].is_whole;
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return false;
    opened_file file = {open(path, O_RDONLY | O_CLOEXEC), (uint64_t)info.st_size, ""};
    if (file.descriptor < 0)
        return false;
    bool whole = read(file.descriptor, file.head, HEAD_BYTES) > 0 && is_whole(&file);
    close(file.descriptor);
    return whole;
}

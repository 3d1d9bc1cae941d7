// tinyexr aborts on some headers, and trusts the table of blocks and the sizes inside a block. So
// those are checked first.
#include "scene/images/decode/exr_check.h"

enum {
    FIRST_ATTRIBUTE = 8,
    PIZ_CODE_HEADER = 20,
    OVERHANG_VALUES = 1 << 25 // as for a long strip, one pixel high
};

// Little-endian. Zero beyond the file's end.
static uint64_t number_at(image_source file, uint64_t at, size_t size) {
    uint64_t number = 0;
    if (at <= file.size && size <= file.size - at)
        memcpy(&number, file.bytes + at, size);
    return number;
}

// An attribute is a name, a type, a size and a value.
bool exr_check_attributes(image_source file, bool tiled, failure *why) {
    const char *text = (const char *)file.bytes, *type = tiled ? "tiledimage" : "scanlineimage";
    bool has_tiles = false;
    for (uint64_t at = FIRST_ATTRIBUTE, size; at < file.size && text[at]; at += 4 + size) {
        const char *name = text + at;
        for (int word = 0; word < 2 && at < file.size; word++)
            at += strnlen(text + at, file.size - at) + 1;
        size = number_at(file, at, 4);
        if (at + 4 + size > file.size)
            return FAIL(why, STATUS_INPUT, "cut short in its header");
        const char *value = text + at + 4;
        bool is_tiles = tiled && strcmp(name, "tiles") == 0;
        has_tiles |= is_tiles;
        // In writers' alphabetical order, "type" follows "tiles".
        bool is_type = strcmp(name, "type") == 0;
        if ((is_tiles && (size != 9 || number_at(file, at + 4, 8) & 0x8000000080000000)) ||
            (is_type && (has_tiles != tiled || strnlen(value, size) != strlen(type) ||
                         strncmp(value, type, size) != 0)))
            return FAIL(why, STATUS_INPUT, "damaged: its attribute \"%s\" is wrong", name);
    }
    return true;
}

// A range of bytes of a bitmap, those bytes, and then the size of the code that follows.
static bool piz_is_sound(image_source block) {
    uint64_t first = number_at(block, 0, 2), last = number_at(block, 2, 2);
    uint64_t at = 4 + (first <= last ? last - first + 1 : 0), size = number_at(block, at, 4);
    return size > PIZ_CODE_HEADER && at + 4 + size <= block.size;
}

// A block is the `count` numbers of its place, its size, and its bytes. One that compression would
// not make smaller than `raw_size` is stored as it is.
static bool block_is_sound(image_source file, uint64_t at, const int64_t *place, size_t count,
                           uint64_t raw_size, int compression) {
    if (at == 0 || at > file.size)
        return false;
    for (size_t i = 0; i < count; i++, at += 4)
        if ((int32_t)number_at(file, at, 4) != place[i])
            return false;
    uint64_t size = number_at(file, at, 4);
    if (size == 0 || at + 4 + size > file.size)
        return false;
    if (size == raw_size || compression == TINYEXR_COMPRESSIONTYPE_NONE)
        return size >= raw_size;
    return compression != TINYEXR_COMPRESSIONTYPE_PIZ ||
           piz_is_sound((image_source){.bytes = file.bytes + at + 4, .size = size});
}

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

bool exr_check_blocks(image_source file, const EXRHeader *header, failure *why) {
    EXRBox2i window = header->data_window;
    int64_t width = (int64_t)window.max_x - window.min_x + 1;
    int64_t height = (int64_t)window.max_y - window.min_y + 1;
    int compression = header->compression_type;
    int64_t lines = compression == TINYEXR_COMPRESSIONTYPE_PIZ   ? 32
                    : compression == TINYEXR_COMPRESSIONTYPE_ZIP ? 16
                                                                 : 1;
    int64_t across = header->tiled ? header->tile_size_x : width;
    int64_t down = header->tiled ? header->tile_size_y : least(lines, height);
    // A tile takes its full size even where it overhangs.
    int64_t padded = (width + across - 1) / across * across * ((height + down - 1) / down * down);
    if ((padded - 2 * width * height) * header->num_channels > OVERHANG_VALUES)
        return FAIL(why, STATUS_INPUT, "damaged: its tiles are far larger than the picture");

    uint64_t pixel_size = 0, entry = FIRST_ATTRIBUTE + (uint64_t)header->header_len;
    for (int i = 0; i < header->num_channels; i++)
        pixel_size += header->pixel_types[i] == TINYEXR_PIXELTYPE_HALF ? 2 : 4;
    for (int64_t y = 0; y < height; y += down) {
        for (int64_t x = 0; x < width; x += across, entry += 8) {
            int64_t tile[] = {x / across, y / down, 0, 0}, line = window.min_y + y;
            uint64_t pixels = (uint64_t)(least(across, width - x) * least(down, height - y));
            if (!block_is_sound(file, number_at(file, entry, 8), header->tiled ? tile : &line,
                                header->tiled ? 4 : 1, pixels * pixel_size, compression))
                return FAIL(why, STATUS_INPUT, "damaged or cut short at row %d", (int)y);
        }
    }
    return true;
}

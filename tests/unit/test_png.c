// Each kind of PNG comes out as another decoder has it.
#include <endian.h>
#include <stb_image.h>
#include <stdio.h>
#include <zlib.h>

#include "scene/image.h"
#include "scene/images/read.h"
#include "scene/util/array.h"
#include "tests/support/check.h"

enum {
    WIDTH = 71,
    HEIGHT = 50
};

typedef struct png_kind {
    uint8_t depth, color_type, interlaced;
    size_t channels, chunk_size;
} png_kind;

static void put_chunk(FILE *file, const char *type, const void *data, size_t size) {
    fwrite(&(uint32_t){htobe32((uint32_t)size)}, 4, 1, file);
    fputs(type, file);
    fwrite(data, 1, size, file);
    uLong sum = crc32_z(crc32_z(0, (const Bytef *)type, 4), data, size);
    fwrite(&(uint32_t){htobe32((uint32_t)sum)}, 4, 1, file);
}

// Noise, in rows that each start with a filter's number.
static size_t make_rows(png_kind kind, uint8_t *rows) {
    static const size_t passes[8][4] = {{0, 0, 1, 1}, {0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8},
                                        {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    uint64_t seed = 1;
    size_t size = 0;
    for (size_t p = kind.interlaced; p < (kind.interlaced ? 8u : 1u); p++) {
        size_t columns = (WIDTH - passes[p][0] + passes[p][2] - 1) / passes[p][2];
        for (size_t y = passes[p][1]; y < HEIGHT; y += passes[p][3]) {
            rows[size++] = (uint8_t)(y % 5);
            for (size_t i = 0; i < columns * kind.channels * kind.depth / 8; i++)
                rows[size++] = (uint8_t)(test_random(&seed) * 256);
        }
    }
    return size;
}

static char *make_png(png_kind kind, size_t *size) {
    static uint8_t rows[9 * WIDTH * HEIGHT], packed[10 * WIDTH * HEIGHT];
    uLongf packed_size = sizeof packed;
    assert_int_equal(compress2(packed, &packed_size, rows, make_rows(kind, rows), 1), Z_OK);
    char *bytes;
    FILE *file = open_memstream(&bytes, size);
    fputs("\x89PNG\r\n\x1a\n", file);
    const uint8_t header[13] = {0, 0,           WIDTH >> 8,     WIDTH & 255, 0,
                                0, HEIGHT >> 8, HEIGHT & 255,   kind.depth,  kind.color_type,
                                0, 0,           kind.interlaced};
    put_chunk(file, "IHDR", header, sizeof header);
    if (kind.color_type == 3) {
        put_chunk(file, "PLTE", rows, 768);
        put_chunk(file, "tRNS", rows, 100);
    }
    put_chunk(file, "IDAT", packed, 1);
    for (size_t at = 1; at < packed_size; at += kind.chunk_size)
        put_chunk(file, "IDAT", packed + at,
                  packed_size - at < kind.chunk_size ? packed_size - at : kind.chunk_size);
    put_chunk(file, "IEND", "", 0);
    fclose(file);
    return bytes;
}

static void each_kind_matches_stb_image(void **state) {
    (void)state;
    const png_kind kinds[] = {{8, 2, 0, 3, 8192},
                              {16, 6, 1, 4, 1 << 30},
                              {8, 3, 0, 1, 7},
                              {8, 4, 1, 2, 65536},
                              {16, 0, 0, 1, 99}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        size_t size;
        char *bytes = make_png(kinds[i], &size);
        int width, height, channels;
        void *expected =
            kinds[i].depth == 16
                ? (void *)stbi_load_16_from_memory((uint8_t *)bytes, (int)size, &width, &height,
                                                   &channels, 4)
                : stbi_load_from_memory((uint8_t *)bytes, (int)size, &width, &height, &channels, 4);
        assert_non_null(expected);
        image picture;
        failure why;
        assert_ok(image_decode("a.png", bytes, size, &picture, &why), why);
        assert_memory_equal(picture.pixels, expected, (size_t)WIDTH * HEIGHT * kinds[i].depth / 2);
        image_free(&picture);
        assert_false(image_decode("a.png", bytes, size - 100, &picture, &why));
        assert_contains(why.message, "cut short");
        free(expected);
        free(bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_kind_matches_stb_image)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

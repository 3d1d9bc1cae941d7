#include "render/world/environment.h"

#include "render/world/alias_table.h"
#include "render/world/studio.h"

// Finer grids gain little, and fall out of the GPU's cache.
enum {
    MOST_COLUMNS = 1024,
    MOST_ROWS = 512
};

// So many rows to each deviation of a blur hide the seams of bilinear filtering.
#define ROWS_PER_DEVIATION 3.0
#define MOST_BLURRED_ROWS 1024.0

static float texel_brightness(const image *map, size_t index) {
    if (map->format == PIXELS_RGBA8) {
        const uint8_t *bytes = (const uint8_t *)map->pixels + 4 * index;
        return v3_mean(v3(square(bytes[0]), square(bytes[1]), square(bytes[2]))) / square(255.0f);
    }
    if (map->format == PIXELS_RGBA16) {
        vec3 encoded = v4_xyz(image_get_pixel(map, index));
        return v3_mean(v3_mul(encoded, encoded));
    }
    float brightness = v3_mean(v3_abs(v4_xyz(((const vec4 *)map->pixels)[index])));
    return brightness < INFINITY ? brightness : 0.0f;
}

// The cell under a texel's centre, so that filtering spills it no further than the next.
static size_t cell_under(uint32_t texel, uint32_t texels, uint32_t cells) {
    return (2 * (size_t)texel + 1) * cells / (2 * (size_t)texels);
}

static void average_into_cells(const image *map, uint32_t columns, uint32_t rows, float *cells) {
    float share = (float)columns * (float)rows / ((float)map->width * (float)map->height);
    for (uint32_t y = 0; y < map->height; y++) {
        float *row = cells + cell_under(y, map->height, rows) * columns;
        for (uint32_t x = 0; x < map->width; x++)
            row[cell_under(x, map->width, columns)] +=
                share * texel_brightness(map, (size_t)y * map->width + x);
    }
}

// Bilinear filtering spills an eighth of each texel into the cell on either side.
static double spill(double before, double own, double after) {
    return 0.75 * own + 0.125 * (before + after);
}

static double row_sine(uint32_t row, uint32_t rows) {
    return sin(M_PI * (row + 0.5) / rows);
}

static double mean_over_sphere(const float *cells, uint32_t columns, uint32_t rows) {
    double sum = 0.0;
    for (uint32_t y = 0; y < rows; y++) {
        double sine = row_sine(y, rows);
        for (uint32_t x = 0; x < columns; x++)
            sum += sine * *cells++;
    }
    return sum / columns / rows * M_PI_2;
}

// Scattered rays find the dim parts of a sky well enough, so light sampling favours what is
// brighter than the mean (Karlík et al. 2019).
static void weigh_cells(const float *cells, uint32_t columns, uint32_t rows, double mean,
                        double *weights) {
    for (uint32_t y = 0; y < rows; y++) {
        const float *own = cells + (size_t)y * columns;
        const float *above = y ? own - columns : own, *below = y + 1 < rows ? own + columns : own;
        double sine = row_sine(y, rows);
        for (uint32_t x = 0; x < columns; x++) {
            uint32_t left = x ? x - 1 : columns - 1, right = x + 1 < columns ? x + 1 : 0;
            double brightness = spill(spill(above[left], above[x], above[right]),
                                      spill(own[left], own[x], own[right]),
                                      spill(below[left], below[x], below[right]));
            *weights++ = sine * fmax(brightness - mean, 0.05 * brightness);
        }
    }
}

static bool upload_table(environment_store *store, device *dev, const image *map, failure *why) {
    uint32_t columns = minu(map->width, MOST_COLUMNS), rows = minu(map->height, MOST_ROWS);
    uint32_t count = columns * rows;
    float *cells = calloc(count, sizeof *cells);
    double *weights = calloc(count, sizeof *weights), sum = 0.0;
    bool ok = (cells && weights) || FAIL_OUT_OF_MEMORY(why);
    if (ok) {
        average_into_cells(map, columns, rows, cells);
        store->mean_radiance = mean_over_sphere(cells, columns, rows);
        weigh_cells(cells, columns, rows, store->mean_radiance, weights);
        ok = alias_table_upload(dev, weights, count, &store->cells, &sum, why);
    }
    if (ok) {
        for (uint32_t i = 0; i < count; i++)
            cells[i] = sum > 0.0 ? (float)(weights[i] * count / sum) : 0.0f;
        device_store(dev, &store->cell_densities, cells, count * sizeof *cells);
        store->record.cells = store->cells.address;
        store->record.cell_densities = store->cell_densities.address;
        store->record.columns = columns;
        store->record.rows = rows;
    }
    free(cells);
    free(weights);
    return ok;
}

// For a map that is not among the scene's own images, and so can outlast the scene.
static bool upload_map(environment_store *store, device *dev, const image *map, failure *why) {
    device_store(dev, &store->pixels, map->pixels, image_byte_count(map));
    store->record.image =
        (device_image){store->pixels.address, map->width, map->height, map->format, 0};
    return upload_table(store, dev, map, why);
}

static bool upload_studio(environment_store *store, device *dev, failure *why) {
    image map;
    if (!studio_paint(&map, why))
        return false;
    bool ok = upload_map(store, dev, &map, why);
    image_free(&map);
    return ok;
}

static bool upload_image(environment_store *store, device *dev, const material_store *materials,
                         const scene *s, failure *why) {
    const scene_image *map = &s->images.items[s->environment.image];
    if (map->lender)
        return upload_map(store, dev, &map->image, why);
    store->record.image = materials->images.items[s->environment.image];
    return upload_table(store, dev, &map->image, why);
}

static mat3 world_to_map(double rotation, up_axis up) {
    float sine = (float)sin(radians(rotation)), cosine = (float)cos(radians(rotation));
    mat3 turned = {v3(cosine, 0.0f, sine), v3(0.0f, 1.0f, 0.0f), v3(-sine, 0.0f, cosine)};
    if (up == UP_MINUS_Y)
        return (mat3){turned.x, v3_negate(turned.y), v3_negate(turned.z)};
    return up == UP_Y ? turned : (mat3){turned.x, v3_negate(turned.z), turned.y};
}

bool environment_upload(environment_store *store, device *dev, const material_store *materials,
                        const scene *s, failure *why) {
    const environment *sky = &s->environment;
    const scene_image *map = sky->kind == ENVIRONMENT_IMAGE ? &s->images.items[sky->image] : NULL;
    uint64_t revision = !map ? 0 : map->lender ? map->lender : map->revision;
    if (store->table_kind != sky->kind || store->table_revision != revision) {
        environment_store_free(store, dev);
        if (sky->kind == ENVIRONMENT_STUDIO && !upload_studio(store, dev, why))
            return false;
        if (map && !upload_image(store, dev, materials, s, why))
            return false;
        store->table_kind = sky->kind;
        store->table_revision = revision;
    }
    environment_record *record = &store->record;
    vec3 zenith = sky->kind == ENVIRONMENT_NONE ? v3_all(0.0f) : sky->color;
    vec3 nadir = sky->kind == ENVIRONMENT_SKY ? sky->nadir : zenith;
    record->backdrop = sky->kind == ENVIRONMENT_STUDIO;
    record->zenith =
        v3_scale(record->backdrop ? v3_all(STUDIO_BACKDROP_ZENITH) : zenith, sky->intensity);
    record->nadir =
        v3_scale(record->backdrop ? v3_all(STUDIO_BACKDROP_NADIR) : nadir, sky->intensity);
    record->intensity = sky->intensity;
    record->to_map = world_to_map(sky->rotation, s->up);
    store->irradiance = M_PI * store->mean_radiance * sky->intensity;
    return true;
}

static device_image blur_one_way(device *dev, blur_sky_args args, device_buffer *result) {
    device_resize(dev, result, (size_t)args.width * args.height * sizeof(vec4));
    args.result = result->address;
    launch_blur_sky(dev, work_exactly(args.width * args.height), &args);
    return (device_image){result->address, args.width, args.height, PIXELS_RGBA32F, 0};
}

device_image environment_blur(environment_store *store, device *dev, float degrees) {
    device_image sharp = store->record.image;
    if (!sharp.width || store->record.backdrop)
        return (device_image){0};
    if (store->blur == degrees)
        return store->blurred_image;
    uint32_t wanted = (uint32_t)fmin(ceil(ROWS_PER_DEVIATION * 180 / degrees), MOST_BLURRED_ROWS);
    blur_sky_args args = {sharp, sharp.width, minu(wanted, sharp.height),
                          .deviation = (float)radians(degrees)};
    // Rows go last, so that all the columns agree at a pole.
    device_buffer half_done = {0};
    args.source = blur_one_way(dev, args, &half_done);
    args.width = minu(2 * wanted, sharp.width);
    args.along_rows = true;
    store->blurred_image = blur_one_way(dev, args, &store->blurred);
    store->blur = degrees;
    device_free(dev, &half_done);
    return store->blurred_image;
}

void environment_store_free(environment_store *store, device *dev) {
    device_free(dev, &store->blurred);
    device_free(dev, &store->pixels);
    device_free(dev, &store->cells);
    device_free(dev, &store->cell_densities);
    *store = (environment_store){0};
}

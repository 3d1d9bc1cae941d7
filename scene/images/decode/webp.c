// WebP, through libwebp.
#include <errno.h>
#include <webp/decode.h>

#include "scene/images/decode/decoders.h"

static bool check_status(VP8StatusCode code, failure *why) {
    if (code != VP8_STATUS_OK && errno == ENOMEM) // which the library often calls damage
        return FAIL_OUT_OF_MEMORY(why);
    return code == VP8_STATUS_OK ||
           FAIL(why, STATUS_INPUT,
                code == VP8_STATUS_UNSUPPORTED_FEATURE ? "animations are not supported"
                                                       : "damaged or cut short");
}

bool decode_webp(image_source file, image *picture, failure *why) {
    WebPDecoderConfig config;
    WebPInitDecoderConfig(&config);
    errno = 0;
    if (!check_status(WebPGetFeatures(file.bytes, file.size, &config.input), why) ||
        !decoder_begin(file, config.input.width, config.input.height, PIXELS_RGBA8, picture, why))
        return false;
    if (file.measured)
        return true;
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA =
        (WebPRGBABuffer){picture->pixels, 4 * config.input.width, image_byte_count(picture)};
    return check_status(WebPDecode(file.bytes, file.size, &config), why);
}

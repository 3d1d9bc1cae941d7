// OpenEXR with 32-bit values, which lose nothing.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>
#include <cmath>
#include <cstring>

extern "C" {
#include "scene/images/encode/encoders.h"
}

namespace {

// Small pictures are the ones kept in repositories. In a large one, noisy floats would shrink
// little and take longer to compress than to render.
constexpr int MOST_PIXELS_TO_COMPRESS = 512 * 512;

class memory_output : public Imf::OStream {
  public:
    explicit memory_output(encoded_image *encoded) : Imf::OStream("image"), out(encoded) {}

    void write(const char *bytes, int size) override {
        size_t end = position + size_t(size);
        if (end > capacity) {
            void *grown = realloc(out->bytes, 2 * end);
            if (!grown)
                throw std::bad_alloc();
            out->bytes = static_cast<char *>(grown);
            capacity = 2 * end;
        }
        memcpy(out->bytes + position, bytes, size_t(size));
        position = end;
        out->size = std::max(out->size, end);
    }
    uint64_t tellp() override {
        return position;
    }
    void seekp(uint64_t to) override {
        position = to;
    }

  private:
    encoded_image *out;
    size_t position = 0, capacity = 0;
};

void add_channels(const pixel_map &map, Imf::Header &header, Imf::FrameBuffer &slices) {
    Imf::PixelType type = map.is_integer ? Imf::UINT : Imf::FLOAT;
    for (size_t c = 0; map.letters[c]; c++) {
        std::string name = std::string(map.name) + (*map.name ? "." : "") + map.letters[c];
        header.channels().insert(name, Imf::Channel(type));
        slices.insert(name,
                      Imf::Slice::Make(type, static_cast<const uint32_t *>(map.values) + c,
                                       header.dataWindow(), map.channel_count * sizeof(uint32_t)));
    }
}

void write_file(const image *picture, const pixel_map *layers, size_t layer_count,
                encoded_image *out) {
    Imf::Header header(int(picture->width), int(picture->height));
    header.compression() = image_pixel_count(picture) <= MOST_PIXELS_TO_COMPRESS
                               ? Imf::ZIP_COMPRESSION
                               : Imf::NO_COMPRESSION;
    Imf::FrameBuffer slices;
    add_channels({"", !picture->keeps_alpha && image_is_opaque(picture) ? "RGB" : "RGBA", 4, false,
                  picture->pixels},
                 header, slices);
    for (size_t i = 0; i < layer_count; i++)
        add_channels(layers[i], header, slices);
    memory_output stream(out);
    Imf::OutputFile file(stream, header, 0);
    file.setFrameBuffer(slices);
    file.writePixels(int(picture->height));
}

} // namespace

bool encode_exr_layers(const image *picture, const pixel_map *layers, size_t layer_count,
                       encoded_image *out, failure *why) {
    try {
        write_file(picture, layers, layer_count, out);
        return true;
    } catch (const std::exception &) { // nothing else can stop a write to memory
        return FAIL_OUT_OF_MEMORY(why);
    }
}

bool encode_exr(const image *picture, encoded_image *out, failure *why) {
    return encode_exr_layers(picture, nullptr, 0, out, why);
}

// OpenEXR, through the library's C++ interface: in version 3.1 its C interface cannot read DWA.
#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <cmath>
#include <cstring>
#include <vector>

extern "C" {
#include "scene/images/decode/decoders.h"
#include "scene/images/decode/exr_layers.h"
}

namespace {

class memory_input : public Imf::IStream {
  public:
    explicit memory_input(image_source source) : Imf::IStream("image"), file(source) {}

    bool read(char *out, int size) override {
        if (position > file.size || size_t(size) > file.size - position)
            throw Iex::InputExc("The file ends early.");
        memcpy(out, file.bytes + position, size_t(size));
        position += size_t(size);
        return position < file.size;
    }
    uint64_t tellg() override {
        return position;
    }
    void seekg(uint64_t to) override {
        position = to;
    }

  private:
    image_source file;
    uint64_t position = 0;
};

std::vector<exr_channel> list_channels(const Imf::MultiPartInputFile &file) {
    std::vector<exr_channel> found;
    for (int part = 0; part < file.parts(); part++) {
        const Imf::Header &header = file.header(part);
        if (header.hasType() && Imf::isDeepData(header.type()))
            throw Iex::InputExc("Deep images are not supported.");
        for (auto channel = header.channels().begin(); channel != header.channels().end();
             ++channel)
            if (channel.channel().type != Imf::UINT)
                found.push_back(
                    {part, file.parts() > 1 ? header.name().c_str() : "", channel.name()});
    }
    return found;
}

void note_tags(const Imf::Header &header, image *picture) {
    if (Imf::hasChromaticities(header)) {
        const Imf::Chromaticities &c = Imf::chromaticities(header);
        const double xy[] = {c.red.x,  c.red.y,  c.green.x, c.green.y,
                             c.blue.x, c.blue.y, c.white.x, c.white.y};
        decoder_note_primaries(picture, xy);
    }
    Imath::Box2i data = header.dataWindow(), frame = header.displayWindow();
    if (data != frame)
        snprintf(picture->window, sizeof picture->window, "a window at %d,%d of %dx%d",
                 data.min.x - frame.min.x, data.min.y - frame.min.y, frame.size().x + 1,
                 frame.size().y + 1);
}

void read_channels(Imf::InputPart part, const exr_layer &layer, image *picture) {
    Imath::Box2i window = part.header().dataWindow();
    vec4 *pixels = static_cast<vec4 *>(picture->pixels);
    Imf::FrameBuffer slices;
    for (int c = 0; c < 4; c++)
        if (layer.channels[c])
            slices.insert(layer.channels[c],
                          Imf::Slice::Make(Imf::FLOAT, static_cast<float *>(picture->pixels) + c,
                                           window, sizeof *pixels));
    part.setFrameBuffer(slices);
    part.readPixels(window.min.y, window.max.y);
    for (vec4 *pixel = pixels; pixel < pixels + image_pixel_count(picture); pixel++) {
        if (!layer.channels[1])
            pixel->y = pixel->z = pixel->x;
        if (!layer.channels[3])
            pixel->w = 1.0f;
    }
}

void read_luminance_and_chroma(image_source source, image *picture) {
    memory_input stream(source);
    Imf::RgbaInputFile file(stream, 0);
    Imath::Box2i window = file.dataWindow();
    std::vector<Imf::Rgba> row(picture->width);
    file.setFrameBuffer(row.data() - window.min.x, 1, 0);
    vec4 *out = static_cast<vec4 *>(picture->pixels);
    for (int y = window.min.y; y <= window.max.y; y++) {
        file.readPixels(y);
        for (const Imf::Rgba &pixel : row)
            *out++ = v4(pixel.r, pixel.g, pixel.b, pixel.a);
    }
}

bool read_picture(image_source source, image *picture, failure *why) {
    memory_input stream(source);
    Imf::MultiPartInputFile file(stream, 0);
    std::vector<exr_channel> channels = list_channels(file);
    exr_layer layer;
    if (!exr_choose_layer(channels.data(), channels.size(), &layer, why))
        return false;
    const Imf::Header &header = file.header(layer.part);
    Imath::V2i last = header.dataWindow().size();
    if (!file.partComplete(layer.part))
        throw Iex::InputExc("Some of its blocks are missing.");
    if (header.hasTileDescription() &&
        !decoder_check_size(source, header.tileDescription().xSize, header.tileDescription().ySize,
                            PIXELS_RGBA32F, why))
        return false;
    if (!decoder_begin(source, last.x + 1, last.y + 1, PIXELS_RGBA32F, picture, why))
        return false;
    if (source.measured)
        return true;
    note_tags(header, picture);
    if (layer.has_chroma && layer.part == 0)
        read_luminance_and_chroma(source, picture);
    else
        read_channels(Imf::InputPart(file, layer.part), layer, picture);
    return true;
}

} // namespace

bool decode_exr(image_source file, image *picture, failure *why) {
    errno = 0;
    try {
        return read_picture(file, picture, why);
    } catch (const std::exception &error) {
        // The library passes bad_alloc on as an error of its own.
        if (errno == ENOMEM)
            return FAIL_OUT_OF_MEMORY(why);
        const char *named = strstr(error.what(), "\"image\". ");
        return FAIL(why, STATUS_INPUT, "damaged, cut short or unsupported (%s)",
                    named ? strchr(named, ' ') + 1 : error.what());
    }
}

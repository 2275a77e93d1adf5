// Needs: PACKAGE libqoi-dev HEADER qoi.h
#define QOI_IMPLEMENTATION
#define QOI_NO_STDIO
#include <qoi.h>

#include "codecs/support/image_view.h"

namespace {

constexpr ImageModel model{.layouts = ImageModel::rgb | ImageModel::rgba};

// The library allocates its results, so both directions copy them.
struct Qoi : ImageCoder<model> {
  using ImageCoder::ImageCoder;
  using Allocation = std::unique_ptr<void, Releaser<free>>;

  static size_t compress(const Block& block) {
    const Image image = inputImage(block);
    const qoi_desc header{image.width, image.height, static_cast<unsigned char>(image.channels), QOI_SRGB};
    int size = 0;
    const Allocation stream(qoi_encode(block.input, &header, &size));
    require(stream != nullptr, "QOI could not compress the block");
    std::memcpy(block.output, stream.get(), size);
    return size;
  }
  static size_t decompress(const Block& block) {
    const Image image = outputImage(block);
    qoi_desc header{};
    const Allocation pixels(qoi_decode(block.input, static_cast<int>(block.input_size), &header, 0));
    require(pixels && Image{header.width, header.height, header.channels, 1} == image, "damaged QOI file");
    std::memcpy(block.output, pixels.get(), image.bytes());
    return image.bytes();
  }
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<WithRemainder<Qoi>>({
      .library = "QOI",
      .version = PACKSCOPE_PACKAGE_VERSION,
      .summary = "A QOI file; by default 8-bit RGBA, 512 wide; remainder stored",
      .family = family::image,
      .marker = 41,
      .roughSpeed = {150},
      .maxInput = model.maxInput(),
      .elementTypes = model.elementTypes(),
      .flags = PACKSCOPE_VERSION_FROM_BUILD,
  });
}

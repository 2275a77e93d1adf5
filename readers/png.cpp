// Needs: PACKAGE libpng-dev CONDA libpng HEADER png.h LINK png z REQUIRED
// PNG. Each further frame of an animated one is an item, as large as the part that it changes.
#include <png.h>
#include <zlib.h>

#include "readers/support/image_reader.h"

namespace packscope {
namespace {

// libpng does not let its error handler return, so ours throws.
struct PngState {
  PngState() = default;
  PngState(const PngState&) = delete;
  ~PngState() { png_destroy_read_struct(&png, &info, nullptr); }

  static void fail(png_structp /*png*/, const char* cause) { throwLibraryError("libpng", cause, "the PNG"); }
  static void ignore(png_structp /*png*/, const char* /*warning*/) {}

  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, ignore);
  png_infop info = png_create_info_struct(png);
};

struct PngChunk {
  static constexpr uint64_t framingBytes = 12;  // Its length, its type and its checksum.

  std::string type;
  uint64_t offset;
  uint64_t bytes;

  uint64_t end() const { return offset + framingBytes + bytes; }
};

constexpr uint64_t signatureBytes = 8;

std::string framed(const std::string& typeAndBody) {
  const auto field = [](uint32_t number) {
    number = __builtin_bswap32(number);
    return std::string(reinterpret_cast<const char*>(&number), sizeof number);
  };
  return field(typeAndBody.size() - 4) + typeAndBody +
         field(crc32_z(0, asBytes(typeAndBody).data(), typeAndBody.size()));
}

struct Png : ImageReader {
  using ImageReader::ImageReader;

  void list() override {
    source.add(decodePicture("", nullptr));
    std::vector<ListedItem>& pictures = source.listing.items;
    const ListedItem first = pictures[0];
    pictures[0].storedBytes = signatureBytes;
    bool isAnimated = false;
    bool hasPixels = false;
    uint64_t end = signatureBytes;
    for (std::optional<PngChunk> chunk; (chunk = chunkAt(end)); source.keepAlive()) {
      isAnimated |= chunk->type == "acTL";
      hasPixels |= chunk->type == "IDAT";
      if (hasPixels && !isAnimated && isTakenToEndIn("IEND\xAE\x42\x60\x82")) {
        pictures[0].storedBytes += source.file.size() - end;
        return;
      }
      if (chunk->type == "fcTL" && hasPixels && isAnimated) source.add(frameOf(*chunk, first));
      const bool isMetadata =
          std::islower(static_cast<unsigned char>(chunk->type[0])) && chunk->type != "fdAT";
      if (!isMetadata || chunk->bytes < leastMetadataBytes) pictures.back().storedBytes += chunk->end() - end;
      end = chunk->end();
      if (chunk->type == "IEND") break;
    }
    source.noteBytesAfter(end);
  }

  // Nothing where the file ends.
  std::optional<PngChunk> chunkAt(uint64_t offset) const {
    if (offset == source.file.size()) return std::nullopt;
    if (source.file.size() - offset >= PngChunk::framingBytes) {
      const std::string head = source.file.text(offset, 8);
      const PngChunk chunk{head.substr(4), offset, bigEndian(asBytes(head).first(4))};
      if (chunk.end() <= source.file.size()) return chunk;
    }
    throw Error("the PNG is cut short or damaged: it ends within a chunk");
  }

  std::string bodyOf(const PngChunk& chunk, uint64_t leastBytes = 0) const {
    const std::string whole = source.file.text(chunk.offset, chunk.end() - chunk.offset);
    if (chunk.bytes < leastBytes || framed(whole.substr(4, 4 + chunk.bytes)) != whole)
      throw Error("the PNG is damaged: the checksum or the size of a chunk is wrong");
    return whole.substr(8, chunk.bytes);
  }

  // As IHDR has them.
  std::string widthAndHeightIn(const PngChunk& control) const { return bodyOf(control, 12).substr(4, 8); }

  ListedItem frameOf(const PngChunk& control, const ListedItem& first) const {
    const std::string sides = widthAndHeightIn(control);
    Dimensions size = first.dimensions;
    size[0] = bigEndian(asBytes(sides).last(4));
    size[1] = bigEndian(asBytes(sides).first(4));
    checkPixels(size[1], size[0]);
    ListedItem frame = ListedItem::array("", first.type, size);
    frame.setDecoded(std::to_string(control.offset), {"PNG"});
    frame.storedBytes = 0;
    return frame;
  }

  // libpng knows no animation, so it gets each frame as a PNG of its own.
  std::string fileOfPicture(const std::string& locator) override {
    const std::optional<PngChunk> control = chunkAt(std::stoull(locator));
    if (!control) throw Error("it changed while it was read");
    std::string file = source.file.text(0, signatureBytes);
    for (auto chunk = chunkAt(signatureBytes); chunk && chunk->type != "IDAT";
         chunk = chunkAt(chunk->end())) {
      if (chunk->type == "IHDR")
        file += framed("IHDR" + widthAndHeightIn(*control) + bodyOf(*chunk, 8).substr(8));
      if (chunk->type == "PLTE" || chunk->type == "tRNS") file += framed(chunk->type + bodyOf(*chunk));
    }
    for (auto chunk = chunkAt(control->end()); chunk && chunk->type != "fcTL" && chunk->type != "IEND";
         chunk = chunkAt(chunk->end())) {
      if (chunk->type == "fdAT") file += framed("IDAT" + bodyOf(*chunk, 4).substr(4));
    }
    return file + framed("IEND");
  }

  // libpng's simplified API would apply gamma, and multiply 16-bit channels by alpha.
  ListedItem decode(FILE* file, std::vector<uint8_t>* pixels) override {
    const uint64_t fileBytes = source.file.size();
    constexpr uint64_t bestDeflateRatio = 1032;
    PngState reader;
    if (!reader.info) throw Error("libpng could not start");
    png_structp png = reader.png;
    png_infop info = reader.info;
    png_init_io(png, file);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // Metadata is not unpacked.
    png_read_info(png, info);
    const uint32_t width = png_get_image_width(png, info);
    const uint32_t height = png_get_image_height(png, info);
    checkPixels(width, height);
    if (uint64_t{png_get_rowbytes(png, info)} * height / bestDeflateRatio > fileBytes)
      throw Error("its header promises {} × {} pixels, more than {} bytes can hold", width, height,
                  formatCount(fileBytes));

    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
      png_set_palette_to_rgb(png);
    } else if (png_get_bit_depth(png, info) < 8) {
      png_set_expand_gray_1_2_4_to_8(png);
    }
    png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const ListedItem item =
        image("PNG", width, height, png_get_channels(png, info), png_get_bit_depth(png, info) / 8U);
    if (!pixels) return item;

    pixels->resize(item.bytes);
    for (int pass = 0; pass < passes; ++pass) {
      for (size_t row = 0; row < height; ++row)
        png_read_row(png, pixels->data() + row * (item.bytes / height), nullptr);
    }
    return item;
  }
};

}  // namespace

PACKSCOPE_READER(Png)

}  // namespace packscope

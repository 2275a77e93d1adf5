// Needs: PACKAGE libgif-dev CONDA giflib HEADER gif_lib.h LINK gif
#include <gif_lib.h>

#include "codecs/support/block_file.h"
#include "codecs/support/image_view.h"

namespace {

constexpr ImageModel model{.layouts = ImageModel::grey};

void closeWriter(GifFileType* gif) { EGifCloseFile(gif, nullptr); }
void closeReader(GifFileType* gif) { DGifCloseFile(gif, nullptr); }

class Gif : public ImageCoder<model> {
 public:
  explicit Gif(const Settings&) {
    for (int i = 0; i < palette_->ColorCount; ++i) {
      const auto grey = static_cast<GifByteType>(i);
      palette_->Colors[i] = {grey, grey, grey};
    }
  }

  size_t compress(const Block& block) {
    BlockFile file = BlockFile::writing(block);
    writeFile(file, inputImage(block), block.input);
    return file.written();
  }

  static size_t decompress(const Block& block) {
    BlockFile file = BlockFile::reading(block);
    int error = 0;
    GifFileType* opened = DGifOpen(&file, readBytes, &error);
    require(opened != nullptr, damaged);
    const Handle<GifFileType, closeReader> gif(opened);
    GifRecordType record;
    require(DGifGetRecordType(gif, &record) && record == IMAGE_DESC_RECORD_TYPE && DGifGetImageDesc(gif) &&
                DGifGetLine(gif, block.output, static_cast<int>(block.output_capacity)),
            damaged);
    return static_cast<size_t>(gif->Image.Width) * gif->Image.Height;
  }

 private:
  static constexpr const char* damaged = "damaged GIF file";

  static int readBytes(GifFileType* gif, GifByteType* data, int size) {
    return static_cast<int>(BlockFile::at(gif->UserData).read(data, size));
  }
  static int writeBytes(GifFileType* gif, const GifByteType* data, int size) {
    return static_cast<int>(BlockFile::at(gif->UserData).write(data, size));
  }

  // The file is complete once the writer is closed, on return.
  void writeFile(BlockFile& file, const Image& image, const uint8_t* data) {
    const int width = static_cast<int>(image.width);
    const int height = static_cast<int>(image.height);
    const auto check = [](int result) { require(result == GIF_OK, "giflib could not compress the block"); };
    const Handle<GifFileType, closeWriter> gif(EGifOpen(&file, writeBytes, nullptr));
    check(EGifPutScreenDesc(gif, width, height, 8, 0, palette_));
    check(EGifPutImageDesc(gif, 0, 0, width, height, false, nullptr));
    for (int y = 0; y < height; ++y, data += width) {
      row_.assign(data, data + width);  // giflib writes to the row that it is given.
      check(EGifPutLine(gif, row_.data(), width));
    }
  }

  Handle<ColorMapObject, GifFreeMapObject> palette_{GifMakeMapObject(256, nullptr)};
  std::vector<GifPixelType> row_;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<WithRemainder<Gif>>({
      .library = "giflib",
      .version = dotted(GIFLIB_MAJOR, GIFLIB_MINOR, GIFLIB_RELEASE),
      .summary = "A GIF file with its 768-byte palette; 8-bit grey, by default 512 wide; remainder stored",
      .family = family::image,
      .marker = 49,
      .roughSpeed = {25},
      .maxInput = model.maxInput(),
      .elementTypes = model.elementTypes(),
      .flags = PACKSCOPE_VERSION_FROM_BUILD,
  });
}

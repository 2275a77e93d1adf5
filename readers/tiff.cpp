// Needs: PACKAGE libtiff-dev CONDA libtiff HEADER tiffio.h LINK tiff
// TIFF and BigTIFF. Pages of one kind that follow each other are one stack.
#include <tiffio.h>

#include <map>

#include "readers/support/reader.h"

namespace packscope {
namespace {

std::string firstError;

void noteError(const char* /*module*/, const char* format, va_list arguments) {
  char text[300];
  std::vsnprintf(text, sizeof text, format, arguments);
  if (firstError.empty()) firstError = text;
}

void check(bool isFine) {
  const std::string cause = std::exchange(firstError, {});
  if (!isFine)
    throw Error("it is cut short or damaged: {}",
                cause.starts_with("/proc/") ? cause.substr(cause.find(' ') + 1) : cause);
}

struct Page {
  std::string type;
  Dimensions dimensions;
  Dimensions block;  // A strip or a tile.
  uint16_t compression;

  bool operator==(const Page&) const = default;
};

class Tiff : public Reader {
 public:
  explicit Tiff(Source& opened) : Reader(opened) {
    TIFFSetErrorHandler(noteError);
    TIFFSetWarningHandler(nullptr);
    tiff_.reset(TIFFOpen(source.path().c_str(), "rm"));
    check(tiff_ != nullptr);
  }

  void list() override {
    std::vector<ListedItem>& items = source.listing.items;
    std::optional<Page> before;
    uint64_t pages = 0;
    forEachPage([&](size_t number) {
      const Page now = page();
      if (std::exchange(before, now) != now) {
        source.add(itemOf(now, number));
        pages = 0;
      }
      ListedItem& stack = items.back();
      stack.storedBytes += storedBytes();
      if (++pages == 1) return;
      if (pages == 2) stack.dimensions.insert(stack.dimensions.begin(), 1);
      if (pages == 2 && !stack.storedChunk.empty()) stack.storedChunk.insert(stack.storedChunk.begin(), 1);
      stack.dimensions[0] = pages;
      stack.bytes = arrayBytes(stack.dimensions, stack.elementBytes);
    });
  }

  void read(const ListedItem& item, const Box& box, std::span<uint8_t> into) override {
    if (pageOffsets_.empty())
      forEachPage([&](size_t) { pageOffsets_.push_back(TIFFCurrentDirOffset(tiff())); });
    const Dimensions across = cellsAcross(item.dimensions, item.storedChunk);
    std::vector<uint8_t> block(arrayBytes(item.storedChunk, item.elementBytes));
    const size_t first = std::stoull(item.locator);
    turnTo(first);
    const uint64_t blocksInPage = blocks();
    readFromChunks(box, item.storedChunk, into, [&](const Dimensions& position) {
      const uint64_t index = indexAt(position, across);
      turnTo(first + index / blocksInPage);
      const auto number = static_cast<uint32_t>(index % blocksInPage);
      const auto decode = TIFFIsTiled(tiff()) ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
      // GDAL leaves out blocks that hold nothing.
      if (TIFFGetStrileByteCount(tiff(), number) > 0) {
        check(decode(tiff(), number, block.data(), std::ssize(block)) >= 0);
      } else {
        for (size_t i = 0; i < block.size(); ++i)
          block[i] = item.fill.empty() ? 0 : item.fill[i % item.fill.size()];
      }
      return std::span(block);
    });
  }

 private:
  TIFF* tiff() const { return tiff_.get(); }
  uint32_t blocks() const {
    return TIFFIsTiled(tiff()) ? TIFFNumberOfTiles(tiff()) : TIFFNumberOfStrips(tiff());
  }

  template <class Number>
  Number field(uint32_t tag) const {
    Number value{};
    TIFFGetFieldDefaulted(tiff(), tag, &value);
    return value;
  }

  void forEachPage(const std::function<void(size_t number)>& visit) {
    for (size_t number = 0;; ++number) {
      visit(number);
      source.keepAlive();
      if (TIFFLastDirectory(tiff())) return;
      check(TIFFReadDirectory(tiff()));
    }
  }

  void turnTo(size_t number) {
    if (std::exchange(openPage_, number) == number) return;
    check(TIFFSetSubDirectory(tiff(), pageOffsets_.at(number)));
    askForRgb();
  }

  // Otherwise JPEG's colour planes come at their own smaller size.
  void askForRgb() const {
    if (field<uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG)
      TIFFSetField(tiff(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  }

  Page page() const {
    static const std::map<uint16_t, char> kinds{{SAMPLEFORMAT_UINT, 'u'},
                                                {SAMPLEFORMAT_VOID, 'u'},
                                                {SAMPLEFORMAT_INT, 'i'},
                                                {SAMPLEFORMAT_IEEEFP, 'f'},
                                                {SAMPLEFORMAT_COMPLEXIEEEFP, 'c'}};
    askForRgb();
    const auto bits = field<uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const auto kind = kinds.find(field<uint16_t>(TIFFTAG_SAMPLEFORMAT));
    const uint64_t samples = field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    const bool isTiled = TIFFIsTiled(tiff());
    const bool isPlanar = field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const uint32_t height = field<uint32_t>(TIFFTAG_IMAGELENGTH);
    const uint32_t width = field<uint32_t>(TIFFTAG_IMAGEWIDTH);
    Page page{bits % 8 || kind == kinds.end() ? untyped : typeOfKind(kind->second, bits / 8),
              {height, width},
              {isTiled ? field<uint32_t>(TIFFTAG_TILELENGTH)
                       : std::min(field<uint32_t>(TIFFTAG_ROWSPERSTRIP), height),
               isTiled ? field<uint32_t>(TIFFTAG_TILEWIDTH) : width},
              field<uint16_t>(TIFFTAG_COMPRESSION)};
    for (Dimensions* sizes : {&page.dimensions, &page.block}) {
      // Pixels of any other depth stay packed, as rows of bytes.
      if (page.type == untyped) sizes->back() = (sizes->back() * bits * (isPlanar ? 1 : samples) + 7) / 8;
      if (samples > 1 && isPlanar) sizes->insert(sizes->begin(), sizes == &page.block ? 1 : samples);
      if (samples > 1 && !isPlanar && page.type != untyped) sizes->push_back(samples);
    }
    return page;
  }

  ListedItem itemOf(const Page& page, size_t number) const {
    ListedItem item = ListedItem::array("", page.type, page.dimensions, page.type == untyped);
    const TIFFCodec* codec = TIFFFindCODEC(page.compression);
    const std::string name = codec ? lowercase(codec->name) : fmt::format("compression {}", page.compression);
    item.setDecoded(std::to_string(number), {page.compression == COMPRESSION_NONE ? "raw" : name},
                    page.block);
    if (TIFFIsBigEndian(tiff()) && item.elementBytes > 1) item.storedAs += ", big-endian";
    item.storedBytes = 0;
    item.fill = elementFromText(item.type, gdalNoData());
    const uint64_t blockBytes = TIFFIsTiled(tiff()) ? TIFFTileSize64(tiff()) : TIFFStripSize64(tiff());
    if (!TIFFIsCODECConfigured(page.compression)) {
      item.problem = fmt::format("it needs the codec '{}', which this libtiff lacks", name);
    } else if (blockBytes != arrayBytes(page.block, item.elementBytes)) {
      item.problem = "its colours are subsampled outside JPEG, which Packscope does not read";
    }
    return item;
  }

  // Newer versions of libtiff know the tag, and then pass no count.
  std::string gdalNoData() const {
    const TIFFField* known = TIFFFindField(tiff(), TIFFTAG_GDAL_NODATA, TIFF_ANY);
    uint32_t count = 0;
    const char* text = nullptr;
    if (known && TIFFFieldPassCount(known)) TIFFGetField(tiff(), TIFFTAG_GDAL_NODATA, &count, &text);
    if (known && !TIFFFieldPassCount(known)) TIFFGetField(tiff(), TIFFTAG_GDAL_NODATA, &text);
    return !text ? "" : count ? std::string(text, strnlen(text, count)) : text;
  }

  uint64_t storedBytes() const {
    uint64_t total = 0;
    // Each block has an entry in the file.
    source.file.need(0, blocks());
    for (uint32_t i = 0, count = blocks(); i < count; ++i) {
      source.file.need(TIFFGetStrileOffset(tiff(), i), TIFFGetStrileByteCount(tiff(), i));
      total += TIFFGetStrileByteCount(tiff(), i);
    }
    return total;
  }

  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
  std::vector<uint64_t> pageOffsets_;
  std::optional<size_t> openPage_;
};

}  // namespace

PACKSCOPE_READER(Tiff)

}  // namespace packscope

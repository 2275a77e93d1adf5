// Needs: PACKAGE libtiff-dev CONDA libtiff HEADER tiffio.h LINK tiff
// TIFF and BigTIFF. Pages of one kind that follow each other are one stack, and so are the smaller levels of
// a pyramid that hang below them.
#include <tiffio.h>

#include <map>
#include <set>

#include "readers/support/json_header.h"
#include "readers/support/reader.h"
#include "readers/tiff/geo_axes.h"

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
    throwLibraryError("libtiff", cause.starts_with("/proc/") ? cause.substr(cause.find(' ') + 1) : cause);
}

struct Page {
  std::string type;
  Dimensions dimensions;
  Dimensions block;  // A strip or a tile.
  uint16_t compression;

  bool operator==(const Page&) const = default;
};

struct Directory {
  uint64_t offset;
  std::vector<size_t> level{};  // Which child it is at each step down from a page.
};

// How many planes follow the only directory, as ImageJ and tifffile write large stacks.
uint64_t planesDeclaredIn(const std::string& description, uint64_t planeElements) try {
  if (const size_t at = description.find("\nimages=");
      description.starts_with("ImageJ=") && at != std::string::npos)
    return std::strtoull(&description[at + 8], nullptr, 10);
  const JsonHeader json = parseJsonObject(description, "it");
  return memberOf(json, "truncated") == true ? arrayBytes(countsAt(json, "shape"), 1) / planeElements : 1;
} catch (const Error&) {
  return 1;
}

class Tiff : public Reader {
 public:
  explicit Tiff(Source& opened) : Reader(opened) {
    TIFFSetErrorHandler(noteError);
    TIFFSetWarningHandler(nullptr);
    tiff_.reset(TIFFOpen(source.path().c_str(), "rm"));
    check(tiff_ != nullptr);
  }

  void list() override {
    findDirectories();
    for (size_t first = 0, end = 0; first < directories_.size(); first = end) {
      turnTo(first);
      const Page kind = page();
      ListedItem stack = itemOf(kind, first);
      std::vector<uint64_t> written;
      uint64_t places = 0;
      for (; end < directories_.size() && directories_[end].level == directories_[first].level; ++end) {
        turnTo(end);
        if (page() != kind) break;
        stack.storedBytes += storedBytes();
        // GDAL leaves out blocks that hold nothing.
        for (uint32_t i = 0, count = blocks(); i < count; ++i, ++places) {
          if (TIFFGetStrileByteCount(tiff(), i) > 0) written.push_back(places);
        }
        source.keepAlive();
      }
      if (end - first > 1) setPlanes(stack, end - first);
      if (stack.problem.empty()) stack.setWrittenChunks(std::move(written));
      if (directories_.size() == 1) takePlanesWithoutDirectories(stack, kind);
      source.add(std::move(stack));
    }
  }

  uint64_t storedBytesOfChunk(const ListedItem& item, const Dimensions& position) override {
    return TIFFGetStrileByteCount(tiff(), turnToBlock(item, position));
  }

  void read(const ListedItem& item, const Box& box, std::span<uint8_t> into) override {
    std::vector<uint8_t> block(arrayBytes(item.storedChunk, item.elementBytes));
    readFromChunks(box, item.storedChunk, into, [&](const Dimensions& position) {
      const uint32_t number = turnToBlock(item, position);
      const auto decode = TIFFIsTiled(tiff()) ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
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

  // The pages, and then each level below them.
  void findDirectories() {
    std::set<uint64_t> known;
    const auto add = [&](uint64_t offset, std::vector<size_t> level) {
      const bool isNew = offset != 0 && known.insert(offset).second;
      if (isNew) directories_.push_back({offset, std::move(level)});
      source.keepAlive();
      return isNew;
    };
    for (uint64_t offset = TIFFCurrentDirOffset(tiff()); add(offset, {});) offset = directoryAfter(offset);
    for (size_t i = 0; i < directories_.size(); ++i) {
      std::vector<size_t> level = directories_[i].level;
      if (!TIFFSetSubDirectory(tiff(), directories_[i].offset)) {
        check(!level.empty());
        source.leaveOut(fmt::format("the directory at byte {}", directories_[i].offset),
                        std::exchange(firstError, {}));
        directories_[i].offset = 0;
        continue;
      }
      uint16_t count = 0;
      const uint64_t* offsets = nullptr;
      if (!TIFFGetField(tiff(), TIFFTAG_SUBIFD, &count, &offsets)) continue;
      if (level.size() == deepestNesting)
        throw Error("its directories are nested past the limit of {} levels", deepestNesting);
      // A child may lead on to further ones.
      level.push_back(0);
      for (uint64_t offset : std::span(offsets, count)) {
        for (; add(offset, level); ++level.back()) offset = directoryAfter(offset);
      }
    }
    std::erase_if(directories_, [](const Directory& directory) { return directory.offset == 0; });
    std::ranges::stable_sort(directories_, {}, &Directory::level);
  }

  // libtiff follows only the chain of pages.
  uint64_t directoryAfter(uint64_t offset) const {
    const auto numberAt = [this](uint64_t place, uint64_t bytes) {
      std::string text = source.file.text(place, bytes);
      if (!TIFFIsBigEndian(tiff())) std::ranges::reverse(text);
      return bigEndian(asBytes(text));
    };
    const bool isBig = numberAt(2, 2) == TIFF_VERSION_BIG;
    const uint64_t end =
        isBig ? offset + 8 + 20 * numberAt(offset, 8) : offset + 2 + 12 * numberAt(offset, 2);
    return end == source.file.size() ? 0 : numberAt(end, isBig ? 8 : 4);
  }

  void turnTo(size_t number) {
    if (directories_.empty()) findDirectories();
    if (std::exchange(openPage_, number) == number) return;
    check(TIFFSetSubDirectory(tiff(), directories_.at(number).offset));
    askForRgb();
  }

  // Returns its number in its page.
  uint32_t turnToBlock(const ListedItem& item, const Dimensions& position) {
    const size_t first = std::stoull(item.locator);
    if (std::exchange(openStack_, first) != first) {
      turnTo(first);
      blocksInPage_ = blocks();
    }
    const uint64_t index = indexAt(position, cellsAcross(item.dimensions, item.storedChunk));
    turnTo(first + index / blocksInPage_);
    return static_cast<uint32_t>(index % blocksInPage_);
  }

  static void setPlanes(ListedItem& stack, uint64_t planes) {
    stack.dimensions.insert(stack.dimensions.begin(), planes);
    if (!stack.axes.empty()) stack.axes.emplace(stack.axes.begin());
    if (!stack.storedChunk.empty()) stack.storedChunk.insert(stack.storedChunk.begin(), 1);
    stack.bytes = arrayBytes(stack.dimensions, stack.elementBytes);
  }

  void takePlanesWithoutDirectories(ListedItem& item, const Page& kind) const {
    const char* description = nullptr;
    if (kind.compression != COMPRESSION_NONE || TIFFIsTiled(tiff()) || item.bytes == 0 ||
        !item.written.empty() || !TIFFGetField(tiff(), TIFFTAG_IMAGEDESCRIPTION, &description))
      return;
    const uint64_t planes = planesDeclaredIn(description, item.bytes / item.elementBytes);
    if (planes < 2) return;
    item = ListedItem::array("", item.type, item.dimensions, item.elementBytes);
    setPlanes(item, planes);
    item.storedBytes = item.bytes;
    item.offset = TIFFGetStrileOffset(tiff(), 0);
    if (TIFFIsBigEndian(tiff())) item.setBigEndian();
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
    const std::string name = codec ? replaced(lowercase(codec->name), {{"adobe", ""}})
                                   : fmt::format("compression {}", page.compression);
    item.setDecoded(std::to_string(number), {page.compression == COMPRESSION_NONE ? "raw" : name},
                    page.block);
    if (TIFFIsBigEndian(tiff()) && item.elementBytes > 1) item.storedAs += ", big-endian";
    item.storedBytes = 0;
    item.fill = elementFromText(item.type, gdalNoData());
    if (std::vector<ItemAxis> axes = geoAxesOf(tiff()); !axes.empty() && page.type != untyped) {
      const bool isPlanar = field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
      if (page.dimensions.size() > 2) axes.insert(isPlanar ? axes.begin() : axes.end(), {.name = "band"});
      item.axes = std::move(axes);
    }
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
  std::vector<Directory> directories_;
  std::optional<size_t> openPage_;
  std::optional<size_t> openStack_;
  uint64_t blocksInPage_ = 0;
};

}  // namespace

PACKSCOPE_READER(Tiff)

}  // namespace packscope

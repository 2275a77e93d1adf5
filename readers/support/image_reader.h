#pragma once

#include <cstdio>

#include "readers/support/reader.h"

namespace packscope {

// For pictures that are decoded whole. Rows have no padding.
class ImageReader : public Reader {
 public:
  using Reader::Reader;

  void read(const ListedItem& item, const Box& box, std::span<uint8_t> into) override {
    if (std::exchange(locator_, item.locator) != item.locator)
      decoded_ = decodePicture(item.locator, &pixels_);
    if (decoded_.typeAndShape() != item.typeAndShape()) throw Error("it changed while it was read");
    copyPart(box, Box::whole(item.dimensions), pixels_, box, into);
  }

 protected:
  // Without `pixels`, only the header is read.
  virtual ListedItem decode(FILE* file, std::vector<uint8_t>* pixels) = 0;

  static void checkPixels(uint64_t width, uint64_t height) {
    constexpr uint64_t mostPixels = 100'000'000;
    if (width * height > mostPixels)
      throw Error("{} × {} is more than the limit of {} pixels", width, height, formatCount(mostPixels));
  }

  ListedItem image(const char* format, uint64_t width, uint64_t height, uint64_t channels,
                   uint64_t channelBytes) {
    ListedItem item =
        ListedItem::array("", typeOfKind('u', channelBytes),
                          channels == 1 ? Dimensions{height, width} : Dimensions{height, width, channels});
    item.setDecoded("", {format});
    return item;
  }

  // For a picture that is not the file's first, a file of its own.
  virtual std::string fileOfPicture(const std::string& /*locator*/) { return {}; }

  ListedItem decodePicture(const std::string& locator, std::vector<uint8_t>* pixels) {
    std::string own = locator.empty() ? "" : fileOfPicture(locator);
    const std::unique_ptr<FILE, int (*)(FILE*)> file(
        own.empty() ? std::fopen(source.path().c_str(), "rb") : fmemopen(own.data(), own.size(), "rb"),
        std::fclose);
    if (!file) throwSystemError("cannot read it");
    return decode(file.get(), pixels);
  }

  // Finding a picture's end means reading all of it. In a large collection, it is enough if it ends so.
  bool isTakenToEndIn(std::string_view ending) const {
    const uint64_t bytes = std::min(source.file.size(), ending.size());
    return source.inputBytes > GiB && source.file.text(source.file.size() - bytes, bytes) == ending;
  }

  // Smaller pieces of metadata count as the picture's own bytes.
  static constexpr uint64_t leastMetadataBytes = KiB;

 private:
  std::optional<std::string> locator_;
  std::vector<uint8_t> pixels_;
  ListedItem decoded_;
};

}  // namespace packscope

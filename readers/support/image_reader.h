#pragma once

#include <cstdio>

#include "readers/support/reader.h"

namespace packscope {

// For pictures that are decoded whole. Rows have no padding.
class ImageReader : public Reader {
 public:
  using Reader::Reader;

  void list() override { source.add(decodeFile(nullptr)); }

  void read(const ListedItem& item, const Box& box, std::span<uint8_t> into) override {
    if (pixels_.empty()) decoded_ = decodeFile(&pixels_);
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
    item.storedBytes = source.file.size();
    return item;
  }

 private:
  ListedItem decodeFile(std::vector<uint8_t>* pixels) {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(source.path().c_str(), "rb"), std::fclose);
    if (!file) throwSystemError("cannot read it");
    return decode(file.get(), pixels);
  }

  std::vector<uint8_t> pixels_;
  ListedItem decoded_;
};

}  // namespace packscope

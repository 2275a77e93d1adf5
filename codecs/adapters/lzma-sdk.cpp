// Needs: PACKAGE lzma-dev HEADER LzmaEnc.h SUBFOLDER lzma
// Needs: SOURCES LzFind.c LzmaEnc.c LzmaDec.c DEFINE _7ZIP_ST
#include <7zVersion.h>
#include <LzmaDec.h>
#include <LzmaEnc.h>

#include <cstdlib>

#include "codecs/support/adapter.h"

namespace {

ISzAlloc heap{[](void*, size_t size) { return std::malloc(size); },
              [](void*, void* address) { std::free(address); }};

void destroyEncoder(void* encoder) { LzmaEnc_Destroy(encoder, &heap, &heap); }

class LzmaSdk {
 public:
  explicit LzmaSdk(const Settings& settings) {
    CLzmaEncProps properties;
    LzmaEncProps_Init(&properties);
    properties.level = settings.level;
    if (settings.values[0]) properties.dictSize = 1U << settings.values[0];
    properties.lc = static_cast<int>(settings.values[1]);
    properties.lp = static_cast<int>(settings.values[2]);
    properties.pb = static_cast<int>(settings.values[3]);
    properties.reduceSize = settings.largest_block;
    require(LzmaEnc_SetProps(encoder_, &properties) == SZ_OK, "the LZMA SDK refused the settings");
  }
  static size_t bound(size_t size) { return LZMA_PROPS_SIZE + size + size / 3 + 128; }
  size_t compress(const Block& block) {
    constexpr int noEndMark = 0;
    SizeT header = LZMA_PROPS_SIZE;
    SizeT written = block.output_capacity - header;
    require(LzmaEnc_WriteProperties(encoder_, block.output, &header) == SZ_OK &&
                LzmaEnc_MemEncode(encoder_, block.output + header, &written, block.input, block.input_size,
                                  noEndMark, nullptr, &heap, &heap) == SZ_OK,
            "the LZMA SDK could not compress the block");
    return header + written;
  }
  static size_t decompress(const Block& block) {
    require(block.input_size > LZMA_PROPS_SIZE, "the block is cut short");
    SizeT read = block.input_size - LZMA_PROPS_SIZE;
    SizeT written = block.output_capacity;
    ELzmaStatus status;
    require(LzmaDecode(block.output, &written, block.input + LZMA_PROPS_SIZE, &read, block.input,
                       LZMA_PROPS_SIZE, LZMA_FINISH_END, &status, &heap) == SZ_OK,
            "damaged LZMA stream");
    return written;
  }

 private:
  Handle<void, destroyEncoder> encoder_{LzmaEnc_Create(&heap)};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<LzmaSdk>({
      .library = "lzma-sdk",
      .version = MY_VERSION,
      .summary = "7-Zip's LZMA: five bytes of properties, then the raw stream",
      .family = family::strong,
      .marker = 25,
      .roughSpeed = {15, 2},
      .levels = {0, 9, 5},
      .parameters = {{"window", "Dictionary size, as a power of two", 12, 27, 0, nullptr},
                     {"lc", "Bits of the byte before that predict a literal", 0, 8, 3, nullptr},
                     {"lp", "Bits of the position that predict a literal", 0, 4, 0, nullptr},
                     {"pb", "Bits of the position that predict the rest", 0, 4, 2, nullptr}},
      .maxInput = INT32_MAX,
  });
}

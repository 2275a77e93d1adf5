// Inputs on which a general-purpose library, called in the obvious way, loses data or fails.
#include "core/worker/coder.h"
#include "tests/support/core_test.h"

namespace {

std::span<const uint8_t> spanOf(const std::string& bytes) {
  return {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
}

// Returns the compressed bytes.
std::string expectRoundTrip(const std::string& specText, const std::string& original) {
  SCOPED_TRACE(fmt::format("{}, {} bytes", specText, original.size()));
  const Spec spec = specs(specText).at(0);
  Coder coder({spec.codec->module, spec.level, spec.values}, original.size());
  const std::string padded = original + std::string(PACKSCOPE_INPUT_SLACK, '\0');
  const size_t bound = coder.bound(original.size());
  std::vector<uint8_t> packed(bound + PACKSCOPE_INPUT_SLACK);
  const size_t size = coder.compress(spanOf(padded).first(original.size()), std::span(packed).first(bound));
  std::vector<uint8_t> restored(original.size());
  coder.decompress(std::span(packed).first(size), restored);
  EXPECT_TRUE(std::ranges::equal(restored, spanOf(original)));
  return {reinterpret_cast<const char*>(packed.data()), size};
}

TEST(GeneralTraps, ZlibReadsEachFormatOfTheOtherDeflateEncoders) {
  const std::string text = prose(3000);
  for (const std::string name : {"igzip", "libdeflate", "lodepng", "miniz", "zopfli"}) {
    if (skippedWithout(name)) continue;
    for (const std::string format : {"zlib", "raw", "gzip"}) {
      if (format == "gzip" && (name == "lodepng" || name == "miniz")) continue;
      const std::string packed = expectRoundTrip(name + ":format=" + format, text);
      const Spec zlib = specs("zlib:format=" + format).at(0);
      std::vector<uint8_t> restored(text.size());
      Coder({zlib.codec->module, zlib.level, zlib.values}, text.size()).decompress(spanOf(packed), restored);
      EXPECT_TRUE(std::ranges::equal(restored, spanOf(text))) << name << ' ' << format;
    }
  }
}

TEST(GeneralTraps, Bzip3KeepsTheLastBlockWhenItIsFull) {
  if (skippedWithout("bzip3")) return;
  for (const size_t size : {128 * KiB, 256 * KiB - 1, 256 * KiB, 256 * KiB + 1, 384 * KiB})
    expectRoundTrip("bzip3:block=17", prose(size));
}

TEST(GeneralTraps, Bzip3TakesManyBlocksOfNoise) {
  if (skippedWithout("bzip3")) return;
  expectRoundTrip("bzip3:block=17", noise(1'000'000));
}

TEST(GeneralTraps, WimlibMixesStoredAndCompressedChunks) {
  if (skippedWithout("wimlib")) return;
  for (const size_t tail : {0, 1, 24, 5000}) {
    expectRoundTrip("wimlib:mode=xpress", noise(64 * KiB) + prose(64 * KiB) + noise(64 * KiB + tail));
    expectRoundTrip("wimlib:1:mode=lzx", prose(2 * MiB + tail));
  }
}

TEST(GeneralTraps, LibarchiveDoesNotUnpackAnOriginalThatIsCompressed) {
  if (skippedWithout("libarchive")) return;
  const std::string once = expectRoundTrip("libarchive", prose(5000));
  ASSERT_TRUE(once.starts_with("\x1F\x9D"));
  for (const std::string& original :
       {once, once.substr(0, 1), once.substr(0, 2), once.substr(0, 3), '\x1F' + once})
    expectRoundTrip("libarchive", original);
}

TEST(GeneralTraps, LibarchiveSurvivesClearingItsDictionary) {
  if (skippedWithout("libarchive")) return;
  expectRoundTrip("libarchive", prose(300'000) + noise(300'000) + prose(300'000) + noise(300'000, 2));
}

TEST(GeneralTraps, StormlibTellsStoredBlocksFromThoseThatBarelyShrink) {
  if (skippedWithout("stormlib")) return;
  for (size_t zeros = 0; zeros < 40; ++zeros)
    expectRoundTrip("stormlib", '\x08' + noise(40) + std::string(zeros, '\0'));
}

TEST(GeneralTraps, BloscKeepsTheBytesAfterTheLastShuffledElement) {
  if (skippedWithout("blosc")) return;
  for (size_t size = 4096; size <= 4096 + 64; ++size) {
    for (const char* spec : {"blosc:shuffle=byte", "blosc:shuffle=bit"}) expectRoundTrip(spec, prose(size));
  }
}

}  // namespace

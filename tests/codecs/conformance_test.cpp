// What every codec has to do. Each test runs once for each available codec.
#include <bit>

#include "core/os/scheduling.h"
#include "core/worker/coder.h"
#include "tests/support/core_test.h"

namespace {

std::vector<std::string> availableCodecs() {
  std::vector<std::string> names;
  for (const CodecPtr& codec : catalog().codecs()) {
    // An HDF5 filter needs a process of its own, and lossy_filters_test.cpp gives it one.
    if (codec->available() && codec->name != "faulty" && !codec->needsBound()) names.push_back(codec->name);
  }
  return names;
}

template <class Word>
std::string bytesOfWords(const std::vector<Word>& pattern, size_t bytes) {
  std::string text;
  while (text.size() < bytes)
    text.append(reinterpret_cast<const char*>(pattern.data()), pattern.size() * sizeof(Word));
  return text.substr(0, bytes);
}

// A ramp with a little noise and runs of zeros: something for every kind of codec to find.
std::string mixed(size_t bytes) {
  std::string text = noise(bytes);
  for (size_t i = 0; i < bytes; ++i)
    text[i] = static_cast<char>(i / 700 % 3 == 2 ? 0 : i / 16 + (text[i] & 1));
  return text;
}

class Conformance : public testing::TestWithParam<std::string> {
 protected:
  static const CodecInfo& codec() { return *catalog().require(GetParam()); }

  static CoderSetup setupAt(int level) { return {codec().module, level, specs(codec().name)[0].values}; }

  // The level that keeps large inputs quick.
  static CoderSetup quickSetup() { return setupAt(codec().minLevel); }

  // CPU time tells of threads that have ended, and of a pool that was there before.
  static bool worksOnOtherThreads(const CoderSetup& setup) {
    const std::string input = mixed(MiB);
    const Seconds before = helperThreadsTime();
    {
      Coder coder(setup, input.size());
      roundTrip(coder, input);
    }
    return helperThreadsTime() - before > Seconds(0.0005);
  }

  // Buffers are at odd addresses, with guard bytes after them. Returns the compressed size.
  static size_t roundTrip(Coder& coder, const std::string& original, Shape shape = {},
                          Coder* receiver = nullptr) {
    SCOPED_TRACE(fmt::format("{} bytes, element {}, {} channels, width {}", original.size(), shape.element,
                             shape.channels, shape.width));
    constexpr size_t guard = PACKSCOPE_INPUT_SLACK;
    const auto guarded = [](size_t size) { return std::vector<uint8_t>(1 + size + guard, 0xA5); };
    const auto inside = [](std::vector<uint8_t>& buffer) {
      return std::span(buffer).subspan(1, buffer.size() - 1 - guard);
    };
    const auto intact = [](const std::vector<uint8_t>& buffer) {
      return buffer[0] == 0xA5 && std::count(buffer.end() - guard, buffer.end(), 0xA5) == guard;
    };

    std::vector<uint8_t> input = guarded(original.size());
    std::memcpy(inside(input).data(), original.data(), original.size());
    std::vector<uint8_t> packed = guarded(coder.bound(original.size()));
    const size_t size = coder.compress(inside(input), inside(packed), shape);
    EXPECT_TRUE(intact(packed)) << "it wrote past its bound";
    EXPECT_EQ(std::memcmp(inside(input).data(), original.data(), original.size()), 0)
        << "it changed its input";

    std::vector<uint8_t> stream = guarded(size);
    std::memcpy(inside(stream).data(), inside(packed).data(), size);
    std::vector<uint8_t> restored = guarded(original.size());
    (receiver ? *receiver : coder).decompress(inside(stream), inside(restored), shape);
    EXPECT_TRUE(restored == input) << "wrong bytes came back, or it wrote past the output";
    return size;
  }
};

TEST_P(Conformance, TakesEverySmallSizeWithOneContext) {
  Coder coder(setupAt(codec().defaultLevel), 70);
  for (size_t size = 1; size <= 70; ++size) {
    for (const std::string& bytes : {noise(size, size), std::string(size, '\0')}) roundTrip(coder, bytes);
  }
}

TEST_P(Conformance, TakesSizesAroundBlockSizes) {
  const std::string bytes = mixed(MiB + 1);
  Coder coder(quickSetup(), bytes.size());
  for (const size_t block :
       {4 * KiB, 32 * KiB, 64 * KiB, 65 * KiB, uint64_t{100'000}, 128 * KiB, 256 * KiB, MiB}) {
    // The few codecs that manage under 1 MB/s have no blocks.
    if (static_cast<double>(block) > codec().roughBytesPerSecond(codec().minLevel) / 4) break;
    for (const size_t size : {block - 1, block, block + 1}) roundTrip(coder, bytes.substr(0, size));
  }
}

TEST_P(Conformance, TakesZerosAndNoiseAtItsLowestAndHighestLevel) {
  constexpr size_t size = 20'011;
  for (const int level : {codec().minLevel, codec().maxLevel}) {
    Coder coder(setupAt(level), size);
    for (const std::string& bytes :
         {std::string(size, '\0'), noise(size), std::string(size, '\xFF'), prose(size)})
      roundTrip(coder, bytes);
  }
}

TEST_P(Conformance, KeepsEveryBitOfFloats) {
  Coder coder(setupAt(codec().defaultLevel), 16384);
  // Minus zero, quiet and signalling NaNs with payloads, infinity, a subnormal, and ordinary values.
  const std::string singles =
      bytesOfWords<uint32_t>({0x80000000, 0, 0x7FC00001, 0xFFA00123, 0x7F800000, 1, 0x3F800000}, 16384);
  const std::string doubles = bytesOfWords<uint64_t>(
      {1ULL << 63, 0, 0x7FF8000000000001, 0xFFF4000000000123, 1, std::bit_cast<uint64_t>(1.5)}, 16384);
  const std::string zeros = bytesOfWords<uint32_t>({0x80000000, 0, 0}, 16384);
  for (const std::string& bytes : {singles, doubles, zeros}) {
    for (const uint32_t element : {PACKSCOPE_UNTYPED, PACKSCOPE_FLOAT32, PACKSCOPE_FLOAT64})
      roundTrip(coder, bytes, {element, 0, 0});
  }
}

TEST_P(Conformance, TakesAnyShape) {
  Coder coder(quickSetup(), 9001);
  const uint32_t lastElement = codec().elementTypes ? PACKSCOPE_FLOAT64 : PACKSCOPE_INT8;
  for (uint32_t element = PACKSCOPE_INT8; element <= lastElement; ++element) {
    for (const auto& [channels, width] :
         {std::pair{0U, 0U}, {1U, 1U}, {1U, 7U}, {2U, 16U}, {3U, 33U}, {4U, 64U}, {9U, 5U}, {3U, 100'000U}}) {
      roundTrip(coder, element % 2 ? mixed(9001) : noise(4099), {element, channels, width});
    }
  }
}

TEST_P(Conformance, TakesAnySignAndDimensions) {
  if (!codec().elementTypes) GTEST_SKIP();
  Coder coder(quickSetup(), 8 * 17 * 18 * 19);
  for (uint32_t element = PACKSCOPE_INT8; element <= PACKSCOPE_FLOAT64; ++element) {
    for (const uint32_t sign : {PACKSCOPE_SIGNED, PACKSCOPE_UNSIGNED}) {
      const size_t whole = bytesOf(static_cast<packscope_element>(element)) * 17 * 18 * 19;
      const Shape shape = Shape(element, 1, 19).in({sign, 0, {}, 0, 3, {17, 18, 19}, {}});
      for (const std::string& bytes : {mixed(whole), noise(whole), noise(whole / 2 + 1)})
        roundTrip(coder, bytes, shape);
      roundTrip(coder, mixed(999),
                Shape(element, 1, 19).in({sign, 1, {1}, 0, 4, {0, UINT64_MAX, 1ULL << 61, 0}, {}}));
    }
  }
}

TEST_P(Conformance, EachMessageOfAStreamDecodesOnArrivalAtAnotherEnd) {
  if (!codec().takesStreams) GTEST_SKIP();
  unsigned seed = 1;
  for (const int level : {codec().minLevel, codec().defaultLevel}) {
    CoderSetup setup = setupAt(level);
    setup.steps.isStream = true;
    Coder sender(setup, 200'000);
    Coder receiver(setup, 200'000);
    for (int connection = 0; connection < 2; ++connection) {
      sender.restart();
      receiver.restart();
      for (const size_t size : {1, 700, 65'535, 65'536, 3, 60'000, 60'000, 65'537, 200'000, 900}) {
        roundTrip(sender, size % 2 ? noise(size) : prose(size), {}, &receiver);
        const std::string unseen = noise(500, ++seed);
        const size_t first = roundTrip(sender, unseen, {}, &receiver);
        const size_t again = roundTrip(sender, unseen, {}, &receiver);
        // The lowest levels of some only store, or forget at a flush.
        EXPECT_TRUE(level != codec().defaultLevel || again < first / 4) << again << " after " << size;
      }
    }
  }
}

TEST_P(Conformance, ADictionaryHelpsEveryBlockAlike) {
  if (!codec().maxDictionary) GTEST_SKIP();
  const std::string dictionary = noise(5000);
  const std::span bytes(reinterpret_cast<const uint8_t*>(dictionary.data()), dictionary.size());
  CoderSetup setup = setupAt(codec().maxLevel);
  setup.steps.dictionaryBytes = dictionary.size();
  Coder sender(setup, 100'000, bytes);
  for (const std::string& other : {noise(1, 2), noise(100'000, 2), prose(3000)}) {
    Coder receiver(setup, 100'000, bytes);
    EXPECT_LT(roundTrip(sender, dictionary.substr(3000, 1000), {}, &receiver), 200);
    roundTrip(sender, other);
  }
}

TEST_P(Conformance, ReallyCompresses) {
  if (codec().name == copyCodec) GTEST_SKIP();
  Coder coder(setupAt(codec().defaultLevel), 64 * KiB);
  EXPECT_LT(roundTrip(coder, std::string(64 * KiB, '\0')), 64 * KiB * 0.7);
}

TEST_P(Conformance, BlocksAreIndependent) {
  const std::string text = mixed(8192);
  const std::span original(reinterpret_cast<const uint8_t*>(text.data()), 8000);
  Coder used(quickSetup(), original.size());
  roundTrip(used, text.substr(0, original.size()));
  std::vector<uint8_t> packed(used.bound(original.size()) + PACKSCOPE_INPUT_SLACK);
  const size_t size = used.compress(original, std::span(packed).first(packed.size() - PACKSCOPE_INPUT_SLACK));
  std::vector<uint8_t> restored(original.size());
  Coder(quickSetup(), original.size()).decompress(std::span(packed).first(size), restored);
  EXPECT_TRUE(std::ranges::equal(restored, original));
}

TEST_P(Conformance, EachParameterWorksAtItsEndsAndEachChoice) {
  EXPECT_THAT(codec().version, testing::ContainsRegex("[0-9]"));
  for (size_t i = 0; i < codec().parameters.size(); ++i) {
    const Parameter& parameter = codec().parameters[i];
    // The largest windows and thread counts would take gigabytes.
    const int64_t high = parameter.name == "threads" ? 2
                         : parameter.name == "window" || parameter.name == "block"
                             ? (parameter.min + std::min(parameter.max, parameter.min + 24)) / 2
                             : parameter.max;
    for (int64_t value = parameter.min; value <= high;
         value = parameter.choices.empty() && value < high ? high : value + 1) {
      SCOPED_TRACE(parameter.name + '=' + parameter.spell(value));
      CoderSetup setup = setupAt(codec().defaultLevel);
      setup.values[i] = value;
      Coder coder(setup, 20'003);
      for (const std::string& bytes : {mixed(20'003), noise(5000), noise(3)}) roundTrip(coder, bytes);
    }
  }
}

TEST_P(Conformance, StartsNoThreadUnasked) { EXPECT_FALSE(worksOnOtherThreads(quickSetup())); }

TEST_F(Conformance, AThreadThatHasEndedIsStillNoticed) {
  EXPECT_TRUE(worksOnOtherThreads(coderFor(specs("xz:0:threads=2")[0])));
}

INSTANTIATE_TEST_SUITE_P(Codecs, Conformance, testing::ValuesIn(availableCodecs()), [](const auto& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace

#include "core/wire/messages.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/wire/frames.h"

namespace packscope::wire {
namespace {

constexpr uint64_t magic = 0x43534B50;  // "PKSC"

class Writer {
 public:
  Writer& number(uint64_t value, size_t width) {
    for (size_t i = 0; i < width; ++i) bytes.push_back(static_cast<uint8_t>(value >> 8 * i));
    return *this;
  }
  Writer& text(std::string_view value) {
    number(value.size(), 2).bytes.insert(bytes.end(), value.begin(), value.end());
    return *this;
  }
  Writer& greeting() { return number(magic, 4).number(protocolVersion, 2); }

  std::vector<uint8_t> bytes;
};

class Reader {
 public:
  explicit Reader(std::span<const uint8_t> bytes) : rest_(bytes) {}

  uint64_t number(size_t width) {
    uint64_t value = 0;
    const auto bytes = take(width);
    for (size_t i = 0; i < width; ++i) value |= uint64_t{bytes[i]} << 8 * i;
    return value;
  }
  uint64_t numberIn(size_t width, uint64_t least, uint64_t most, const char* what) {
    const uint64_t value = number(width);
    if (value < least || value > most) throw Error("{} is {}, outside {} to {}", what, value, least, most);
    return value;
  }
  std::string text() {
    const auto bytes = take(number(2));
    return {bytes.begin(), bytes.end()};
  }
  void greeting() {
    if (rest_.size() < 6 || number(4) != magic) throw Error("the peer does not speak Packscope's protocol");
    if (const uint64_t version = number(2); version != protocolVersion) {
      throw Error("protocol version {} met version {}; use the same release of Packscope at both ends",
                  version, protocolVersion);
    }
  }
  void revision(const char* peer) {
    if (atEnd() || number(1) < protocolRevision)
      throw Error("the {} is a Packscope from before 0.3.0; update it", peer);
  }
  bool atEnd() const { return rest_.empty(); }

 private:
  std::span<const uint8_t> take(size_t count) {
    if (count > rest_.size()) throw Error("the peer sent a message that is cut short");
    return std::exchange(rest_, rest_.subspan(count)).first(count);
  }

  std::span<const uint8_t> rest_;
};

enum ArrayMark : uint8_t { NoArray, SameArray, NewArray };

void writeArray(Writer& writer, const packscope_array* array, const packscope_array* last) {
  writer.number(!array ? NoArray : array == last ? SameArray : NewArray, 1);
  if (!array || array == last) return;
  writer.number(array->sign, 1).number(array->has_fill, 1);
  for (const uint8_t byte : array->fill) writer.number(byte, 1);
  writer.number(array->dimension_count, 1);
  for (const uint64_t side : std::span(array->dimensions, array->dimension_count)) writer.number(side, 8);
}

const packscope_array* readArray(Reader& reader, const packscope_array* last) {
  const uint64_t mark = reader.numberIn(1, NoArray, NewArray, "an array's mark");
  if (mark == NoArray) return nullptr;
  if (mark == SameArray)
    return last ? last : throw Error("a chunk repeats the array before it, but there is none");
  packscope_array array{};
  array.sign = reader.numberIn(1, 0, PACKSCOPE_UNSIGNED, "a sign");
  array.has_fill = reader.numberIn(1, 0, 1, "the fill flag");
  for (uint8_t& byte : array.fill) byte = reader.number(1);
  array.dimension_count = reader.numberIn(1, 0, PACKSCOPE_MAX_DIMENSIONS, "the number of dimensions");
  for (uint64_t& side : std::span(array.dimensions, array.dimension_count)) side = reader.number(8);
  const packscope_array* kept = Shape().in(array).array;
  return kept != last ? kept : throw Error("a chunk spells out the array before it again");
}

}  // namespace

std::vector<uint8_t> Hello::encode() const {
  return Writer()
      .greeting()
      .text(token)
      .text(spec)
      .number(threads, 2)
      .number(schedule == Schedule::Serial ? 1 : 0, 1)
      .number(paceBytesPerSecond, 8)
      .number(machine, 8)
      .number(protocolRevision, 1)
      .number(hasBase, 1)
      .bytes;
}

Hello Hello::parse(std::span<const uint8_t> bytes) {
  Reader reader(bytes);
  reader.greeting();
  Hello hello{reader.text(), reader.text()};
  hello.threads = reader.numberIn(2, 1, mostWireThreads, "the thread count");
  hello.schedule = reader.numberIn(1, 0, 1, "the schedule") ? Schedule::Serial : Schedule::Pipelined;
  hello.paceBytesPerSecond = reader.number(8);
  hello.machine = reader.number(8);
  reader.revision("client");
  hello.hasBase = reader.numberIn(1, 0, 1, "the base flag");
  return hello;
}

std::vector<uint8_t> Welcome::encode() const {
  return Writer().greeting().number(machine, 8).number(protocolRevision, 1).bytes;
}

Welcome Welcome::parse(std::span<const uint8_t> bytes) {
  Reader reader(bytes);
  reader.greeting();
  const uint64_t machine = reader.number(8);
  reader.revision("server");
  return {machine};
}

uint64_t Script::largestPiece() const {
  return pieces.empty() ? 1 : std::ranges::max(pieces, {}, &Piece::bytes).bytes;
}

std::vector<uint8_t> Script::encode() const {
  Writer writer;
  const packscope_array* last = nullptr;
  forEachBurst([&](const Burst& burst, size_t first) {
    writer.number(static_cast<uint64_t>(burst.kind), 1).number(burst.count, 4);
    for (const Piece& piece : std::span(pieces).subspan(first, burst.count)) {
      writer.number(piece.bytes, 4)
          .number(piece.shape.element, 1)
          .number(piece.shape.channels, 4)
          .number(piece.shape.width, 4)
          .number(piece.hash, 8);
      writeArray(writer, piece.shape.array, std::exchange(last, piece.shape.array));
    }
  });
  return std::move(writer.bytes);
}

Script Script::parse(std::span<const uint8_t> bytes) {
  Script script;
  const packscope_array* last = nullptr;
  for (Reader reader(bytes); !reader.atEnd();) {
    const auto kind = static_cast<Step::Kind>(
        reader.numberIn(1, 0, static_cast<uint64_t>(Step::Kind::Sync), "a burst's kind"));
    const bool isSync = kind == Step::Kind::Sync;
    script.bursts.push_back(
        {kind, reader.numberIn(4, isSync ? 0 : 1, isSync ? 0 : mostChunks, "a burst's chunk count")});
    for (size_t i = 0; i < script.bursts.back().count; ++i) {
      Piece& piece =
          script.pieces.emplace_back(Piece{reader.numberIn(4, 1, largestFrame, "a chunk's size"), {}, 0});
      piece.shape.element = reader.numberIn(1, 0, PACKSCOPE_FLOAT64, "an element type");
      piece.shape.channels = reader.number(4);
      piece.shape.width = reader.number(4);
      piece.hash = reader.number(8);
      piece.shape.array = last = readArray(reader, last);
    }
  }
  return script;
}

Script scriptOf(const Dataset& dataset, uint64_t chunkBytes, Schedule schedule) {
  if (countChunks(dataset.messages, chunkBytes) > mostChunks)
    throw UsageError("that is more than the limit of {} chunks", formatCount(mostChunks));
  Script script;
  std::vector<uint8_t> bytes;
  for (const Chunk& chunk : cutIntoChunks(dataset.messages, chunkBytes)) {
    if (chunk.bytes > largestFrame)
      throw UsageError("a chunk on a real link can be {} at most", formatExactSize(largestFrame));
    bytes.resize(chunk.bytes);
    dataset.read(chunk.offset, bytes);
    script.pieces.push_back({chunk.bytes, chunk.message->shape, xxh3(bytes)});
  }
  for (const Step& step :
       workloadOf(dataset, chunkBytes, {.bus = findBus("none"), .schedule = schedule}).steps)
    script.bursts.push_back({step.kind, step.count});
  return script;
}

}  // namespace packscope::wire

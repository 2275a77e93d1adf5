#include "core/datasets/data_kinds.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/text.h"
#include "core/base/units.h"

namespace packscope {
namespace {

using Kind = DataKinds::Kind;

bool isSoundFile(const Dataset& dataset) {
  const auto saysSo = [](const std::string& name) {
    return lowercase(name).ends_with(".wav") || lowercase(name).ends_with(".flac");
  };
  return saysSo(dataset.name) || (!dataset.items.empty() && saysSo(dataset.items[0].name));
}

Kind kindOfTyped(const Shape& shape, bool isInSoundFile) {
  constexpr uint32_t leastPictureWidth = 16;
  const uint32_t sign = shape.array ? shape.array->sign : 0;
  const bool isNarrow = shape.element == PACKSCOPE_INT8 || shape.element == PACKSCOPE_INT16;
  if (shape.width >= leastPictureWidth)
    return isNarrow && sign != PACKSCOPE_SIGNED ? Kind::Pictures : Kind::Arrays;
  // Any signal in 16 bits is as good as sound.
  const bool isSignal = shape.element == PACKSCOPE_INT16 && sign == PACKSCOPE_SIGNED;
  return isSignal || (isInSoundFile && shape.element <= PACKSCOPE_INT32) ? Kind::Sound : Kind::Arrays;
}

Kind kindOfUntyped(const Dataset& dataset, uint64_t bytes, uint64_t chunks) {
  if (dataset.numberBytes) return Kind::UntypedNumbers;
  return areManyAndSmall(chunks, bytes) ? Kind::SmallMessages : Kind::Text;
}

// In numbers, the high byte often repeats the one a number before.
unsigned numberBytesOf(std::span<const uint8_t> piece) {
  const auto isControl = [](uint8_t byte) { return byte < '\t' || (byte > '\r' && byte < 0x1B); };
  if (std::ranges::none_of(piece, isControl)) return 0;
  std::array<size_t, 9> repeats{};
  for (size_t i = 8; i < piece.size(); ++i) {
    for (size_t lag = 1; lag <= 8; ++lag) repeats[lag] += piece[i] == piece[i - lag];
  }
  const size_t byChance = std::max({repeats[1], repeats[3], repeats[5], repeats[7]});
  const size_t most = std::max({repeats[2], repeats[4], repeats[8]});
  if (most <= byChance + byChance / 4 + piece.size() / 100) return 0;
  unsigned width = 2;
  while (repeats[width] <= (byChance + most) / 2) width *= 2;
  return width;
}

}  // namespace

DataKinds::DataKinds(const std::vector<DatasetPtr>& datasets, uint64_t chunkBytes) {
  for (const DatasetPtr& dataset : datasets) {
    hasBase |= dataset->base.has_value();
    if (dataset->isTrace()) {
      elementTypes[Trace];
      continue;
    }
    const bool isInSoundFile = isSoundFile(*dataset);
    std::array<std::array<uint64_t, PACKSCOPE_FLOAT64 + 1>, Trace> bytes{};  // By kind and element.
    uint64_t untypedBytes = 0;
    uint64_t untypedChunks = 0;
    for (const Message& message : dataset->messages) {
      if (message.shape.element == PACKSCOPE_UNTYPED) {
        untypedBytes += message.bytes;
        untypedChunks += countChunks(message.bytes, chunkBytes);
      } else {
        bytes[kindOfTyped(message.shape, isInSoundFile)][message.shape.element] += message.bytes;
        hasFloats |= isFloat(message.shape.element);
      }
    }
    bytes[kindOfUntyped(*dataset, untypedBytes, untypedChunks)][PACKSCOPE_UNTYPED] = untypedBytes;
    for (size_t kind = 0; kind < bytes.size(); ++kind) {
      uint64_t ofKind = 0;
      for (const uint64_t ofElement : bytes[kind]) ofKind += ofElement;
      if (ofKind * 5 < dataset->measuredBytes) continue;
      if (kind == UntypedNumbers) numberBytes.insert(dataset->numberBytes);
      // A grid's few integers bring no codecs of their own.
      for (uint32_t element = 0; element < bytes[kind].size(); ++element)
        elementTypes[static_cast<Kind>(kind)] |= uint32_t{bytes[kind][element] * 8 >= ofKind} << element;
    }
  }
}

bool areManyAndSmall(uint64_t chunks, uint64_t bytes) { return chunks >= 100 && bytes / chunks <= 8 * KiB; }

unsigned guessNumberBytes(const Dataset& dataset) {
  std::vector<uint8_t> piece(std::min(dataset.measuredBytes, 2 * KiB));
  const uint64_t pieces = piece.empty() ? 0 : std::min<uint64_t>(dataset.measuredBytes / piece.size(), 32);
  std::array<size_t, 9> votes{};
  size_t untyped = 0;
  MessageCursor cursor(dataset.messages);
  for (uint64_t i = 0; i < pieces; ++i) {
    const uint64_t offset = dataset.measuredBytes / pieces * i;
    if (cursor.moveTo(offset).shape.element != PACKSCOPE_UNTYPED) continue;
    dataset.read(offset, piece);
    ++votes[numberBytesOf(piece)];
    ++untyped;
  }
  const size_t ofNumbers = untyped - std::exchange(votes[0], 0);
  return ofNumbers * 4 > untyped ? std::ranges::max_element(votes) - votes.begin() : 0;
}

}  // namespace packscope

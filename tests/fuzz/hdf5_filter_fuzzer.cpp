// Takes each input as the parameters of the HDF5 filter and a chunk, to decode and to bring back. Its first
// byte says how many parameters follow.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "codecs/tensor/hdf5/chunks.h"
#include "tests/support/fields.h"

namespace {

using namespace packscope::tensor;
using Bytes = std::vector<uint8_t>;

constexpr size_t largestChunk = 1 << 20;

// Every buffer has its exact size, so that the sanitizer sees a step past it.
Bytes decode(const ChunkLayout& layout, const Bytes& packed) {
  const size_t bytes = bytesOfHdf5Chunk(layout, packed);
  if (bytes > largestChunk) return {};
  Bytes chunk(bytes);
  if (decodeHdf5Chunk(layout, packed, chunk) != bytes) std::abort();
  return chunk;
}

Bytes encode(const FilterParameters& parameters, const Bytes& chunk) {
  Bytes room(packscope_tensor_bound(chunk.size()));
  return {room.data(), room.data() + encodeHdf5Chunk(parameters, chunk, room)};
}

// As a stream holds them: little-endian, and not shuffled.
std::string numbersIn(const Bytes& packed) {
  const Bytes numbers = decode({}, packed);
  return {numbers.begin(), numbers.end()};
}

// Nothing here may throw.
void roundTrip(const FilterParameters& parameters, const Bytes& chunk) noexcept {
  const ChunkLayout& layout = parameters.chunk;
  const Bytes restored = decode(layout, encode(parameters, chunk));
  if (restored == chunk) return;
  if (parameters.errorBound == 0 || layout.type < PACKSCOPE_TENSOR_FLOAT16 || layout.endsWithSum)
    std::abort();
  // The bound has to hold after a second writing too.
  const packscope::test::Field original{
      "", layout.type, {}, numbersIn(encode({.level = 1, .chunk = layout}, chunk))};
  if (!original.isWithin(parameters.errorBound, numbersIn(encode(parameters, restored)))) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  if (size == 0) return 0;
  std::vector<unsigned> values(std::min<size_t>(data[0] % 32, (size - 1) / sizeof(unsigned)));
  const size_t valueBytes = values.size() * sizeof(unsigned);
  std::copy_n(data + 1, valueBytes, reinterpret_cast<uint8_t*>(values.data()));
  const FilterParameters parameters = FilterParameters::from(values);
  const std::vector<unsigned> recorded = parameters.values();
  if (FilterParameters::from(recorded).values() != recorded) std::abort();

  const Bytes rest(data + 1 + valueBytes, data + size);
  if (const uint64_t bytes = parameters.chunk.bytes().value_or(rest.size());
      !rest.empty() && bytes <= largestChunk / 16) {
    Bytes chunk(bytes);
    for (size_t i = 0; i < bytes; ++i) chunk[i] = rest[i % rest.size()];
    roundTrip(parameters, chunk);
  }
  decode(parameters.chunk, rest);
  return 0;
} catch (const std::runtime_error&) {
  return 0;
}

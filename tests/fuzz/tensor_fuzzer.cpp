// Takes each input as a stream to decode, and as data that has to come back. See docs/tensor.md.
#include <packscope/tensor.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

namespace {

constexpr size_t largestOriginal = 1 << 20;

packscope_tensor_context* const context = packscope_tensor_create();

// Every buffer has its exact size, so that the sanitizer sees a step past it.
std::vector<uint8_t> decode(const std::vector<uint8_t>& stream) {
  size_t size = 0;
  if (packscope_tensor_original_size(stream.data(), stream.size(), &size) || size > largestOriginal)
    return {};
  std::vector<uint8_t> original(size);
  if (packscope_tensor_decompress(context, stream.data(), stream.size(), original.data(), size, &size))
    return {};
  return original;
}

void roundTrip(const std::vector<uint8_t>& original) {
  std::vector<uint8_t> room(packscope_tensor_bound(original.size()));
  size_t size = 0;
  if (packscope_tensor_compress(context, original.data(), original.size(), room.data(), room.size(), &size))
    std::abort();
  if (decode({room.data(), room.data() + size}) != original) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::vector<uint8_t> input(data, data + std::min(size, largestOriginal));
  roundTrip(input);
  // What a mutated stream decodes to is larger and more like a tensor than the stream is.
  roundTrip(decode(input));
  return 0;
}

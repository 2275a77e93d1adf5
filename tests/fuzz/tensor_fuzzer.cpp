// Takes each input as a stream to decode, and as data that has to come back. See docs/reference/tensor.md.
#include <hwy/targets.h>
#include <packscope/tensor.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "codecs/filters/checksum.h"
#include "tests/support/checkpoints.h"
#include "tests/support/fields.h"

namespace {

constexpr size_t largestOriginal = 1 << 20;

packscope_tensor_context* const context = packscope_tensor_create();

std::vector<uint8_t> baseOf(size_t size) {
  static const std::string weights = packscope::test::weights(PACKSCOPE_TENSOR_BFLOAT16, largestOriginal / 2);
  return {weights.data(), weights.data() + size};
}

// Every buffer has its exact size, so that the sanitizer sees a step past it.
std::vector<uint8_t> decode(std::vector<uint8_t> stream) {
  size_t size = 0;
  if (packscope_tensor_original_size(stream.data(), stream.size(), &size) || size > largestOriginal)
    return {};
  std::vector<uint8_t> original(size);
  std::vector<uint8_t> base;
  if (packscope_tensor_needs_base(stream.data(), stream.size())) {
    // No mutation would find the base's checksum, which follows the size and the flags.
    base = baseOf(size);
    const uint64_t checksum = packscope::filters::checksumOf(base.data(), size);
    const size_t at =
        std::find_if(stream.begin() + 1, stream.end(), [](uint8_t byte) { return byte < 128; }) -
        stream.begin() + 2;
    if (at + sizeof checksum <= stream.size()) std::memcpy(&stream[at], &checksum, sizeof checksum);
  }
  if (packscope_tensor_decompress_against(context, base.data(), base.size(), stream.data(), stream.size(),
                                          original.data(), size, &size))
    return {};
  return original;
}

// The data's last bytes say what it is.
void roundTrip(const std::vector<uint8_t>& original) {
  const auto byte = [&](size_t i) -> unsigned { return i < original.size() ? original.rbegin()[i] : 0; };
  packscope::test::Field field{
      "", packscope_tensor_type(byte(0) % 13), {1, byte(1), byte(2)}, {original.begin(), original.end()}};
  const bool isFloat = field.type >= PACKSCOPE_TENSOR_FLOAT16;
  if (isFloat && byte(3) & 1 && original.size() >= 8) field.fill = field.bytes.substr(0, field.width());
  const double bound =
      isFloat && byte(3) & 2 ? std::ldexp(1.1, (static_cast<int>(byte(4)) - 128) * (byte(3) & 4 ? 7 : 1)) : 0;
  packscope_tensor_options options = field.options(bound);
  if (bound == 0 && byte(3) & 4) options.level = 1;

  std::vector<uint8_t> room(packscope_tensor_bound(original.size()));
  size_t size = 0;
  if (packscope_tensor_compress_with(context, &options, original.data(), original.size(), room.data(),
                                     room.size(), &size))
    std::abort();
  const std::vector<uint8_t> restored = decode({room.data(), room.data() + size});
  if (restored != original &&
      !(bound > 0 && field.isWithin(bound, std::string(restored.begin(), restored.end()))))
    std::abort();
}

// The data is how the base changed, again and again. Its last bytes say as what, and where damage strikes.
void roundTripAgainstBase(const std::vector<uint8_t>& changes) {
  const auto byte = [&](size_t i) -> unsigned { return changes.rbegin()[i % changes.size()]; };
  const std::vector<uint8_t> base = baseOf(std::min(changes.size() << byte(2) % 8, largestOriginal));
  std::vector<uint8_t> original = base, stream(packscope_tensor_bound(base.size()));
  for (size_t i = 0; i < base.size(); i += 1 + byte(3) % 4)
    original[i] += changes[i % changes.size()] & byte(4);
  packscope_tensor_options options{};
  options.level = 1 + byte(1) % 2;
  options.type = byte(0) % 13;
  size_t size = 0;
  if (packscope_tensor_compress_against(context, &options, base.data(), original.data(), base.size(),
                                        stream.data(), stream.size(), &size))
    std::abort();
  stream.resize(size);
  if (decode(stream) != original) std::abort();
  for (size_t i = 5; i < 17; i += 3) {
    stream[(byte(i) << byte(i + 1) % 8) % size] ^= byte(i + 2);
    decode(stream);
  }
}

// Random bytes have no layout to find. These are records, each of which is the last with the next few bytes
// added.
std::vector<uint8_t> recordsFrom(const std::vector<uint8_t>& input) {
  const size_t length = 1 + input[0] % 64, changes = 1 + input[1] % 8;
  std::vector<uint8_t> records(input);
  records.resize(std::min(length + input[2] * 256 + input.size(), largestOriginal));
  for (size_t i = length; i < records.size(); ++i) {
    const uint8_t change = input[(i / length * changes + i % changes) % input.size()];
    records[i] = records[i - length] + (change >> input[i % length] % 12);
  }
  records.insert(records.end(), 4, 0);  // Level 2, without a type.
  return records;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  hwy::SetSupportedTargetsForTest(targets[size / 8 % targets.size()]);
  const std::vector<uint8_t> input(data, data + std::min(size, largestOriginal));
  if (size % 8 == 1) roundTrip(input);
  if (size % 8 == 2) roundTripAgainstBase(input);
  if (size % 8 == 3 && size > 64) roundTrip(recordsFrom(input));
  // What a mutated stream decodes to is larger and more like a tensor than the stream is.
  const std::vector<uint8_t> decoded = decode(input);
  // Encoding all of them would leave the decoder little of the time.
  if (size % 8 == 0) roundTrip(decoded);
  return 0;
}

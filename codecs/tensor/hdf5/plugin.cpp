// The filter as HDF5 loads it. SPDX-License-Identifier: MIT
#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <memory>

#include "codecs/tensor/hdf5/chunks.h"
#include "codecs/tensor/hdf5/library.h"

namespace packscope::tensor {
namespace {

using Id = Hdf5Library::Id;

// HDF5's own numbers for them.
enum TypeClass {
  Integer = 0,
  Float = 1,
  Bitfield = 4,
  Compound = 6,
  Enumeration = 8,
  Array = 10,
  Complex = 11
};
enum FilterId { Shuffle = 2, Fletcher32 = 3 };
constexpr int bigEndian = 1;
constexpr int fillIsUsers = 2;
constexpr unsigned reverse = 0x100;

packscope_tensor_type floatOf(const Hdf5Library& hdf5, Id type, size_t bytes) {
  // HDF5 lets a float have any fields, and rounding such a one as IEEE's would wreck it.
  if (hdf5.call<size_t>("H5Tget_precision", type) != 8 * bytes || hdf5.call("H5Tget_order", type) > bigEndian)
    return PACKSCOPE_TENSOR_BYTES;
  const auto bias = hdf5.call<size_t>("H5Tget_ebias", type);
  if (bytes == 2 && bias == 15) return PACKSCOPE_TENSOR_FLOAT16;
  if (bytes == 2 && bias == 127) return PACKSCOPE_TENSOR_BFLOAT16;
  if (bytes == 4 && bias == 127) return PACKSCOPE_TENSOR_FLOAT32;
  return bytes == 8 && bias == 1023 ? PACKSCOPE_TENSOR_FLOAT64 : PACKSCOPE_TENSOR_BYTES;
}

// The one kind of number that its elements are made of, as a complex number is of two floats. Or bytes.
ChunkLayout numbersOf(const Hdf5Library& hdf5, Id type) {
  const auto ofPart = [&](Id part) {
    ChunkLayout numbers = numbersOf(hdf5, part);
    hdf5.call("H5Tclose", part);
    return numbers;
  };
  const auto bytes = hdf5.call<size_t>("H5Tget_size", type);
  const int kind = hdf5.call("H5Tget_class", type);
  if (kind == Enumeration || kind == Array || kind == Complex)
    return ofPart(hdf5.call<Id>("H5Tget_super", type));
  ChunkLayout numbers;
  for (int i = kind == Compound ? hdf5.call("H5Tget_nmembers", type) : 0; i-- > 0;) {
    const ChunkLayout member = ofPart(hdf5.call<Id>("H5Tget_member_type", type, i));
    if (!member.type || bytes % member.elementBytes() ||
        (numbers.type && (member.type != numbers.type || member.isBigEndian != numbers.isBigEndian)))
      return {};
    numbers = member;
  }
  if (kind == Compound) return numbers;
  if (kind == Float) numbers.type = floatOf(hdf5, type, bytes);
  if ((kind == Integer || kind == Bitfield) && bytes <= 8 && std::has_single_bit(bytes)) {
    const bool isUnsigned = kind == Bitfield || hdf5.call("H5Tget_sign", type) == 0;
    numbers.type = packscope_tensor_type(PACKSCOPE_TENSOR_INT8 + 2 * std::countr_zero(bytes) + isUnsigned);
  }
  numbers.isBigEndian = numbers.elementBytes() > 1 && hdf5.call("H5Tget_order", type) == bigEndian;
  return numbers;
}

// As it leaves the filters in `earlier`.
ChunkLayout chunkOf(const Hdf5Library& hdf5, Id creation, Id type, std::span<const int> earlier) {
  const bool endsWithSum = !earlier.empty() && earlier.front() == Fletcher32;
  const bool isShuffled = !earlier.empty() && earlier.back() == Shuffle;
  if (std::ssize(earlier) > endsWithSum + isShuffled) return {};
  const auto elementBytes = hdf5.call<size_t>("H5Tget_size", type);
  ChunkLayout chunk = numbersOf(hdf5, type);
  if (isShuffled && chunk.elementBytes() != elementBytes) chunk = {};
  // Texts and references have another size in the file than in memory.
  if (!chunk.type) return chunk;
  chunk.endsWithSum = endsWithSum;
  chunk.isShuffled = isShuffled;
  chunk.sides.resize(32);
  chunk.sides.resize(hdf5.call("H5Pget_chunk", creation, 32, chunk.sides.data()));
  chunk.sides.push_back(elementBytes / chunk.elementBytes());
  if (std::ranges::max(chunk.sides) > UINT32_MAX)
    throw std::runtime_error("the chunks are too long for tensor");

  int state = 0;
  hdf5.call("H5Pfill_value_defined", creation, &state);
  if (state != fillIsUsers || chunk.sides.back() > 1) return chunk;
  std::array<uint8_t, 8> fill{};
  hdf5.call("H5Pget_fill_value", creation, type, fill.data());
  if (chunk.isBigEndian) std::reverse(fill.data(), fill.data() + elementBytes);
  chunk.fill = std::bit_cast<uint64_t>(fill);
  return chunk;
}

// A copy of a dataset comes with the old one's parameters, so all that they say of a chunk is found anew.
int setLocal(Id creation, Id type, Id /*space*/) {
  const Hdf5Library hdf5(__builtin_return_address(0));
  try {
    std::vector<int> earlier;
    std::array<unsigned, 64> values{};
    unsigned flags = 0;
    size_t count = 0;
    do {
      count = values.size();
      earlier.push_back(hdf5.call("H5Pget_filter2", creation, static_cast<unsigned>(earlier.size()), &flags,
                                  &count, values.data(), size_t{0}, nullptr, nullptr));
    } while (earlier.back() != hdf5FilterId);
    earlier.pop_back();
    FilterParameters parameters = FilterParameters::from({values.data(), std::min(count, values.size())});
    parameters.chunk = chunkOf(hdf5, creation, type, earlier);
    if (hdf5.call("H5Tget_class", type) != Float || !parameters.chunk.type || parameters.chunk.endsWithSum)
      parameters.errorBound = 0;
    const std::vector<unsigned> local = parameters.values();
    return hdf5.call("H5Pmodify_filter", creation, hdf5FilterId, flags, local.size(), local.data());
  } catch (const std::exception& failure) {
    hdf5.report(failure.what());
    return -1;
  }
}

size_t filter(unsigned flags, size_t count, const unsigned* values, size_t bytes, size_t* capacity,
              void** buffer) try {
  const FilterParameters parameters = FilterParameters::from({values, count});
  const std::span input(static_cast<const uint8_t*>(*buffer), bytes);
  const size_t needed =
      flags & reverse ? bytesOfHdf5Chunk(parameters.chunk, input) : packscope_tensor_bound(bytes);
  std::unique_ptr<void, void (*)(void*)> output(std::malloc(needed), std::free);
  if (!output) throw std::bad_alloc();
  const std::span room(static_cast<uint8_t*>(output.get()), needed);
  bytes = flags & reverse ? decodeHdf5Chunk(parameters.chunk, input, room)
                          : encodeHdf5Chunk(parameters, input, room);
  std::free(*buffer);
  *buffer = output.release();
  *capacity = needed;
  return bytes;
} catch (const std::exception& failure) {
  Hdf5Library(__builtin_return_address(0)).report(failure.what());
  return 0;
}

// H5Z_class2_t.
constexpr struct {
  int version = 1;
  int id = hdf5FilterId;
  unsigned hasEncoder = 1;
  unsigned hasDecoder = 1;
  const char* name = hdf5FilterName;
  decltype(&setLocal) canApply = nullptr;
  decltype(&setLocal) describe = setLocal;
  decltype(&filter) apply = filter;
} filterClass;

}  // namespace
}  // namespace packscope::tensor

extern "C" [[gnu::visibility("default")]] int H5PLget_plugin_type() { return 0; }
extern "C" [[gnu::visibility("default")]] const void* H5PLget_plugin_info() {
  return &packscope::tensor::filterClass;
}

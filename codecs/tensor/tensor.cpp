// The C interface. SPDX-License-Identifier: MIT
#include <packscope/tensor.h>

#include <algorithm>
#include <cmath>

#include "codecs/filters/checksum.h"
#include "codecs/filters/filters.h"
#include "codecs/filters/spread.h"
#include "codecs/tensor/numbers/floats.h"
#include "codecs/tensor/workspace.h"

using namespace packscope::tensor;
namespace filters = packscope::filters;

struct packscope_tensor_context : Workspace {};

namespace {

constexpr uint8_t hasChecksum = 1, hasBase = 2;

// Reads the stream's header, and hands the rest and the original's size to `work`.
template <class Work>
packscope_tensor_status withStream(const void* input, size_t size, Work work) try {
  Reader reader(static_cast<const uint8_t*>(input), size);
  const auto format = reader.get<uint8_t>();
  if (format < PACKSCOPE_TENSOR_FORMAT || format > PACKSCOPE_TENSOR_FORMAT_3)
    return PACKSCOPE_TENSOR_UNKNOWN_FORMAT;
  const size_t original = reader.varint(SIZE_MAX);
  const size_t knownFlags = format == PACKSCOPE_TENSOR_FORMAT_3 ? hasChecksum | hasBase : hasChecksum;
  return work(reader, original, format == PACKSCOPE_TENSOR_FORMAT ? 0 : reader.varint(knownFlags));
} catch (const Damaged&) {
  return PACKSCOPE_TENSOR_DAMAGED;
} catch (const std::bad_alloc&) {
  return PACKSCOPE_TENSOR_OUT_OF_MEMORY;
}

// Returns the blocks without the checksum that follows them.
Reader verified(Reader rest, const void* stream, size_t size) {
  check(rest.left() >= sizeof(uint64_t));
  const size_t blocks = rest.left() - sizeof(uint64_t);
  const Reader reader(rest.take(blocks), blocks);
  check(rest.get<uint64_t>() == filters::checksumOf(stream, size - sizeof(uint64_t)));
  return reader;
}

bool areValid(const packscope_tensor_options& options) {
  return options.level <= 2 && options.type <= PACKSCOPE_TENSOR_FLOAT64 &&
         (options.dimensions || !options.dimension_count) && std::isfinite(options.error_bound) &&
         (options.error_bound == 0 || (options.error_bound > 0 && options.level == 2));
}

// Untyped unless they are floats.
uint32_t floatsOf(const packscope_tensor_options& options) {
  return options.type < PACKSCOPE_TENSOR_FLOAT16
             ? 0
             : options.type - PACKSCOPE_TENSOR_FLOAT16 + PACKSCOPE_FLOAT16;
}

// Hands `work` the floats as the filters know them.
template <class Work>
packscope_tensor_status withFloats(packscope_tensor_options options, const packscope_tensor_limits& limits,
                                   Work work) try {
  options.level = 2;
  if (!areValid(options) || !floatsOf(options) || limits.missing_count > PACKSCOPE_MOST_MISSING)
    return PACKSCOPE_TENSOR_BAD_OPTIONS;
  packscope_array array{};
  array.error_bound = options.error_bound;
  array.limits = std::bit_cast<packscope_limits>(limits);
  const DefaultArithmetic arithmetic;
  return work(packscope_shape{floatsOf(options), 0, 0, &array});
} catch (const std::bad_alloc&) {
  return PACKSCOPE_TENSOR_OUT_OF_MEMORY;
}

Array arrayOf(const packscope_tensor_options& options, const packscope_tensor_limits& limits,
              bool isRewritable) {
  using enum Kind;
  constexpr NumberType types[] = {{Signed, 1}, {Unsigned, 1},   {Signed, 2}, {Unsigned, 2},
                                  {Signed, 4}, {Unsigned, 4},   {Signed, 8}, {Unsigned, 8},
                                  {Float, 2},  {BrainFloat, 2}, {Float, 4},  {Float, 8}};
  if (options.type == PACKSCOPE_TENSOR_BYTES) return {};
  const NumberType type = types[options.type - 1];
  Array array{
      type, {options.dimensions, options.dimension_count}, {type.isFloat() ? options.error_bound : 0}};
  if (options.fill) std::memcpy(&array.tolerance.fill.emplace(), options.fill, type.width);
  if (array.tolerance.bound == 0) return array;
  array.tolerance.limits = {floatsOf(options), std::bit_cast<packscope_limits>(limits)};
  array.tolerance.isRewritable = isRewritable;
  return array;
}

uint8_t* encodeBytes(Workspace& workspace, const void* input, size_t size, uint8_t* output) {
  workspace.repeats.reset(static_cast<const uint8_t*>(input), size);
  return encodeBlocks(workspace, workspace.repeats, 0, size, output);
}

// Whether level 2 comes near `changes` bytes by itself, judged by a few whole parts.
bool predictsAsWell(Workspace& workspace, const Array& array, const uint8_t* input, size_t size,
                    size_t changes) {
  constexpr size_t probes = 2, probeBytes = 2 * blockBytes;
  if (changes < 64) return false;
  if (size < 2 * probes * probeBytes) return true;
  const DefaultArithmetic arithmetic;
  uint8_t* const trial = workspace.withoutBase.reserve(packscope_tensor_bound(probeBytes));
  for (size_t i = 0; i < probes; ++i) {
    const uint8_t* const probe = input + size / (2 * probes) * (2 * i + 1) / 8 * 8;
    const size_t bytes = encodeArray(workspace, array, probe, probeBytes, trial) - trial;
    if (bytes * (size / probeBytes) < 2 * changes) return true;
  }
  return false;
}

}  // namespace

packscope_tensor_context* packscope_tensor_create(void) {
  std::unique_ptr<packscope_tensor_context> context(new (std::nothrow) packscope_tensor_context);
  return context && context->lzEncoder && context->lzDecoder ? context.release() : nullptr;
}

void packscope_tensor_destroy(packscope_tensor_context* context) { delete context; }

size_t packscope_tensor_bound(size_t size) {
  // A block that grows is stored instead, but has been written by then.
  const size_t extra = size / 8192 + std::min(size, blockBytes) + 1024;
  return size + std::min(extra, SIZE_MAX - size);
}

packscope_tensor_status packscope_tensor_compress(packscope_tensor_context* context, const void* input,
                                                  size_t size, void* output, size_t capacity,
                                                  size_t* written) try {
  if (capacity < packscope_tensor_bound(size)) return PACKSCOPE_TENSOR_OUTPUT_TOO_SMALL;
  auto* const start = static_cast<uint8_t*>(output);
  uint8_t* const blocks = putVarint(put<uint8_t>(start, PACKSCOPE_TENSOR_FORMAT), size);
  *written = encodeBytes(*context, input, size, blocks) - start;
  return PACKSCOPE_TENSOR_OK;
} catch (const std::bad_alloc&) {
  return PACKSCOPE_TENSOR_OUT_OF_MEMORY;
}

packscope_tensor_status packscope_tensor_compress_with(packscope_tensor_context* context,
                                                       const packscope_tensor_options* options,
                                                       const void* input, size_t size, void* output,
                                                       size_t capacity, size_t* written) {
  packscope_tensor_limits limits{};
  if (double range = 0; options->error_bound > 0 && floatsOf(*options)) {
    if (const auto status = packscope_tensor_find_limits(options, nullptr, input, size, &limits, &range))
      return status;
  }
  return packscope_tensor_compress_within(context, options, &limits, false, input, size, output, capacity,
                                          written);
}

packscope_tensor_status packscope_tensor_compress_within(packscope_tensor_context* context,
                                                         const packscope_tensor_options* options,
                                                         const packscope_tensor_limits* limits,
                                                         int isRewritable, const void* input, size_t size,
                                                         void* output, size_t capacity, size_t* written) try {
  if (!areValid(*options) || limits->missing_count > PACKSCOPE_MOST_MISSING)
    return PACKSCOPE_TENSOR_BAD_OPTIONS;
  const DefaultArithmetic arithmetic;
  const Array array = arrayOf(*options, *limits, isRewritable);
  if (capacity < packscope_tensor_bound(size)) return PACKSCOPE_TENSOR_OUTPUT_TOO_SMALL;
  auto* const start = static_cast<uint8_t*>(output);
  uint8_t* end = putVarint(
      put<uint8_t>(start, array.tolerance.bound > 0 ? PACKSCOPE_TENSOR_FORMAT_3 : PACKSCOPE_TENSOR_FORMAT_2),
      size);
  end = put<uint8_t>(end, options->checksum ? hasChecksum : 0);
  context->needsFormat3 = false;
  end = options->level == 2 ? encodeArray(*context, array, static_cast<const uint8_t*>(input), size, end)
                            : encodeBytes(*context, input, size, end);
  if (context->needsFormat3) *start = PACKSCOPE_TENSOR_FORMAT_3;
  if (options->checksum) end = put<uint64_t>(end, filters::checksumOf(start, end - start));
  *written = end - start;
  return PACKSCOPE_TENSOR_OK;
} catch (const std::bad_alloc&) {
  return PACKSCOPE_TENSOR_OUT_OF_MEMORY;
}

packscope_tensor_status packscope_tensor_compress_against(packscope_tensor_context* context,
                                                          const packscope_tensor_options* options,
                                                          const void* base, const void* input, size_t size,
                                                          void* output, size_t capacity,
                                                          size_t* written) try {
  if (!areValid(*options) || options->error_bound > 0 || (size && !base)) return PACKSCOPE_TENSOR_BAD_OPTIONS;
  if (capacity < packscope_tensor_bound(size)) return PACKSCOPE_TENSOR_OUTPUT_TOO_SMALL;
  const Array array = arrayOf(*options, {}, false);
  const auto* const bytes = static_cast<const uint8_t*>(input);
  auto* const start = static_cast<uint8_t*>(output);
  uint8_t* end = putVarint(put<uint8_t>(start, PACKSCOPE_TENSOR_FORMAT_3), size);
  end = put<uint8_t>(end, options->checksum ? hasBase | hasChecksum : hasBase);
  end = put(end, filters::checksumOf(base, size));
  const Changes changes =
      encodeChanges(*context, array.type, bytes, static_cast<const uint8_t*>(base), size, end);
  if (!changes.usesBase)
    return packscope_tensor_compress_with(context, options, input, size, output, capacity, written);
  end = options->checksum ? put(changes.end, filters::checksumOf(start, changes.end - start)) : changes.end;
  *written = end - start;

  if (!changes.isInDoubt && size >= 4096 &&
      !(options->level == 2 && predictsAsWell(*context, array, bytes, size, *written)))
    return PACKSCOPE_TENSOR_OK;
  const size_t room = packscope_tensor_bound(size);
  uint8_t* const alone = context->withoutBase.reserve(room);
  size_t aloneBytes = 0;
  const auto status = packscope_tensor_compress_with(context, options, input, size, alone, room, &aloneBytes);
  if (!status && aloneBytes <= *written) *written = putBytes(start, alone, aloneBytes) - start;
  return status;
} catch (const std::bad_alloc&) {
  return PACKSCOPE_TENSOR_OUT_OF_MEMORY;
}

packscope_tensor_status packscope_tensor_find_limits(const packscope_tensor_options* options,
                                                     const packscope_tensor_limits* declared,
                                                     const void* input, size_t size,
                                                     packscope_tensor_limits* found, double* range) {
  const auto known = declared ? *declared : packscope_tensor_limits{-HUGE_VAL, HUGE_VAL, 0, {}};
  return withFloats(*options, known, [&](const packscope_shape& shape) {
    std::vector<double> missing(known.missing, known.missing + known.missing_count);
    if (options->fill)
      missing.push_back(filters::floatAt(shape.element, static_cast<const uint8_t*>(options->fill)));
    filters::SpreadFinder finder(shape.element, std::move(missing), known.low, known.high);
    finder.take({static_cast<const uint8_t*>(input), size});
    const filters::Spread spread = finder.spread();
    *found = std::bit_cast<packscope_tensor_limits>(spread.limits);
    *range = static_cast<double>(std::min<long double>(spread.range(), std::numeric_limits<double>::max()));
    return PACKSCOPE_TENSOR_OK;
  });
}

packscope_tensor_status packscope_tensor_round(const packscope_tensor_options* options,
                                               const packscope_tensor_limits* limits, const void* input,
                                               size_t size, void* output) {
  return withFloats(*options, *limits, [&](const packscope_shape& shape) {
    const auto* from = static_cast<const uint8_t*>(input);
    auto* to = static_cast<uint8_t*>(output);
    options->error_bound > 0 ? filters::roundFloats(shape, from, size, to)
                             : void(std::copy_n(from, size, to));
    return PACKSCOPE_TENSOR_OK;
  });
}

packscope_tensor_status packscope_tensor_check(const packscope_tensor_options* options,
                                               const packscope_tensor_limits* limits, const void* original,
                                               const void* restored, size_t size, size_t* broken) {
  return withFloats(*options, *limits, [&](const packscope_shape& shape) {
    const filters::Movement moved = filters::compareFloats(shape, static_cast<const uint8_t*>(original),
                                                           static_cast<const uint8_t*>(restored), size);
    *broken = moved.broken.value_or(0);
    return moved.broken ? PACKSCOPE_TENSOR_OUTSIDE_BOUND : PACKSCOPE_TENSOR_OK;
  });
}

packscope_tensor_status packscope_tensor_original_size(const void* input, size_t size, size_t* original) {
  return withStream(input, size, [&](Reader&, size_t stated, size_t /*flags*/) {
    *original = stated;
    return PACKSCOPE_TENSOR_OK;
  });
}

packscope_tensor_status packscope_tensor_decompress(packscope_tensor_context* context, const void* input,
                                                    size_t size, void* output, size_t capacity,
                                                    size_t* written) {
  return packscope_tensor_decompress_against(context, nullptr, 0, input, size, output, capacity, written);
}

packscope_tensor_status packscope_tensor_decompress_against(packscope_tensor_context* context,
                                                            const void* base, size_t baseSize,
                                                            const void* input, size_t size, void* output,
                                                            size_t capacity, size_t* written) {
  return withStream(input, size, [&](Reader& reader, size_t original, size_t flags) {
    if (flags & hasChecksum) reader = verified(reader, input, size);
    if (flags & hasBase) {
      if (!base) return PACKSCOPE_TENSOR_NEEDS_BASE;
      if (baseSize != original || reader.get<uint64_t>() != filters::checksumOf(base, baseSize))
        return PACKSCOPE_TENSOR_WRONG_BASE;
    }
    if (original > capacity) return PACKSCOPE_TENSOR_OUTPUT_TOO_SMALL;
    decodeBlocks(*context, reader, static_cast<uint8_t*>(output), original,
                 flags & hasBase ? static_cast<const uint8_t*>(base) : nullptr);
    *written = original;
    return PACKSCOPE_TENSOR_OK;
  });
}

int packscope_tensor_needs_base(const void* input, size_t size) {
  return withStream(input, size, [](Reader&, size_t /*original*/, size_t flags) {
           return flags & hasBase ? PACKSCOPE_TENSOR_NEEDS_BASE : PACKSCOPE_TENSOR_OK;
         }) == PACKSCOPE_TENSOR_NEEDS_BASE;
}

const char* packscope_tensor_status_text(packscope_tensor_status status) {
  switch (status) {
    case PACKSCOPE_TENSOR_OK: return "no error";
    case PACKSCOPE_TENSOR_OUTPUT_TOO_SMALL: return "the output buffer is too small";
    case PACKSCOPE_TENSOR_UNKNOWN_FORMAT: return "not a tensor stream, or one of a newer format";
    case PACKSCOPE_TENSOR_DAMAGED: return "damaged tensor stream";
    case PACKSCOPE_TENSOR_OUT_OF_MEMORY: return "out of memory";
    case PACKSCOPE_TENSOR_BAD_OPTIONS: return "a level, type or error bound that tensor does not have";
    case PACKSCOPE_TENSOR_OUTSIDE_BOUND: return "a value did not come back within the error bound";
    case PACKSCOPE_TENSOR_NEEDS_BASE: return "the tensor stream needs the base that it was coded against";
    case PACKSCOPE_TENSOR_WRONG_BASE: return "the tensor stream was coded against another base";
  }
  return "unknown status";
}

const char* packscope_tensor_version(void) { return PACKSCOPE_TENSOR_VERSION; }

// The C interface. SPDX-License-Identifier: MIT
#include <packscope/tensor.h>
#include <xxhash.h>

#include <algorithm>
#include <cmath>

#include "codecs/tensor/workspace.h"

using namespace packscope::tensor;

struct packscope_tensor_context : Workspace {};

namespace {

constexpr uint8_t hasChecksum = 1;

// Reads the stream's header, and hands the rest and the original's size to `work`.
template <class Work>
packscope_tensor_status withStream(const void* input, size_t size, Work work) try {
  Reader reader(static_cast<const uint8_t*>(input), size);
  const auto format = reader.get<uint8_t>();
  if (format != PACKSCOPE_TENSOR_FORMAT && format != PACKSCOPE_TENSOR_FORMAT_2)
    return PACKSCOPE_TENSOR_UNKNOWN_FORMAT;
  const size_t original = reader.varint(SIZE_MAX);
  return work(reader, original, format == PACKSCOPE_TENSOR_FORMAT ? 0 : reader.varint(hasChecksum));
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
  check(rest.get<uint64_t>() == XXH3_64bits(stream, size - sizeof(uint64_t)));
  return reader;
}

bool areValid(const packscope_tensor_options& options) {
  return options.level <= 2 && options.type <= PACKSCOPE_TENSOR_FLOAT64 &&
         (options.dimensions || !options.dimension_count) && std::isfinite(options.error_bound) &&
         (options.error_bound == 0 || (options.error_bound > 0 && options.level == 2));
}

Array arrayOf(const packscope_tensor_options& options) {
  using enum Kind;
  constexpr NumberType types[] = {{Signed, 1}, {Unsigned, 1},   {Signed, 2}, {Unsigned, 2},
                                  {Signed, 4}, {Unsigned, 4},   {Signed, 8}, {Unsigned, 8},
                                  {Float, 2},  {BrainFloat, 2}, {Float, 4},  {Float, 8}};
  if (options.type == PACKSCOPE_TENSOR_BYTES) return {};
  const NumberType type = types[options.type - 1];
  Array array{
      type, {options.dimensions, options.dimension_count}, {type.isFloat() ? options.error_bound : 0}};
  if (options.fill) std::memcpy(&array.tolerance.fill.emplace(), options.fill, type.width);
  return array;
}

uint8_t* encodeBytes(Workspace& workspace, const void* input, size_t size, uint8_t* output) {
  workspace.repeats.reset(static_cast<const uint8_t*>(input), size);
  return encodeBlocks(workspace, workspace.repeats, 0, size, output);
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
                                                       size_t capacity, size_t* written) try {
  if (!areValid(*options)) return PACKSCOPE_TENSOR_BAD_OPTIONS;
  if (capacity < packscope_tensor_bound(size)) return PACKSCOPE_TENSOR_OUTPUT_TOO_SMALL;
  auto* const start = static_cast<uint8_t*>(output);
  uint8_t* end = putVarint(put<uint8_t>(start, PACKSCOPE_TENSOR_FORMAT_2), size);
  end = put<uint8_t>(end, options->checksum ? hasChecksum : 0);
  end = options->level == 2
            ? encodeArray(*context, arrayOf(*options), static_cast<const uint8_t*>(input), size, end)
            : encodeBytes(*context, input, size, end);
  if (options->checksum) end = put<uint64_t>(end, XXH3_64bits(start, end - start));
  *written = end - start;
  return PACKSCOPE_TENSOR_OK;
} catch (const std::bad_alloc&) {
  return PACKSCOPE_TENSOR_OUT_OF_MEMORY;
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
  return withStream(input, size, [&](Reader& reader, size_t original, size_t flags) {
    if (flags & hasChecksum) reader = verified(reader, input, size);
    if (original > capacity) return PACKSCOPE_TENSOR_OUTPUT_TOO_SMALL;
    decodeBlocks(*context, reader, static_cast<uint8_t*>(output), original);
    *written = original;
    return PACKSCOPE_TENSOR_OK;
  });
}

const char* packscope_tensor_status_text(packscope_tensor_status status) {
  switch (status) {
    case PACKSCOPE_TENSOR_OK: return "no error";
    case PACKSCOPE_TENSOR_OUTPUT_TOO_SMALL: return "the output buffer is too small";
    case PACKSCOPE_TENSOR_UNKNOWN_FORMAT: return "not a tensor stream, or one of a newer format";
    case PACKSCOPE_TENSOR_DAMAGED: return "damaged tensor stream";
    case PACKSCOPE_TENSOR_OUT_OF_MEMORY: return "out of memory";
    case PACKSCOPE_TENSOR_BAD_OPTIONS: return "a level, type or error bound that tensor does not have";
  }
  return "unknown status";
}

const char* packscope_tensor_version(void) { return PACKSCOPE_TENSOR_VERSION; }

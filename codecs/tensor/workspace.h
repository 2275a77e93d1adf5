// The memory behind a context, and the two directions. SPDX-License-Identifier: MIT
#pragma once

#include <packscope/tensor.h>
#include <zstd.h>

#include <memory>

#include "codecs/tensor/changes/changes.h"
#include "codecs/tensor/numbers/block.h"
#include "codecs/tensor/planes.h"
#include "codecs/tensor/repeats.h"

namespace packscope::tensor {

struct PartFinders {
  RepeatFinder repeats;
  RepeatFinder scout;  // For forecasts.
  RepeatFinder trial;
};

struct Workspace {
  PlaneCoder planes;
  RepeatFinder repeats;
  Buffer treated;  // Differences, kept elements or indices.
  uint8_t bitmap[blockBytes / 8];
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> lzEncoder{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> lzDecoder{ZSTD_createDCtx(), ZSTD_freeDCtx};

  // Only level 2 and a base touch these.
  ChangeCoder changes;
  Scratch withoutBase;
  NumbersMemory numbers;
  PartFinders partFinders, columnFinders;
  Scratch trialOutput;
  Scratch tile;               // Or the columns of records.
  Scratch columns;            // Once they are coded.
  bool needsFormat3 = false;  // By what a lossless stream has so far.
};

// Level 1, on a part of the input that `repeats` has. Returns the end of the blocks. `output` has the room of
// packscope_tensor_bound().
uint8_t* encodeBlocks(Workspace& workspace, RepeatFinder& repeats, size_t from, size_t to, uint8_t* output);

// What encodeBlocks() would do, by its samples.
struct Forecast {
  size_t bytes = 0;
  bool isRough = false;  // It rests on zeros or repeats, which lie unevenly.
  bool usesLz = false;
  bool hasCopies = false;
  Tag tag{};  // Of the first block.
};
Forecast forecastBlocks(Workspace& workspace, RepeatFinder& repeats, size_t from, size_t to);

struct Array {
  std::optional<NumberType> type;
  std::span<const uint64_t> dimensions;
  Tolerance tolerance;
};

// Level 2. It needs DefaultArithmetic.
uint8_t* encodeArray(Workspace& workspace, const Array& array, const uint8_t* input, size_t size,
                     uint8_t* output);
// What it does with bytes of no known type.
uint8_t* encodePlain(Workspace& workspace, const uint8_t* input, size_t size, uint8_t* output);

struct Changes {
  uint8_t* end;
  bool usesBase;
  bool isInDoubt;  // Level 1 alone may do as well.
};
Changes encodeChanges(Workspace& workspace, std::optional<NumberType> type, const uint8_t* input,
                      const uint8_t* base, size_t size, uint8_t* output);

// `base` is null, or has `size` bytes. Throws Damaged unless the rest of `reader` is blocks of exactly `size`
// bytes.
void decodeBlocks(Workspace& workspace, Reader& reader, uint8_t* output, size_t size, const uint8_t* base);

}  // namespace packscope::tensor

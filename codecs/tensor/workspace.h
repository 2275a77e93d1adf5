// The memory behind a context, and the two directions. SPDX-License-Identifier: MIT
#pragma once

#include <zstd.h>

#include <memory>

#include "codecs/tensor/planes.h"
#include "codecs/tensor/repeats.h"

namespace packscope::tensor {

struct Workspace {
  PlaneCoder planes;
  RepeatFinder repeats;
  Buffer treated;  // Differences, kept elements or indices.
  uint8_t bitmap[blockBytes / 8];
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> lzEncoder{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> lzDecoder{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

// Returns the end of the blocks. `output` has the room of packscope_tensor_bound().
uint8_t* encodeBlocks(Workspace& workspace, const uint8_t* input, size_t size, uint8_t* output);

// Throws Damaged unless the rest of `reader` is blocks of exactly `size` bytes.
void decodeBlocks(Workspace& workspace, Reader& reader, uint8_t* output, size_t size);

}  // namespace packscope::tensor

// Cuts the input into blocks and treats each. SPDX-License-Identifier: MIT
#include <zstd_errors.h>

#include <algorithm>

#include "codecs/filters/filters.h"
#include "codecs/tensor/choice.h"
#include "codecs/tensor/dictionary.h"
#include "codecs/tensor/sparse.h"
#include "codecs/tensor/workspace.h"

namespace packscope::tensor {
namespace {

// A shorter repeat does not make up for the history that zstd loses when its run is cut.
constexpr size_t shortestCopyAfterLz = 32 * 1024;

uint8_t* putHeader(uint8_t* output, Tag tag, size_t size) { return putVarint(put(output, tag.byte()), size); }

uint8_t* store(const uint8_t* block, size_t size, uint8_t* output) {
  return putBytes(putHeader(output, {}, size), block, size);
}

// Null if the elements do not fit a dictionary after all.
uint8_t* encodeElements(Workspace& workspace, const Plan& plan, const uint8_t* elements, size_t count, uint8_t* output) {
  const size_t width = plan.tag.width;
  uint8_t* const treated = workspace.treated.bytes;
  switch (plan.tag.treatment) {
    case Treatment::Differences:
      filters::delta(plan.stride, elements, count * width, treated);
      return workspace.planes.encode(width, treated, count, plan.flatPlanes, put<uint8_t>(output, plan.stride));
    case Treatment::Sparse: {
      const size_t kept = squeeze(width, 0, elements, count, workspace.bitmap, treated);
      output = workspace.planes.encode(1, workspace.bitmap, bitmapBytes(count), 0, output);
      return workspace.planes.encode(width, treated, kept, plan.flatPlanes, output);
    }
    case Treatment::Dictionary: {
      Dictionary dictionary;
      if (!dictionary.index(width, elements, count, treated)) return nullptr;
      output = putBytes(put<uint8_t>(output, dictionary.size - 1), dictionary.entries, dictionary.size * width);
      return workspace.planes.encode(1, treated, count, 0, output);
    }
    default: return workspace.planes.encode(width, elements, count, plan.flatPlanes, output);
  }
}

// Null if the plan cannot be carried out.
uint8_t* encodeBlock(Workspace& workspace, const Plan& plan, const uint8_t* block, size_t size, uint8_t* output) {
  const Tag tag = plan.tag;
  if (tag.treatment == Treatment::Stored) return store(block, size, output);
  const size_t count = (size - tag.lead) / tag.width, tail = (size - tag.lead) % tag.width;
  uint8_t* const body = putHeader(output, tag, size);
  uint8_t* end = encodeElements(workspace, plan, block + tag.lead, count, putBytes(body, block, tag.lead));
  if (!end) return nullptr;
  end = putBytes(end, block + size - tail, tail);
  return end < body + size ? end : store(block, size, output);
}

uint8_t* encodeLz(Workspace& workspace, const uint8_t* run, size_t size, uint8_t* output) {
  if (!size) return output;
  uint8_t* const frame = putHeader(output, {Treatment::Lz}, size);
  const size_t written = ZSTD_compressCCtx(workspace.lzEncoder.get(), frame, size, run, size, 1);
  if (ZSTD_getErrorCode(written) == ZSTD_error_memory_allocation) throw std::bad_alloc();
  return ZSTD_isError(written) ? store(run, size, output) : frame + written;
}

class Encoder {
 public:
  Encoder(Workspace& workspace, const uint8_t* input, uint8_t* output)
      : workspace_(workspace), input_(input), output_(output) {}

  uint8_t* encode(size_t size) {
    workspace_.repeats.reset(input_, size);
    while (chosen_ < size) {
      const Repeats repeats = workspace_.repeats.scan(chosen_, std::min(size, chosen_ + blockBytes));
      if (repeats.start > chosen_) addBlock(repeats.start - chosen_, repeats.shortShare);
      if (repeats.length) addCopy(repeats);
    }
    endLzRun();
    return output_;
  }

 private:
  void addBlock(size_t size, uint32_t repeatedShare) {
    const Choice choice = choose(input_ + chosen_, size, repeatedShare);
    for (const Plan& plan : {choice.best, choice.withoutDictionary}) {
      if (plan.tag.treatment == Treatment::Lz) break;
      endLzRun();
      if (uint8_t* const end = encodeBlock(workspace_, plan, input_ + chosen_, size, output_)) {
        output_ = end;
        written_ += size;
        break;
      }
    }
    chosen_ += size;
  }

  void addCopy(const Repeats& repeat) {
    const bool lzSeesIt = repeat.distance <= std::min(chosen_ - written_, blockBytes);
    if (!lzSeesIt || repeat.length >= shortestCopyAfterLz) {
      endLzRun();
      output_ = putVarint(putHeader(output_, {Treatment::Copy}, repeat.length), repeat.distance);
      written_ += repeat.length;
    }
    chosen_ += repeat.length;
  }

  void endLzRun() {
    output_ = encodeLz(workspace_, input_ + written_, chosen_ - written_, output_);
    written_ = chosen_;
  }

  Workspace& workspace_;
  const uint8_t* input_;
  uint8_t* output_;
  // The bytes between these two wait for zstd, which takes consecutive blocks together.
  size_t written_ = 0;
  size_t chosen_ = 0;
};

}  // namespace

uint8_t* encodeBlocks(Workspace& workspace, const uint8_t* input, size_t size, uint8_t* output) {
  return Encoder(workspace, input, output).encode(size);
}

}  // namespace packscope::tensor

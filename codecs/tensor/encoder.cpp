// Cuts the input into blocks and treats each. SPDX-License-Identifier: MIT
#include <zstd_errors.h>

#include <algorithm>
#include <utility>

#include "codecs/filters/filters.h"
#include "codecs/tensor/choice.h"
#include "codecs/tensor/dictionary.h"
#include "codecs/tensor/sparse.h"
#include "codecs/tensor/workspace.h"

namespace packscope::tensor {
namespace {

// A shorter repeat does not make up for the history that zstd loses when its run is cut.
constexpr size_t shortestCopyAfterLz = 32 * 1024;

constexpr int mostReuses = 7;

uint8_t* store(const uint8_t* block, size_t size, uint8_t* output) {
  return putStored(putHeader(output, {}, size), block, size);
}

// Null if the elements do not fit a dictionary after all.
uint8_t* encodeElements(Workspace& workspace, const Plan& plan, const uint8_t* elements, size_t count,
                        uint8_t* output) {
  const size_t width = plan.tag.width;
  uint8_t* const treated = workspace.treated.bytes;
  switch (plan.tag.treatment) {
    case Treatment::Differences:
      filters::delta(plan.stride, elements, count * width, treated);
      return workspace.planes.encode(width, treated, count, plan.flatPlanes,
                                     put<uint8_t>(output, plan.stride));
    case Treatment::Sparse: {
      const size_t kept = squeeze(width, 0, elements, count, workspace.bitmap, treated);
      output = workspace.planes.encode(1, workspace.bitmap, bitmapBytes(count), 0, output);
      return workspace.planes.encode(width, treated, kept, plan.flatPlanes, output);
    }
    case Treatment::Dictionary: {
      Dictionary dictionary;
      if (!dictionary.index(width, elements, count, treated)) return nullptr;
      output =
          putBytes(put<uint8_t>(output, dictionary.size - 1), dictionary.entries, dictionary.size * width);
      return workspace.planes.encode(1, treated, count, 0, output);
    }
    default: return workspace.planes.encode(width, elements, count, plan.flatPlanes, output);
  }
}

// Null if the plan cannot be carried out.
uint8_t* encodeBlock(Workspace& workspace, const Plan& plan, const uint8_t* block, size_t size,
                     uint8_t* output) {
  const Tag tag = plan.tag;
  if (tag.treatment == Treatment::Stored) return store(block, size, output);
  const size_t count = (size - tag.lead) / tag.width, tail = (size - tag.lead) % tag.width;
  uint8_t* const body = putHeader(output, tag, size);
  uint8_t* end = encodeElements(workspace, plan, block + tag.lead, count, putBytes(body, block, tag.lead));
  if (!end) return nullptr;
  end = putBytes(end, block + size - tail, tail);
  return end < body + size ? end : store(block, size, output);
}

uint8_t* encodeLz(Workspace& workspace, const uint8_t* run, size_t size, int level, uint8_t* output) {
  if (!size) return output;
  uint8_t* const frame = putHeader(output, {Treatment::Lz}, size);
  const size_t written = ZSTD_compressCCtx(workspace.lzEncoder.get(), frame, size, run, size, level);
  if (ZSTD_getErrorCode(written) == ZSTD_error_memory_allocation) throw std::bad_alloc();
  return ZSTD_isError(written) ? store(run, size, output) : frame + written;
}

// Whether a block that was coded by `used` is not worth coding again by `chosen`.
bool isAsGood(const Plan& used, const Plan& chosen) {
  if (used.tag.treatment == Treatment::Sparse && chosen.tag.treatment == Treatment::Sparse) return true;
  return used.tag == chosen.tag && used.stride == chosen.stride && used.flatPlanes == chosen.flatPlanes;
}

bool isAbout(size_t now, size_t before) { return now * 16 > before * 15 && now * 16 < before * 17; }

class Encoder {
 public:
  Encoder(Workspace& workspace, RepeatFinder& repeats, uint8_t* output)
      : workspace_(workspace), repeats_(repeats), input_(repeats.input()), output_(output) {}

  uint8_t* encode(size_t from, size_t to) {
    repeats_.endAt(to);
    workspace_.planes.forget();
    for (written_ = chosen_ = from; chosen_ < to;) {
      const size_t end = std::min(to, chosen_ + blockBytes);
      if (end - chosen_ == blockBytes && addNoise()) continue;
      const Repeats repeats = repeats_.scan(chosen_, end);
      if (repeats.start > chosen_) addBlock(repeats.start - chosen_, repeats.shortShare);
      if (repeats.length) addCopy(repeats);
    }
    endLzRun();
    return output_;
  }

 private:
  // Noise that follows noise is only copied, after a glance for repeats.
  bool addNoise() {
    const uint8_t* const block = input_ + chosen_;
    if (!reusesLeft_ || last_.tag.treatment != Treatment::Stored ||
        costAtAGlance(block, blockBytes) < flatCost)
      return false;
    if (repeats_.startsWithRepeat(chosen_)) return false;
    --reusesLeft_;
    accept(store(block, blockBytes, output_), blockBytes);
    return true;
  }

  void addBlock(size_t size, uint32_t repeatedShare) {
    const uint8_t* const block = input_ + chosen_;
    // The last plan stands for as long as it gives about the same ratio.
    uint8_t* reused = nullptr;
    const bool mayReuse =
        last_.tag.treatment != Treatment::Stored && size >= blockBytes / 32 && repeatedShare < 16;
    if (reusesLeft_ && mayReuse && chosen_ % last_.tag.width == lastPhase_) {
      --reusesLeft_;
      reused = encodeBlock(workspace_, last_, block, size, output_);
      const size_t share = reused ? shareOf(reused, size) : 0;
      if (isAbout(share, lastShare_)) return accept(reused, size);
    }

    // So does zstd, for as long as the bytes are about as varied.
    const bool followsLz = written_ < chosen_ && size == blockBytes;
    const uint32_t cost = followsLz ? costAtAGlance(block, size) : 0;
    if (followsLz && lzReusesLeft_ > 0 && isAbout(cost, lzCost_)) {
      --lzReusesLeft_;
      return leaveToLz(size, repeatedShare);
    }
    lzCost_ = cost;
    lzReusesLeft_ = mostReuses;

    const Choice choice =
        choose(block, size, {repeatedShare, written_ < chosen_}, workspace_.lzEncoder.get());
    for (const Plan& plan : {choice.best, choice.withoutDictionary}) {
      if (plan.tag.treatment == Treatment::Lz) break;
      endLzRun();
      const bool done = reused && isAsGood(last_, plan);
      uint8_t* const end = done ? reused : encodeBlock(workspace_, plan, block, size, output_);
      reused = nullptr;
      if (!end) continue;
      last_ = plan;
      lastShare_ = shareOf(end, size);
      lastPhase_ = chosen_ % plan.tag.width;
      reusesLeft_ = size == blockBytes ? mostReuses : 0;
      return accept(end, size);
    }
    leaveToLz(size, repeatedShare);
  }

  void leaveToLz(size_t size, uint32_t repeatedShare) {
    reusesLeft_ = 0;
    repeatedBytes_ += size * repeatedShare / 256;
    chosen_ += size;
  }

  size_t shareOf(const uint8_t* end, size_t size) const { return (end - output_) * 4096 / size; }

  void accept(uint8_t* end, size_t size) {
    output_ = end;
    written_ = chosen_ += size;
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
    // Where nearly everything repeats, level 3's larger tables find more and cost no time.
    const size_t size = chosen_ - written_;
    const int level = std::exchange(repeatedBytes_, 0) > size / 4 * 3 ? 3 : 1;
    output_ = encodeLz(workspace_, input_ + written_, size, level, output_);
    written_ = chosen_;
  }

  Workspace& workspace_;
  RepeatFinder& repeats_;
  const uint8_t* input_;
  uint8_t* output_;
  // The bytes between these two wait for zstd, which takes consecutive blocks together.
  size_t written_ = 0;
  size_t chosen_ = 0;
  size_t repeatedBytes_ = 0;  // Among them, by estimate.

  Plan last_{};
  size_t lastShare_ = 0;  // Of its size that its block kept.
  size_t lastPhase_ = 0;
  int reusesLeft_ = 0;  // None while bytes wait for zstd.
  uint32_t lzCost_ = 0;
  int lzReusesLeft_ = 0;
};

}  // namespace

uint8_t* encodeBlocks(Workspace& workspace, RepeatFinder& repeats, size_t from, size_t to, uint8_t* output) {
  return Encoder(workspace, repeats, output).encode(from, to);
}

Forecast forecastBlocks(Workspace& workspace, RepeatFinder& repeats, size_t from, size_t to) {
  Forecast forecast;
  repeats.endAt(to);
  for (size_t start = from; start < to;) {
    const Repeats found = repeats.scan(start, std::min(to, start + blockBytes));
    if (found.start > start) {
      const Choice choice =
          choose(repeats.input() + start, found.start - start, {found.shortShare}, workspace.lzEncoder.get());
      if (start == from) forecast.tag = choice.best.tag;
      forecast.bytes += choice.expectedBytes;
      forecast.isRough |= choice.best.tag.treatment > Treatment::Differences;
      forecast.usesLz |= choice.best.tag.treatment == Treatment::Lz;
    }
    forecast.hasCopies |= found.length > 0;
    start = found.start + found.length;
  }
  forecast.isRough |= forecast.bytes < (to - from) / 16;
  return forecast;
}

}  // namespace packscope::tensor

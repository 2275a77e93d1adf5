// Gives each block to its changes, or to level 1 where the base does not help. SPDX-License-Identifier: MIT
#include "codecs/tensor/choice.h"
#include "codecs/tensor/workspace.h"

namespace packscope::tensor {
namespace {

constexpr size_t stretchBytes = 4096;              // What is found to be unchanged at once.
constexpr size_t shortestKept = 8 * stretchBytes;  // Worth ending a block for.
constexpr int mostReuses = 7;

ChangeOf changeOf(NumberType type) {
  if (type.kind == Kind::BrainFloat) return ChangeOf::BrainFloat16;
  if (type.kind != Kind::Float) return ChangeOf(1 + std::countr_zero(type.width));
  return type.width == 2 ? ChangeOf::Float16 : type.width == 4 ? ChangeOf::Float32 : ChangeOf::Float64;
}

// How elements lie in the input.
struct Phase {
  ChangeOf kind = ChangeOf::Int8;
  size_t offset = 0;  // Of any one of them.
};

class BaseEncoder {
 public:
  BaseEncoder(Workspace& workspace, std::optional<NumberType> type, const uint8_t* input, const uint8_t* base,
              size_t size, uint8_t* output)
      : workspace_(workspace), isTyped_(type), input_(input), base_(base), size_(size), output_(output) {
    if (type) phase_.kind = changeOf(*type);
  }

  Changes encode() {
    workspace_.repeats.reset(input_, size_);
    workspace_.partFinders.scout.reset(input_, size_);
    for (size_t from = 0; from < size_;) {
      const size_t same = endOfSame(from, size_);
      if (same == size_ || same - from >= stretchBytes) {
        constexpr uint8_t nothing[] = {static_cast<uint8_t>(ChangeOf::Nothing)};
        add(from, same, nothing);
        from = same;
      } else {
        from = addChanged(from, endOfChanged(from));
      }
    }
    flush(size_);
    return {output_, usesBase_, doubtfulBytes_ > 0 && doubtfulBytes_ * 64 >= changedBytes_};
  }

 private:
  size_t endOfSame(size_t from, size_t to) const {
    while (from < to && !std::memcmp(input_ + from, base_ + from, std::min(stretchBytes, to - from)))
      from += stretchBytes;
    return std::min(from, to);
  }

  size_t endOfChanged(size_t from) const {
    // Without a type, a block should not span many arrays. A short rest would pay for all codes again.
    const size_t most = isTyped_ ? changesBlockBytes : changesBlockBytes / 2, left = size_ - from;
    const size_t to = from + (left <= most ? left : left < 2 * most ? left / 16 * 8 : most);
    for (size_t at = from + shortestKept; at + shortestKept <= to; at += shortestKept) {
      if (endOfSame(at, at + shortestKept) == at + shortestKept) return at;
    }
    return to;
  }

  // Tries each kind and place of element on a stretch that has changed.
  Phase guessPhase(size_t from, size_t to) {
    using enum ChangeOf;
    constexpr size_t glance = 2 * stretchBytes;
    const Phase integers = bestOf({{Int8}, {Int16}, {Int32}, {Int64}}, from, to, glance);
    const Phase halves = bestOf({{BrainFloat16, 0}, {BrainFloat16, 1}}, from, to, glance);
    const Phase wide =
        bestOf({{Float32, 0}, {Float32, 1}, {Float32, 2}, {Float32, 3}, {Float64, 0}, {Float64, 4}}, from, to,
               glance);
    // It takes more elements to show what their classes are worth.
    return bestOf({halves, wide, {Float16, halves.offset}, integers}, from, to, 6 * glance);
  }

  Phase bestOf(std::initializer_list<Phase> phases, size_t from, size_t to, size_t tried) {
    size_t start = endOfSame(from + (to - from - std::min(to - from, tried)) / 2, to);
    if (to - start < std::min(tried, to - from) / 2) start = from;
    const size_t size = (std::min(to - start, tried + 8) - std::min<size_t>(to - start, 8)) / 8 * 8;
    Phase best;
    size_t least = SIZE_MAX;
    if (!size) return best;
    for (const auto [kind, offset] : phases) {
      const size_t at = start + (offset - start) % widthOf(kind);
      const size_t bytes =
          workspace_.changes.encode(workspace_.planes, kind, input_ + at, base_ + at, size).size();
      if (bytes + bytes / 128 >= least) continue;
      least = bytes;
      best = {kind, offset};
    }
    return best;
  }

  // Returns how far it got.
  size_t addChanged(size_t from, size_t to) {
    if (!isTyped_ && from >= guessedUntil_) {
      phase_ = guessPhase(from, to);
      guessedUntil_ = from + 8 * changesBlockBytes;
      reusesLeft_ = 0;
    }
    const size_t width = widthOf(phase_.kind), start = from + (phase_.offset - from) % width;
    if (start + width > to) return to;
    const size_t size = (to - start) / width * width;
    const std::span<const uint8_t> body =
        workspace_.changes.encode(workspace_.planes, phase_.kind, input_ + start, base_ + start, size);

    // The guess, and what level 1 would take, stand for as long as the changes cost about the same.
    const size_t share = body.size() * 4096 / size;
    if (reusesLeft_ > 0 && (share * 8 < lastShare_ * 7 || share * 7 > lastShare_ * 8)) {
      guessedUntil_ = reusesLeft_ = 0;
      if (!isTyped_) return from;
    }
    if (reusesLeft_-- == 0) {
      reusesLeft_ = mostReuses;
      lastShare_ = share;
      const size_t looked = std::min(size, blockBytes);
      const uint8_t* const middle = input_ + start + (size - looked) / 16 * 8;
      plainShare_ = choose(middle, looked, {}, workspace_.lzEncoder.get()).expectedBytes * 4096 / looked;
    }
    const bool isClose = share * 9 > plainShare_ * 8 && plainShare_ * 9 > share * 8;
    changedBytes_ += body.size();
    if (share < plainShare_ + plainShare_ / 32 && body.size() + 16 < size) {
      if (isClose || size < blockBytes / 8 || repeatsMuch(start, start + size, share))
        doubtfulBytes_ += body.size();
      add(start, start + size, body);
    }
    return to == size_ ? to : start + size;
  }

  // Level 1 would copy what changes do not see.
  bool repeatsMuch(size_t from, size_t to, size_t share) {
    size_t fresh = 0;
    workspace_.partFinders.scout.endAt(to);
    for (size_t start = from; start < to;) {
      const Repeats found = workspace_.partFinders.scout.scan(start, std::min(to, start + blockBytes));
      fresh += (found.start - start) * (256 - std::min(found.shortShare, 256U)) / 256;
      start = found.start + found.length;
    }
    return fresh * plainShare_ < (to - from) * (share + share / 8);
  }

  void add(size_t from, size_t to, std::span<const uint8_t> body) {
    flush(from);
    output_ = putBytes(putHeader(output_, Tag::of(changesTag), to - from), body.data(), body.size());
    written_ = to;
    usesBase_ = true;
  }

  void flush(size_t to) {
    if (written_ < to) output_ = encodeBlocks(workspace_, workspace_.repeats, written_, to, output_);
    doubtfulBytes_ += to - written_;
  }

  Workspace& workspace_;
  bool isTyped_;
  const uint8_t* input_;
  const uint8_t* base_;
  size_t size_;
  uint8_t* output_;
  size_t written_ = 0;
  bool usesBase_ = false;
  size_t changedBytes_ = 0;
  size_t doubtfulBytes_ = 0;

  Phase phase_;
  size_t guessedUntil_ = 0;
  int reusesLeft_ = 0;
  size_t lastShare_ = 0;  // Both in 4096ths of a block.
  size_t plainShare_ = 0;
};

}  // namespace

Changes encodeChanges(Workspace& workspace, std::optional<NumberType> type, const uint8_t* input,
                      const uint8_t* base, size_t size, uint8_t* output) {
  return BaseEncoder(workspace, type, input, base, size, output).encode();
}

}  // namespace packscope::tensor

// Codes an input by how it differs from a base of the same size. SPDX-License-Identifier: MIT
#pragma once

#include <array>
#include <span>

#include "codecs/tensor/numbers/integers.h"
#include "codecs/tensor/planes.h"

namespace packscope::tensor {

// Enough that the codes of a dozen classes weigh little.
constexpr size_t changesBlockBytes = 4 * blockBytes;
constexpr size_t mostClasses = 24;

// A block's first byte. Integers wrap, so their sign does not matter.
enum class ChangeOf : uint8_t { Nothing, Int8, Int16, Int32, Int64, Float16, BrainFloat16, Float32, Float64 };

constexpr size_t widthOf(ChangeOf kind) {
  return std::array<size_t, 9>{1, 1, 2, 4, 8, 2, 2, 4, 8}[static_cast<size_t>(kind)];
}

// 0 for integers.
constexpr unsigned mantissaBitsOf(ChangeOf kind) {
  return std::array<unsigned, 9>{0, 0, 0, 0, 0, 10, 7, 23, 52}[static_cast<size_t>(kind)];
}

// A step of one size passes twice as many floats for each halving of the value. So the changes go in classes,
// by the base's exponent, and each class gets codes of its own.
struct ChangeModel {
  ChangeOf kind = ChangeOf::Nothing;
  unsigned shift = 0;        // So many low bits never change.
  unsigned topExponent = 0;  // Of the first class, which has the higher ones too, as the last has the lower.
  size_t classes = 1;
};

// Where each class is written or read next. Both may touch 64 bytes beyond.
using ClassCursors = std::array<uint8_t*, mostClasses>;

// Has the bits that differ in any word of 8 bytes.
uint64_t changedBits(const uint8_t* input, const uint8_t* base, size_t size);
void sortChanges(const ChangeModel& model, const uint8_t* input, const uint8_t* base, size_t count,
                 ClassCursors& cursors);
void applyChanges(const ChangeModel& model, ClassCursors& cursors, const uint8_t* base, size_t count,
                  uint8_t* output);

// The body of a block of changes.
class ChangeCoder {
 public:
  // `size` is of whole elements, of which some differ. The body is valid until the next call.
  std::span<const uint8_t> encode(PlaneCoder& planes, ChangeOf kind, const uint8_t* input,
                                  const uint8_t* base, size_t size);
  void decode(PlaneCoder& planes, Reader& reader, const uint8_t* base, size_t size, uint8_t* output);

 private:
  Scratch sorted_, shuffled_, body_;
};

}  // namespace packscope::tensor

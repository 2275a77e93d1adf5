// Which elements have a value, and predicting from those alone. SPDX-License-Identifier: MIT
#pragma once

#include <optional>

#include "codecs/tensor/numbers/prediction.h"
#include "codecs/tensor/planes.h"

namespace packscope::tensor {

class Mask {
 public:
  // Returns the elements other than `filler`.
  Elements takeOut(uint64_t filler, Elements all);
  uint8_t* write(PlaneCoder& planes, std::span<const size_t> strides, uint8_t* output);

  // Returns how many elements are kept, which belong in keptElements() before putBack().
  size_t read(PlaneCoder& planes, Reader& reader, size_t count, size_t width);
  uint8_t* keptElements() const { return kept_.data(); }
  void putBack(uint8_t* elements) const;

  // Far stages need the integers in their places. These take and leave only the kept ones.
  std::optional<uint64_t> predictInPlace(Integers kept, std::span<const size_t> strides,
                                         std::vector<Stage>& stages);
  void undoInPlace(Integers kept, std::span<const Stage> stages);

  uint64_t filler() const { return filler_; }
  size_t count() const { return count_; }
  Integers spreadOut(Integers kept, uint64_t between);
  void gatherUp(Integers all, Integers kept) const;

 private:
  void reserve(size_t count, size_t width);
  const uint8_t* keepFor(size_t width);

  uint64_t filler_ = 0;
  size_t count_ = 0;
  size_t width_ = 0;
  Scratch bitmap_, changes_, kept_, spread_, keep_;
};

}  // namespace packscope::tensor

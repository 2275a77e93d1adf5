// Predicts integers from earlier ones, by stages that each take differences. SPDX-License-Identifier: MIT
#pragma once

#include <span>
#include <vector>

#include "codecs/tensor/numbers/integers.h"

namespace packscope::tensor {

// From this stride on, a whole vector can be restored at once.
constexpr size_t shortestFarStride = 17;

struct Stage {
  size_t stride = 1;
  // Only for far strides. Each lets less of the neighbours' noise through.
  bool blends = false;  // With the two on either side, as 1:2:1.
  bool halves = false;
};

constexpr size_t mostStages = 12;

// `keep` is null, or for far strides has all bits set for each integer that counts. The others stay zero.
void applyStage(Stage stage, Integers integers, const uint8_t* keep = nullptr);
void undoStage(Stage stage, Integers integers, const uint8_t* keep = nullptr);

// Applies the stage that saves most on a sample, for as long as one does. Returns the bits that it expects
// the residuals to take.
uint64_t predict(Integers integers, std::span<const size_t> strides, const uint8_t* keep,
                 std::vector<Stage>& stages);

}  // namespace packscope::tensor

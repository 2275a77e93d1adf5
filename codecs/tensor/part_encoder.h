// Writes each part of level 2's input as it is offered, unless level 1 makes it smaller.
// SPDX-License-Identifier: MIT
#pragma once

#include "codecs/tensor/workspace.h"

namespace packscope::tensor {

constexpr size_t usualNumbers = blockBytes;  // Whose integers stay in the second cache.

// Where a part of about `length` bytes ends, of numbers that go on to `end`. A short rest is not worth a
// part.
size_t endOfPart(size_t from, size_t length, size_t end, size_t width);
// That length, for an array whose slowest stride is so many numbers.
size_t partBytesFor(size_t slowest, size_t width, bool isLossy);

// The parts come in their order, and what lies between them is left to level 1.
class PartEncoder {
 public:
  PartEncoder(Workspace& workspace, PartFinders& finders, const Tolerance& tolerance)
      : workspace_(workspace),
        finders_(finders),
        isLossy_(tolerance.bound > 0),
        numbers_(workspace.numbers, workspace.planes, tolerance) {}

  // It keeps its habits from one input to the next.
  void start(const uint8_t* input, size_t size, uint8_t* output);
  uint8_t* finish();
  // What follows is only guessed to be of some kind, so level 1 may do better on it than it has.
  void doubt() {
    trialsToSkip_ = 0;
    isGuessing_ = true;
  }

  // The elements are the input's from there on. If they lie elsewhere, they are the input's with their bytes
  // reversed.
  void addNumbers(size_t from, Elements elements, std::span<const size_t> strides, bool isSmooth = false);
  // As the numbers that level 1's sample suggests.
  void addBytes(size_t from, size_t to);
  // Returns whether it took that body of a block of records.
  bool addRecords(size_t from, size_t to, std::span<const uint8_t> body);

 private:
  Forecast forecastOf(size_t from, size_t to);
  // Empty unless they beat level 1.
  std::span<const uint8_t> codeNumbers(size_t from, size_t to, const Forecast& forecast, Elements elements,
                                       std::span<const size_t> strides, bool isSmooth);
  bool beatsLevel1(size_t from, size_t to, const Forecast& forecast, size_t bodyBytes);
  void flush(size_t to);

  Workspace& workspace_;
  PartFinders& finders_;
  bool isLossy_;
  bool isGuessing_ = false;
  NumbersEncoder numbers_;
  const uint8_t* input_ = nullptr;
  size_t size_ = 0;
  uint8_t* output_ = nullptr;
  size_t written_ = 0;
  size_t scanned_ = 0;    // By level 1.
  int trialsToSkip_ = 0;  // After level 1 lost one by far.
};

}  // namespace packscope::tensor

#pragma once

#include <packscope/codec.h>

#include <span>
#include <string>
#include <vector>

#include "core/base/units.h"
#include "core/datasets/sample.h"

namespace packscope {

constexpr uint64_t largestNpyHeader = MiB;
constexpr uint64_t largestSafetensorsHeader = 16 * MiB;
constexpr int deepestTensorHeader = 16;
constexpr size_t mostDimensions = 64;

// So many bytes of a file tell how long its header is.
constexpr size_t tensorPreambleBytes = 12;

struct Tensor {
  std::string name{};
  std::string type{};  // As shown to the user: "uint8", "F8_E4M3".
  packscope_element element = PACKSCOPE_UNTYPED;
  std::vector<uint64_t> dimensions{};
  bool isFortranOrder = false;
  bool isBigEndian = false;
  Extent extent{};  // In the file.

  packscope_shape shape() const;
  std::string shapeText() const;  // "3 × 4", "scalar"
};

// `start` is the start of a file of `fileBytes`. These throw an Error with the cause, without the file's
// name. Where the data begins; `start` need hold only the preamble.
uint64_t npyHeaderBytes(std::span<const uint8_t> start, uint64_t fileBytes);
uint64_t safetensorsHeaderBytes(std::span<const uint8_t> start, uint64_t fileBytes);

// The tensors that are not empty, in file order. They lie end to end from the header to the end of the file.
std::vector<Tensor> parseNpyHeader(std::span<const uint8_t> start, uint64_t fileBytes);
std::vector<Tensor> parseSafetensorsHeader(std::span<const uint8_t> start, uint64_t fileBytes);

// What the two parsers share.
uint64_t littleEndian(std::span<const uint8_t> bytes);
uint64_t endOfHeader(uint64_t offset, uint64_t claimedBytes, uint64_t mostBytes, uint64_t fileBytes);
uint64_t arrayBytes(const std::vector<uint64_t>& dimensions, uint64_t elementBytes);
std::string headerWords(std::string_view text);

}  // namespace packscope

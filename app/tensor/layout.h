#pragma once

#include <functional>

#include "core/datasets/dataset.h"
#include "core/os/input_stream.h"

namespace packscope::pst {

// What the user says of the data. All may be empty.
struct Hints {
  std::string type;
  Dimensions shape;
  std::string fill;
};

// An input is arrays, with plain bytes before, between and after them.
struct Layout {
  // Its type is one of plainTypes(), its last dimension changes fastest, and its fill value is little-endian.
  struct Array : DatasetItem {
    uint64_t offset = 0;
    size_t swappedWordBytes = 0;
  };
  static constexpr uint64_t allTheRest = UINT64_MAX;  // As an array's bytes.

  std::vector<Array> arrays{};
  std::string contents = untyped;  // As the user knows it.
  bool isCheckpoint = false;
  bool hasTensors = false;  // Its arrays have names.
};

using Note = std::function<void(const std::string&)>;

enum class Needs : uint8_t {
  Little,     // Level 1 has no use for a list of tensors, so they are only counted.
  Tensors,    // A header that cannot be read costs only ratio.
  Certainty,  // Throws an Error if a bound could take other bytes for floats.
};

// From the header of an .npy or a safetensors file, or else from the hints. It consumes nothing of the input.
Layout layoutOf(InputStream& input, const Hints& hints, Needs needs, const Note& note);

}  // namespace packscope::pst

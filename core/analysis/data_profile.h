#pragma once

#include "core/datasets/dataset.h"

namespace packscope {

// Why a dataset compresses. Entropies are of single bytes, in bits: 8 is noise.
struct DataProfile {
  struct Part {
    uint64_t offset = 0;
    uint64_t bytes = 0;
    double entropy = 0;
    double zeroShare = 0;
    std::vector<double> planeEntropies{};  // Of each element's first byte, second byte, and so on.
  };

  // Elements are `width` bytes wide and start where their message does.
  DataProfile(const Dataset& dataset, size_t width);

  std::vector<Part> windows;  // A few hundred, along the data.
  Part whole;                 // The windows' mean: what a codec with a table for each block sees.
};

}  // namespace packscope

#pragma once

#include <map>
#include <set>

#include "core/datasets/dataset.h"

namespace packscope {

// What some datasets are, as far as it decides which codecs are worth a look. It reads no bytes, so it serves
// for another machine's too.
struct DataKinds {
  enum Kind { Text, SmallMessages, Arrays, UntypedNumbers, Pictures, Sound, Trace };

  DataKinds() = default;
  // A kind counts if it is a fifth of any one of them.
  DataKinds(const std::vector<DatasetPtr>& datasets, uint64_t chunkBytes);

  std::map<Kind, uint32_t> elementTypes;  // Of each kind that counts, as a codec's descriptor has them.
  std::set<unsigned> numberBytes;         // Of the untyped numbers.
  bool hasFloats = false;
  bool hasBase = false;

  bool operator==(const DataKinds&) const = default;
};

// Then a dictionary or a stream has something to share between them.
bool areManyAndSmall(uint64_t chunks, uint64_t bytes);

// The size of the numbers that its untyped bytes seem to be, going by a few small pieces: 2, 4, 8, or else 0.
unsigned guessNumberBytes(const Dataset& dataset);

}  // namespace packscope

// Replaces values by their places in a sorted table of them. SPDX-License-Identifier: MIT
#pragma once

#include "codecs/tensor/numbers/integers.h"

namespace packscope::tensor {

// Within about a tenth where there are many. It may miss a few thousand altogether.
size_t estimateDistinct(Elements elements);

class ValueTable {
 public:
  // Fills `places`, which are narrow, and counted from that of zero. False if there are more than `most`
  // values.
  bool build(Integers values, size_t most, Integers places);
  Integers entries() const { return entries_; }
  size_t placeOfZero() const { return placeOfZero_; }

 private:
  template <class U>
  bool buildAs(const U* values, size_t count, size_t most, uint32_t* places);

  Scratch slots_, found_, sorted_;
  Integers entries_;
  size_t placeOfZero_ = 0;
};

// A place outside the table gives its last entry.
void lookUp(Integers places, size_t placeOfZero, Elements table, uint8_t* elements);

}  // namespace packscope::tensor

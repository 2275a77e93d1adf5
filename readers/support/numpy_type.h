#pragma once

#include "readers/support/json_header.h"

namespace packscope {

struct NumpyType {
  std::string name;
  uint64_t bytes = 0;
  bool isBigEndian = false;
};

// From a name such as "bfloat16", a code such as "<f4" or ">M8[ns]", or a record's list of (name, type) or
// (name, type, shape).
NumpyType numpyTypeOf(const JsonHeader& description);

}  // namespace packscope

#pragma once

#include "core/items/item.h"

namespace packscope {

struct OpeningOptions {
  // Which files are opened without `opensAll`.
  enum class Unasked : uint8_t {
    AllButTars,
    None,         // The loader sets it for a public corpus, whose published figures are of its files.
    FiveEndings,  // As the sessions and runs of release 0.3 were read.
  };

  bool opensAll = false;
  // The type of the files that are not opened, if one is named. Then, without `opensAll`, none is.
  std::string type{};
  NewPages newPages{};  // The loader sets it from the cutting.
  Unasked unasked = Unasked::AllButTars;

  bool operator==(const OpeningOptions&) const = default;
};

}  // namespace packscope

#pragma once

#include "core/datasets/loader.h"

namespace packscope {

// What the user should know about how an input was read, if another flag would measure something else. Or
// empty.
std::string hintOn(const Contents& contents, const Reading& reading);

// "8 items of 25.0 MB, stored in 1.30 MB (ratio 19.2); 20.1 kB in no item"
std::string summaryOf(const Contents& contents, const std::vector<size_t>& chosen);

}  // namespace packscope

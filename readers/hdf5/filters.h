#pragma once

#include <vector>

#include "readers/hdf5/handle.h"

namespace packscope::hdf5 {

// Lets the library decode the plug-in filters that the recipes write, whether or not they are installed.
void registerFilters();

// In the order in which they were applied, such as "deflate:4". One that is missing is named in `problem`.
std::vector<std::string> filtersOf(hid_t creation, std::string& problem);

}  // namespace packscope::hdf5

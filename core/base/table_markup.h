#pragma once

#include "core/base/table.h"

namespace packscope {

// In both, text stays text, and numbers line up on the right.
std::string toMarkdown(const Table& table);
std::string toLatex(const Table& table);  // Needs the booktabs package.

}  // namespace packscope

#pragma once

#include "core/base/table.h"

namespace packscope {

// In both, text stays text, and numbers line up on the right.
std::string toMarkdown(const Table& table, const std::string& caption = {});
// It needs the booktabs package. The caption is a comment, for the author to take from.
std::string toLatex(const Table& table, const std::string& caption = {});

}  // namespace packscope

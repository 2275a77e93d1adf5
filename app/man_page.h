#pragma once

#include "app/arguments.h"

namespace packscope {

// In roff, from the same descriptions as --help.
std::string manPage(const Command& program, const std::vector<Command>& commands);

// The same commands and options, for the manual's reference.
std::string markdownPage(const Command& program, const std::vector<Command>& commands);

}  // namespace packscope

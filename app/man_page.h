#pragma once

#include "app/arguments.h"

namespace packscope {

// In roff, from the same descriptions as --help.
std::string manPage(const Command& program, const std::vector<Command>& commands);

}  // namespace packscope

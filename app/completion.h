#pragma once

#include "app/arguments.h"

namespace packscope {

// What the last of `words`, which follow the program's name, may become. The scripts in
// resources/completion ask for it, and offer file names as well if one of them is `anyFile`.
std::vector<std::string> completions(const Command& program, const std::vector<Command>& commands,
                                     const std::vector<std::string>& words);

}  // namespace packscope

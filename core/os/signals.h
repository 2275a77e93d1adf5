#pragma once

#include <stop_token>

namespace packscope {

// From now on Ctrl-C and SIGTERM request a stop; a second one ends the program at once.
// Call it before any thread starts.
std::stop_token stopOnInterrupt();

// A write past the file size limit then fails with an error instead of ending the program.
void surviveFileSizeLimit();

}  // namespace packscope

#pragma once

#include <stop_token>

namespace packscope {

// From now on Ctrl-C, SIGTERM and, except under nohup, SIGHUP request a stop. Another Ctrl-C or
// SIGTERM, a second or more later, ends the program at once.
std::stop_token stopOnInterrupt();

// A write to a closed pipe or past the file size limit then fails, instead of ending the program.
void surviveFailedWrites();

}  // namespace packscope

#pragma once

#include "core/datasets/input_request.h"
#include "core/os/piped_process.h"

namespace packscope {

// The other end prints this line to both of its outputs. Whatever comes before is a banner's or a login
// script's.
constexpr std::string_view loginIsOver = "packscope-login-is-over";

// Starts the user's ssh. After `loginIsOver`, the other end reads a line with the program's path, prints that
// program's version, and then runs it as the far end. So nothing of the user's is ever in a command.
PipedProcess startSsh(const Host& host);

// Why `loginIsOver` did not come, or why no Packscope answered after it. Each has the remedy.
std::string whyNoLogin(const Host& host, const PipedProcess::Ending& ending);
std::string whyNoAnswer(const Host& host, const PipedProcess::Ending& ending);
// The last thing that ssh or the far end said since the login, or else its status, after ": ", or nothing.
std::string lastWordsOf(const PipedProcess::Ending& ending);

}  // namespace packscope

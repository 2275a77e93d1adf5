#pragma once

namespace packscope {

// Answers a RemoteMachine on standard input and output. Once that has gone or fallen silent, it ends the
// process, and with that every worker.
[[noreturn]] void serveAsFarEnd();

}  // namespace packscope

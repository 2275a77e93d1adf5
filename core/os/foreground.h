#pragma once

#include <filesystem>

#include "core/os/process.h"

namespace packscope {

// Runs a program from the PATH with this one's input and output, and with `variables` added to its
// environment. Meanwhile Ctrl-C, SIGTERM and the like reach it and leave this program running.
Process::Ending runInForeground(std::vector<std::string> command, Process::Variables variables);

// Where this user's other processes can open `file` while this process holds it.
std::filesystem::path pathForOtherProcesses(const Descriptor& file);

}  // namespace packscope

#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/os/descriptor.h"

namespace packscope {

struct Ending {
  int status = 0;        // As a shell gives it: 128 and the number, after a signal.
  std::string signal{};  // Such as "Segmentation fault", if one ended the program.
};

// Runs a program from the PATH with this one's input and output, and with `variables` added to its
// environment. Meanwhile Ctrl-C, SIGTERM and the like reach it and leave this program running.
Ending runInForeground(std::vector<std::string> command, const std::map<std::string, std::string>& variables);

// Where this user's other processes can open `file` while this process holds it.
std::filesystem::path pathForOtherProcesses(const Descriptor& file);

}  // namespace packscope

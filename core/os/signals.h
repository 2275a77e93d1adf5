#pragma once

#include <filesystem>
#include <stop_token>

namespace packscope {

// From now on Ctrl-C, SIGTERM and, except under nohup, SIGHUP request a stop. Another Ctrl-C or
// SIGTERM, a second or more later, ends the program at once.
std::stop_token stopOnInterrupt();

// For a program that does not call stopOnInterrupt(): while this lives, a signal that ends the program
// first removes the file. There are up to 256 at a time, and `path` outlives it.
class RemovalOnInterrupt {
 public:
  explicit RemovalOnInterrupt(const std::filesystem::path& path);
  RemovalOnInterrupt(const RemovalOnInterrupt&) = delete;
  ~RemovalOnInterrupt();

 private:
  const char* path_;
};

// A write to a closed pipe or past the file size limit then fails, instead of ending the program.
void surviveFailedWrites();

}  // namespace packscope

#include "core/os/piped_process.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

namespace packscope {

PipedProcess::PipedProcess(std::vector<std::string> command, Process::Variables variables)
    : process_({std::move(command),
                std::move(variables),
                {{STDIN_FILENO, &output_.theirs},
                 {STDOUT_FILENO, &output_.theirs},
                 {STDERR_FILENO, &errorOutput_.theirs}},
                Process::Group::OwnWithoutTerminal}) {
  output_.theirs = Descriptor();
  errorOutput_.theirs = Descriptor();
  errorReader_ = std::jthread([this] {
    constexpr size_t kept = 4096;
    std::array<char, kept> piece{};
    for (ssize_t got = 0;
         (got = TEMP_FAILURE_RETRY(read(errorOutput_.ours.number(), piece.data(), kept))) > 0;) {
      errors_.append(piece.data(), got);
      errors_.erase(0, errors_.size() - std::min(errors_.size(), kept));
    }
  });
}

std::optional<std::string> PipedProcess::readAll(size_t mostBytes, Seconds patience) const {
  shutdown(socket().number(), SHUT_WR);  // One that asks a question gets no answer.
  std::string output;
  std::array<char, 16384> piece{};
  for (const auto start = Clock::now(); Clock::now() - start < patience && output.size() <= mostBytes;) {
    if (pollfd watched{socket().number(), POLLIN, 0}; poll(&watched, 1, 100) <= 0) continue;
    const ssize_t got = TEMP_FAILURE_RETRY(read(socket().number(), piece.data(), piece.size()));
    if (got <= 0) return output;
    output.append(piece.data(), got);
  }
  return std::nullopt;
}

PipedProcess::Ending PipedProcess::finish(Seconds patience) {
  const Process::Ending ending = process_.finish(patience);
  // Something that it started may still hold the other end. What has arrived can still be read.
  errorOutput_.ours.shutDown();
  if (errorReader_.joinable()) errorReader_.join();
  return {ending, errors_};
}

}  // namespace packscope

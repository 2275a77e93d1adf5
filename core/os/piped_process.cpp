#include "core/os/piped_process.h"

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace packscope {
namespace {

// Returns the child's end.
Descriptor connect(Descriptor& ours, const std::string& program) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throwSystemError("cannot start " + program);
  ours = Descriptor(ends[0]);
  return Descriptor(ends[1]);
}

std::vector<char*> argumentListOf(std::vector<std::string>& texts, char** more = nullptr) {
  std::vector<char*> pointers;
  for (std::string& text : texts) pointers.push_back(text.data());
  while (more && *more) pointers.push_back(*more++);
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

PipedProcess::PipedProcess(std::vector<std::string> arguments, std::vector<std::string> settings) {
  const Descriptor theirs = connect(socket_, arguments[0]);
  const Descriptor theirErrors = connect(errorSocket_, arguments[0]);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, theirs.number(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, theirs.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, theirErrors.number(), STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  const int failure =
      posix_spawnp(&id_, arguments[0].c_str(), &files, &attributes, argumentListOf(arguments).data(),
                   argumentListOf(settings, environ).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (failure) {
    errno = failure;
    throwSystemError("cannot start " + arguments[0]);
  }
  errorReader_ = std::jthread([this] {
    constexpr size_t kept = 4096;
    std::array<char, kept> piece{};
    std::string& errors = ending_.errors;
    for (ssize_t got = 0; (got = TEMP_FAILURE_RETRY(read(errorSocket_.number(), piece.data(), kept))) > 0;) {
      errors.append(piece.data(), got);
      errors.erase(0, errors.size() - std::min(errors.size(), kept));
    }
  });
}

PipedProcess::~PipedProcess() { finish(Seconds(0)); }

std::optional<std::string> PipedProcess::readAll(size_t mostBytes, Seconds patience) const {
  shutdown(socket_.number(), SHUT_WR);  // One that asks a question gets no answer.
  std::string output;
  std::array<char, 16384> piece{};
  for (const auto start = Clock::now(); Clock::now() - start < patience && output.size() <= mostBytes;) {
    if (pollfd watched{socket_.number(), POLLIN, 0}; poll(&watched, 1, 100) <= 0) continue;
    const ssize_t got = TEMP_FAILURE_RETRY(read(socket_.number(), piece.data(), piece.size()));
    if (got <= 0) return output;
    output.append(piece.data(), got);
  }
  return std::nullopt;
}

PipedProcess::Ending PipedProcess::finish(Seconds patience) {
  if (!id_) return ending_;
  siginfo_t ended{};
  for (const auto start = Clock::now();; std::this_thread::sleep_for(Seconds(0.002))) {
    waitid(P_PID, id_, &ended, WEXITED | WNOHANG | WNOWAIT);
    if (ended.si_pid != 0 || Clock::now() - start >= patience) break;
  }
  kill(-id_, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(id_, &status, 0));
  id_ = 0;
  // Something that it started may still hold the other end. What has arrived can still be read.
  errorSocket_.shutDown();
  errorReader_.join();
  if (WIFEXITED(status)) ending_.status = WEXITSTATUS(status);
  return ending_;
}

}  // namespace packscope

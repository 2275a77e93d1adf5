#include "core/os/foreground.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>

#include "core/base/error.h"

namespace packscope {
namespace {

std::atomic<pid_t> running = 0;
std::atomic<int> earlySignal = 0;

void forward(int signal, siginfo_t* origin, void* /*context*/) {
  const int error = errno;
  const bool fromKeyboard = origin->si_code == SI_KERNEL && signal != SIGHUP;  // It reaches the whole group.
  if (const pid_t child = running; child == 0) {
    earlySignal = signal;
  } else if (!fromKeyboard) {
    kill(child, signal);
  }
  errno = error;
}

class SignalForwarding {
 public:
  SignalForwarding() {
    earlySignal = 0;
    struct sigaction action {};
    action.sa_sigaction = forward;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    for (size_t i = 0; i < signals.size(); ++i) {
      sigaction(signals[i], nullptr, &before_[i]);
      if (before_[i].sa_handler != SIG_IGN) sigaction(signals[i], &action, nullptr);  // As under nohup.
    }
  }
  ~SignalForwarding() {
    running = 0;
    for (size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &before_[i], nullptr);
  }

  void sendTo(pid_t child) {
    running = child;
    if (const int signal = earlySignal.exchange(0)) kill(child, signal);
  }

 private:
  static constexpr std::array signals{SIGINT, SIGQUIT, SIGTERM, SIGHUP};
  std::array<struct sigaction, signals.size()> before_{};
};

std::vector<std::string> environmentWith(const std::map<std::string, std::string>& variables) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry; ++entry) {
    if (!variables.contains(std::string(*entry, std::strcspn(*entry, "=")))) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : variables) entries.push_back(name + '=' + value);
  return entries;
}

std::vector<char*> pointersTo(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
  return pointers;
}

}  // namespace

Ending runInForeground(std::vector<std::string> command,
                       const std::map<std::string, std::string>& variables) {
  std::vector<std::string> environment = environmentWith(variables);
  SignalForwarding forwarding;
  pid_t child = 0;
  const int failure = posix_spawnp(&child, command.at(0).c_str(), nullptr, nullptr,
                                   pointersTo(command).data(), pointersTo(environment).data());
  if (failure) {
    errno = failure;
    throwSystemError("cannot start " + command[0]);
  }
  forwarding.sendTo(child);
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) throwSystemError("cannot wait for " + command[0]);
  if (WIFEXITED(status)) return {WEXITSTATUS(status)};
  return {128 + WTERMSIG(status), strsignal(WTERMSIG(status))};
}

std::filesystem::path pathForOtherProcesses(const Descriptor& file) {
  return fmt::format("/proc/{}/fd/{}", getpid(), file.number());
}

}  // namespace packscope

#include "core/os/foreground.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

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

}  // namespace

Process::Ending runInForeground(std::vector<std::string> command, Process::Variables variables) {
  SignalForwarding forwarding;
  Process process({std::move(command), std::move(variables)});
  forwarding.sendTo(process.id());
  return process.finish(std::nullopt);
}

std::filesystem::path pathForOtherProcesses(const Descriptor& file) {
  return fmt::format("/proc/{}/fd/{}", getpid(), file.number());
}

}  // namespace packscope

#include "core/os/signals.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "core/base/units.h"
#include "core/os/descriptor.h"

namespace packscope {
namespace {

// Unlike a signal that is blocked or ignored, one that is handled is as usual in the programs that we start.
void handle(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

bool isIgnored(int signal) {
  struct sigaction action {};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

std::array<int, 2> signalPipe{};

void queueSignal(int signal) {
  const int error = errno;
  [[maybe_unused]] const ssize_t written = write(signalPipe[1], &signal, sizeof signal);
  errno = error;
}

int nextSignal() {
  int signal = 0;
  [[maybe_unused]] const ssize_t got = TEMP_FAILURE_RETRY(read(signalPipe[0], &signal, sizeof signal));
  return signal;
}

std::array<std::atomic<const char*>, 256> removedOnInterrupt;

void replaceRemoved(const char* old, const char* path) {
  for (std::atomic<const char*>& slot : removedOnInterrupt) {
    if (const char* expected = old; slot.compare_exchange_strong(expected, path)) return;
  }
}

// Dying of the signal itself tells a shell to end its loop too.
void removeAndEnd(int signal) {
  for (const char* path : removedOnInterrupt) {
    if (path) unlink(path);
  }
  handle(signal, SIG_DFL);
  raise(signal);
}

}  // namespace

std::stop_token stopOnInterrupt() {
  if (pipe2(signalPipe.data(), O_CLOEXEC) != 0) throwSystemError("cannot watch for signals");
  handle(SIGINT, queueSignal);
  handle(SIGTERM, queueSignal);
  if (!isIgnored(SIGHUP)) handle(SIGHUP, queueSignal);
  std::stop_source source;
  std::thread([source]() mutable {
    nextSignal();
    const auto first = Clock::now();
    source.request_stop();
    // `timeout` signals the program and then its group, and a dropped terminal hangs up more than once.
    while (true) {
      const int signal = nextSignal();
      if (signal != SIGHUP && Clock::now() - first >= Seconds(1)) std::_Exit(128 + signal);
    }
  }).detach();
  return source.get_token();
}

RemovalOnInterrupt::RemovalOnInterrupt(const std::filesystem::path& path) : path_(path.c_str()) {
  replaceRemoved(nullptr, path_);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU}) {
    if (!isIgnored(signal)) handle(signal, removeAndEnd);
  }
}

RemovalOnInterrupt::~RemovalOnInterrupt() { replaceRemoved(path_, nullptr); }

void surviveFailedWrites() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) {
    if (!isIgnored(signal)) handle(signal, [](int /*signal*/) {});
  }
}

}  // namespace packscope

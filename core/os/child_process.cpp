#include "core/os/child_process.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>

#include "core/base/error.h"
#include "core/os/memory.h"

namespace packscope {
namespace {

constexpr int channelInChild = 3;

// Such as other peers' sockets. The one call that does this is newer than many clusters' glibc.
void closeInheritedFiles() {
  std::vector<int> numbers;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd"))
    numbers.push_back(std::stoi(entry.path().filename()));
  for (const int number : numbers) {
    if (number > channelInChild) close(number);
  }
}

}  // namespace

// What a library prints must not end up among the results, and Ctrl-C must not look like a crash.
ChildProcess::ChildProcess(const std::filesystem::path& program, SocketPair ends)
    : channel_(std::move(ends.ours)),
      process_({.command = {program},
                .files = {{STDIN_FILENO, nullptr},
                          {STDOUT_FILENO, nullptr},
                          {STDERR_FILENO, nullptr},
                          {channelInChild, &ends.theirs}},
                .group = Process::Group::Own}) {}

// Memory is watched from outside. A limit inside would count what a library reserves and never touches,
// and would look like a crash in one that does not check malloc.
Channel::Received ChildProcess::await(std::optional<Seconds> time, uint64_t memoryBytes,
                                      const std::stop_token& stop) {
  constexpr Seconds betweenLooks{0.05};
  for (const auto start = Clock::now();;) {
    const Seconds left = time ? *time - Seconds(Clock::now() - start) : betweenLooks;
    if (left.count() <= 0) return {Channel::Event::TimedOut};
    Channel::Received received = channel_.receive(std::min(left, betweenLooks), stop);
    if (stop.stop_requested()) return {Channel::Event::Stopped};
    if (received.event != Channel::Event::TimedOut) return received;
    if (memoryHeldBy(process_.id()) > memoryBytes) return {Channel::Event::PastMemory};
  }
}

std::string ChildProcess::finish() {
  // The channel closes a moment before a child that ends can be collected.
  const Process::Ending ending = process_.finish(Seconds(1));
  if (ending.hadToBeKilled || ending.status == statusWithoutChannel)
    return "closed its worker's connection to Packscope";
  if (ending.status) return fmt::format("ended its process with status {}", *ending.status);
  if (ending.signal == SIGKILL) return "was killed, most likely because memory ran out";
  if (ending.signal == SIGBUS) return "crashed (Bus error), as happens when the input file shrinks";
  return fmt::format("crashed ({})", strsignal(ending.signal));
}

Channel attachToParent() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Slurm and systemd signal all processes of a job. A worker that died of it would look like a codec's
  // crash.
  signal(SIGTERM, SIG_IGN);
  // The parent may have died before that call, with a job already in the channel.
  ucred parent{};
  socklen_t size = sizeof parent;
  if (getsockopt(channelInChild, SOL_SOCKET, SO_PEERCRED, &parent, &size) != 0 || parent.pid != getppid()) {
    throw Error("this program is started by Packscope, not by hand");
  }
  closeInheritedFiles();
  const rlimit noCoreDumps{0, 0};
  setrlimit(RLIMIT_CORE, &noCoreDumps);
  std::ofstream("/proc/self/oom_score_adj") << 1000;  // If memory runs out, lose a row and not the run.
  return Channel(Descriptor(channelInChild));
}

}  // namespace packscope

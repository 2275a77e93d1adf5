#include "core/os/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>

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

ChildProcess::ChildProcess(const std::filesystem::path& program) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throwSystemError("cannot start a worker");
  channel_ = Channel(Descriptor(ends[0]));
  const Descriptor childEnd(ends[1]);

  // What a library prints must not end up among the results.
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, childEnd.number(), channelInChild);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  }
  // In a group of its own, Ctrl-C does not make it look like a crash.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::string name = program.string();
  std::array<char*, 2> arguments{name.data(), nullptr};
  const int failure = posix_spawn(&id_, name.c_str(), &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (failure) {
    errno = failure;
    throwSystemError("cannot start " + name);
  }
}

ChildProcess::~ChildProcess() {
  if (id_) killAndCollect();
}

int ChildProcess::killAndCollect() {
  kill(-id_, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(id_, &status, 0));
  id_ = 0;
  return status;
}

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
    if (memoryHeldBy(id_) > memoryBytes) return {Channel::Event::PastMemory};
  }
}

std::string ChildProcess::finish() {
  // The channel closes a moment before a child that ends can be collected.
  constexpr Seconds patience{1};
  siginfo_t ending{};
  for (const auto start = Clock::now(); ending.si_pid == 0 && Clock::now() - start < patience;
       std::this_thread::sleep_for(Seconds(0.001)))
    waitid(P_PID, id_, &ending, WEXITED | WNOHANG | WNOWAIT);
  const int status = killAndCollect();
  if (ending.si_pid == 0 || (WIFEXITED(status) && WEXITSTATUS(status) == statusWithoutChannel))
    return "closed its worker's connection to Packscope";
  if (WIFEXITED(status)) return fmt::format("ended its process with status {}", WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGKILL) return "was killed, most likely because memory ran out";
  if (WTERMSIG(status) == SIGBUS) return "crashed (Bus error), as happens when the input file shrinks";
  return fmt::format("crashed ({})", strsignal(WTERMSIG(status)));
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

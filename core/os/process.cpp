#include "core/os/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>

namespace packscope {
namespace {

std::vector<std::string> environmentWith(const Process::Variables& variables) {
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

Process::Process(Setup setup) : group_(setup.group) {
  std::vector<std::string> environment = environmentWith(setup.variables);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const auto& [number, file] : setup.files) {
    if (file) posix_spawn_file_actions_adddup2(&files, file->number(), number);
  }
  for (const auto& [number, file] : setup.files) {
    if (!file) posix_spawn_file_actions_addopen(&files, number, "/dev/null", O_RDWR, 0);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (group_ != Group::Ours)
    posix_spawnattr_setflags(&attributes, group_ == Group::Own ? POSIX_SPAWN_SETPGROUP : POSIX_SPAWN_SETSID);
  const int failure = posix_spawnp(&id_, setup.command.at(0).c_str(), &files, &attributes,
                                   pointersTo(setup.command).data(), pointersTo(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  errno = failure;
  if (failure) throwSystemError("cannot start " + setup.command[0]);
}

Process::Ending Process::finish(std::optional<Seconds> patience) {
  if (ending_) return *ending_;
  // It is collected only after the kill, so that no other process can have taken its number.
  siginfo_t ended{};
  for (const auto start = Clock::now();; std::this_thread::sleep_for(Seconds(0.001))) {
    TEMP_FAILURE_RETRY(waitid(P_PID, id_, &ended, WEXITED | WNOWAIT | (patience ? WNOHANG : 0)));
    if (ended.si_pid != 0 || !patience || Clock::now() - start >= *patience) break;
  }
  kill(group_ == Group::Ours || group_ == Group::Detached ? id_ : -id_, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(id_, &status, 0));
  return ending_.emplace(WIFEXITED(status) ? Ending{WEXITSTATUS(status)}
                                           : Ending{std::nullopt, WTERMSIG(status), ended.si_pid == 0});
}

}  // namespace packscope

#include "core/cluster/job_folder.h"

#include <fmt/ranges.h>

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/cluster/slurm.h"
#include "core/os/files.h"
#include "core/os/host.h"
#include "core/os/lock.h"
#include "core/os/output_files.h"

namespace packscope {

namespace fs = std::filesystem;

static bool holdsLock(Descriptor& lock, const fs::path& path) try {
  return static_cast<bool>(lock = tryLock(path));
} catch (const Error&) {
  return true;  // Many clusters' file systems have no locks. The queue still tells of another's array.
}

JobFolder::JobFolder(const fs::path& path, const std::string& name, unsigned shards)
    : path_(fs::absolute(path)), shards_(shards), stem_(path_ / fmt::format("{}-{}-shard-", name, shards)) {
  createFolder(path_);
  if (!holdsLock(lock_, path_ / "lock"))
    throw Error("another Packscope is working in {}; wait for it, or choose another output", path.string());
  script_ = path_ / fmt::format("job-{:016x}.sh", xxh3(fs::canonical(path_).string()));
}

void JobFolder::writeScript(const std::string& call) const {
  writeFileAtomically(
      script_, fmt::format("#!/bin/sh\n"
                           "stem={}$SLURM_ARRAY_TASK_ID\n"
                           "{}"
                           "echo \"Started on $(uname -n).\" >&2\n"
                           "cd {} || exit\n"
                           "exec {} {} --shard \"$SLURM_ARRAY_TASK_ID\"/{} >/dev/null\n",
                           shellWord(stem_), canNameLog(stem_) ? "" : "exec 2>\"$stem.log\"\n",
                           shellWord(fs::current_path().string()), shellWord(runningProgram().string()), call,
                           shards_));
}

std::optional<std::string> JobFolder::clustersOfArray() const {
  if (!fs::exists(path_ / "submitted")) return std::nullopt;
  return readFile(path_ / "submitted", MiB);
}

void JobFolder::setClustersOfArray(const std::optional<std::string>& clusters) const {
  if (clusters) return writeFileAtomically(path_ / "submitted", *clusters);
  fs::remove(path_ / "submitted");
}

std::string JobFolder::lastWordsOf(unsigned index) const try {
  const InputFile file(fileOf(index, ".log"));
  std::string end(std::min<uint64_t>(file.size(), 600), '\0');
  file.read(file.size() - end.size(), {reinterpret_cast<uint8_t*>(end.data()), end.size()});
  std::vector<std::string> lines = split(trimmed(end), '\n');
  lines.erase(lines.begin(), lines.end() - std::min<ptrdiff_t>(std::ssize(lines), 3));
  return fmt::format("{} ends: {}", fileOf(index, ".log"), fmt::join(lines, " / "));
} catch (const Error& failure) {
  return failure.what();
}

std::string JobFolder::whyUnfinished(unsigned index) const {
  if (fs::exists(fileOf(index, ".log")))
    return fmt::format("shard {} of {} did not finish; {}", index, shards_, lastWordsOf(index));
  return fmt::format(
      "shard {} of {} left no log: it was cancelled before it started, or the nodes cannot see {}. Put the "
      "output on a file system that they share",
      index, shards_, path_.string());
}

}  // namespace packscope

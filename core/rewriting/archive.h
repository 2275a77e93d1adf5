#pragma once

#include "core/reading/contents.h"
#include "core/rewriting/file_plan.h"

// Planning and rewriting what a user names: a file, a store, or a folder of them. All of it waits for its
// work, and throws an Error that names the input and the cause, after a stop too.
namespace packscope {

struct Effort {
  Seconds time{30};  // For the search, at most.
  std::stop_token stop{};
  std::function<void(double fraction, const std::string& what)>
      onProgress{};  // From any thread, one at a time.
};

// The formats that it can be rewritten in, its own first. None if it is not what applyPlan takes.
std::vector<FileFormat> formatsToWrite(const Contents& contents);

// `asked` with every array of the input, all its choices made, and their figures. What `asked` has measured
// already, and nobody has changed since, is not measured again.
FilePlan planInput(const std::filesystem::path& input, FilePlan asked, const Effort& effort);

struct WrittenItem {
  ItemPlan plan;
  uint64_t bytes = 0;  // As its promise counts them.
  double maxError = 0;
};

struct WrittenFile {
  std::string name{};  // Within the folder. Empty if the input is no folder.
  std::filesystem::path output{};
  std::string problem{};  // Why there is no output. Only a folder's files fail alone.
  bool wasDoneBefore = false;
  FilePlan::Total total{};
  uint64_t bytes = 0;
  std::vector<WrittenItem> items{};
  std::vector<std::string> notes{};
};

struct Destination {
  std::filesystem::path path;
  bool mayReplace = false;
  unsigned shard = 0;  // Of a folder's files, only this one of `shards`, counted from 1.
  unsigned shards = 0;
};

// Plans what `plan` leaves open, writes each file, reads it back, and only then gives it its name.
std::vector<WrittenFile> applyPlan(const std::filesystem::path& input, const FilePlan& plan,
                                   const Destination& destination, const Effort& effort,
                                   const std::function<void(const WrittenFile&)>& onFile = {});

}  // namespace packscope

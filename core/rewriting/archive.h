#pragma once

#include "core/rewriting/writing.h"

// Planning and rewriting what a user names: a file, a store, or a folder of them. All of it waits for its
// work, and throws an Error that names the input and the cause, after a stop too.
namespace packscope {

// The formats that it can be rewritten in, its own first. None if it is not what applyPlan takes.
std::vector<FileFormat> formatsToWrite(const Contents& contents);
std::vector<FileFormat> formatsToWrite(const std::filesystem::path& input, const std::stop_token& stop);

// `asked` with every array of the input, all its choices made, and their figures. What `asked` has measured
// already, and nobody has changed since, is not measured again.
FilePlan planInput(const std::filesystem::path& input, FilePlan asked, const Effort& effort,
                   Purpose purpose = Purpose::Advice);

struct WrittenFile {
  std::string name{};  // Within the folder. Empty if the input is no folder.
  std::filesystem::path output{};
  std::string problem{};  // Why there is no output. Only a folder's files fail alone.
  bool wasDoneBefore = false;
  FilePlan::Total total{};
  uint64_t bytes = 0;
  std::vector<WrittenItem> items{};
  unsigned shard = 1;
};

struct Destination {
  std::filesystem::path path;
  bool mayReplace = false;
  unsigned shard = 1;  // Of a folder's files, only this one of so many shares.
  unsigned shards = 1;
};

// Throws a UsageError if writing there would touch the input.
void checkApart(const std::filesystem::path& input, const std::filesystem::path& output);

// The one that its ending names, or else `planned`. Throws a UsageError for an ending that nothing is written
// as.
FileFormat formatNamedBy(const std::filesystem::path& output, FileFormat planned);

// "field.packed.nc", beside the input.
std::filesystem::path suggestedOutput(const std::filesystem::path& input, FileFormat format);

// Plans what `plan` leaves open, writes each file, reads it back, and only then gives it its name.
std::vector<WrittenFile> applyPlan(const std::filesystem::path& input, const FilePlan& plan,
                                   const Destination& destination, const Effort& effort,
                                   const std::function<void(const WrittenFile&)>& onFile = {});

// What applyPlan has done of a folder so far, on any machine. A file that is still to do has a problem.
std::vector<WrittenFile> writtenSoFar(const std::filesystem::path& input, const FilePlan& plan,
                                      const Destination& destination);

}  // namespace packscope

#pragma once

#include "core/rewriting/archive.h"

namespace packscope {

// The files and stores of a folder, in the order of their names.
struct FolderMembers {
  struct Member {
    std::string name;
    uint64_t bytes = 0;
    bool isRewritten = false;  // Any other file is copied.
    unsigned shard = 1;
  };

  // Throws an Error if none can be rewritten.
  FolderMembers(const std::filesystem::path& folder, const std::stop_token& stop, unsigned shards = 1);

  std::vector<Member> all;
  size_t skipped = 0;  // Links to folders or to nothing, pipes and devices.
};

// A folder that is no store itself.
bool isFolderOfFiles(const std::filesystem::path& path);

// What is known of a folder's rewriting, so that the same command can go on, and several shards can share it.
// It is kept beside the output.
class FolderJob {
 public:
  FolderJob(const std::filesystem::path& input, const FilePlan& asked, const std::filesystem::path& output);

  const std::filesystem::path& folder() const { return folder_; }
  const std::string& name() const { return name_; }  // It differs for each input and plan.

  // The one for all files. Whoever comes first makes it.
  FilePlan plan(const std::function<FilePlan()>& make) const;
  std::filesystem::path planFile() const { return folder_ / (name_ + ".plan.json"); }

  // Noted before the draft gets its name, and true only while the input and the output are as they were then.
  void noteDone(const WrittenFile& file, const std::optional<FileStamp>& input,
                const FileStamp& output) const;
  std::optional<WrittenFile> doneBefore(const std::string& name, const std::filesystem::path& output) const;

 private:
  std::filesystem::path receiptOf(const std::string& name) const;

  std::filesystem::path input_;
  std::filesystem::path folder_;
  std::string name_;
};

}  // namespace packscope

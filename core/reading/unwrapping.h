#pragma once

#include "core/reading/contents.h"

namespace packscope {

// Lists files with their readers, and whatever they wrap by the same rules.
class Unwrapper {
 public:
  Unwrapper(Contents& contents, const ReaderLimits& limits)
      : contents_(contents), stop_(limits.stop), readers_(limits) {}

  // These are for the user's input, and add to its contents. A lone file's failure is thrown.
  void listFile(const FileTree& lone, const TimeSlot& time);
  void listFolder(const FileTree& tree, const std::vector<bool>& isAlias, const TimeSlot& time);

  bool hasAskedReader() const { return hasAskedReader_; }

 private:
  // What a file, a folder or an archive gave.
  struct Yield {
    std::vector<FoundItem> items{};
    std::vector<std::string> notes{};
    std::vector<std::string> problems{};
    std::vector<const StoredFile*> claimed{};  // Files beside it whose bytes its items are.
    const Format* format = nullptr;

    // With `name` in front of the other's names and messages.
    void take(Yield other, const std::string& name);
  };

  // A tree, and how its files lie in their archive.
  struct Level {
    const FileTree& tree;
    size_t depth = 0;
    std::vector<ListedItem> wrapping{};

    // `own` are the files that gave `yield`.
    void addWrapping(Yield& yield, std::span<const StoredFile> own) const;
  };

  Yield fromFile(const Level& level, const StoredFile& file, bool mayBeIndex = true);
  Yield fromTree(const Level& level, const std::vector<bool>& isAlias);
  Yield fromReader(const Level& level, const Origin& origin);
  Yield fromWrapper(const Level& level, const Origin& origin, Listing members);
  Yield fromIndex(const Level& level, const Origin& origin, const Listing& shards);
  Yield unlessItFails(const Level& level, const Origin& entry);
  Yield plain(const Level& level, const StoredFile& file) const;

  bool opens(const Format& format, const std::string& name) const;
  void noteBytesInNoItem(Yield& yield, uint64_t fileBytes, uint64_t storedBytes);
  std::vector<Origin> storesIn(const FileTree& tree);
  const StoredFile& sibling(const Origin& origin, const std::string& name);
  void noteUnopened(const std::string& name, const Format& format);
  void keep(Yield yield);

  Contents& contents_;
  std::stop_token stop_;
  Readers readers_;
  const FileTree* lone_ = nullptr;  // Its file's siblings are on the disk.
  TimeSlot time_;                   // For the file that is being listed.
  size_t listed_ = 0;
  size_t filesWithMuchInNoItem_ = 0;
  bool hasAskedReader_ = false;
};

}  // namespace packscope

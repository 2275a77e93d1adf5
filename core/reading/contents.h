#pragma once

#include <deque>

#include "core/reading/opening_options.h"
#include "core/reading/readers.h"

namespace packscope {

// An item with the file that holds it. Unless it is decoded, it lies in that file from `offset` on.
struct FoundItem : ListedItem {
  Origin origin;
  double storedPerFileByte = 1;  // Less if that file is compressed in an archive.

  // Set if it is a part of another item, through which it is read.
  struct Crop {
    const FoundItem* of;
    Dimensions grid;   // That item's, in which the first dimensions may be taken as one.
    Dimensions start;  // Of this one's grid in it.
  };
  std::optional<Crop> crop{};
};

// What an input holds. Nothing changes it once it is listed, so any thread may read it.
struct Contents {
  std::filesystem::path path;  // As the user gave it.
  OpeningOptions options;
  std::vector<FoundItem> items{};  // None is empty, and no two have the same name.

  const Format* format = nullptr;  // Of an input that was opened as one file or store.
  bool hasSeveralFiles = false;    // Then one that cannot be read costs only itself.
  bool isOpened = false;           // Whether a reader listed any of it.
  bool isPartial = false;          // The time ran out, so it is good only for a preview.
  size_t files = 0;
  uint64_t inputBytes = 0;
  size_t skippedLinks = 0;
  FileStamp folderStamp{};

  // Files that are measured as they lie, though a reader knows them.
  struct Unopened {
    size_t count = 0;
    std::string name;  // Of the first.
    const Format* format = nullptr;
  } unopened{};

  std::vector<std::string> notes{};
  std::vector<std::string> problems{};  // Each names a file that is left out.

  // What the items point into.
  std::deque<FileTree> trees{};
  std::deque<StoredFile> looseFiles{};
  Spool spool{};
  std::shared_ptr<const Spool> received{};  // All that came through a pipe.

  // Set if these are a region of other contents, which then have the files.
  std::shared_ptr<const Contents> whole{};
  const Contents& uncropped() const { return whole ? whole->uncropped() : *this; }
};

using ContentsPtr = std::shared_ptr<const Contents>;

// A reader refused the file, which could still be measured as bytes.
struct CannotOpen : Error {
  using Error::Error;
};

constexpr uint64_t largestPipe = 32 * GiB;

// `path` is a file, a folder or a pipe. What a pipe brought is taken from `earlier`, if that is given. Throws
// an Error that names the input. What is not listed within `time` is left out, which may be all of it.
ContentsPtr listContents(const std::filesystem::path& path, const OpeningOptions& options,
                         const ReaderLimits& limits = {}, const Contents* earlier = nullptr,
                         TimeSlot time = {});

}  // namespace packscope

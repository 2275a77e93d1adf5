#include "core/reading/contents.h"

#include <unordered_map>

#include "core/base/text.h"
#include "core/os/files.h"
#include "core/os/temporary_file.h"
#include "core/reading/unwrapping.h"

namespace packscope {
namespace {

namespace fs = std::filesystem;

void makeNamesDistinct(std::vector<FoundItem>& items) {
  std::unordered_map<std::string, size_t> uses;
  for (FoundItem& item : items) {
    const std::string name = item.name = validUtf8(item.name);
    while (uses[item.name]++ > 0)
      item.name = fmt::format("{} ({})", name, item.name == name ? uses[name] : ++uses[name]);
  }
}

StoredFile loneFile(Contents& contents, const ReaderLimits& limits, const Contents* earlier) {
  const fs::path& path = contents.path;
  if (!isStream(path)) return {path.filename(), path, nullptr, 0, InputFile(path).size()};
  if (earlier && earlier->received) {
    contents.received = earlier->received;
    return earlier->trees[0].files[0];
  }
  const auto spool = std::make_shared<Spool>();
  drainStream(path, spool->forAppending(), largestPipe, limits.stop);
  const uint64_t bytes = spool->size();
  spool->settle();
  contents.received = spool;
  return {path.filename(), {}, spool.get(), 0, bytes};
}

}  // namespace

ContentsPtr listContents(const fs::path& path, const OpeningOptions& options, const ReaderLimits& limits,
                         const Contents* earlier, TimeSlot time) {
  const auto contents = std::make_shared<Contents>();
  contents->path = path;
  contents->options = options;
  const bool isFolder = fs::is_directory(path);
  FolderWalk walk = isFolder ? walkFolder(path, limits.stop)
                             : FolderWalk{{{loneFile(*contents, limits, earlier)}}, {false}};
  const FileTree& tree = contents->trees.emplace_back(std::move(walk.tree));
  uint64_t& inputBytes = contents->inputBytes;
  for (size_t i = 0; i < tree.files.size(); ++i) {
    if (walk.isAlias[i] || tree.files[i].bytes == 0) continue;
    inputBytes += tree.files[i].bytes;
    ++contents->files;
  }
  contents->skippedLinks = walk.skipped;
  contents->folderStamp = walk.stamp;
  if (inputBytes == 0 && isFolder)
    throw Error("the folder {} is empty, or has only empty files", path.string());
  if (inputBytes == 0) throw Error("{} is empty, so there is nothing to compress", path.string());

  // A preview of so little would save nothing.
  if (inputBytes <= MiB && contents->files <= 256) time = {};
  Unwrapper unwrapper(*contents, limits);
  try {
    isFolder ? unwrapper.listFolder(tree, walk.isAlias, time) : unwrapper.listFile(tree, time);
    if (contents->items.size() > mostItems)
      throw Error("it holds more than the limit of {} items", formatCount(mostItems));
    contents->spool.settle();
  } catch (const Error& failure) {
    if (contents->isPartial && !limits.stop.stop_requested())
      return contents;  // It may come of what is missing.
    if (unwrapper.hasAskedReader() && !limits.stop.stop_requested())
      throw CannotOpen("{}: {}", path.string(), failure.what());
    throw Error("{}: {}", path.string(), failure.what());
  }
  makeNamesDistinct(contents->items);
  for (std::vector<std::string>* messages : {&contents->notes, &contents->problems}) {
    for (std::string& message : *messages) message.insert(0, path.string() + ": ");
  }
  if (contents->items.empty() && !contents->isPartial && !contents->problems.empty())
    throw Error("{}", firstFew(contents->problems, "; ", 3));
  return contents;
}

}  // namespace packscope

#include "core/datasets/loader.h"

#include <algorithm>
#include <map>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/corpora/corpus.h"
#include "core/datasets/file_contents.h"
#include "core/datasets/trace.h"
#include "core/os/host.h"

namespace packscope {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t largestCopiedFile = 256 * MiB;

fs::path bundledFolder() { return dataFolder() / "datasets"; }

void checkNotStopped(const fs::path& input, const LoadOptions& options) {
  if (options.stop.stop_requested()) throw Error("reading {} was stopped", input.string());
}

Dataset gather(const fs::path& input, const std::vector<FileContents>& files, const LoadOptions& options) {
  std::vector<Message> messages;
  uint64_t totalBytes = 0;
  for (const FileContents& file : files) {
    for (const Message& message : file.messages()) {
      messages.push_back(message);
      totalBytes += message.bytes;
    }
  }
  if (totalBytes == 0)
    throw Error("{} has only empty tensors, so there is nothing to compress", input.string());
  DatasetBuilder builder(totalBytes, options.sampleBytes);
  for (const FileContents& file : files) {
    checkNotStopped(input, options);
    file.feed(builder);
  }
  return builder.finish(messages);
}

Dataset loadFile(const fs::path& path, const LoadOptions& options) {
  const uint64_t bytes = InputFile(path).size();
  if (bytes == 0) throw Error("{} is empty, so there is nothing to compress", path.string());
  std::vector<FileContents> files;
  files.emplace_back(path, bytes, options.element);
  const bool isPlain = files[0].tensors().empty() && !files[0].image() && !files[0].messages().empty();
  Dataset dataset = isPlain && bytes > largestCopiedFile && bytes <= options.sampleBytes
                        ? datasetInPlace(InputFile(path), files[0].messages()[0].shape, options.stop)
                        : gather(path, files, options);
  dataset.description = describeFile(files[0], options.element);
  return dataset;
}

// Links to folders are not followed, so a loop cannot trap the walk.
Dataset loadFolder(const fs::path& folder, const LoadOptions& options) {
  std::vector<std::pair<std::string, uint64_t>> files;
  size_t entries = 0;
  size_t skipped = 0;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    checkNotStopped(folder, options);
    if (++entries > mostFiles)
      throw Error("{} holds more than the limit of {} files", folder.string(), formatCount(mostFiles));
    std::error_code broken;
    if (!entry.is_regular_file(broken)) {
      skipped += entry.is_symlink() || !entry.is_directory() ? 1 : 0;
    } else if (const uint64_t bytes = entry.file_size()) {
      files.emplace_back(entry.path(), bytes);
    }
  }
  if (files.empty()) throw Error("the folder {} is empty, or has only empty files", folder.string());
  std::ranges::sort(files);

  std::vector<FileContents> contents;
  contents.reserve(files.size());
  size_t tensors = 0;
  for (const auto& [path, bytes] : files) {
    checkNotStopped(folder, options);
    tensors += contents.emplace_back(path, bytes, options.element).tensors().size();
    if (tensors > mostFiles)
      throw Error("{} holds more than the limit of {} tensors", folder.string(), formatCount(mostFiles));
  }
  Dataset dataset = gather(folder, contents, options);
  dataset.description = describeFolder(contents, options.element);
  if (skipped)
    dataset.description += fmt::format(" Left out: {} to folders or nothing, pipes or devices.",
                                       counted(skipped, "link", "links"));
  return dataset;
}

// A path comes first, then a bundled dataset's name, then that of a corpus that is downloaded.
fs::path resolve(const std::string& input) {
  std::error_code ignored;
  if (fs::exists(fs::symlink_status(input, ignored)) || fs::path(input).is_absolute()) return input;
  if (std::ranges::count(bundledDatasets(), input) > 0) return bundledPath(input);
  try {
    const std::optional<Corpus> corpus = findCorpus(knownCorpora(), input);
    return corpus && corpus->isFetched() ? corpus->folder() : fs::path(input);
  } catch (const Error&) {
    return input;  // Loading it names what is wrong with the list.
  }
}

void refuseUnfetched(const fs::path& path) {
  std::error_code ignored;
  if (fs::exists(fs::symlink_status(path, ignored)) || path.is_absolute()) return;
  if (const std::optional<Corpus> corpus = findCorpus(knownCorpora(), path.string())) {
    throw Error(
        "there is no file {0}, and the corpus {1} is not downloaded in full; 'packscope-cli fetch {1}' gets "
        "it",
        path.string(), corpus->name);
  }
}

}  // namespace

std::vector<std::string> bundledDatasets() {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(bundledFolder(), ignored)) {
    if (looksLikeTrace(entry.path())) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

fs::path bundledPath(const std::string& name) { return bundledFolder() / name; }

std::string inputFor(const fs::path& source) {
  return source == bundledPath(source.filename()) ? source.filename() : source;
}

fs::path locateInput(const std::string& input) {
  std::error_code ignored;
  fs::path path = fs::absolute(resolve(input), ignored);
  // After a link to a folder, ".." does not lead back.
  if (std::ranges::count(path, "..") > 0)
    path = fs::weakly_canonical(path.parent_path(), ignored) / path.filename();
  path = path.lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

std::string nameInput(const std::string& input, const std::set<std::string>& taken) {
  fs::path rest = locateInput(input);
  std::string name = validUtf8(rest.filename().string());
  while (taken.contains(name)) {
    rest = rest.parent_path();
    name.insert(0, validUtf8(rest.filename().string()) + '/');
  }
  return name;
}

Dataset loadDataset(const std::string& input, const LoadOptions& options) {
  const fs::path path = resolve(input);
  refuseUnfetched(path);
  try {
    // A folder is stamped only once it has proved to be within the limits.
    const bool isFolder = fs::is_directory(path);
    const std::optional<FileStamp> stampBefore = isFolder ? std::nullopt : stampOf(path);
    Dataset dataset = !isFolder              ? loadFile(path, options)
                      : looksLikeTrace(path) ? loadTrace(path, options.sampleBytes, options.stop)
                                             : loadFolder(path, options);
    dataset.source = locateInput(input);
    dataset.stamp = (isFolder ? stampOf(path) : stampBefore).value_or(FileStamp());
    dataset.name = nameInput(input);
    if (dataset.title.empty()) dataset.title = dataset.name;
    return dataset;
  } catch (const fs::filesystem_error& failure) {
    throw Error("cannot read {}: {}", failure.path1().empty() ? input : failure.path1().string(),
                failure.code().message());
  }
}

packscope_element parseElement(std::string_view text) {
  static const std::map<std::string, packscope_element> elements{
      {"bytes", PACKSCOPE_UNTYPED},   {"int8", PACKSCOPE_INT8},       {"uint8", PACKSCOPE_INT8},
      {"int16", PACKSCOPE_INT16},     {"uint16", PACKSCOPE_INT16},    {"int32", PACKSCOPE_INT32},
      {"uint32", PACKSCOPE_INT32},    {"int64", PACKSCOPE_INT64},     {"uint64", PACKSCOPE_INT64},
      {"float16", PACKSCOPE_FLOAT16}, {"fp16", PACKSCOPE_FLOAT16},    {"bfloat16", PACKSCOPE_BFLOAT16},
      {"bf16", PACKSCOPE_BFLOAT16},   {"float32", PACKSCOPE_FLOAT32}, {"fp32", PACKSCOPE_FLOAT32},
      {"float64", PACKSCOPE_FLOAT64}, {"fp64", PACKSCOPE_FLOAT64}};
  if (const auto found = elements.find(lowercase(trimmed(text))); found != elements.end())
    return found->second;
  throw UsageError(
      "'{}' is not an element type; use bytes, int8, uint8, int16, uint16, int32, uint32, int64, uint64, "
      "float16 (fp16), bfloat16 (bf16), float32 (fp32) or float64 (fp64)",
      text);
}

uint64_t parseSampleSize(std::string_view text) {
  if (lowercase(trimmed(text)) == "all") return wholeInput;
  const uint64_t bytes = parseSize(text);
  if (bytes == 0) throw UsageError("a sample cannot be of zero bytes; 'all' measures the whole input");
  return bytes;
}

uint64_t parseChunkSize(std::string_view text) {
  return lowercase(trimmed(text)) == "whole" ? 0 : parseSize(text);
}

}  // namespace packscope

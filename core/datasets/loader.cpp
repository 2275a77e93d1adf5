#include "core/datasets/loader.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/corpora/corpus.h"
#include "core/datasets/cutter.h"
#include "core/datasets/data_kinds.h"
#include "core/datasets/dataset_builder.h"
#include "core/datasets/description.h"
#include "core/datasets/preview.h"
#include "core/datasets/rewriting.h"
#include "core/datasets/spreads.h"
#include "core/datasets/trace.h"
#include "core/os/temporary_file.h"

namespace packscope {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t largestCopiedFile = 256 * MiB;

template <class Work>
auto namingTheFile(const std::string& input, Work work) try {
  return work();
} catch (const fs::filesystem_error& failure) {
  throw Error("cannot read {}: {}", failure.path1().empty() ? input : failure.path1().string(),
              failure.code().message());
}

class Loader {
 public:
  Loader(const ContentsPtr& listed, const Reading& reading, const LoadContext& context)
      : reading_(reading),
        context_(context),
        part_(selectPart(announced(listed), reading, context.limits)),
        loaded_{{}, listed, listed->problems} {}

  Loaded load(const std::string& name) {
    const std::vector<size_t>& chosen = part_.chosen;
    if (chosen.empty()) {
      const std::string path = contents_.path.string() + ": ";
      std::vector<std::string> causes{path + "it holds no array or other item that is not empty"};
      for (const std::string& note : contents_.notes) causes.push_back(note.substr(path.size()));
      throw CannotOpen("{}", firstFew(causes, "; ", 4));
    }
    for (const size_t i : chosen)
      allBytes_ +=
          static_cast<double>(contents_.items[i].bytes) * static_cast<double>(reading_.cuttings.size());
    try {
      if (!reading_.base.empty()) openBase(chosen);
      for (const Cutting& cutting : reading_.cuttings) {
        if (std::ranges::none_of(chosen, [&](size_t i) { return appliesTo(cutting, contents_.items[i]); }))
          throw Error("it holds no {}", cutting.rewritesPages ? "Parquet pages"
                                        : cutting.linesPerMessage
                                            ? "text to cut into lines"
                                            : "array to cut into chunks of " + cutting.text());
        const std::vector<size_t> cut = withoutCopiedItems(contents_, chosen, cutting);
        reading_.isEachAlone ? addEach(name, cut, cutting) : add(name, cut, cutting);
        if (!reading_.isEachAlone && part_.isAll() && loaded_.problems.empty() &&
            !loaded_.datasets.back().isPreview())
          loaded_.datasets.back().rewriting = rewritingOf(contents_, loaded_.datasets.back());
      }
    } catch (const Error& failure) {
      throw Error("{}: {}", contents_.path.string(), failure.what());
    }
    if (loaded_.datasets.empty()) throw Error("{}", firstFew(loaded_.problems, "; ", 3));
    return std::move(loaded_);
  }

 private:
  const ContentsPtr& announced(const ContentsPtr& listed) const {
    if (context_.onListed && !listed->isPartial) context_.onListed(listed);
    return listed;
  }

  void openBase(const std::vector<size_t>& chosen) {
    if (std::ranges::any_of(reading_.cuttings, &Cutting::linesPerMessage))
      throw Error("lines have no namesakes in a base; take whole items or chunks");
    base_.emplace(nameInput(reading_.base), listInput(reading_.base, reading_, {context_.limits}),
                  context_.limits);
    if (std::ranges::any_of(chosen,
                            [this](size_t i) { return base_->namesakeOf(contents_.items[i], contents_); }))
      return;
    const FoundItem& first = contents_.items[chosen[0]];
    throw Error(
        "the base {} has no item with the name, type and size of one here, such as '{}' ({}, {} bytes)",
        reading_.base, first.name, first.typeAndShape(), formatCount(first.bytes));
  }

  void addEach(const std::string& name, const std::vector<size_t>& chosen, const Cutting& cutting) {
    for (const size_t& index : chosen) {
      try {
        add(name, {&index, 1}, cutting);
      } catch (const Error& failure) {
        if (reader_.isStopped()) throw;
        loaded_.problems.push_back(contents_.path.string() + ": " + failure.what());
      }
    }
  }

  void add(const std::string& name, std::span<const size_t> chosen, const Cutting& cutting) {
    Dataset dataset = readInTime(
        contents_, chosen, reading_.sampleBytes, nextTimeSlot(chosen), [&](const SampleSize& size) {
          // What goes wrong in a partial listing may come of what is missing.
          std::vector<std::string> problems;
          Dataset read = staysInPlace(cutting, size)
                             ? inPlace(size.time)
                             : cutIntoMessages(contents_, chosen, cutting, size, reader_, problems,
                                               base_ ? &*base_ : nullptr);
          findSpreads(read, contents_, size.time);
          if (!contents_.isPartial) std::ranges::move(problems, std::back_inserter(loaded_.problems));
          return read;
        });
    // A sweep of batches has the same bytes each time.
    if (const auto& earlier = loaded_.datasets;
        cutting.linesPerMessage && !earlier.empty() && earlier.back().hash == dataset.hash)
      dataset.copy = earlier.back().copy;
    dataset.name = name + partInName(reading_, contents_.items[chosen[0]].name);
    dataset.title = dataset.name + (cutting.isWhole() ? "" : ", " + cutting.title());
    dataset.isOpened = contents_.isOpened;
    if (part_.isAll() && chosen.size() == contents_.items.size() && loaded_.problems.empty() &&
        !contents_.isPartial)
      dataset.containerBytes = containerShare(*dataset.storedBytes);
    dataset.description = describeItems(contents_, dataset);
    if (dataset.base) {
      dataset.description +=
          fmt::format(" prev+ codes {} of it against {}.",
                      formatBytes(static_cast<double>(dataset.base->matchedBytes)), dataset.base->name);
    }
    dataset.contents = part_.contents;
    loaded_.datasets.push_back(std::move(dataset));
  }

  // Datasets share the time by their bytes.
  TimeSlot nextTimeSlot(std::span<const size_t> chosen) {
    for (const size_t i : chosen) startedBytes_ += static_cast<double>(contents_.items[i].bytes);
    return time_.first(std::min(startedBytes_ / allBytes_, 1.0));
  }

  // Of what no item accounts for, the part that goes with so many stored bytes.
  uint64_t containerShare(uint64_t storedBytes) const {
    double all = 0;
    for (const Item& item : contents_.items) all += static_cast<double>(item.storedBytes);
    const double rest = std::max(static_cast<double>(contents_.inputBytes) - all, 0.0);
    return all > 0 ? std::llround(rest * static_cast<double>(storedBytes) / all) : 0;
  }

  bool staysInPlace(const Cutting& cutting, const SampleSize& size) const {
    const uint64_t bytes = contents_.items[0].bytes;
    return !base_ && !contents_.whole && !contents_.isOpened && !contents_.hasSeveralFiles &&
           !contents_.received && cutting.isWhole() && bytes > largestCopiedFile && bytes <= size.bytes;
  }

  Dataset inPlace(const TimeSlot& time) const {
    const Item& whole = contents_.items[0];
    Dataset dataset = datasetInPlace(InputFile(contents_.path), whole.shape(), context_.limits.stop, time);
    dataset.items = {{whole, 0, 1, dataset.measuredBytes}};
    dataset.storedBytes = dataset.measuredBytes;
    return dataset;
  }

  const Reading& reading_;
  const LoadContext& context_;
  const SelectedItems part_;
  const Contents& contents_ = *part_.contents;
  Loaded loaded_;
  ItemReader reader_{contents_, context_.limits};
  std::optional<BaseInput> base_;
  TimeSlot time_ = context_.time.rest();
  double allBytes_ = 0;
  double startedBytes_ = 0;
};

Loaded loadAsTrace(const fs::path& path, const Reading& reading, const LoadContext& context,
                   const std::string& name) {
  if (!reading.patterns.empty() || reading.isEachAlone || !reading.base.empty() ||
      !std::ranges::all_of(reading.cuttings, &Cutting::isWhole) ||
      std::ranges::any_of(reading.regions, &Region::isBox))
    throw Error(
        "{} is a trace, whose messages are its copies; it has no items to select, cut, take a box of or find "
        "in a base",
        path.string());
  Loaded loaded;
  Dataset& trace = loaded.datasets.emplace_back(
      loadTrace(path, reading.sampleBytes, context.limits.stop, context.time, reading.regions));
  trace.name = name + partInName(reading, {});
  trace.title = (trace.title.empty() ? name : trace.title) + partInName(reading, {});
  return loaded;
}

Loaded loadItems(const std::string& input, const Reading& reading, const LoadContext& context,
                 const std::string& name) {
  // Which items there are decides these datasets, and a pipe cannot be read again after a failure.
  const bool needsAllItems = !reading.patterns.empty() || reading.isEachAlone || !reading.base.empty() ||
                             !reading.regions.empty() || isStream(pathOfInput(input)) ||
                             std::ranges::any_of(reading.cuttings, [](const Cutting& cutting) {
                               return cutting.rewritesPages || cutting.writtenAs != FileFormat::None;
                             });
  if (context.time.isLimited() && !needsAllItems) {
    const ContentsPtr contents =
        listInput(input, reading, {context.limits, context.earlier, {}, context.time.first(0.5)});
    try {
      return Loader(contents, reading, context).load(name);
    } catch (const Error&) {
      // Only all of it can tell what is wrong, if anything is.
      if (!contents->isPartial || context.limits.stop.stop_requested()) throw;
    }
  }
  return Loader(listInput(input, reading, {context.limits, context.earlier}), reading, context).load(name);
}

}  // namespace

ContentsPtr listInput(const std::string& input, const Reading& reading, const LoadContext& context) {
  OpeningOptions opening = reading.opening;
  opening.newPages = reading.cuttings[0].newPages();
  if (opening == OpeningOptions{.newPages = opening.newPages} &&
      locateInput(input).string().starts_with((corporaFolder() / "").string()))
    opening.unasked = OpeningOptions::Unasked::None;
  ContentsPtr earlier = context.earlier;
  while (earlier && earlier->whole) earlier = earlier->whole;
  if (earlier && earlier->options == opening && !earlier->isPartial) return earlier;
  return namingTheFile(input, [&] {
    return listContents(pathOfInput(input), opening, context.limits, earlier.get(), context.time);
  });
}

ContentsPtr listPart(const std::string& input, const Reading& reading, const LoadContext& context) {
  return selectPart(listInput(input, reading, context), reading, context.limits).contents;
}

Loaded loadInput(const std::string& input, const Reading& reading, const LoadContext& context,
                 std::string name) {
  const fs::path path = pathOfInput(input);
  if (name.empty()) name = nameInput(input);
  return namingTheFile(input, [&] {
    // A folder is stamped only once it has proved to be within the limits.
    const bool isFolder = fs::is_directory(path);
    const auto stampNow = [&] { return stampOf(path).value_or(FileStamp()); };
    FileStamp stamp = isFolder || isStream(path) ? FileStamp() : stampNow();
    Loaded loaded = isFolder && looksLikeTrace(path) ? loadAsTrace(path, reading, context, name)
                                                     : loadItems(input, reading, context, name);
    if (isFolder)
      stamp =
          loaded.contents && loaded.contents != context.earlier ? loaded.contents->folderStamp : stampNow();
    const fs::path source = locateInput(input);
    InputRequest asked{inputFor(source), {}, reading};
    if (!reading.base.empty()) asked.reading.base = inputFor(locateInput(reading.base));
    asked.reading.opening.opensAll &= loaded.contents != nullptr;
    for (Dataset& dataset : loaded.datasets) {
      dataset.source = source;
      if (const BundledDataset* bundled = findBundled(asked.path)) {
        if (dataset.title.starts_with(name)) dataset.title.replace(0, name.size(), bundled->title);
        if (!dataset.base && reading.regions.empty()) dataset.description = bundled->description;
      }
      if (!dataset.isTrace()) dataset.numberBytes = guessNumberBytes(dataset);
      dataset.asked = asked;
      dataset.asked.reading.cuttings = {dataset.cutting};
      // Looking for a change would walk the folder again, for which there is no time either.
      dataset.stamp = isFolder && dataset.isPreview() ? FileStamp() : stamp;
    }
    return loaded;
  });
}

Dataset loadDataset(const std::string& input, const Reading& reading) {
  return std::move(loadInput(input, reading).datasets[0]);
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

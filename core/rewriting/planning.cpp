#include "core/rewriting/planning.h"

#include <deque>
#include <future>
#include <unordered_map>

#include "core/base/text.h"
#include "core/rewriting/array_search.h"

namespace packscope {
namespace {

class Planning {
 public:
  Planning(SourceFile& source, const FilePlan& asked, Crew& crew, const Effort& effort, Purpose purpose)
      : source_(source), crew_(crew), effort_(effort), isForAdvice_(purpose == Purpose::Advice) {
    std::unordered_map<std::string, const ItemPlan*> given;
    for (const ItemPlan& item : asked.items) given[item.name.substr(item.name.starts_with('/'))] = &item;
    for (SourceArray& array : source.arrays) {
      const auto found = given.find(array.item.name);
      searches_.emplace_back(source, array, asked, found == given.end() ? ItemPlan() : *found->second,
                             isForAdvice_);
      if (!searches_.back().isSettled()) openBytes_ += static_cast<double>(array.item.bytes);
    }
  }

  std::vector<ItemPlan> run() {
    for (ArraySearch& search : searches_) {
      if (isForAdvice_ && search.isSettled()) continue;
      // Writing needs the range of all values, so then the search may as well have it.
      effort_.show(0, "Finding the range of " + search.array().item.name);
      if (search.isLossy())
        findSpread(crew_, source_, search.array(),
                   isForAdvice_ ? shareOf(search, effort_.time.count() * 100e6) : UINT64_MAX);
      search.listChoices(isForAdvice_);
    }
    time_ = TimeSlot::ofNext(effort_.time).first(isForAdvice_ ? 0.7 : 1);
    narrow(&ArraySearch::codecsToTry, &ArraySearch::chooseCodec, 0, 0.4, "Trying codecs");
    narrow(&ArraySearch::chunksToTry, &ArraySearch::chooseChunk, 0.4, 0.7, "Trying chunk shapes");
    promise();
    std::vector<ItemPlan> items;
    for (const ArraySearch& search : searches_) items.push_back(search.plan());
    return items;
  }

 private:
  uint64_t shareOf(const ArraySearch& search, double bytes) const {
    return static_cast<uint64_t>(
        std::min(bytes * static_cast<double>(search.array().item.bytes) / openBytes_, 1e18));
  }

  void narrow(auto toTry, auto choose, double from, double to, const std::string& what) {
    std::vector<Trial> trials;
    std::vector<ArraySearch*> open;
    for (ArraySearch& search : searches_) {
      std::vector<Recoding> recodings = (search.*toTry)();
      if (recodings.empty()) continue;
      const uint64_t sampleBytes =
          std::clamp(shareOf(search, std::min(openBytes_ / (isForAdvice_ ? 3 : 8), 4e6)), 96 * KiB, 2 * MiB);
      trials.push_back({std::move(recodings), sampleBytes, shareOf(search, 64e6)});
      open.push_back(&search);
    }
    estimate(crew_, source_, trials, time_.first(to),
             [&](double done) { effort_.show(from + (to - from) * done, what); });
    for (size_t i = 0; i < open.size(); ++i) (open[i]->*choose)(trials[i].estimates);
  }

  // The smallest arrays are measured whole, as far as the time goes.
  void promise() {
    std::vector<ArraySearch*> open;
    for (ArraySearch& search : searches_) {
      if (!search.isSettled()) open.push_back(&search);
    }
    std::ranges::stable_sort(open, {}, &ArraySearch::secondsToMeasureAll);
    double seconds = (isForAdvice_ ? effort_.time.count() / 5 : 0.1) * crew_.size();
    const auto firstSampled = std::ranges::find_if(
        open, [&](const ArraySearch* search) { return (seconds -= search->secondsToMeasureAll()) < 0; });
    measureWhole({open.begin(), firstSampled});

    std::vector<Trial> trials;
    const double sampleBytes =
        isForAdvice_ ? effort_.time.count() * 4e6 : std::clamp(openBytes_ / 50, 4e6, 64e6);
    for (const ArraySearch* search : std::span(firstSampled, open.end())) {
      const uint64_t share = std::max(shareOf(*search, sampleBytes), 96 * KiB);
      trials.push_back({{search->chosen()}, share, 8 * share, false});
    }
    estimate(crew_, source_, trials, time_.rest(),
             [&](double done) { effort_.show(0.7 + 0.3 * done, "Sampling the choice"); });
    for (size_t i = 0; i < trials.size(); ++i)
      firstSampled[static_cast<ptrdiff_t>(i)]->promise(trials[i].estimates[0].bytes,
                                                       trials[i].estimates[0].intervalBytes);
  }

  void measureWhole(const std::vector<ArraySearch*>& searches) {
    if (searches.empty()) return;
    std::vector<Recoding> recodings(searches.size());
    std::ranges::transform(searches, recodings.begin(), &ArraySearch::chosen);
    std::vector<uint64_t> bytes(searches.size());
    double done = 0;
    recode(
        crew_, source_, recodings, Draft(),
        [&](const CodedPiece& piece) { bytes[piece.recoding] += piece.storedBytes; },
        [&](uint64_t more) {
          effort_.show(0.7 + 0.3 * (done += static_cast<double>(more)) / openBytes_, "Measuring the choice");
        });
    for (size_t i = 0; i < searches.size(); ++i) searches[i]->promise(static_cast<double>(bytes[i]), 0);
  }

  SourceFile& source_;
  Crew& crew_;
  const Effort& effort_;
  bool isForAdvice_;
  std::deque<ArraySearch> searches_;
  double openBytes_ = 0;
  TimeSlot time_;
};

// A store's metadata spells out each array's codecs, which counts where the arrays are small.
uint64_t otherBytesOfStore(const SourceFile& source, const FilePlan& plan) {
  std::vector<ArrayLayout> layouts;
  uint64_t keptBytes = 0;
  for (size_t i = 0; i < plan.items.size(); ++i) {
    const ItemPlan& item = plan.items[i];
    const SourceArray& array = source.arrays[i];
    if (item.spec == keptSpec) {
      keptBytes += item.promise.bytes;
    } else {
      layouts.push_back(recodingOf(source, array, item).layout());
    }
  }
  return std::max(source.writer->weigh(layouts, plan.withFilters), keptBytes) - keptBytes;
}

}  // namespace

FilePlan planFile(SourceFile& source, FilePlan asked, Crew& crew, const Effort& effort, Purpose purpose) {
  FilePlan::Total total{1, 1, source.contents->inputBytes};
  std::future<uint64_t> ofFile;
  if (source.format() != FileFormat::Zarr)
    ofFile =
        std::async(std::launch::async, [&] { return otherBytesOf(source, asked.withFilters, effort.stop); });
  asked.items = Planning(source, asked, crew, effort, purpose).run();
  total.bytes = total.otherBytes = ofFile.valid() ? ofFile.get() : otherBytesOfStore(source, asked);
  for (const ItemPlan& item : asked.items) {
    total.bytes += item.promise.bytes;
    total.intervalBytes += item.promise.intervalBytes;
  }
  asked.format = source.format();
  asked.total = total;
  return asked;
}

}  // namespace packscope

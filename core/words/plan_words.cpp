#include "core/words/plan_words.h"

#include "core/base/text.h"
#include "core/words/advice_words.h"

namespace packscope {
namespace {

std::string sizeOfFile(uint64_t bytes) { return formatBytes(static_cast<double>(bytes)); }

std::string changeText(uint64_t bytes, uint64_t before) {
  const double share = static_cast<double>(bytes) / static_cast<double>(before);
  if (share < 0.5) return formatNumber(1 / share, 2) + " times smaller";
  if (std::abs(share - 1) < 0.005) return "about the same";
  return fmt::format("{:.0f}% {}", 100 * std::abs(share - 1), share < 1 ? "less" : "more");
}

constexpr const char* tensorsReaders =
    "For tensor, readers need Packscope's Python package or its HDF5 filter.";

bool usesTensor(const ItemPlan& item) { return item.spec.find(ownCodec) != std::string::npos; }

}  // namespace

const ItemPlan* largestOf(const FilePlan& plan) {
  const auto largest =
      std::ranges::max_element(plan.items, {}, [](const ItemPlan& one) { return one.item.bytes; });
  return largest == plan.items.end() ? nullptr : &*largest;
}

std::string promiseText(uint64_t bytes, uint64_t intervalBytes) {
  if (intervalBytes == 0) return sizeOfFile(bytes);
  return fmt::format("{} ±{}%", sizeOfFile(bytes),
                     std::ceil(100 * static_cast<double>(intervalBytes) / static_cast<double>(bytes)));
}

std::string boundText(const ItemPlan& item) {
  if (item.errorBound == 0) return item.bound ? "exact" : "";
  const std::string& unit = item.item.meaning.unit;
  const std::string amount = fmt::format("{:.3g}{}{}", item.errorBound, unit.empty() ? "" : " ", unit);
  return item.bound->isPercent ? item.bound->text() + " = " + amount : amount;
}

std::string titleOfRead(const std::string& shape) {
  return shape == "maps" ? "a map" : shape == "series" ? "a series" : shape;
}

bool isWorthWriting(const FilePlan& plan) {
  const auto readsQuicker = [](const ItemPlan& item) {
    return !std::ranges::equal(item.promise.readSeconds, item.stored.readSeconds,
                               [](double then, double now) { return then > now / 1.5; });
  };
  return plan.total.bytes + plan.total.storedBytes / 100 < plan.total.storedBytes ||
         std::ranges::any_of(plan.items, readsQuicker);
}

std::string verdictOn(const FilePlan& plan) {
  const FilePlan::Total& total = plan.total;
  std::string text =
      fmt::format("{} becomes {}: {}.", sizeOfFile(total.storedBytes),
                  promiseText(total.bytes, total.intervalBytes), changeText(total.bytes, total.storedBytes));
  const ItemPlan* largest = largestOf(plan);
  for (size_t i = 0;
       largest && i < std::min(largest->promise.readSeconds.size(), largest->stored.readSeconds.size());
       ++i) {
    text += fmt::format("{} {} takes {} instead of {}{}", i ? "," : " In '" + largest->name + "',",
                        titleOfRead(plan.readShapes[i]), formatDuration(largest->promise.readSeconds[i]),
                        formatDuration(largest->stored.readSeconds[i]),
                        i + 1 < plan.readShapes.size() ? "" : ".");
  }
  if (total.measuredFiles < total.files)
    text += fmt::format(" That goes by {} of the {} files.", total.measuredFiles, formatCount(total.files));
  return isWorthWriting(plan) ? text : text + " Rewriting gains little.";
}

std::string costsOf(const FilePlan& plan, uint64_t volumeBytes) {
  const auto stored = static_cast<double>(plan.total.storedBytes);
  const double volume = volumeBytes ? static_cast<double>(volumeBytes) : 1e12;
  const double now = volume / 1e12 * plan.terms.pricePerTBMonth * plan.terms.months;
  return fmt::format("Keeping {} of such data for {:g} months costs {} now, and {} then.",
                     formatBytes(volume), plan.terms.months, formatMoney(now),
                     formatMoney(now * static_cast<double>(plan.total.bytes) / stored));
}

std::string lossOf(const FilePlan& plan) {
  const auto count =
      std::ranges::count_if(plan.items, [](const ItemPlan& item) { return item.errorBound > 0; });
  if (count == 0) return {};
  return fmt::format("It is lossy: {}.", counted(count, "array may move within its bound",
                                                 "arrays may move within their bounds"));
}

std::string readersOf(const FilePlan& plan) {
  const std::string library =
      plan.format == FileFormat::None ? "library" : fmt::format("{} library", titleOf(plan.format));
  if (std::ranges::any_of(plan.items, usesTensor)) return tensorsReaders;
  if (plan.withFilters) return "Readers may need a plug-in for these codecs.";
  double bytes = 0;
  double saved = 0;
  for (const ItemPlan& item : plan.items) {
    bytes += static_cast<double>(item.promise.bytes);
    saved += static_cast<double>(item.promise.bytes) -
             static_cast<double>(item.withFilters.value_or(item.promise).bytes);
  }
  const double share =
      saved / std::max(bytes, 1.0) *
      (1 - static_cast<double>(plan.total.otherBytes) / static_cast<double>(plan.total.bytes));
  if (share < 0.01) return fmt::format("A stock {} reads it, and plug-ins would gain less than 1%.", library);
  const auto after = static_cast<uint64_t>(static_cast<double>(plan.total.bytes) * (1 - share));
  return fmt::format("A stock {} reads it. With plug-ins it would be about {}: {}.", library,
                     sizeOfFile(after), changeText(after, plan.total.bytes));
}

std::string summaryOf(const std::vector<WrittenFile>& files) {
  FilePlan::Total total;
  uint64_t bytes = 0;
  size_t earlier = 0;
  bool isLossy = false;
  bool hasTensor = false;
  for (const WrittenFile& file : files) {
    if (!file.problem.empty()) continue;
    ++total.files;
    total.storedBytes += file.total.storedBytes;
    total.bytes += file.total.bytes;
    total.intervalBytes += file.total.intervalBytes;
    bytes += file.bytes;
    earlier += file.wasDoneBefore;
    for (const WrittenItem& item : file.items) {
      isLossy |= item.plan.errorBound > 0;
      hasTensor |= usesTensor(item.plan);
    }
  }
  if (total.files == 0) return "Nothing was written.";
  const std::string what =
      files[0].name.empty() ? files[0].output.string() : counted(total.files, "file", "files");
  return fmt::format(
      "Wrote {}{}: {} from {}, {}; the promise was {}. Every value was read back, and is {}.{}", what,
      earlier ? fmt::format(", {} of them earlier", formatCount(earlier)) : "", sizeOfFile(bytes),
      sizeOfFile(total.storedBytes), changeText(bytes, std::max<uint64_t>(total.storedBytes, 1)),
      promiseText(total.bytes, total.intervalBytes), isLossy ? "within its bound" : "the same",
      hasTensor ? fmt::format(" {}", tensorsReaders) : "");
}

}  // namespace packscope

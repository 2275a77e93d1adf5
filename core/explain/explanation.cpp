#include "core/explain/explanation.h"

#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "core/explain/item_findings.h"
#include "core/explain/tiling.h"
#include "core/os/parallel.h"
#include "core/reading/item_reader.h"

namespace packscope {
namespace {

constexpr Seconds untilFirstFindings{0.15};
constexpr uint64_t allSamplesBytes = 12 * MiB;
constexpr size_t explainingThreads = 4;

// What is known of one item so far.
struct ItemCase {
  size_t index;
  const FoundItem* item;
  // The first item of its type and shape. Reading all of them in that one's pieces lets their hashes agree.
  const FoundItem* layout = item;
  bool isSampled = false;
  std::optional<ValueTally> tally{};
  std::vector<Finding> findings{};
  std::optional<Tiling> tiling{};
  std::string problem{};

  bool isWhole() const { return tally && tally->bytes() == item->bytes; }
};

class Explainer {
 public:
  Explainer(const ExplainedItems& items, const ExplainSettings& settings)
      : items_(items), settings_(settings) {
    items.trace ? listCopies() : listItems();
    using Look = std::tuple<std::string, Dimensions, Dimensions, bool>;
    std::map<Look, const FoundItem*> layouts;
    for (ItemCase& one : cases_) {
      const FoundItem& item = *one.item;
      allBytes_ += item.bytes;
      one.problem = item.problem;
      if (item.bytes < leastJudgedBytes || !item.problem.empty()) continue;
      Dimensions written = item.written.empty() ? Dimensions() : item.storedChunk;
      for (const ChunkRun& run : item.written) written.insert(written.end(), {run.first, run.count});
      one.layout =
          layouts.try_emplace({item.type, item.grid(), written, item.isFortranOrder}, &item).first->second;
      largestFirst_.push_back(&one);
    }
    std::ranges::stable_sort(largestFirst_, std::greater(),
                             [](const ItemCase* one) { return one->item->bytes; });
  }

  Explanation run() {
    if (settings_.onEarly) {
      sampleAll(TimeSlot::ofNext(std::min(untilFirstFindings, settings_.time.left())));
      if (!isAllSampled()) settings_.onEarly(soFar(false));
    }
    sampleAll(settings_.time);
    listChecks();
    if (settings_.onEarly && !checks_.empty()) settings_.onEarly(soFar(false));
    const bool isChecked = checkAll();
    return soFar(isChecked && isAllSampled());
  }

 private:
  // The pass over all of an item. Threads share its pieces.
  struct Check {
    ItemCase* of;
    ValueTally start;
    ValueTally tally = start;
    std::vector<Box> pieces = piecesOf(*of->layout);
    std::atomic<size_t> next = 0;
    std::atomic<bool> isTiled = of->tiling.has_value();
  };

  void listItems() {
    for (const size_t index : items_.chosen) cases_.push_back({index, &items_.contents->items[index]});
  }

  void listCopies() {
    uint64_t offset = 0;
    for (const Message& message : items_.trace->messages) {
      const std::string name = fmt::format("transfer {}", copies_.size() + 1);
      copies_.push_back(
          {ListedItem::bytesAt(name, std::exchange(offset, offset + message.bytes), message.bytes), {}});
      cases_.push_back({cases_.size(), &copies_.back()});
    }
  }

  bool isOver(const TimeSlot& time) const {
    return time.hasPassed() || settings_.limits.stop.stop_requested();
  }
  bool isAllSampled() const { return std::ranges::all_of(largestFirst_, &ItemCase::isSampled); }

  // Calls `work` with each index below `count`, and the way to read the item that `caseAt` gives for it.
  void onThreads(size_t count, const std::function<ItemCase&(size_t)>& caseAt,
                 const std::function<void(size_t, const ItemSample::Read&)>& work) {
    std::atomic<size_t> next = 0;
    inParallel(std::min(count, explainingThreads), [&](size_t /*thread*/) {
      std::optional<ItemReader> reader;
      if (items_.contents) reader.emplace(*items_.contents, settings_.limits);
      for (size_t i = next++; i < count; i = next++) try {
          work(i, [&, &item = *caseAt(i).item](const Box& box, std::span<uint8_t> into) {
            reader ? reader->read(item, box, into) : items_.trace->read(item.offset + box.start[0], into);
          });
        } catch (const Error& failure) {
          const std::lock_guard lock(mutex_);
          if (!settings_.limits.stop.stop_requested()) caseAt(i).problem = failure.what();
        }
    });
  }

  ItemSample sampleOf(const ItemCase& one, const ItemSample::Read& read) const {
    const double share = static_cast<double>(one.item->bytes) / static_cast<double>(allBytes_);
    return {*one.layout, std::clamp(static_cast<uint64_t>(share * allSamplesBytes), 8 * KiB, 2 * MiB), read};
  }

  static uint64_t placeOf(const Box& box, const ItemCase& one) {
    return indexAt(box.start, one.item->grid());
  }

  // The largest is sampled however late it is.
  void sampleAll(const TimeSlot& time) {
    std::vector<ItemCase*> open = largestFirst_;
    std::erase_if(open, std::mem_fn(&ItemCase::isSampled));
    onThreads(
        open.size(), [&](size_t i) -> ItemCase& { return *open[i]; },
        [&](size_t i, const ItemSample::Read& read) {
          ItemCase& one = *open[i];
          if (&one != largestFirst_[0] && isOver(time)) return;
          one.isSampled = true;
          const ItemSample sample = sampleOf(one, read);
          ValueTally tally(*one.item, sample.bytes);
          for (const ItemSample::Window& window : sample.windows)
            tally.take(window.bytes, placeOf(window.box, one));
          one.findings = findingsOn(*one.item, sample, tally, read);
          if (tally.constant().empty()) one.tiling = Tiling::find(*one.item, sample, read);
          one.tally = std::move(tally);
        });
  }

  // For each case, the first with the same bytes so far, which may be itself. Constants are nobody's copy.
  std::vector<size_t> originals() const {
    std::map<std::tuple<const FoundItem*, uint64_t, uint64_t>, size_t> firsts;
    std::vector<size_t> found;
    for (const ItemCase& one : cases_) {
      const bool mayBeCopy =
          one.problem.empty() && one.tally && one.tally->hash() && one.tally->constant().empty();
      found.push_back(
          mayBeCopy ? firsts.try_emplace({one.layout, one.tally->bytes(), *one.tally->hash()}, found.size())
                          .first->second
                    : found.size());
    }
    return found;
  }

  void listChecks() {
    std::set<size_t> mayBeCopies;
    for (size_t i = 0; const size_t original : originals()) {
      if (original != i) mayBeCopies.insert({original, i});
      ++i;
    }
    for (ItemCase* one : largestFirst_) {
      if (!one->tally || one->isWhole()) continue;
      // What is constant only in its sample may yet be a copy.
      const ValueTally start = one->tally->forTheWhole(mayBeCopies.contains(one - cases_.data()) ||
                                                       !one->tally->constant().empty());
      if (start.isOpen() || one->tiling) checks_.emplace_back(new Check{one, start});
    }
  }

  void takePieces(Check& check, const ItemSample::Read& read) {
    ValueTally tally = check.start;
    std::vector<uint8_t> bytes;
    for (size_t i = 0; !isOver(settings_.time) && (i = check.next++) < check.pieces.size();) {
      bytes.resize(check.pieces[i].count() * check.of->item->gridUnitBytes());
      read(check.pieces[i], bytes);
      tally.take(bytes, placeOf(check.pieces[i], *check.of));
      if (check.isTiled && !check.of->tiling->holdsIn(check.pieces[i], bytes, read)) check.isTiled = false;
      if (!tally.isOpen() && !check.isTiled) check.next = check.pieces.size();
    }
    const std::lock_guard lock(mutex_);
    check.tally.add(tally);
  }

  // Returns whether there was time for all.
  bool checkAll() {
    std::vector<Check*> turns;
    for (const auto& check : checks_)
      turns.insert(turns.end(),
                   check->pieces.size() < 16 || check->of->item->isDecodedWhole() ? 1 : explainingThreads,
                   check.get());
    onThreads(
        turns.size(), [&](size_t i) -> ItemCase& { return *turns[i]->of; },
        [&](size_t i, const ItemSample::Read& read) { takePieces(*turns[i], read); });
    bool isAllChecked = true;
    for (const auto& check : checks_) {
      std::optional<ValueTally>& tally = check->of->tally;
      if (!check->isTiled) check->of->tiling.reset();
      if ((check->tally.isOpen() || check->isTiled) && check->tally.bytes() < check->of->item->bytes) {
        tally->dropClaimsRefutedBy(check->tally);
        isAllChecked &= !check->of->problem.empty();
      } else {
        tally = check->tally;
      }
    }
    onThreads(
        checks_.size(), [&](size_t i) -> ItemCase& { return *checks_[i]->of; },
        [&](size_t i, const ItemSample::Read& read) {
          ItemCase& one = *checks_[i]->of;
          one.findings = findingsOn(*one.item, sampleOf(one, read), *one.tally, read);
        });
    return isAllChecked;
  }

  // Two names for the same place in a file take its bytes once.
  static bool isAlias(const FoundItem& one, const FoundItem& other) {
    return one.where == ListedItem::Where::InFile && other.where == one.where && !one.crop &&
           one.origin == other.origin && one.offset == other.offset;
  }

  Explanation soFar(bool isComplete) const {
    const bool isPart = items_.trace ? items_.trace->isSample() : items_.contents->isPartial;
    Explanation all{.items = cases_.size(), .isOfTrace = items_.trace != nullptr, .isComplete = isComplete};
    std::vector<Finding> findings;
    for (size_t i = 0; const size_t first : originals()) {
      const ItemCase& one = cases_[i];
      const ItemCase& original = cases_[first];
      const size_t before = findings.size();
      all.storedBytes += one.item->storedBytes;
      if (!one.problem.empty()) {
        all.problems.push_back(fmt::format("'{}': {}", one.item->name, one.problem));
      } else if (first == i) {
        std::vector<Finding> own = one.findings;
        if (one.tiling) one.tiling->addTo(own, *one.item, one.tally->bytes());
        std::ranges::move(own, std::back_inserter(findings));
      } else if (!isAlias(*one.item, *original.item)) {
        Finding& copy = findings.emplace_back(findingOn(*one.item, one.tally->bytes()));
        copy.what = Finding::Duplicate{original.item->name};
        copy.savingBytes = one.item->storedBytes;
      }
      for (Finding& finding : std::span(findings).subspan(before)) {
        finding.item = one.index;
        finding.restsOnSample |= isPart;
      }
      ++i;
    }
    all.groups = groupFindings(std::move(findings), allBytes_);
    return all;
  }

  const ExplainedItems& items_;
  const ExplainSettings& settings_;
  std::deque<FoundItem> copies_;
  std::vector<ItemCase> cases_;
  std::vector<ItemCase*> largestFirst_;  // Those that are judged.
  std::vector<std::unique_ptr<Check>> checks_;
  uint64_t allBytes_ = 0;
  std::mutex mutex_;
};

}  // namespace

std::optional<ExplainedItems> ExplainedItems::of(const DatasetPtr& dataset) {
  if (!dataset || !dataset->hasBytes()) return std::nullopt;
  if (dataset->isTrace()) return ExplainedItems{nullptr, {}, dataset};
  if (!dataset->contents) return std::nullopt;
  ExplainedItems items{dataset->contents, {}};
  for (const DatasetItem& item : dataset->items) items.chosen.push_back(item.index);
  return items;
}

uint64_t Explanation::losslessSavingBytes() const {
  uint64_t bytes = 0;
  for (const FindingGroup& group : groups) bytes += group.isLossy() ? 0 : group.savingBytes();
  return bytes;
}

Explanation explain(const ExplainedItems& items, const ExplainSettings& settings) {
  return Explainer(items, settings).run();
}

}  // namespace packscope

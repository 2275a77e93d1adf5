#include "core/rewriting/array_search.h"

#include <fmt/ranges.h>

#include <numeric>

#include "core/base/hash.h"
#include "core/datasets/chunk_shapes.h"
#include "core/results/row_key.h"
#include "core/rewriting/pieces.h"

namespace packscope {
namespace {

// A tenth more bytes are worth it for reads that are twice as quick.
constexpr double weightOfReads = 0.14;
// Getting to the file takes about so long anyway.
constexpr double unnoticedSeconds = 1e-3;
// Writing ten times as long has to save 2%.
constexpr double weightOfWriting = 0.009;
// Reading, checking and writing, whatever the codec.
constexpr double secondsToRewriteAByte = 1 / 500e6;

bool isAtLeastAsGood(const Prospect& one, const Prospect& other) {
  return one.bytes <= other.bytes &&
         std::ranges::equal(one.readSeconds, other.readSeconds, std::less_equal());
}

}  // namespace

ArraySearch::ArraySearch(const SourceFile& source, SourceArray& array, const FilePlan& asked, ItemPlan given,
                         bool needsTimes)
    : source_(source), array_(array), asked_(asked), plan_(std::move(given)) {
  DatasetItem unscaled = array.item;
  unscaled.meaning.scale = 1;
  plan_.name = found_.name;
  plan_.item = array.item;
  plan_.canBeLossy = isFloat(elementOfType(found_.type));
  if (plan_.bound.value_or(ErrorBound()) && !plan_.canBeLossy)
    throw UsageError("'{}' is {}, and only floats take an error bound", plan_.name, found_.type);
  if (!plan_.bound) plan_.bound = asked.bound.askedOf(unscaled);
  for (const Storable& usual : usualStorables(source.dialect, array_, false)) {
    if (usual.isStock || asked.withFilters) plan_.offeredSpecs.push_back(usual.spec);
  }
  if (canBeKept()) plan_.offeredSpecs.emplace_back(keptSpec);
  isSettled_ = plan_.measuredAs == hashOfChoices() &&
               (!needsTimes || plan_.promise.readSeconds.size() == reads_.size());
  if (!isSettled_ || plan_.stored.bytes == 0) describeStored();
}

uint64_t ArraySearch::hashOfChoices() const {
  const FileStamp stamp = source_.stamp.value_or(FileStamp());
  return xxh3(fmt::format("{} {} {} {} {} {} {} {} {} {} {}", PACKSCOPE_VERSION, stamp.bytes,
                          stamp.modifiedSeconds, stamp.modifiedNanoseconds, titleOf(source_.dialect),
                          asked_.withFilters, plan_.name, plan_.spec, shapeText(plan_.chunk),
                          plan_.bound->text(), fmt::join(asked_.readShapes, ",")));
}

void ArraySearch::describeStored() {
  const bool hasIndex = !found_.storedChunk.empty() && source_.format() != FileFormat::Zarr;
  const uint64_t index =
      hasIndex ? chunkIndexBytes(found_.dimensions.size(), DataCells(found_, found_.storedChunk).count()) : 0;
  plan_.stored = {found_.storedAs.substr(0, found_.storedAs.find(" in chunks")), found_.storedChunk,
                  found_.storedBytes + index};
}

bool ArraySearch::canBeKept() const {
  return array_.written.canBeKept && (array_.written.isStock || asked_.withFilters);
}

void ArraySearch::listChoices(bool seeksGain) {
  DatasetItem named = array_.item;
  named.meaning.role = Meaning::Role::Values;  // Its bound is its own by now.
  plan_.errorBound = plan_.bound->forItem(named);
  if (isSettled_) return;
  plan_.trade.clear();
  plan_.withFilters.reset();
  const bool wantsKept = plan_.spec == keptSpec;
  if (wantsKept) plan_.spec.clear();
  listCodecs(seeksGain);
  const bool keepsChunks = plan_.chunk.empty() || plan_.chunk == found_.storedChunk;
  if (wantsKept && canBeKept() && keepsChunks && plan_.errorBound == 0) {
    if (reads_.empty()) return keep();
    plan_.spec = keptSpec;  // It is still measured, for the time of its reads.
  }
  listChunks(seeksGain);
}

void ArraySearch::listCodecs(bool seeksGain) {
  const std::vector<std::string> named = plan_.spec.empty() ? specsIn(asked_.specs) : std::vector{plan_.spec};
  isCodecFree_ = named.empty();
  if (isCodecFree_) codecs_ = usualStorables(source_.dialect, array_, plan_.errorBound > 0);
  for (const std::string& spec : named)
    codecs_.push_back(storableAs(spec, source_.dialect, array_, plan_.errorBound > 0));
  if (asked_.withFilters) return;
  std::stable_partition(codecs_.begin(), codecs_.end(), std::mem_fn(&Storable::isStock));
  if (!codecs_[0].isStock) {
    throw UsageError(
        "a stock {} library cannot read {}; --with-filters allows what readers need a plug-in for",
        titleOf(source_.dialect), named[0]);
  }
  std::erase_if(codecs_, [](const Storable& one) { return !one.isStock; });
  if (!seeksGain) return;
  std::ranges::copy_if(usualStorables(source_.dialect, array_, plan_.errorBound > 0),
                       std::back_inserter(codecs_), std::not_fn(&Storable::isStock));
}

void ArraySearch::listChunks(bool seeksGain) {
  const Dimensions& stored = found_.storedChunk;
  const auto cutBy = [&](const Dimensions& shape, uint64_t bytes) {
    return chunkOnGrid(found_, {.chunkShape = shape, .writtenAs = source_.format(), .mostChunkBytes = bytes});
  };
  const Dimensions& shape = plan_.spec == keptSpec && !stored.empty() ? stored
                            : plan_.chunk.empty()                     ? asked_.chunk
                                                                      : plan_.chunk;
  isChunkGiven_ = !shape.empty() || asked_.chunkBytes;
  if (isChunkGiven_)
    chunks_ = {!stored.empty() && shape == stored ? stored : cutBy(shape, asked_.chunkBytes)};
  // Advice shows the trade beside a given shape too.
  if (!reads_.empty() && (seeksGain || !isChunkGiven_)) {
    std::ranges::copy(chunksForReads(found_, reads_, {source_.dialect, 1 / 500e6, 0.5}),
                      std::back_inserter(chunks_));
    if (!stored.empty()) chunks_.push_back(stored);
    chunks_ = distinct(chunks_, std::identity());
  } else if (!isChunkGiven_) {
    // Someone may have chosen the stored ones, unless they are so small that only a library would.
    chunks_ = {cutBy({}, 0)};
    const uint64_t bytes = arrayBytes(chunks_[0], found_.elementBytes);
    if (bytes < 16 * KiB && bytes < found_.bytes) {
      const Dimensions joined = joinedCells(found_.dimensions, stored, 256 * KiB / found_.elementBytes);
      chunks_.push_back(cellsAcross(found_.dimensions, cellsAcross(found_.dimensions, joined)));
    }
  }
  const DataCells first(found_, chunks_[0]);
  if (first.bytesOfCell() > largestStoredChunk) {
    throw UsageError("a chunk of {} of '{}' would pass the limit of {}", shapeText(chunks_[0]), plan_.name,
                     formatExactSize(largestStoredChunk));
  }
  if (chunks_[0] != stored && first.count() > mostMessages) {
    throw UsageError("chunks of {} would cut '{}' into more than the limit of {}", shapeText(chunks_[0]),
                     plan_.name, formatCount(mostMessages));
  }
}

std::vector<Recoding> ArraySearch::codecsToTry() const {
  std::vector<Recoding> all;
  if (isSettled_ || (codecs_.size() == 1 && (reads_.empty() || chunks_.size() > 1))) return all;
  for (const Storable& codec : codecs_) all.push_back({&array_, codec, chunks_[0], plan_.errorBound});
  return all;
}

std::vector<Recoding> ArraySearch::chunksToTry() const {
  std::vector<Recoding> all;
  if (isSettled_ || chunks_.size() == 1) return all;
  for (const Dimensions& chunk : chunks_) all.push_back({&array_, codecs_[0], chunk, plan_.errorBound});
  return all;
}

double ArraySearch::costOf(double bytes, const ChunksEstimate& times) const {
  const StorageTerms& terms = asked_.terms;
  const double money =
      bytes / 1e12 * terms.pricePerTBMonth * terms.months +
      (times.encodeSeconds + terms.reads * times.decodeSeconds) * terms.pricePerCoreHour / 3600;
  const double leastSeconds = static_cast<double>(found_.bytes) * secondsToRewriteAByte;
  return money * std::pow(times.encodeSeconds + leastSeconds, weightOfWriting);
}

Prospect ArraySearch::prospectOf(const Recoding& recoding, const ChunksEstimate& estimate) const {
  const DataCells chunks(found_, recoding.chunk);
  const double bytes = static_cast<double>(chunks.count()) * static_cast<double>(chunks.bytesOfCell());
  return {recoding.storable.spec,
          recoding.chunk,
          std::llround(estimate.bytes) + source_.framingOf(array_, chunks.count()),
          static_cast<uint64_t>(estimate.intervalBytes),
          readSecondsOf(found_, reads_, recoding.chunk,
                        {source_.dialect, estimate.decodeSeconds / bytes, estimate.bytes / bytes}),
          estimate.encodeSeconds};
}

void ArraySearch::chooseCodec(const std::vector<ChunksEstimate>& estimates) {
  size_t best = 0;
  size_t bestOfAll = 0;
  const auto costAt = [&](size_t i) { return costOf(estimates[i].bytes, estimates[i]); };
  for (size_t i = 1; i < estimates.size(); ++i) {
    if (costAt(i) < costAt(bestOfAll)) bestOfAll = i;
    if (costAt(i) < costAt(best) && (codecs_[i].isStock || asked_.withFilters)) best = i;
  }
  pluginShare_ = estimates[bestOfAll].bytes / estimates[best].bytes;
  if (pluginShare_ < 0.99) plan_.withFilters = {codecs_[bestOfAll].spec};
  times_ = estimates[best];
  std::swap(codecs_[0], codecs_[best]);
}

void ArraySearch::chooseChunk(const std::vector<ChunksEstimate>& estimates) {
  const std::vector<Recoding> tried = chunksToTry();
  std::vector<Prospect> all;
  std::vector<double> scores;
  for (size_t i = 0; i < estimates.size(); ++i) {
    const Prospect& one = all.emplace_back(prospectOf(tried[i], estimates[i]));
    const double seconds = std::reduce(one.readSeconds.begin(), one.readSeconds.end(), unnoticedSeconds);
    const double favour = one.chunk == found_.storedChunk ? 0.97 : 1;
    scores.push_back(static_cast<double>(one.bytes) * std::pow(seconds, weightOfReads) * favour);
  }
  const size_t best = isChunkGiven_ ? 0 : std::ranges::min_element(scores) - scores.begin();
  for (const Prospect& one : all) {
    const auto beatsIt = [&](const Prospect& other) {
      return isAtLeastAsGood(other, one) && !isAtLeastAsGood(one, other);
    };
    if (!reads_.empty() && (&one == &all[best] || std::ranges::none_of(all, beatsIt)))
      plan_.trade.push_back(one);
  }
  std::ranges::sort(plan_.trade, {}, &Prospect::readSeconds);
  times_ = estimates[best];
  std::swap(chunks_[0], chunks_[best]);
}

double ArraySearch::secondsToMeasureAll() const {
  const auto bytes = static_cast<double>(found_.bytes);
  return bytes * secondsToRewriteAByte + (times_ ? times_->encodeSeconds : bytes / 80e6);
}

void ArraySearch::promise(double bytes, double intervalBytes) {
  ChunksEstimate estimate = times_.value_or(ChunksEstimate());
  estimate.bytes = bytes;
  // All of the values may have a wider range, or a narrower one, and rounding may then keep a bit more or
  // less.
  const bool mayRoundOtherwise = plan_.errorBound > 0 && plan_.bound->isPercent && !array_.hasWholeSpread;
  const uint64_t values = found_.bytes / found_.elementBytes;
  estimate.intervalBytes =
      intervalBytes + (mayRoundOtherwise ? std::min(static_cast<double>(values) / 8, bytes / 2) : 0);
  const Prospect promised = plan_.promise = prospectOf(chosen(), estimate);
  const auto own = std::ranges::find(plan_.trade, promised.chunk, &Prospect::chunk);
  const double correction =
      own == plan_.trade.end() ? 1 : static_cast<double>(promised.bytes) / static_cast<double>(own->bytes);
  for (Prospect& one : plan_.trade) one.bytes = std::llround(static_cast<double>(one.bytes) * correction);
  if (own != plan_.trade.end()) *own = promised;
  if (plan_.withFilters) {
    plan_.withFilters->chunk = promised.chunk;
    plan_.withFilters->bytes = promised.bytes - std::llround(bytes * (1 - pluginShare_));
  }

  // Our readers inflate with libdeflate, which is about twice as quick as the zlib that others have.
  ChunksEstimate kept{.decodeSeconds = estimate.storedDecodeSeconds};
  if (plan_.stored.spec.starts_with("raw")) kept.decodeSeconds = 0;
  const auto has = [](const Prospect& one, const char* word) {
    return one.spec.find(word) != std::string::npos;
  };
  if (has(plan_.stored, "deflate") || has(plan_.stored, "zlib") || has(plan_.stored, "gzip")) {
    const bool isAlike =
        has(promised, "zlib") && has(promised, "shuffle") == has(plan_.stored, "shuffle") && !isLossy();
    kept.decodeSeconds = isAlike ? estimate.decodeSeconds : 2 * kept.decodeSeconds;
  }
  const auto raw = static_cast<double>(found_.bytes);
  plan_.stored.readSeconds = readSecondsOf(
      found_, reads_, found_.storedChunk,
      {source_.dialect, kept.decodeSeconds / raw, static_cast<double>(found_.storedBytes) / raw});

  const bool isChunkFree = plan_.chunk.empty() && asked_.chunkText().empty() && reads_.empty();
  const bool mayKeep = isCodecFree_ && canBeKept() && plan_.errorBound == 0 &&
                       (isChunkFree || promised.chunk == found_.storedChunk);
  if (plan_.spec == keptSpec || (mayKeep && costOf(static_cast<double>(plan_.stored.bytes), kept) <=
                                                costOf(static_cast<double>(promised.bytes), estimate)))
    return keep();
  plan_.spec = promised.spec;
  plan_.chunk = promised.chunk;
  plan_.measuredAs = hashOfChoices();
}

void ArraySearch::keep() {
  plan_.promise = plan_.stored;
  plan_.spec = plan_.promise.spec = keptSpec;
  plan_.chunk = found_.storedChunk;
  if (plan_.withFilters && plan_.withFilters->bytes >= plan_.promise.bytes) plan_.withFilters.reset();
  plan_.measuredAs = hashOfChoices();
  isSettled_ = true;
}

}  // namespace packscope

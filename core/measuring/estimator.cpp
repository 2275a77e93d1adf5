#include "core/measuring/estimator.h"

#include <algorithm>
#include <cmath>

#include "core/datasets/excerpt.h"

namespace packscope {
namespace {

// They are kept for as long as the bytes are.
std::shared_ptr<const Repeats> repeatsIn(const Dataset& dataset) {
  struct Known {
    std::weak_ptr<const SharedBytes> copy;
    std::shared_future<std::shared_ptr<const Repeats>> repeats;
  };
  static std::mutex mutex;
  static std::map<uint64_t, Known> byHash;
  std::unique_lock lock(mutex);
  if (!byHash.contains(dataset.hash)) {
    std::erase_if(byHash, [](const auto& known) { return known.second.copy.expired(); });
    byHash[dataset.hash] = {dataset.copy, std::async(std::launch::deferred, [&] {
                              return std::make_shared<const Repeats>(dataset);
                            })};
  }
  const auto repeats = byHash[dataset.hash].repeats;
  lock.unlock();
  return repeats.get();
}

// On a logarithmic scale, how the whole's size per byte differs from the excerpt's.
struct Correction {
  double shift;
  double error;
};

// The size of the chunk that a byte lies in, on average.
double meanChunkOf(const Dataset& dataset, uint64_t chunkBytes) {
  double squares = 0;
  for (const Message& message : dataset.messages)
    squares += static_cast<double>(message.bytes) *
               static_cast<double>(chunkBytes ? std::min(chunkBytes, message.bytes) : message.bytes);
  return squares / static_cast<double>(dataset.measuredBytes);
}

// What the whole repeats and the excerpt does not, by two guesses. The codec's own `share` damps the first,
// since much of what it writes is no matter of repeats.
Correction correctionForRepeats(const Repeats::Size& whole, const Repeats::Size& seen, double share) {
  const auto guess = [&](double Repeats::Size::*size, double damping, double power) {
    const double rest = damping * share / seen.uncopied;
    return std::log(whole.uncopied / seen.uncopied) +
           power * std::log((whole.*size / whole.uncopied + rest) / (seen.*size / seen.uncopied + rest));
  };
  const double cautious = guess(&Repeats::Size::cautious, 0.84, 1.5);
  const double noise = 1.4 * std::hypot(whole.noise, seen.noise);
  return {std::pow(cautious, 3) / (cautious * cautious + noise * noise + 1e-12),
          1.15 * std::abs(guess(&Repeats::Size::hopeful, 0.1, 1) - cautious) +
              std::min(std::hypot(whole.copiesNoise, seen.copiesNoise), 1.0)};
}

// The factors are fitted to what estimate_benchmark measures.
Correction correctionFor(const RowKey& key, const Estimator::Excerpt& excerpt, const Row& onExcerpt,
                         uint64_t windowBytes) {
  const Dataset& part = *excerpt.dataset;
  const double share =
      static_cast<double>(onExcerpt.compressedBytes) / static_cast<double>(part.measuredBytes);
  const double gain = std::clamp(-std::log(share), 0.0, 1.0);
  const std::shared_ptr<const Repeats> repeats = repeatsIn(*key.dataset);
  const uint64_t pieces = piecesInExcerpt(part.measuredBytes);
  const auto within = [&](uint64_t window) {
    const Repeats::Size whole =
        repeats->sizeOf(key.dataset->messages, key.chunkBytes, window, key.isSequential(), pieces);
    Correction found = correctionForRepeats(
        whole, excerpt.repeats.sizeOf(part.messages, 0, window, key.isSequential(), pieces), share);
    found.error += 0.7 * whole.unevenness;
    return found;
  };
  Correction correction = within(windowBytes ? windowBytes : 128 * KiB);
  if (!windowBytes) {
    const Correction far = within(UINT64_MAX);
    correction.error = std::max(correction.error, std::abs(far.shift - correction.shift) + far.error);
  }

  // A codec learns as it goes, and has less to learn from in a shorter chunk.
  const auto smallness = [](uint64_t bytes) {
    return std::pow(static_cast<double>(bytes) / (32 * KiB), -0.25);
  };
  const double unseen = smallness(part.measuredBytes) - smallness(key.dataset->measuredBytes);
  const bool modelsValues = !key.spec.codec->gainsFromFilters() && part.messages[0].shape.element;
  if (key.isSequential() || excerpt.cutsChunks)
    correction.shift -= (modelsValues ? 0.1 : 0.17) * std::min(gain, 0.75) * unseen;
  correction.error += 0.02 + (0.2 + (modelsValues ? 0.3 * gain : 0)) * unseen;
  correction.error += key.dataset->previewError;
  // The crude codec knows nothing of these.
  if (key.isLossy() || key.spec.steps.dictionaryBytes || key.spec.steps.usesEarlier)
    correction.error += (0.04 + 0.1 * unseen) * std::max(-std::log(share), 0.2);
  return correction;
}

}  // namespace

Estimator::ExcerptPtr Estimator::excerptFor(const RowKey& key, uint64_t bytes) {
  constexpr uint64_t mostKeptBytes = 128 * MiB;
  std::unique_lock lock(mutex_);
  const auto wanted = std::tuple(key.dataset, key.chunkBytes, bytes);
  if (!excerpts_.contains(wanted)) {
    if ((keptBytes_ += bytes) > mostKeptBytes) {
      excerpts_.clear();
      keptBytes_ = bytes;
    }
    excerpts_[wanted] = std::async(std::launch::deferred, [key, bytes] {
      const auto part = std::make_shared<const Dataset>(excerptOf(*key.dataset, key.chunkBytes, bytes));
      return std::make_shared<const Excerpt>(Excerpt{
          part, Repeats(*part), meanChunkOf(*part, 0) < meanChunkOf(*key.dataset, key.chunkBytes) / 2});
    });
  }
  const auto excerpt = excerpts_[wanted];
  lock.unlock();
  return excerpt.get();
}

Row Estimator::estimateFrom(const RowKey& key, const Excerpt& excerpt, Outcome outcome) {
  const uint64_t windowBytes = outcome.windowBytes;
  Row seen{key.with(excerpt.dataset)};
  seen.record(std::move(outcome));
  const double scale =
      static_cast<double>(key.dataset->measuredBytes) / static_cast<double>(excerpt.dataset->measuredBytes);
  const auto [shift, error] =
      key.spec.isPlainCopy() ? Correction() : correctionFor(key, excerpt, seen, windowBytes);
  Row row{key, Status::Estimated, seen.problem};
  row.compressedBytes = std::max<uint64_t>(
      std::llround(static_cast<double>(seen.compressedBytes) * scale * std::exp(shift)), 1);
  row.sizeInterval = std::expm1(error);
  row.excerptBytes = excerpt.dataset->measuredBytes;
  row.survey = {seen.survey.compress * scale, seen.survey.decompress * scale};
  row.surveyedAt = seen.surveyedAt;
  row.contextsAtOnce = seen.contextsAtOnce;
  row.setup = seen.setup;
  row.distortion = seen.distortion;
  row.worst = seen.worst;
  return row;
}

}  // namespace packscope

#include "core/worker/training.h"

#include <zdict.h>

#include <algorithm>

#include "codecs/filters/filters.h"
#include "core/base/text.h"
#include "core/os/memory.h"
#include "core/os/scheduling.h"
#include "core/os/shared_library.h"
#include "core/worker/coder.h"
#include "core/worker/error_bound_checker.h"

namespace packscope {
namespace {

class Trainer {
 public:
  Trainer(const Job& job, const FilePlace& data, std::filesystem::path zstd)
      : zstd_(std::move(zstd)),
        codec_(loadCodecFor(job.coder)),
        filter_(findFilter(job.coder.steps.filter)),
        dictionaryBytes_(std::min(job.coder.steps.dictionaryBytes, codec_.max_dictionary)),
        rounds_(job.coder.steps.rounds),
        data_(Mapping::readOnly(data, job.dataBytes())),
        checker_(job, data_.bytes()),
        chunks_(cutIntoChunks(checker_.messages(), job.chunkBytes)) {}

  std::vector<uint8_t> trainWithout(std::optional<size_t> half) const {
    // As zstd advises: about a hundred times the dictionary, and of a long message only its start.
    constexpr uint64_t longestSample = 128 * KiB;
    constexpr size_t plentyOfSamples = 256;
    // The trainer takes its samples for a random draw: it learns from the first and tests on the last.
    std::vector<std::pair<uint64_t, size_t>> draw;
    for (size_t i = 0; i < chunks_.size(); ++i) {
      if (Dictionaries::halfOf(i) != half) draw.emplace_back(Dictionaries::lotOf(i), i);
    }
    std::ranges::sort(draw);

    std::vector<uint8_t> samples;
    std::vector<size_t> sizes;
    std::vector<uint8_t> rounded(longestSample);
    for (const auto& [lot, i] : draw) {
      if (samples.size() >= 100 * dictionaryBytes_ && sizes.size() >= plentyOfSamples) break;
      const Shape& shape = chunks_[i].message->shape;
      auto sample = data_.bytes().subspan(chunks_[i].offset, std::min(chunks_[i].bytes, longestSample));
      if (rounds_ && shape.errorBound() > 0) {
        filters::roundFloats(shape, sample.data(), sample.size(), rounded.data());
        sample = std::span(rounded).first(sample.size());
      }
      samples.insert(samples.end(), sample.begin(), sample.end());
      sizes.push_back(sample.size());
      if (filter_)
        filter_->forward(filter_->widthFor(shape), sample.data(), sample.size(),
                         &*(samples.end() - sample.size()));
    }

    std::vector<uint8_t> dictionary(dictionaryBytes_);
    const size_t size = fromZstd<decltype(ZDICT_trainFromBuffer)>("ZDICT_trainFromBuffer")(
        dictionary.data(), dictionary.size(), samples.data(), sizes.data(), sizes.size());
    if (size > dictionary.size()) {
      throw UnsupportedInput(
          "no dictionary can be trained on {}; it takes many small ones, such as lines or 4 KiB chunks",
          counted(chunks_.size(), "message", "messages"));
    }
    dictionary.resize(size);
    if (codec_.flags & PACKSCOPE_ZSTD_DICTIONARY) return dictionary;
    const size_t header =
        fromZstd<size_t(const void*, size_t)>("ZDICT_getDictHeaderSize")(dictionary.data(), size);
    return {dictionary.begin() + std::min(header, size), dictionary.end()};
  }

 private:
  template <class Function>
  Function* fromZstd(const char* name) const {
    return reinterpret_cast<Function*>(loadSymbol(zstd_, name));
  }

  std::filesystem::path zstd_;
  packscope_codec codec_;
  std::optional<Filter> filter_;
  uint64_t dictionaryBytes_;
  bool rounds_;
  Mapping data_;
  ErrorBoundChecker checker_;
  std::vector<Chunk> chunks_;
};

}  // namespace

Dictionaries trainOnHalves(const Job& job, const FilePlace& data, const std::filesystem::path& zstd) {
  const Trainer trainer(job, data, zstd);
  const Seconds start = threadTime();
  return {{trainer.trainWithout(0), trainer.trainWithout(1)}, (threadTime() - start).count() / 2};
}

std::vector<uint8_t> trainOnAll(const Job& job, const FilePlace& data, const std::filesystem::path& zstd) {
  return Trainer(job, data, zstd).trainWithout(std::nullopt);
}

}  // namespace packscope

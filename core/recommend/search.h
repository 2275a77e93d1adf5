#pragma once

#include "core/measuring/engine.h"
#include "core/recommend/recommendation.h"

namespace packscope {

struct SearchRequest {
  DatasetPtr dataset;
  Catalog catalog;
  Question question;
  Seconds budget{10};
  EngineSettings engine{};                     // For its time limit and workers.
  std::vector<Spec> specs{};                   // In place of all codecs.
  std::optional<uint64_t> chunkBytes{};        // In place of searching for it.
  std::shared_ptr<const Workload> workload{};  // In place of the dataset's own, at that chunk size.
  std::vector<ErrorBound> bounds{};            // Only with one is a lossy row considered.
  std::vector<Row> known{};                    // What has been measured of the dataset already.
  std::function<void(const Row&)> onRow{};     // On the search's threads, one at a time.
};

// A search that has ended, as a run keeps it.
struct SearchRecord {
  SearchRequest request;  // Only its dataset, question, budget and bounds are kept.
  Findings findings;

  SearchRecord with(const DatasetPtr& same) const;
  // Whether it was not made for just this question and these bounds. The volume only scales the costs.
  bool isForOtherFigures(Question question, const std::vector<ErrorBound>& bounds) const;
};

// Searches codec, level, filter and chunk size: bounds first, then estimates, then the finalists in
// full. It passes its budget only to measure one finalist, and the winner on more of a sampled file. After a
// stop it returns what it has. It throws an Error if the data's machine is lost.
Recommendation recommend(const SearchRequest& request,
                         const std::function<void(const Progress&)>& onProgress = {},
                         const std::stop_token& stop = {});

}  // namespace packscope

#pragma once

#include "core/recommend/trials.h"

namespace packscope {

// The first half of a search: many configurations on a small sample.
class Screening {
 public:
  explicit Screening(Trials& trials);

  // On little data the finalists leave time for the slowest codecs. Returns whether any came through.
  bool goOnUntil(double share);

  // About a dozen of the best, and the best on slower and faster links, which mark where the answer ends. The
  // most promising come first.
  std::vector<Row> finalists() const;
  // One pass over all the data, going by a row on the sample.
  Seconds timeToMeasure(const Row& row) const;
  const std::vector<Spec>& plainRanking() const { return plainRanking_; }

  void reportTo(Findings& found) const;

 private:
  struct Scored {
    Row row;
    double seconds;
    double shortfall;  // Against the requirements.

    // A sample is too rough to rule out one that misses by little.
    std::pair<double, double> rank() const { return {shortfall < 1.3 ? 0 : shortfall, seconds}; }
  };

  void screenCodecs();
  void timeStoredMethod();
  void screenFilters();
  void dropThoseThatOnlyStore();
  void screenLeadersAgain();
  void screen(double share, const std::vector<RowKey>& keys);
  void add(std::vector<Row> rows);
  size_t finalistCount() const { return request_.specs.empty() ? 12 : 32; }

  Trials& trials_;
  const SearchRequest& request_;
  DatasetPtr sample_;
  Workload thinned_;
  std::set<RowKey> tried_;
  std::vector<Scored> screened_;  // By rank.
  std::vector<Spec> plainRanking_;
  std::optional<Findings::StoredDecoding> storedDecoding_;
};

}  // namespace packscope

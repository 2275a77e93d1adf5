#pragma once

#include "core/recommend/trials.h"

namespace packscope {

// The first half of a search: estimates for many configurations.
class Screening {
 public:
  explicit Screening(Trials& trials);

  // On little data the finalists leave time for the slowest codecs. Returns whether any came through.
  bool goOnUntil(double share);

  // About a dozen of the best, and the best on slower and faster links, which mark where the answer ends. The
  // most promising come first.
  std::vector<Row> finalists() const;
  // Estimates these in a third of the time until `share`. Returns those with exact sizes, and the best others
  // that the rest of the time can bring there.
  std::vector<RowKey> bestOf(double share, const std::vector<RowKey>& keys);
  const std::vector<Spec>& plainRanking() const { return plainRanking_; }

  void reportTo(Findings& found) const;

 private:
  struct Scored {
    Row row;
    double seconds;
    double shortfall;  // Against the requirements.

    // An estimate is too rough to rule out one that misses by little.
    std::pair<double, double> rank() const { return {shortfall < 1.3 ? 0 : shortfall, seconds}; }
  };

  void screenCodecs();
  void timeStoredMethod();
  void screenFilters();
  void dropThoseThatOnlyStore();
  void screenLeadersAgain();
  void screen(double share, const std::vector<RowKey>& keys);
  Scored scored(Row row) const;
  void add(std::vector<Row> rows);
  size_t finalistCount() const { return request_.specs.empty() ? 12 : 32; }

  Trials& trials_;
  const SearchRequest& request_;
  Workload thinned_;
  std::set<RowKey> tried_;
  std::vector<Scored> screened_;  // By rank.
  std::vector<Spec> plainRanking_;
  std::optional<Findings::StoredDecoding> storedDecoding_;
};

// What it still takes to give the row its exact size.
Seconds timeToMeasure(const Row& row);

}  // namespace packscope

// Holds a 10 s search against an exhaustive one, on five links:  recommend_benchmark [INPUT...]
//
// The exhaustive search measures every candidate with every filter on the whole dataset, and the 20
// best for each link at every chunk size. It leaves out only a codec, and its higher levels, whose
// measured compression alone takes longer than the best whole transfer so far on the slowest link.
#include <algorithm>
#include <map>

#include "core/codecs/filter.h"
#include "core/datasets/loader.h"
#include "core/recommend/candidates.h"
#include "core/recommend/projection.h"
#include "core/recommend/search.h"
#include "core/worker/installed_codecs.h"
#include "tests/benchmarks/report.h"

using namespace packscope;

namespace {

constexpr std::array linkNames{"100mbe", "wifi5", "1gbe", "10gbe", "ib-edr"};

Route routeOver(const char* link) { return {findLink(linkPresets(), link)}; }

std::vector<Row> surveyed(const std::vector<RowKey>& planned) {
  std::vector<Row> rows = measure(planned, {.refineBudget = Seconds(0)});
  std::erase_if(rows, [](const Row& row) { return !canSimulate(row); });
  return rows;
}

double secondsOf(const Row& row, const Route& route) {
  return Workloads(row.dataset, route).laneOf(row).seconds.median;
}

std::vector<Row> bestOf(std::vector<Row> rows, const Route& route, size_t count) {
  std::multimap<double, Row> ranked;
  for (Row& row : rows) ranked.emplace(secondsOf(row, route), std::move(row));
  rows.clear();
  for (auto entry = ranked.begin(); entry != ranked.end() && rows.size() < count; ++entry)
    rows.push_back(entry->second);
  return rows;
}

std::vector<Row> searchExhaustively(const DatasetPtr& dataset, const Catalog& catalog) {
  double hopeless = Study(dataset, defaultTransferChunk, {}, routeOver(linkNames[0])).raw().seconds.median;
  std::vector<Row> rows;
  std::vector<Spec> filtered;
  const CodecInfo* tooSlow = nullptr;
  std::vector<Spec> plain = plainCandidates(catalog);
  std::ranges::stable_sort(plain, std::greater(), [](const Spec& spec) {
    return spec.codec->roughBytesPerSecond(spec.codec->minLevel);
  });
  for (const Spec& spec : plain) {
    if (spec.codec.get() == tooSlow) continue;
    const Row row = measure({{dataset, spec, defaultTransferChunk}},
                            {.refineBudget = Seconds(0), .timeout = Seconds(2 * hopeless)})[0];
    if (!canSimulate(row) || row.compressSeconds().median > hopeless) {
      tooSlow = spec.codec.get();
      continue;
    }
    rows.push_back(row);
    hopeless = std::min(hopeless, secondsOf(row, routeOver(linkNames[0])));
  }
  for (const Row& row : rows) {
    for (const Steps& filter : candidateFilters(*row.dataset)) {
      if (row.spec.codec->gainsFromFilters() && row.compressSeconds().median <= hopeless)
        filtered.push_back(row.spec.after(filter));
    }
  }
  for (const Row& row : surveyed(planRows({dataset}, filtered, defaultTransferChunk))) rows.push_back(row);

  std::map<std::string, Spec> leaders;
  for (const char* link : linkNames) {
    for (const Row& row : bestOf(rows, routeOver(link), 20)) leaders.emplace(row.spec.text, row.spec);
  }
  std::vector<RowKey> rechunked;
  for (const auto& [text, spec] : leaders) {
    for (const uint64_t bytes : candidateChunkSizes) {
      if (bytes != defaultTransferChunk) rechunked.push_back({dataset, spec, bytes});
    }
  }
  for (const Row& row : surveyed(rechunked)) rows.push_back(row);
  return rows;
}

// The answer and the exhaustive search's leaders are timed afresh, side by side.
void judge(const DatasetPtr& dataset, const Catalog& catalog, const std::vector<Row>& all, const char* link) {
  const Route route = routeOver(link);
  const Recommendation found = recommend({dataset, catalog, {route}});
  std::vector<RowKey> rivals;
  for (const Row& row : bestOf(all, route, 5)) rivals.push_back({dataset, row.spec, row.chunkBytes});
  if (found.best().row) rivals.push_back({dataset, found.best().row->spec, found.best().chunkBytes});
  const Study side(dataset, found.study.raw().chunkBytes, measure(rivals, {.refineBudget = Seconds(1.5)}),
                   route);
  const auto isAnswer = [&](const Lane& lane) {
    return lane.name() == found.best().name() && lane.chunkBytes == found.best().chunkBytes;
  };
  const double answer = std::ranges::find_if(side.lanes, isAnswer)->seconds.median;
  const Lane& best =
      *std::ranges::min_element(side.lanes, {}, [](const Lane& lane) { return lane.seconds.median; });
  test::reportAtMost(
      fmt::format("{} on {}: {} against {}", dataset->name, link, found.best().spec(), best.spec()),
      (answer / best.seconds.median - 1) * 100, 5, "%");
}

}  // namespace

int main(int argc, char** argv) try {
  const Catalog catalog = installedCodecs();
  for (const std::string& input :
       argc > 1 ? std::vector<std::string>(argv + 1, argv + argc) : bundledDatasets()) {
    const DatasetPtr dataset = std::make_shared<Dataset>(loadDataset(input));
    const std::vector<Row> all = searchExhaustively(dataset, catalog);
    fmt::print("{}: {} configurations measured in full\n", dataset->name, all.size());
    for (const char* link : linkNames) judge(dataset, catalog, all, link);
  }
} catch (const std::exception& failure) {
  fmt::print(stderr, "{}\n", failure.what());
  return 1;
}

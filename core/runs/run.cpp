#include "core/runs/run.h"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <set>

#include "core/base/text.h"
#include "core/base/units.h"

namespace packscope {
namespace {

template <class Of>
auto distinct(const std::vector<Row>& rows, Of of) {
  std::vector<std::invoke_result_t<Of, Row>> values;
  std::set<std::invoke_result_t<Of, Row>> seen;
  for (const Row& row : rows) {
    if (seen.insert(of(row)).second) values.push_back(of(row));
  }
  return values;
}

}  // namespace

std::vector<DatasetPtr> Run::datasets() const {
  return distinct(rows, [](const Row& row) { return row.dataset; });
}

std::vector<CodecPtr> Run::codecs() const {
  return distinct(rows, [](const Row& row) { return row.spec.codec; });
}

std::string timeText(std::time_t time) { return fmt::format("{:%FT%TZ}", fmt::gmtime(time)); }

std::string Run::daysMeasured() const {
  std::set<std::string> days;
  for (const std::time_t day : distinct(rows, [](const Row& row) { return row.surveyedAt / 86400; })) {
    if (day) days.insert(timeText(day * 86400).substr(0, 10));
  }
  if (days.empty()) return created.substr(0, 10);
  return days.size() == 1 ? *days.begin() : *days.begin() + " to " + *days.rbegin();
}

std::string sampleNotice(const std::vector<DatasetPtr>& datasets) {
  std::vector<std::string> sentences;
  for (const DatasetPtr& dataset : datasets) {
    if (dataset->isSample())
      sentences.push_back(fmt::format("{} is measured on {}.", dataset->name, dataset->sampleText()));
  }
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::string captionOf(const Run& run) {
  std::vector<std::string> data;
  for (const DatasetPtr& dataset : run.datasets())
    data.push_back(fmt::format("{} ({})", dataset->name, dataset->sizeText()));
  const auto chunks = distinct(run.rows, [](const Row& row) {
    return row.chunkBytes ? formatExactSize(row.chunkBytes) + " chunks" : std::string("not chunked");
  });
  std::set<std::string> libraries;
  for (const CodecPtr& codec : run.codecs())
    libraries.emplace(trimmed(codec->library + ' ' + codec->versionText()));
  if (run.isImported())
    return fmt::format("Data: {}. Measured by lzbench, with {}.", fmt::join(data, ", "),
                       fmt::join(libraries, ", "));
  return fmt::format("Data: {}, {}. CPU: {}. Libraries: {}. Packscope {}, {}.", fmt::join(data, ", "),
                     fmt::join(chunks, ", "), run.machine.cpu, fmt::join(libraries, ", "),
                     run.packscopeVersion, run.daysMeasured());
}

}  // namespace packscope

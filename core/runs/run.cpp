#include "core/runs/run.h"

#include <fmt/chrono.h>

#include <set>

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

std::string Run::currentTime() { return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))); }

std::string captionOf(const Run& run) {
  std::vector<std::string> data;
  for (const DatasetPtr& dataset : run.datasets())
    data.push_back(fmt::format("{} ({})", dataset->name, dataset->sizeText()));
  const auto chunks = distinct(run.rows, [](const Row& row) {
    return row.chunkBytes ? formatExactSize(row.chunkBytes) + " chunks" : std::string("not chunked");
  });
  std::set<std::string> libraries;
  for (const CodecPtr& codec : run.codecs()) libraries.insert(codec->library + ' ' + codec->versionText());
  return fmt::format("Data: {}, {}. CPU: {}. Libraries: {}. Packscope {}, {}.", fmt::join(data, ", "),
                     fmt::join(chunks, ", "), run.machine.cpu, fmt::join(libraries, ", "),
                     run.packscopeVersion, run.created.substr(0, 10));
}

}  // namespace packscope

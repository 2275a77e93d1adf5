#pragma once

#include "core/measuring/row.h"
#include "core/os/host.h"

namespace packscope {

// UTC, in ISO 8601.
std::string timeText(std::time_t time);

// Rows, and where and when they were measured.
struct Run {
  std::vector<Row> rows{};
  Machine machine = thisMachine();
  std::string created = timeText(std::time(nullptr));
  std::string packscopeVersion = PACKSCOPE_VERSION;

  // Each in the order of its first row.
  std::vector<DatasetPtr> datasets() const;
  std::vector<CodecPtr> codecs() const;

  bool isImported() const { return !rows.empty() && rows[0].isImported; }
  // "2026-03-01", or "2026-03-01 to 2026-03-04".
  std::string daysMeasured() const;
};

// What a reader needs to trust a figure: the data, the CPU and the libraries' versions.
std::string captionOf(const Run& run);

// Names the datasets that are samples, or is empty.
std::string sampleNotice(const std::vector<DatasetPtr>& datasets);

}  // namespace packscope

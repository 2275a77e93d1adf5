#pragma once

#include "core/measuring/row.h"
#include "core/os/host.h"

namespace packscope {

// Rows, and where and when they were measured.
struct Run {
  std::vector<Row> rows{};
  Machine machine = thisMachine();
  std::string created = currentTime();  // UTC, in ISO 8601.
  std::string packscopeVersion = PACKSCOPE_VERSION;

  // Each in the order of its first row.
  std::vector<DatasetPtr> datasets() const;
  std::vector<CodecPtr> codecs() const;

  static std::string currentTime();
};

// What a reader needs to trust a figure: the data, the CPU and the libraries' versions.
std::string captionOf(const Run& run);

}  // namespace packscope

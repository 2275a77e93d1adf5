#pragma once

#include "core/runs/run.h"

namespace packscope {

// Calls ssh's hosts "machine 1" and so on, for what is made to be shown to others. A host's name may hold a
// login too.
class HostAliases {
 public:
  void add(const std::string& host);
  void add(const std::vector<DatasetPtr>& datasets);

  // Only where Packscope's own words name a host, as in "data on node7" and "node7, now", since its name may
  // be an ordinary word.
  std::string hiddenIn(std::string_view text) const;
  Run hiddenIn(Run run) const;

 private:
  std::map<std::string, std::string, std::greater<>> aliases_;  // A name comes before those that begin it.
};

}  // namespace packscope

#pragma once

#include <memory>

#include "core/os/host.h"

namespace packscope {

class RowSource;
struct FarHandle;

// Where a dataset's rows are measured. Rows are rivals only within one dataset, so those of two machines
// never share a frontier or a total.
struct Site {
  std::string name;  // The host or, in a merged run, the kind of CPU.
  Machine machine;

  // While the bytes can be measured there: by whom, and as what it knows them.
  std::shared_ptr<RowSource> source{};
  std::shared_ptr<const FarHandle> handle{};
};

}  // namespace packscope

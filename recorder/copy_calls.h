// SPDX-License-Identifier: MIT
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "recorder/address_space.h"

namespace packscope::recorder {

struct Copy {
  // None for an end that is on a device.
  std::optional<Region> to{};
  std::optional<Region> from{};
  bool readsInStreamOrder = true;  // If not, the source is final when the call is made.
  bool sizeKnown = true;
};

struct CopyCall {
  std::optional<CUstream> stream{};  // None for a call that blocks.
  std::vector<Copy> copies{};
};

// Decodes CUPTI's parameters of a call that may copy to or from the host. None if it does not know the call.
std::optional<CopyCall> decodeCopyCall(std::string_view name, const void* parameters,
                                       const AddressSpace& addresses);

}  // namespace packscope::recorder

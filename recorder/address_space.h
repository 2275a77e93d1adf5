// SPDX-License-Identifier: MIT
#pragma once

#include <cuda.h>

#include <map>

#include "recorder/region.h"

namespace packscope::recorder {

enum class Memory { Device, Pinned, Pageable };

// Tells what an address points to, without asking the driver.
class AddressSpace {
 public:
  // Only pinned and managed memory need to be added, the latter as Memory::Device.
  void add(const Region& allocation, Memory memory, CUcontext context);
  // Returns the allocation that started there, which is empty if none did.
  Region remove(const void* start);
  void removeAllOf(CUcontext context);

  Memory at(const void* address) const;

 private:
  struct Allocation {
    Region region;
    Memory memory;
    CUcontext context;
  };

  std::map<uintptr_t, Allocation> allocations_;
};

}  // namespace packscope::recorder

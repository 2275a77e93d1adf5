// SPDX-License-Identifier: MIT
#include "recorder/address_space.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

namespace packscope::recorder {
namespace {

// The kernel loads the new signal mask before it rejects the operation, so the error tells whether it
// could. process_vm_readv would not do: sandboxes forbid it, and it fails on a driver's mappings.
bool cpuCanRead(uintptr_t address) {
  constexpr int noOperation = -1;
  constexpr size_t maskBytes = 8;
  const int before = errno;
  const bool readable =
      syscall(SYS_rt_sigprocmask, noOperation, address - address % maskBytes, nullptr, maskBytes) != 0 &&
      errno == EINVAL;
  errno = before;
  return readable;
}

}  // namespace

void AddressSpace::add(const Region& allocation, Memory memory, CUcontext context) {
  allocations_[allocation.first()] = {allocation, memory, context};
}

Region AddressSpace::remove(const void* start) {
  const auto removed = allocations_.extract(reinterpret_cast<uintptr_t>(start));
  return removed ? removed.mapped().region : Region{};
}

void AddressSpace::removeAllOf(CUcontext context) {
  std::erase_if(allocations_, [&](const auto& entry) { return entry.second.context == context; });
}

Memory AddressSpace::at(const void* address) const {
  const Region byte{address, 1};
  auto found = allocations_.upper_bound(byte.first());
  if (found != allocations_.begin() && (--found)->second.region.mayOverlap(byte)) return found->second.memory;
  return cpuCanRead(byte.first()) ? Memory::Pageable : Memory::Device;
}

}  // namespace packscope::recorder

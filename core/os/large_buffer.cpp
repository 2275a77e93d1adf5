#include "core/os/large_buffer.h"

#include <sys/mman.h>

#include "core/base/units.h"

namespace packscope {

std::span<uint8_t> LargeBuffer::reserve(size_t bytes) {
  if (memory_ && bytes <= room_.size()) return room_.first(bytes);
  constexpr size_t hugePage = 2 * MiB, smallStart = 256 * KiB;
  const size_t huge = bytes > smallStart ? (bytes - smallStart + hugePage - 1) / hugePage * hugePage : 0;
  memory_.reset();
  memory_ = std::make_unique_for_overwrite<uint8_t[]>(smallStart + (huge ? huge + hugePage : 0));
  const size_t gap = huge ? -(reinterpret_cast<uintptr_t>(memory_.get()) + smallStart) % hugePage : 0;
  room_ = {&memory_[gap], smallStart + huge};
  if (huge) madvise(&room_[smallStart], huge, MADV_HUGEPAGE);
  return room_.first(bytes);
}

}  // namespace packscope

#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace packscope::pst {

constexpr unsigned mostThreads = 256;

// One thread's side of work that is taken and handed on in order, and done side by side between the two.
struct Lane {
  virtual ~Lane() = default;

  // Returns whether more may follow.
  virtual bool take() = 0;
  // Of what it has taken.
  virtual uint64_t memoryBytes() const { return 0; }
  virtual void work() = 0;
  virtual void finish() = 0;
};

// Starts a thread only when there is work for it, and uses fewer where they would take much memory. Throws
// the first failure, after all before it is finished.
void runInOrder(unsigned threads, const std::function<std::unique_ptr<Lane>()>& createLane);

}  // namespace packscope::pst

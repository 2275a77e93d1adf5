#include "core/os/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "core/os/host.h"

namespace packscope {

void inParallel(size_t count, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  const auto takeTurns = [&] {
    for (size_t index = next++; index < count; index = next++) work(index);
  };
  std::vector<std::future<void>> helpers;
  for (size_t i = 1; i < std::min<size_t>({count, thisMachine().cores, 4}); ++i)
    helpers.push_back(std::async(std::launch::async, takeTurns));
  takeTurns();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace packscope

#pragma once

#include <functional>

namespace packscope {

// Calls `work` with each index below `count`, on a few threads, and throws what a call threw.
void inParallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace packscope

#include "core/items/shape.h"

#include <cstring>
#include <mutex>
#include <set>

namespace packscope {

Shape Shape::in(const packscope_array& whole) const {
  struct ByBytes {
    bool operator()(const packscope_array& a, const packscope_array& b) const {
      return std::memcmp(&a, &b, sizeof a) < 0;
    }
  };
  static std::mutex mutex;
  static auto& kept = *new std::set<packscope_array, ByBytes>;  // Threads may outlive main().
  const std::lock_guard lock(mutex);
  Shape shape = *this;
  shape.array = &*kept.insert(whole).first;
  return shape;
}

}  // namespace packscope

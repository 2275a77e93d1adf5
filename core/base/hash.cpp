#include "core/base/hash.h"

#include <xxhash.h>

namespace packscope {

uint64_t xxh3(std::span<const uint8_t> bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace packscope

// SPDX-License-Identifier: MIT
#pragma once

#include <xxhash.h>

#include <cstdint>

// Some builds of xxHash have this, which uses the widest vectors and is several times as fast.
extern "C" [[gnu::weak]] XXH64_hash_t XXH3_64bits_dispatch(const void* bytes, size_t size);

namespace packscope::filters {

// XXH3 with 64 bits.
inline uint64_t checksumOf(const void* bytes, size_t size) {
  return XXH3_64bits_dispatch ? XXH3_64bits_dispatch(bytes, size) : XXH3_64bits(bytes, size);
}

}  // namespace packscope::filters

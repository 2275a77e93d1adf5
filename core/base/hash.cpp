#include "core/base/hash.h"

#include <memory>

#include "codecs/filters/checksum.h"

namespace packscope {

uint64_t xxh3(std::span<const uint8_t> bytes) { return filters::checksumOf(bytes.data(), bytes.size()); }

uint64_t xxh3OfPieces(const std::function<std::span<const uint8_t>()>& next) {
  const std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> state(XXH3_createState(),
                                                                              XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_64bits_reset(state.get());
  for (auto piece = next(); !piece.empty(); piece = next())
    XXH3_64bits_update(state.get(), piece.data(), piece.size());
  return XXH3_64bits_digest(state.get());
}

}  // namespace packscope

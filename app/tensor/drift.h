#pragma once

#include "readers/support/pst_container.h"

namespace packscope::pst {

// The extents of file 0 that are most like these bytes of a plain file, at about `offset` in `base`. A longer
// name or step near the start of an archive, such as PyTorch's, moves all that follows by a little.
std::vector<Extent> extentsLike(std::span<const uint8_t> bytes, const InputStream& base, uint64_t offset);

}  // namespace packscope::pst

// Everything that is parsed of what a peer sends.
#include <algorithm>
#include <cstdlib>

#include "core/base/error.h"
#include "core/wire/frames.h"
#include "core/wire/messages.h"

using namespace packscope::wire;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size < FrameHeader::size) return 0;
  const std::span bytes(data, size);
  const auto payload = bytes.subspan(FrameHeader::size);
  try {
    const FrameType type = FrameHeader::parse(bytes.first<FrameHeader::size>()).type;
    if (type == FrameType::Hello && Hello::parse(payload).threads > mostWireThreads) std::abort();
    if (type == FrameType::Welcome) Welcome::parse(payload);
    if (type != FrameType::Script) return 0;
    if (!std::ranges::equal(Script::parse(payload).encode(), payload)) std::abort();
  } catch (const packscope::Error&) {
    return 0;
  }
  return 0;
}

#pragma once

#include <packscope/codec.h>

#include "core/codecs/codec_info.h"

// These run a module's code, so only workers, tests and benchmarks use them.
namespace packscope {

// In today's interface, whichever it was built for. `libraries` are loaded first. Throws an Error if the
// module is not a codec of a known interface version.
packscope_codec loadCodec(const std::filesystem::path& module,
                          const std::vector<std::string>& libraries = {});
CodecInfo describeCodec(const packscope_codec& codec);

}  // namespace packscope

#pragma once

#include "core/base/json.h"
#include "core/codecs/codec_info.h"

namespace packscope {

// Workers answer in this form, and saved runs keep it. It leaves out the module's path.
Json toJson(const CodecInfo& codec);
CodecInfo codecFromJson(const Json& json);

}  // namespace packscope

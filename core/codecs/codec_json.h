#pragma once

#include "core/base/json_fields.h"
#include "core/codecs/codec_info.h"

namespace packscope {

// Workers answer in this form, and saved runs keep it. It leaves out the module's path.
void listFields(JsonFields& fields, CodecInfo& codec);

}  // namespace packscope

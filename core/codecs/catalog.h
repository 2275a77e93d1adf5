#pragma once

#include "core/codecs/codec_info.h"

namespace packscope {

class Catalog {
 public:
  // Takes the place of an earlier build of the same file. If other plug-ins have its name, all are named
  // after their files. Returns it with those. Throws an Error that names the module if another codec has its
  // name.
  std::vector<CodecPtr> addPlugin(CodecInfo codec);

  CodecPtr add(CodecInfo codec);  // In place of any of its name.

  // By name, with memcpy last.
  const std::vector<CodecPtr>& codecs() const { return codecs_; }

  CodecPtr find(std::string_view name) const;

  // Throws a UsageError that suggests the nearest name, or says why the codec is unavailable.
  CodecPtr require(std::string_view name) const;

 private:
  std::vector<CodecPtr> codecs_;
};

}  // namespace packscope

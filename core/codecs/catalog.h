#pragma once

#include "core/codecs/codec_info.h"

namespace packscope {

// The codecs that this installation has. Their modules are described by a worker.
class Catalog {
 public:
  Catalog() = default;
  static Catalog installed(const std::vector<std::string>& plugins = {});

  // Takes the place of an earlier build of the same file or, if it may, of any plug-in of its name. Throws an
  // Error that names the module if it is not a codec that this version can use.
  CodecPtr addModule(const std::filesystem::path& module, bool mayReplacePlugin = false);

  // A codec that is described already.
  CodecPtr add(CodecInfo codec);

  // By name, with memcpy last.
  const std::vector<CodecPtr>& codecs() const { return codecs_; }

  CodecPtr find(std::string_view name) const;

  // Throws a UsageError that suggests the nearest name, or says why the codec is unavailable.
  CodecPtr require(std::string_view name) const;

 private:
  std::vector<CodecPtr> codecs_;
};

}  // namespace packscope

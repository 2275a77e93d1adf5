#pragma once

#include "app/cli/host_option.h"

namespace packscope {

// What the commands that take INPUT have in common.
class InputOptions {
 public:
  // `takeChunkSize` gets each --chunk that is no shape. In a sweep, sizes and shapes are rivals. Otherwise a
  // size cuts a shape's chunks further.
  std::vector<Option> options(Option::Kind inputKind, const std::string& chunkHelp,
                              std::function<void(uint64_t)> takeChunkSize, bool isSweep = false);

  // The same options for the same data on another machine, which is this one if it is null.
  InputOptions elsewhere(std::shared_ptr<RemoteMachine> machine, const std::string& otherInput) const;

  // These work on the machine of --on, if there is one.
  std::vector<NamedInput> namedInputs(const std::stop_token& stop) const;
  ContentsPtr list(const std::string& input, const LoadOptions& options) const;
  Loaded load(const NamedInput& named, const LoadOptions& options) const;

  // Throws a UsageError if the options do not go together.
  LoadOptions loadOptions(const ReaderLimits& limits) const;

  // Reports each input or file that cannot be read, and goes on with the others.
  std::vector<DatasetPtr> load(const ReaderLimits& limits, bool& anyFailed) const;

  std::shared_ptr<RemoteMachine> on;
  bool opensAll = false;
  bool wantsFloats = false;  // They are inside the files, unless --type says that the files are floats.
  FileFormat writtenAs =
      FileFormat::None;  // Whatever the cutting, in that format and in chunks of this size.
  std::optional<uint64_t> writtenChunkBytes;
  std::string base;
  uint64_t usualSampleBytes = defaultSampleBytes;

 private:
  std::vector<std::string> inputs_;
  LoadOptions given_;
  std::optional<uint64_t> sampleBytes_;
  std::vector<Cutting> shapes_;
  Cutting unshaped_;
  bool sweepsSizes_ = false;
};

// Prints what was left out, and says whether that is a failure.
bool reportLeftOut(const Contents& contents, const std::vector<std::string>& problems);

}  // namespace packscope

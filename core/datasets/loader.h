#pragma once

#include "core/datasets/dataset.h"
#include "core/datasets/inputs.h"
#include "core/datasets/selection.h"
#include "core/reading/contents.h"

namespace packscope {

// What loading needs, and is not the user's choice.
struct LoadContext {
  ReaderLimits limits{};
  // Of the same input. It is not listed again if it was opened in the same way, and a pipe is not read again.
  ContentsPtr earlier{};
  std::function<void(const ContentsPtr&)> onListed{};  // Even if reading the items then fails.
  TimeSlot time{};  // What cannot be loaded in about that time gives previews.
};

struct Loaded {
  std::vector<Dataset> datasets;        // At least one.
  ContentsPtr contents{};               // Of the whole input. Null for a trace.
  std::vector<std::string> problems{};  // Each names a file or an item that is left out.
};

// These throw an Error that names the input. `name` is by default the input's last part.
Loaded loadInput(const std::string& input, const Reading& reading = {}, const LoadContext& context = {},
                 std::string name = {});
Dataset loadDataset(const std::string& input, const Reading& reading = {});
ContentsPtr listInput(const std::string& input, const Reading& reading, const LoadContext& context = {});
// With regions, only what lies in them.
ContentsPtr listPart(const std::string& input, const Reading& reading, const LoadContext& context);

// "all", or a size above zero.
uint64_t parseSampleSize(std::string_view text);

// "whole", or a size; 0 stands for whole messages.
uint64_t parseChunkSize(std::string_view text);

}  // namespace packscope

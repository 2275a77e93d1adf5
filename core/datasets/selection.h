#pragma once

#include "core/datasets/input_request.h"
#include "core/reading/contents.h"

// Which part of an input a reading asks for. These throw an Error that names the input if it is empty.
namespace packscope {

// The items that match a pattern of the shell, in which * also passes slashes. All, if there is no pattern.
std::vector<size_t> selectItems(const Contents& contents, const std::vector<std::string>& patterns);
// The pattern that matches this name alone.
std::string patternFor(std::string_view name);

struct SelectedItems {
  ContentsPtr contents;  // With regions, just what lies in them.
  std::vector<size_t> chosen;

  bool isAll() const { return !contents->whole && chosen.size() == contents->items.size(); }
};

SelectedItems selectPart(const ContentsPtr& listed, const Reading& reading, const ReaderLimits& limits);

// What gives just those items of `reading`'s that match a pattern, each with the same region as there. It
// reads nothing.
Reading withOnlyItems(const ContentsPtr& listed, Reading reading, std::vector<std::string> patterns);

}  // namespace packscope

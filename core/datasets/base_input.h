#pragma once

#include <map>

#include "core/reading/item_reader.h"

namespace packscope {

// An earlier version of an input, whose items stand beside the input's.
class BaseInput {
 public:
  BaseInput(std::string name, ContentsPtr contents, const ReaderLimits& limits);

  // The item of the same name, type and shape, or null. The name's last part is enough where it is unique,
  // since a tensor may have moved to another shard. The only items of two inputs need not share a name.
  // A region of an item has that region of its namesake.
  const FoundItem* namesakeOf(const FoundItem& item, const Contents& among);

  const std::string name;
  const ContentsPtr contents;
  ItemReader reader;

 private:
  std::map<std::string_view, const FoundItem*> byName_;
  std::map<std::string_view, const FoundItem*> byLastPart_;  // Null if several have it.
  std::map<const FoundItem*, FoundItem> cropped_;
};

}  // namespace packscope

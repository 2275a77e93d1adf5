#pragma once

#include "core/datasets/base_input.h"
#include "core/datasets/dataset.h"
#include "core/datasets/sample.h"
#include "core/reading/item_reader.h"

namespace packscope {

// An item to which it does not apply stays whole.
bool appliesTo(const Cutting& cutting, const ListedItem& item);

// Makes a dataset of the `chosen` items, reading no more of them than the sample needs. Where the input has
// several files, one that cannot be read is added to `problems`. Otherwise, and if nothing is left, that is
// thrown as an Error. Throws TooSlow if it would not end in time.
Dataset cutIntoMessages(const Contents& contents, std::span<const size_t> chosen, const Cutting& cutting,
                        const SampleSize& size, ItemReader& reader, std::vector<std::string>& problems,
                        BaseInput* base = nullptr);

}  // namespace packscope

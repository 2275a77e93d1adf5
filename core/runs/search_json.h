#pragma once

#include "core/base/json_fields.h"
#include "core/recommend/search.h"
#include "core/runs/run.h"

namespace packscope {

// Rows and specs refer to the datasets and codecs of their run, so its file lists them, under a key.
struct SearchParts {
  std::function<void(JsonFields&, const char* key, std::vector<Row>&)> listRows;
  std::function<void(JsonFields&, Spec&)> listSpec;
};

void listFields(JsonFields& fields, AdviceRequest& asked);
// All but its dataset.
void listSearch(JsonFields& fields, SearchRecord& search, const SearchParts& parts);

// Those of its rows and of the specs that it names.
std::vector<CodecPtr> codecsIn(const Findings& findings);

}  // namespace packscope

#pragma once

#include "core/base/table.h"
#include "core/codecs/catalog.h"

namespace packscope {

Table codecTable(const Catalog& catalog);
Table readableTable(const Catalog& catalog);

// The table in docs/reference/codecs.md: the available codecs, from their descriptors, without versions.
Table documentationTable(const Catalog& catalog);

}  // namespace packscope

#pragma once

#include <span>

#include "core/base/table.h"
#include "core/corpora/corpus.h"
#include "core/datasets/dataset.h"
#include "core/transfer/hardware.h"

namespace packscope {

Table linkTable(std::span<const Link> links);
Table busTable(std::span<const Bus> buses);
Table datasetTable(std::span<const Dataset> datasets);
Table corpusFileTable(std::span<const Corpus> corpora);

}  // namespace packscope

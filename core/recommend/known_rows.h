#pragma once

#include "core/recommend/recommendation.h"

// Advice from rows that are measured already, without a search.
namespace packscope {

// An estimate has no figures of each chunk, and a saved run leaves out long lists of them. Then every chunk
// fares alike.
Row withEvenChunks(Row row);

// Those of the dataset's `rows` that can be ranked, as if they were a search's finalists. It has few
// messages.
Findings findingsAmong(const std::vector<Row>& rows, const DatasetPtr& dataset, const Question& question);

// A file format stores the data cut in its own way, and with only some of the configurations.
bool canAnswerForFormat(const Findings& findings, const Question& question);

}  // namespace packscope

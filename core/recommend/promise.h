#pragma once

#include "core/recommend/question.h"
#include "core/transfer/study.h"

// The size of the files that a format's recipe writes.
namespace packscope {

// Whether the dataset is whole files that the recipe takes, cut as it writes them.
bool canPromise(const Question& question, const Dataset& dataset);

// For all of the input, even if `row` is of a sample. Without a row, uncompressed.
uint64_t promisedBytesOf(const Question& question, const Dataset& dataset, const std::optional<Row>& row);

// The lane with its share of files of that size, in place of the bytes that a codec gave.
Lane inFilesOf(uint64_t bytes, Lane lane, const Study& study);

}  // namespace packscope

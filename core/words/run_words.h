#pragma once

#include "core/analysis/steadiness.h"
#include "core/measuring/engine.h"
#include "core/runs/comparison.h"

namespace packscope {

// "2026-03-01", or "2026-03-01 to 2026-03-04".
std::string daysMeasured(const Run& run);

// What a reader needs to trust a figure: the data, the CPU and the libraries' versions.
std::string captionOf(const Run& run);

// Names the datasets that are samples and says what traces lack, or is empty.
std::string dataNotice(const std::vector<DatasetPtr>& datasets);
// Where `tensor` is measured on the data that it was made for, a sentence that says so.
std::string disclosureOn(const Run& run);
// Both of those.
std::string noticeOn(const Run& run);

// Goes before a verdict, to name its data: "model.bin, so far: ".
std::string about(const Dataset& dataset, bool isEarly = false);

// A sentence or two, with what would help. Empty if no sample tells.
std::string describe(const Steadiness& steadiness);

// "better", "within noise", "absent", or the status of a row that no longer works.
std::string_view verdictOn(const Match& match, Metric metric);
// "zstd 3 compresses 28% slower. Of 60 figures: 0 better, …", or "Nothing surely changed. Of 60 figures: …"
std::string summaryOf(const Comparison& comparison, const std::vector<Metric>& metrics = usuallyCompared);
std::vector<std::string> warningsOn(const Comparison& comparison);

// "Merged 3 runs into 96 rows of 2 datasets: 90 ok, 6 provisional."
std::string summaryOfMerge(const Run& run, size_t inputs);

// "Measured 41 of 62 · 12 s left"
std::string describe(const Progress& progress);

}  // namespace packscope

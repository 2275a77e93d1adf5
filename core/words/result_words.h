#pragma once

#include "core/analysis/ranking.h"
#include "core/analysis/shortlist.h"
#include "core/words/bound_words.h"

namespace packscope {

// ", 4 KiB, 2 threads, lossy within 0.01", or empty.
std::string suffixOf(const RowKey& conditions, bool namesChunks);
// "data, 4 KiB", with the chunk size only if the others differ in theirs.
std::string titleOf(const RowKey& conditions, bool namesChunks);
// The same for the terminal and for CSV, with the name that the input was given by.
std::string labelOf(const RowKey& conditions, bool namesChunks);
// The dataset's title without how it is cut.
std::string titleOfInput(const Dataset& dataset);
// "model.bin (5.73 MB)", and its base if it has one.
std::string describeBriefly(const Dataset& dataset);
// To follow a verdict: " Not recorded in …, and so in no figure: ….", or empty.
std::string gapsOf(const Dataset& dataset);
// The same for a note: "not recorded: …".
std::string noteOnGaps(const Dataset& dataset);
// Its host, or "this machine".
std::string placeOf(const Dataset& dataset);
std::string baselineOf(const Result::Paired& paired);
// "in 4 KiB chunks" or "in whole messages".
std::string chunkPhrase(uint64_t chunkBytes);
// The same or, without a chunk size, how the dataset is cut: "line by line".
std::string chunkPhrase(const RowKey& conditions);

// The figure, rounded, and with a unit only where that varies: "1,234", "4.10 kB".
std::string figureOf(const Result& result, Metric metric);
// "1,234 MB/s ± 4%"
std::string describeValue(const Result& result, Metric metric);

std::string noteOn(const Result& result);
// Without the list of what a trace lacks, for a table that has that beside it.
std::string briefNoteOn(const Result& result);

struct Headline {
  std::string title;   // "Smallest"
  std::string winner;  // "xz 6", or "lz4 and snappy (a tie)"
  std::string value;
  std::string first{};  // Of those that tie.
  size_t ties = 0;
  bool isEarly = false;
  std::string withoutOurs{};    // "xz 6, ratio 1.92", if the winner needs our code.
  std::optional<RowKey> row{};  // That wins or leads, unless raw does.
};

// To follow a verdict that our code wins. `does` is such as "takes 3 ms".
std::string withoutOurCode(const std::string& name, const std::string& does);

std::vector<Headline> headlines(const std::vector<Leaders>& leaders, const std::string& linkTitle = {});
std::string describeLeftOut(const std::vector<Result>& results);  // By the headlines on speed.
std::string toText(const std::vector<Headline>& headlines);

// "xz 6 would save 74% of a.log as it is stored now: …". A total is of so many `datasets`, if that is known.
std::string describe(const Saving& saving, size_t datasets = 0);
// "would save 61%" or "saves nothing".
std::string savingPhrase(const Result& result);

// "zstd 3 is 16% smaller than lz4, takes 2.8 times as long to compress and ..."
std::string compareInWords(const Result& a, const Result& b);

// "ratio ≥ 2"
std::string describe(const Requirement& requirement);
// "Shown: the frontier.", or empty.
std::string describe(const Shortlist& shortlist);

}  // namespace packscope

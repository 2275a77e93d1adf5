#pragma once

#include "core/explain/bound_search.h"
#include "core/explain/evidence.h"
#include "core/explain/slice_change.h"

// What a bound does to the values, and which bound to try.
namespace packscope {

// "±0.105 K", or "kept exact".
std::string allowanceOf(const ErrorBound& bound, const DatasetItem& item);

// "T by tensor 2, ±0.105 K: a ratio of 11.9, an RMS error of 0.0606 K and a bias of …"
std::string verdictOn(const ArrayEvidence& evidence);
// "all 196,608 values", or "a sample of 196,608 values".
std::string basisOf(const ArrayEvidence& evidence);
// "Values here move by up to 0.031, of the 0.13 allowed."
std::string describe(const SliceChange& change);

// "The sign, the exponent and 9 bits of the mantissa hold 99% of the information in T: ±0.125 K."
std::string describe(const SuggestedBound& suggested, const DatasetItem& item);
// "±0.125 K (9 bits)", or in a few words why there is none.
std::string brieflyOn(const SuggestedBound& suggested, const DatasetItem& item);

// Of what searchBound has returned.
std::string describeSearch(const Result& found, const WantedSize& wanted);
// "tensor 2 within 0.1% gives 66.2 kB, a ratio of 11.9."
std::string describeSize(const Result& measured);

// Why largestArraysOf finds none.
std::string whyNoArrays(const Dataset& dataset);

}  // namespace packscope

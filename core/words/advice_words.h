#pragma once

#include "core/recommend/recommendation.h"

namespace packscope {

// "$1,234", "$42.30", "$0.042"
std::string formatMoney(double amount);
// Money or a time, as the goal has it, for the volume if there is one.
std::string costText(const Recommendation& found, const Lane& lane);
// "as stored now", "raw", or a configuration.
std::string labelOf(const Recommendation& found, const Lane& lane);
std::string titleOf(const RecipeTarget& format);  // "HDF5"

// The route or the prices.
std::string describe(const Question& question);
// The format and the requirements. It starts with a space, or is empty.
std::string describeRules(const Question& question);
// "212 configurations were tried on a sample, and 14 in full."
std::string describeSearch(const Findings& findings);

// What to do, and how that compares with the data as it is stored.
std::string adviceOn(const Recommendation& found);
// How sure that is, and over what range it holds. Empty if nothing meets the rules.
std::string limitsOf(const Recommendation& found);

// The command that prints the winner's recipe, and what that needs. Empty if there is nothing to apply.
std::string howToApply(const Recommendation& found, const Catalog& catalog);

}  // namespace packscope

#pragma once

#include "core/explain/explanation.h"

namespace packscope {

struct FindingWords {
  std::string claim;     // "140 items are float16 stored as float32", without a stop.
  std::string evidence;  // It ends with how much was checked.
  std::string advice;
  std::string saving{};  // "≈ 283 kB", or empty if there is none.
  std::string share{};   // "49%", or "31%, lossy".

  std::string text() const { return claim + ". " + evidence + ' ' + advice; }
};

// `findings` are a group of `all`, or a part of one.
FindingWords describe(std::span<const Finding> findings, const Explanation& all);

// "3 findings in 140 items, stored in 567 kB. Without loss, 283 kB (50%) can be saved."
std::string summaryOf(const Explanation& explanation);
// One sentence, on the weightiest.
std::string headlineOf(const Explanation& explanation);

}  // namespace packscope

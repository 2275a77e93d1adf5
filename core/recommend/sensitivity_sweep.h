#pragma once

#include "core/recommend/recommendation.h"
#include "core/transfer/sweep.h"

namespace packscope {

// An answer's finalists over the bandwidths or, for storage, the months that a search looks at.
struct SensitivitySweep {
  // `found` has an answer.
  explicit SensitivitySweep(const Recommendation& found);

  double asked = 0;
  std::vector<double> values;
  std::vector<std::vector<double>> savings;  // Against the data as it is today: by lane, then by value.
  std::vector<Sweep::Lead> leads;            // The best leads for as long as the answer holds.
};

}  // namespace packscope

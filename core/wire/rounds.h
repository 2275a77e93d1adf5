#pragma once

#include <vector>

namespace packscope::wire {

// Predictions, each with the transfer that followed it. A CPU's speed drifts, so one pair says little.
class Rounds {
 public:
  struct Round {
    double predictedSeconds = 0;
    double measuredSeconds = 0;
  };

  void add(const Round& round, bool wasAlone) { (wasAlone ? alone_ : crowded_).push_back(round); }
  bool isEmpty() const { return alone_.empty() && crowded_.empty(); }

  // The mean of the middle ones.
  double typical(double Round::*seconds) const;

  // Whether more rounds would hardly change the error.
  bool areEnough() const;
  // Whether the error tells more about the machine than about the model.
  bool areDisturbed() const;

 private:
  const std::vector<Round>& counted() const;
  double uncertainty() const;

  std::vector<Round> alone_;
  std::vector<Round> crowded_;
};

}  // namespace packscope::wire

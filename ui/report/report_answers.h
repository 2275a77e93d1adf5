#pragma once

#include "ui/report/report.h"

namespace packscope {

// What a report opens with, and the advice in full.
struct Answers {
  // `results` are all of the run's. Where the user has not `asked` a question, the sizes come first.
  Answers(const Run& run, const std::vector<Result>& results, const ViewInput& input,
          const Question& question, bool isAsked);

  std::vector<Report::Answer> each;
  Report::Section advice{ReportTopic::Advice};
  std::vector<std::string> cautions;
};

}  // namespace packscope

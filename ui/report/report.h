#pragma once

#include "core/words/report_words.h"
#include "core/words/result_words.h"
#include "ui/views/view.h"

namespace packscope {

// What a report says and shows, as data. Any thread may work it out.
struct Report {
  struct Chart {
    Figure figure;
    std::string verdict{};
    int leastWidth = 0;    // In less room it scrolls.
    ViewResult drawnBy{};  // The figure's tooltips use it.
  };
  struct Section {
    ReportTopic topic;
    std::vector<Chart> charts{};
    std::string note{};
  };
  // What to do with one dataset, or with all together.
  struct Answer {
    std::string title;  // Empty where there is only one.
    Facts lines{};
  };
  // One run, or what changed between them.
  struct Part {
    std::string name;
    std::string byline{};
    std::vector<std::string> verdicts{};
    std::vector<Answer> answers{};
    std::vector<Headline> headlines{};
    std::vector<std::string> cautions{};
    std::vector<Section> sections{};
    std::vector<Answer> findings{};  // For each dataset, a line for each.
    Grid table{};
    Facts data{};
    Facts machine{};
    std::string howToRepeat{};
    QString command{};
  };

  // The first run is the one that the others are compared with. Each machine's rows are a run of their own.
  // The advice is for the question of `input.advice`, or else the run's own, or else a transfer on the route.
  // Throws an Error if a run has no figures.
  Report(const std::vector<OpenRun>& given, ViewInput input);

  Theme theme;
  std::string title;
  std::vector<Part> parts;
  Facts method;
};

// Those of the views that have something to say of the rows. `results` are all of the run's.
std::vector<Report::Section> sectionsOf(const Run& run, const std::vector<Result>& results,
                                        const ViewInput& input);
// On the first few datasets whose bytes are on this machine.
std::vector<Report::Answer> findingsOf(const Run& run);
Report::Chart chartOf(ViewResult drawn, const Theme& theme);

// The chunk size that stands for a sweep: whole messages, or else the largest that is measured.
uint64_t leadingChunkOf(const std::vector<Result>& results);

}  // namespace packscope

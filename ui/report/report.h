#pragma once

#include "core/analysis/error_sweep.h"
#include "core/words/report_words.h"
#include "core/words/result_words.h"
#include "ui/explore/explore_figure.h"
#include "ui/models/run_list.h"
#include "ui/tables/grid_model.h"

namespace packscope {

// What a report says and shows, as data. Any thread may work it out.
struct Report {
  struct Options {
    ExploreOptions explore{.bothSpeeds = true};
    std::vector<Link> links{};
    ErrorMeasure errorMeasure = ErrorMeasure::Bound;
    bool showTime = false;
    Theme theme = Theme::light();
    bool keepsScale = false;  // Otherwise lossy rows make the upward axis logarithmic.
  };
  struct Chart {
    Figure figure;  // Its details hold all that they need.
    std::string verdict{};
    int leastWidth = 0;  // In less room it scrolls.
  };
  struct View {
    ReportTopic topic;
    std::vector<Chart> charts{};
    std::string note{};
  };
  // One run, or what changed between them.
  struct Part {
    std::string name;
    std::string byline{};
    std::vector<std::string> verdicts{};
    std::vector<Headline> headlines{};
    std::vector<std::string> cautions{};
    std::vector<View> views{};
    Grid table{};
    Facts data{};
    Facts machine{};
    std::string howToRepeat{};
    QString command{};
  };

  // The first run is the one that the others are compared with. Each machine's rows are a run of their own.
  // Throws an Error if one has no figures.
  Report(const std::vector<OpenRun>& given, const Options& options);

  Theme theme;
  std::string title;
  std::vector<Part> parts;
  Facts method;
};

// The views that the rows call for. `results` are all of the run's.
std::vector<Report::View> viewsOf(const Run& run, const std::vector<Result>& results,
                                  const Report::Options& options);

// The chunk size that stands for a sweep: whole messages, or else the largest that is measured.
uint64_t leadingChunkOf(const std::vector<Result>& results);

}  // namespace packscope

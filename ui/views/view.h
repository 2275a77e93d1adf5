#pragma once

#include <any>
#include <stop_token>

#include "core/base/table.h"
#include "core/words/report_words.h"
#include "core/words/result_words.h"
#include "ui/models/loss.h"
#include "ui/models/run_list.h"
#include "ui/tables/grid_model.h"
#include "ui/views/choices.h"
#include "ui/views/view_options.h"

// A view turns results and options into a verdict, figures and a table. It has no widgets, and runs on any
// thread. The pages, `plot`, the report and the exports all call the same ones.
namespace packscope {

struct AdviceAsked;
struct CheckedLink;

// What the user has chosen to measure. A view plans its rows from it. For a saved run it has no
// datasets, codecs or bounds.
struct Ticked {
  std::vector<DatasetPtr> datasets{};
  std::vector<Spec> specs{};
  std::vector<Spec> specsWithCopy{};
  uint64_t chunkBytes = 0;
  Loss loss{};
  bool allLevels = false;  // Otherwise a sweep takes one level of each codec.
  bool ladderOfBounds = false;
  std::optional<Spec> baseline{};     // The other rows are timed in pairs with it.
  std::vector<RowKey> extraRows{};    // Such as the winners of a search.
  std::vector<DatasetPtr> batches{};  // The view's dataset of lines, in each size of batch.
  std::set<std::string> picked{};     // The names of the selected configurations.

  // Of `all`, those that a sweep measures: one level of each codec, and what is selected.
  std::vector<Spec> toSweep(const std::vector<Spec>& all) const;
};

// All that a view is given besides the results.
struct ViewInput {
  ViewOptions options{};
  DatasetPtr dataset{};             // For a view of one.
  std::vector<OpenRun> compared{};  // For a view of several runs. The others are held against the first.
  std::vector<Link> links{};
  QString whyNoRows = "It has no measured results.";

  // The rest comes only from the window.
  bool isLive = false;
  bool isMeasuring = false;
  Ticked ticked{};
  QString selected{};  // The id of a row of the view's table.
  std::any earlier{};  // The view's last study, so that it need not read the same again.
  bool isGlimpse = false;
  std::shared_ptr<const CheckedLink> checkedLink{};
  std::shared_ptr<const AdviceAsked> advice{};
  size_t listedArrays = 1;  // At most, in the grid of the evidence view. Each goes through the codec.
  std::stop_token stop{};
};

struct Results {
  // Takes the totals, if `options` ask for them.
  Results(Run measured, std::vector<Result> each, const ViewOptions& options);

  Run run;
  std::vector<Result> all;
  std::vector<Result> shortlisted;
};
using ResultsPtr = std::shared_ptr<const Results>;

// Only the pairs with the ticked baseline count or, of a saved run, those that it has.
std::vector<Result> resultsOf(const Run& run, const ViewInput& input, bool withLinkTimes);

// Holds all that it needs, so that a long table can be made beside the GUI thread.
using LazyTable = std::function<Table()>;

// The tooltips of its figures last as long as it does.
struct ViewResult {
  QString verdict{};
  bool isEarly = false;
  QString whyEmpty{};     // If there is no figure.
  QString remark{};       // What goes below the verdict.
  std::string finding{};  // The verdict without the data's name, or empty if there is none yet.
  std::function<Figure(const Theme&)> figure{};
  // The same in the pieces that the window shows. By default that is one.
  std::function<QList<Figure>(const Theme&)> charts{};
  int leastWidth = 0;  // In a report it scrolls rather than get narrower.
  Grid grid{};
  std::optional<QString> selected{};  // If the view chooses a row of the grid itself.
  LazyTable table = [] { return Table(); };
  // For a paper or a message, given the order of the grid's rows. By default it is the grid as it is shown.
  std::function<Table(const QList<int>& order)> readableTable{};
  std::any study{};  // What the view has worked out, for a page that shows more of it.
  ResultsPtr results{};
  std::function<Choices()> choices{};  // By default, its results.
  std::vector<Headline> headlines{};

  // A figure without tooltips of its own gets those of the grid's rows.
  Figure withTooltips(Figure drawn) const;
};

template <class Study>
std::shared_ptr<const Study> studyIn(const std::any& study) {
  const auto* found = std::any_cast<std::shared_ptr<const Study>>(&study);
  return found ? *found : nullptr;
}

struct View {
  // A view of one input has all its cuttings.
  enum class Scope { OneDataset, OneInput, AllDatasets, SeveralRuns };

  struct ReportSection {
    ReportTopic topic;
    size_t mostDatasets = 0;  // A report is to be read to its end, and to fit into a mail.
    bool isSweep = false;     // Otherwise it gets the rows of one chunk size and number of threads.
  };

  std::string name;  // For `plot --view`.
  QString title;
  Scope scope;
  std::vector<RowKey> (*rows)(const ViewInput&);  // That it needs measured.
  ViewResult (*draw)(const ResultsPtr&, const ViewInput&) = nullptr;
  std::optional<ReportSection> section{};
  bool (*isCalledFor)(const ViewInput&, const StoredRun* saved) = nullptr;  // By default, always.
  bool isAboutTheData = true;                                               // And not about a scenario.
  bool showsLinkTimes = false;                                              // Whatever its options are.
  bool readsBytes = false;  // `plot` then reads a saved run's inputs again.

  // These call `draw`, and fill in the defaults.
  ViewResult of(Run run, const ViewInput& input) const;
  ViewResult of(const ResultsPtr& results, const ViewInput& input) const;

  bool hasSubject() const { return scope == Scope::OneDataset || scope == Scope::OneInput; }
  // Whether a view of `subject` has the rows of `dataset`.
  bool covers(const DatasetPtr& subject, const DatasetPtr& dataset) const;
  QString fileStem() const { return title.toLower().replace(' ', '-'); }
};

// The ticked codecs on the ticked datasets, lossless and within each bound.
std::vector<RowKey> tickedRows(const ViewInput& input);

}  // namespace packscope

#pragma once

#include <functional>
#include <map>

#include "ui/models/codec_loader.h"
#include "ui/models/dataset_findings.h"
#include "ui/models/dataset_list.h"
#include "ui/models/loss.h"
#include "ui/models/measurer.h"
#include "ui/models/picks.h"
#include "ui/models/route_choice.h"
#include "ui/models/run_list.h"
#include "ui/models/searches.h"
#include "ui/support/paths.h"

namespace packscope {

// What the user has chosen, apart from the results.
struct Selection {
  std::vector<DatasetChoice> datasets{};
  uint64_t sampleBytes = defaultSampleBytes;
  Paths plugins{};
  std::map<std::string, CodecChoice> codecs{};
  std::vector<std::string> variants{};
  uint64_t chunkBytes = 0;
  EngineSettings engine{};
  Route route{};
  Paths runs{};
  std::filesystem::path shownRun{};
  Paths recent{};
  std::vector<Build> builds{};
  Loss loss{};
  std::vector<Host> machines{};
  Json figures = Json::object();
};

// The state that the pages share. They know it, and not each other.
class Workbench : public QObject {
  Q_OBJECT

 public:
  Workbench();

  const std::shared_ptr<ResultStore> results = std::make_shared<ResultStore>();
  Messages messages;
  Json figures = Json::object();  // What was chosen in the export dialog.
  MachineList machines;
  DatasetList datasets{machines, messages};
  CodecSelection codecs;
  CodecLoader codecLoader{codecs, messages};
  RouteChoice route{messages};
  Measurer measurer{results};
  RunList runs{messages};
  Searches searches{*this};
  DatasetFindings findings;
  Picks picks;
  Question question;  // As the Decide tab asks it.

  // Lists the codecs and loads the datasets. With no `inputs`, those that were ticked `before` are
  // ticked again, or else an example. The `inputs` lie `on` that machine, if one is named.
  void start(const Paths& inputs, const Paths& plugins = {}, const std::optional<Selection>& before = {},
             const std::optional<Host>& on = {});
  // Whether all that `start` began has arrived, apart from the datasets' bytes.
  bool hasStarted() const { return codecLoader.isReady() && !runs.isLoading(); }
  Selection selection() const;

  // Each input is a dataset or, on this machine, a saved run or lzbench's results.
  void open(const Paths& inputs, const std::string& host = {});
  // Lists that part of a live dataset as a dataset of its own, unless it is there, and ticks it alone.
  void measurePart(const DatasetPtr& of, const Part& part);

  uint64_t chunkBytes() const { return chunkBytes_; }
  void setChunkBytes(uint64_t bytes);
  const Loss& loss() const { return loss_; }
  void setLoss(Loss loss);
  // Whether any ticked dataset has values that a bound applies to.
  bool hasFloats() const { return hasFloats_; }
  // Whether any ticked codec would take a bound.
  bool canLose() const { return loss_.rounds || std::ranges::any_of(codecs.specs(), &Spec::takesBound); }
  // The saved run's, or those that are ticked.
  std::vector<DatasetPtr> shownDatasets() const;
  // Of those, the one that views of one dataset are about: the last to be added, ticked or chosen. Null
  // while there is none, or it is being read.
  DatasetPtr subject() const;
  void setSubject(const DatasetPtr& dataset);

  // Ticks its codecs, allows its bound, and selects its point of the subject on Explore's chart.
  void tryOut(const FindingTrial& trial);

  // The ticked codecs on the ticked datasets, lossless and within each bound.
  std::vector<RowKey> plannedRows() const;

  // The saved run that is shown in place of the live results, or null.
  const StoredRun* savedRun() const { return runs.shown() ? &runs.shown()->run : nullptr; }
  // With the finished searches on its datasets.
  StoredRun liveRun(const std::vector<RowKey>& keys) const {
    return StoredRun(results, keys, {.engine = measurer.settings}).with(searches.on(keys));
  }

  // The latest first.
  const Paths& recent() const { return recent_; }
  void noteRecent(const std::filesystem::path& path);
  void clearRecent();

  // Every file and folder that is open, which no export may replace.
  Paths inputs() const;

  // What to do about a view that has nothing to draw.
  QString whyEmpty() const;

 signals:
  void selectionChanged();
  void recentChanged();
  void chartWanted();  // The user has asked for new points, and wants to see them.
  void errorWanted(const packscope::RowKey& lossy);  // The user wants to see what it does to the values.
  void chunkChosen(uint64_t bytes);                  // By the user, and not whole messages.

 private:
  void listDatasets(const Selection& before, bool keepTicks);
  void announceData();
  void followInputs();

  std::string subjectName_;
  bool hasFloats_ = false;
  uint64_t chunkBytes_ = 0;
  Loss loss_;
  Terms usualTerms_;  // From the command line.
  std::set<Input> termsAreFor_;
  std::map<Input, Terms> termsPutAway_;
  Paths recent_;
};

}  // namespace packscope

#pragma once

#include <functional>
#include <future>
#include <map>

#include "ui/models/codec_selection.h"
#include "ui/models/dataset_list.h"
#include "ui/models/loss.h"
#include "ui/models/measurer.h"
#include "ui/models/route_choice.h"
#include "ui/models/run_list.h"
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
};

// The state that the pages share. They know it, and not each other.
class Workbench : public QObject {
  Q_OBJECT

 public:
  Workbench();
  ~Workbench() override;

  const std::shared_ptr<ResultStore> results = std::make_shared<ResultStore>();
  MachineList machines;
  DatasetList datasets{machines};
  CodecSelection codecs;
  RouteChoice route;
  Measurer measurer{results};
  RunList runs{results};

  // Lists the codecs and loads the datasets. With no `inputs`, those that were ticked `before` are
  // ticked again, or else the first bundled one. The `inputs` lie `on` that machine, if one is named.
  void start(const Paths& inputs, const Paths& plugins = {}, const std::optional<Selection>& before = {},
             const std::optional<Host>& on = {});
  // Whether all that `start` began has arrived, apart from the datasets' bytes.
  bool hasStarted() const { return hasCodecs_ && !runs.isLoading(); }
  Selection selection() const;

  // Adds the codec and ticks it. Loading a file again measures its new build.
  void loadPlugins(const Paths& paths);
  // Adds its codecs, and ticks those whose namesakes are ticked.
  void addBuild(const std::filesystem::path& prefix);
  // Each input is a dataset or, on this machine, a saved run or lzbench's results.
  void open(const Paths& inputs, const std::string& host = {});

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

  // The ticked codecs on the ticked datasets, lossless and within each bound.
  std::vector<RowKey> plannedRows() const;

  // The saved run that is shown in place of the live results, or null.
  const StoredRun* savedRun() const { return runs.shown() ? &runs.shown()->run : nullptr; }
  StoredRun liveRun(std::vector<RowKey> keys) const {
    return {results, std::move(keys), {.engine = measurer.settings}};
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
  void failed(const QString& message);
  void mended(const QString& failure);
  void noticed(const QString& message);
  void offered(const QString& message, const QString& actionText, const std::function<void()>& action);
  void withdrawn(const QString& actionText);
  void adviceWanted(packscope::Goal goal);

 private:
  void loadEach(Paths plugins, const std::function<void()>& then);
  void loadEach(std::vector<Build> builds, const std::function<void()>& then);
  void watchMachines();
  void offerSteps();
  void offerBoundedCodecs();
  void listDatasets(const Selection& before, bool keepTicks);
  void noticeChangedInputs();

  std::shared_future<Catalog> listing_;  // Begun at once, so that it goes on while the window is built.
  std::string subjectName_;
  std::pair<std::weak_ptr<const Dataset>, uint64_t> judgedForSteps_;  // With its chunk size.
  std::vector<Steps> offeredSteps_;
  std::stop_source judging_;
  bool hasCodecs_ = false;
  bool hasFloats_ = false;
  bool lacksBoundedCodecs_ = false;
  uint64_t chunkBytes_ = 0;
  Loss loss_;
  Paths recent_;
  std::map<std::filesystem::path, std::optional<FileStamp>> noticedChanges_;
};

}  // namespace packscope

#pragma once

#include <QStringList>
#include <functional>
#include <map>

#include "ui/models/codec_selection.h"
#include "ui/models/dataset_list.h"
#include "ui/models/measurer.h"
#include "ui/models/route_choice.h"
#include "ui/models/run_list.h"

namespace packscope {

// What the user has chosen, apart from the results.
struct Selection {
  std::vector<DatasetChoice> datasets{};
  uint64_t sampleBytes = defaultSampleBytes;
  QStringList plugins{};
  std::map<std::string, CodecChoice> codecs{};
  std::vector<std::string> filters{};
  uint64_t chunkBytes = 0;
  EngineSettings engine{};
  Route route{};
  QStringList runs{};
  QString shownRun{};
  QStringList recent{};
};

// The state that the pages share. They know it, and not each other.
class Workbench : public QObject {
  Q_OBJECT

 public:
  Workbench();

  DatasetList datasets;
  CodecSelection codecs;
  RouteChoice route;
  Measurer measurer;
  RunList runs;

  // Lists the codecs and loads the datasets. With no `inputs`, those that were ticked `before` are
  // ticked again, or else the first bundled one.
  void start(const QStringList& inputs, const QStringList& plugins = {},
             const std::optional<Selection>& before = {});
  // Whether all that `start` began has arrived, apart from the datasets' bytes.
  bool hasStarted() const { return hasCodecs_ && !runs.isLoading(); }
  Selection selection() const;

  // Adds the codec and ticks it. Loading a file again measures its new build.
  void loadPlugins(const QStringList& paths);
  // Each input is a dataset, a saved run or lzbench's results.
  void open(const QStringList& inputs);

  uint64_t chunkBytes() const { return chunkBytes_; }
  void setChunkBytes(uint64_t bytes);
  // The ticked codecs on the ticked datasets.
  std::vector<Row> plannedRows() const;

  // The saved run that is shown in place of the live results, or null.
  const Run* savedRun() const { return runs.shown() ? runs.shown()->run.get() : nullptr; }

  // The latest first.
  const QStringList& recent() const { return recent_; }
  void noteRecent(const QString& path);
  void clearRecent();

  // What to do about a view that has nothing to draw.
  QString whyEmpty() const;

 signals:
  void selectionChanged();
  void recentChanged();
  void failed(const QString& message);
  void noticed(const QString& message);
  void offered(const QString& message, const QString& actionText, const std::function<void()>& action);

 private:
  void loadEach(QStringList plugins, const std::function<void()>& then);
  void listDatasets(const Selection& before, bool keepTicks);
  void noticeChangedInputs();

  bool hasCodecs_ = false;
  uint64_t chunkBytes_ = 0;
  QStringList recent_;
  std::map<std::filesystem::path, std::optional<FileStamp>> noticedChanges_;
};

}  // namespace packscope

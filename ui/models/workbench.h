#pragma once

#include "core/runs/run.h"
#include "ui/models/codec_selection.h"
#include "ui/models/dataset_list.h"
#include "ui/models/measurer.h"
#include "ui/models/route_choice.h"

namespace packscope {

// The state that the pages share. They know it, and not each other.
class Workbench : public QObject {
  Q_OBJECT

 public:
  Workbench();

  DatasetList datasets;
  CodecSelection codecs;
  RouteChoice route;
  Measurer measurer;

  // Lists the codecs and loads the bundled datasets. With no `inputs`, the first of those is ticked.
  void start(const QStringList& inputs, const QStringList& plugins = {});

  // Adds the codec and ticks it. Loading a file again measures its new build.
  void loadPlugins(QStringList paths);

  // Each input is a dataset or a saved run.
  void open(const QStringList& inputs);
  void openRun(const QString& path);

  // While a saved run is open, it is shown in place of the live results.
  const Run* savedRun() const { return savedRun_ ? &*savedRun_ : nullptr; }
  QString savedRunPath() const { return savedRunPath_; }
  void closeSavedRun();

  // What to do about a view that has nothing to draw.
  QString whyEmpty() const;

 signals:
  void selectionChanged();
  void savedRunChanged();
  void failed(const QString& message);
  void noticed(const QString& message);

 private:
  std::optional<Run> savedRun_;
  QString savedRunPath_;
};

}  // namespace packscope

#include "ui/models/workbench.h"

#include "core/codecs/presets.h"
#include "core/runs/run_file.h"
#include "ui/support/background.h"
#include "ui/support/text.h"

namespace packscope {

Workbench::Workbench() {
  connect(&datasets, &DatasetList::changed, this, &Workbench::selectionChanged);
  connect(&datasets, &DatasetList::failed, this, &Workbench::failed);
  connect(&datasets, &DatasetList::dropped, &measurer, &Measurer::forget);
  connect(&codecs, &CodecSelection::changed, this, &Workbench::selectionChanged);
  connect(&route, &RouteChoice::failed, this, &Workbench::failed);
  connect(&measurer, &Measurer::rowFailed, this, &Workbench::failed);
}

void Workbench::start(const QStringList& inputs, const QStringList& plugins) {
  computeInBackground(
      this,
      [] {
        Catalog catalog = Catalog::installed();
        presetSpecs(defaultPreset, catalog);  // Throws here if a core codec is broken.
        return catalog;
      },
      [this, plugins](Catalog catalog) {
        codecs.setCatalog(std::move(catalog));
        codecs.applyPreset(std::string(defaultPreset));
        loadPlugins(plugins);
      },
      [this](const QString& message) { emit failed(message); });
  for (const std::string& name : bundledDatasets())
    datasets.add(qt(bundledPath(name).string()), inputs.isEmpty() && datasets.rowCount() == 0);
  open(inputs);
  route.loadLinks();
}

void Workbench::loadPlugins(QStringList paths) {
  if (paths.isEmpty()) return;
  const std::string path = paths.takeFirst().toStdString();
  computeInBackground(
      this,
      [known = codecs.catalog(), path] {
        Catalog catalog = known;
        const CodecPtr codec = catalog.addModule(path);
        return std::pair(catalog, codec);
      },
      [this, paths](const std::pair<Catalog, CodecPtr>& loaded) {
        measurer.forgetCodec(loaded.second->name);
        codecs.setCatalog(loaded.first);
        codecs.setTicked({loaded.second}, true);
        loadPlugins(paths);
      },
      [this, paths](const QString& message) {
        emit failed(message);
        loadPlugins(paths);
      });
}

void Workbench::open(const QStringList& inputs) {
  for (const QString& input : inputs) {
    if (looksLikeRun(input.toStdString())) {
      openRun(input);
    } else {
      closeSavedRun();
      datasets.add(input, true);
    }
  }
}

void Workbench::openRun(const QString& path) {
  computeInBackground(
      this, [path] { return loadRun(path.toStdString()); },
      [this, path](Run run) {
        savedRun_ = std::move(run);
        savedRunPath_ = path;
        emit savedRunChanged();
        emit selectionChanged();
      },
      [this](const QString& message) { emit failed(message); });
}

void Workbench::closeSavedRun() {
  if (!savedRun_) return;
  savedRun_.reset();
  emit savedRunChanged();
  emit selectionChanged();
}

QString Workbench::whyEmpty() const {
  if (savedRun_) return "This run has no results to show here.";
  if (datasets.isLoading()) return "Reading the data…";
  if (datasets.ticked().empty()) return "Tick a dataset, or drop a file or folder here.";
  if (codecs.catalog().codecs().empty()) return "Looking for codecs…";
  if (codecs.specs().empty()) return "Tick a codec, or pick a preset.";
  return measurer.isRunning() ? "Measuring…" : "Nothing is measured yet. Press Run.";
}

}  // namespace packscope

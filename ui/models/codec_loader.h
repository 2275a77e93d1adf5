#pragma once

#include <QObject>
#include <future>

#include "ui/models/codec_selection.h"
#include "ui/models/messages.h"
#include "ui/support/paths.h"

namespace packscope {

// Fills the catalog beside the GUI thread: with the installed codecs, other builds and plug-ins.
class CodecLoader : public QObject {
  Q_OBJECT

 public:
  // Begins to list the installed ones at once, so that it goes on while the window is built.
  CodecLoader(CodecSelection& codecs, Messages& messages);

  // Takes the installed ones and adds these, without ticking any. Then it calls `choose`.
  void start(std::vector<Build> builds, Paths plugins, std::function<void()> choose);
  bool isReady() const { return isReady_; }

  // Adds the codec and ticks it. Loading a file again measures its new build.
  void loadPlugins(const Paths& paths) {
    loadEach({}, paths, [] {});
  }
  // Adds its codecs, and ticks those whose namesakes are ticked.
  void addBuild(const std::filesystem::path& prefix);

 signals:
  void ready();
  void replaced(const std::string& codec);  // Its rows so far are of another build.

 private:
  void loadEach(std::vector<Build> builds, Paths plugins, const std::function<void()>& then);

  CodecSelection& codecs_;
  Messages& messages_;
  std::shared_future<Catalog> installed_;
  bool isReady_ = false;
};

}  // namespace packscope

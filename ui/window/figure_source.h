#pragma once

#include "ui/pages/page.h"
#include "ui/views/edited_figure.h"
#include "ui/views/figure_format.h"

namespace packscope {

// The first lines of a script of commands, with which it finds the programs wherever they are installed.
std::string scriptStart();

// A page's view as it is at one moment, however the measuring goes on. It can be drawn on any thread.
class FigureSource {
 public:
  FigureSource(const Page& page, const Workbench& workbench);

  // The page's, with the edits that are kept for its view.
  const ViewOptions& options() const { return input_.options; }
  const Run& run() const { return *run_; }
  // Those that its figure can mark, if any.
  std::vector<Link> links() const;

  // That can take seconds. Of the edits, it heeds only what is hidden and the links.
  ViewResult draw(const ViewOptions& options) const;
  EditedFigure edit(const ViewResult& drawn, const ViewOptions& options, const FigurePreset& preset) const;

  bool isLive() const { return !measuring_.isEmpty(); }
  // Empty if one can.
  QString whyNoCommand(const EditedFigure& edited) const;
  // For a shell. The first measures the live rows again into `liveRun`, where the second finds them.
  QString commandToMeasure(const std::string& liveRun) const;
  QString commandToDraw(const EditedFigure& edited, const FigureFormat& format, const std::string& liveRun,
                        const std::string& output) const;

 private:
  View view_;
  ViewInput input_;
  std::shared_ptr<const Run> run_;
  ViewResult shown_;  // For a page that draws for itself.
  HostAliases aliases_;
  std::vector<OpenRun> files_;  // That `plot` would be given.
  QStringList measuring_;
  std::vector<NewName> newNames_;
  Words question_;  // For advice.
};

}  // namespace packscope

#pragma once

#include "core/base/json.h"
#include "core/runs/host_aliases.h"
#include "ui/charts/figure_size.h"
#include "ui/views/view.h"

namespace packscope {

// A view's figure on its way out: with the user's edits, in the form that a preset calls for. `plot`, the
// export dialog, Copy the chart and Export everything all go through it.
struct EditedFigure {
  // `drawn` has a figure. Throws a UsageError if that has no such panel.
  EditedFigure(const ViewResult& drawn, const ViewOptions& asked, const FigurePreset& preset,
               const HostAliases& aliases = {});

  // The options that draw it again, with the title that it has now.
  ViewOptions optionsToRepeat() const;

  Figure figure;
  Figure unnamed;            // With all its panels, before anything is renamed.
  qsizetype firstPanel = 0;  // Of those, the first that `figure` has.
  QString ownTitle;          // The view's, or the user's in its place, even where none is shown.
  QString presetTitle;       // What it has if no title is asked for.
  ViewOptions fitting;       // Without the edits of what it does not have.
  QStringList misfits;       // The names in those.
};

Figure toShare(Figure figure, const HostAliases& aliases);

// What is hidden, renamed and moved in each view's figure, and the links that it marks, lie in `kept` under
// the view's name. A title is kept as a new name for the view's own, so other data does not get it.
ViewOptions withKeptEdits(ViewOptions options, const Json& kept);
void keepEdits(const ViewOptions& options, Json& kept);

}  // namespace packscope

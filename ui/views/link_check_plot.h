#pragma once

#include "core/wire/link_check.h"
#include "ui/charts/figure.h"

namespace packscope {

// A check with its predicted curves, which take too long to work out on the GUI thread.
struct CheckedLink {
  explicit CheckedLink(wire::LinkCheck finished);

  // The measured points over the curves.
  Figure figure(const Theme& theme) const;

  wire::LinkCheck check;
  std::vector<QList<QPointF>> curves;  // For each trial, seconds against bits a second.
};

}  // namespace packscope

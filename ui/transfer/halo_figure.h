#pragma once

#include "core/scenarios/halo_study.h"
#include "ui/charts/figure.h"
#include "ui/tables/grid_model.h"

namespace packscope {

// A study, and the place in it that is looked at.
struct HaloView {
  std::shared_ptr<const HaloStudy> study;
  int side;
  int gpus;
  bool isByLattice;  // Otherwise the chart goes by the number of GPUs.
};

// The efficiency of each way, on the chosen network. A point's id is its row's in the grid.
Figure haloFigure(const HaloView& view, const Theme& theme);
Grid haloGrid(const HaloView& view);

}  // namespace packscope

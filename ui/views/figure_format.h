#pragma once

#include "core/base/options.h"
#include "ui/charts/figure_size.h"

namespace packscope {

// A preset, and where a figure's size differs from it.
struct FigureFormat {
  const FigurePreset* preset = figurePresets().data();
  std::optional<std::string> size{};
  std::optional<unsigned> dotsPerInch{};
  std::optional<double> fontPoints{};

  FigureSize figureSize() const;  // Throws a UsageError.
};

Options<FigureFormat> formatOptions();

}  // namespace packscope

#include "ui/views/figure_format.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

double parseFontPoints(const std::string& text) {
  const double points = parseNumber<double>(trimmed(text)).value_or(-1);
  if (points != 0 && !(points >= 1 && points <= 72))
    throw UsageError("'{}' is neither from 1 to 72, nor 0 to suit the figure", text);
  return points;
}

}  // namespace

FigureSize FigureFormat::figureSize() const {
  const double resolution = dotsPerInch.value_or(preset->dotsPerInch);
  return {parseFigureSize(qt(size.value_or(preset->size)), resolution), resolution,
          fontPoints.value_or(preset->fontPoints)};
}

Options<FigureFormat> formatOptions() {
  const auto presetName = [](const FigurePreset* preset) { return preset->optionName().toStdString(); };
  Words presets;
  for (const FigurePreset& preset : figurePresets()) presets.push_back(presetName(&preset));
  return {
      option(
          {"--preset", "NAME",
           "screen; slide, for one panel under its conclusion; or one-column or two-columns (screen)"},
          &FigureFormat::preset, [](const std::string& name) { return &findFigurePreset(qt(name)); },
          presetName)
          .offering(oneOf(presets)),
      option({"--size", "WxH", "In pixels, or like 89x70mm or 3.5x2.9in (1600x1000)"}, &FigureFormat::size),
      option({"--dpi", "N", "The resolution, between pixels and the size in print (150)"},
             &FigureFormat::dotsPerInch, countUpTo(2400), spellCount),
      option({"--font", "POINTS", "The size of the usual text (to suit the figure)"},
             &FigureFormat::fontPoints, parseFontPoints, spellNumber)};
}

}  // namespace packscope

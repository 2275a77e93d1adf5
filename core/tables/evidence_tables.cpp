#include "core/tables/evidence_tables.h"

#include <fmt/ranges.h>

#include "core/words/bound_words.h"
#include "core/words/evidence_words.h"

namespace packscope {

Table evidenceTable(const std::vector<ArrayEvidence>& arrays) {
  using Of = const ArrayEvidence&;
  const auto exact = [](double value) { return Cell::number(fmt::format("{}", value)); };
  const auto variances = [](std::vector<double> Spectrum::*which) {
    return
        [which](Of one) { return Cell::number(fmt::format("{:.6g}", fmt::join(one.spectrum.*which, " "))); };
  };
  return tabulate<ArrayEvidence>(
      arrays,
      {{"dataset", [](Of one) { return one.row.dataset->label(); }, "The dataset's name"},
       {"item", [](Of one) { return one.item().name; }, "The array's name"},
       {"spec", [](Of one) { return one.row.spec.text; }, "The configuration"},
       {"error_bound", [](Of one) { return one.row.bound.text(); },
        "The bound that was given, suggested or found, as `--error` takes it"},
       {"unit", [](Of one) { return one.item().meaning.unit; },
        "The unit of the bounds and errors that follow"},
       {"absolute_bound", [=](Of one) { return exact(one.errors.bound); },
        "How far a value may move. It is 0 if the array stays exact."},
       {"values", [](Of one) { return one.errors.values; },
        "How many were compared. Missing values and outliers stay exact, and do not count."},
       {"is_sample", &ArrayEvidence::isSample, "Whether those are only a sample of the array"},
       {"ratio", [](Of one) { return one.ratio > 0 ? Cell(one.ratio) : Cell(); },
        "The array's own. It is empty if a step such as `prev+` ties it to others."},
       {"bias", [=](Of one) { return exact(one.errors.bias()); },
        "The mean error, where an error is the value after less the value before"},
       {"rms_error", [=](Of one) { return exact(one.errors.rms()); }, "The root of the mean squared error"},
       {"max_error", [=](Of one) { return exact(one.errors.largest); }, "The furthest that a value moved"},
       {"worst_slice", [](Of one) { return one.worst ? Cell(one.worst->number) : Cell(); },
        "Its number, for `plot --slice`. It is empty if nothing moved."},
       {"worst_slice_position", [](Of one) { return one.worst ? one.worst->position : ""; },
        "Its indices, such as `[3, :, :]`"},
       {"worst_slice_share", [](Of one) { return one.worst ? Cell(one.worst->share) : Cell(); },
        "Its RMS error divided by its standard deviation"},
       {"kept_wavelength",
        [](Of one) {
          const std::optional<double> shortest = one.spectrum.shortestKeptWavelength();
          return shortest ? Cell(*shortest) : Cell();
        },
        "In values. Down to it, the variance at every wavelength stays within 10%."},
       {"information_bits",
        [](Of one) { return one.suggested.bound > 0 ? Cell(one.suggested.keptBits) : Cell(); },
        "The leading bits of the mantissa that hold 99% of the information, if they suggest a bound"},
       {"suggested_bound",
        [=](Of one) { return one.suggested.bound > 0 ? exact(one.suggested.bound) : Cell(); },
        "The absolute bound that keeps those bits"},
       {"histogram",
        [](Of one) { return Cell::number(fmt::format("{}", fmt::join(one.errors.histogram, " "))); },
        "The counts of errors in 41 equal bins from minus the bound to the bound, with spaces between"},
       {"segment_length", [](Of one) { return one.spectrum.length; },
        "The values in each stretch of a row that the spectra are taken over"},
       {"spectrum_before", variances(&Spectrum::before),
        "The variance at 1, 2, 3… waves in a segment, with spaces between"},
       {"spectrum_after", variances(&Spectrum::after), "The same for the values as they come back"},
       {"spectrum_error", variances(&Spectrum::error), "The same for the errors"}});
}

Table readableEvidenceTable(std::span<const ArrayEvidence> arrays) {
  using Of = const ArrayEvidence&;
  const auto brief = [](double value) { return Cell::number(fmt::format("{:.3g}", value)); };
  return tabulate<ArrayEvidence>(
      arrays,
      {{"Array", [](Of one) { return one.item().name + (one.isSample ? " (a sample)" : ""); }},
       {"Bound",
        [](Of one) { return (one.breaksBound() ? "breaks " : "") + allowanceOf(one.row.bound, one.item()); }},
       {"Ratio", [](Of one) { return Cell::number(one.ratio > 0 ? formatNumber(one.ratio) : ""); },
        "Of this array alone"},
       {"Bias", [=](Of one) { return brief(one.errors.bias()); }, "The mean error"},
       {"RMS error", [=](Of one) { return brief(one.errors.rms()); }},
       {"Waves kept",
        [](Of one) {
          const std::optional<double> shortest = one.spectrum.shortestKeptWavelength();
          return one.spectrum.length == 0 ? ""
                 : !shortest              ? "none"
                 : one.spectrum.keptWaves() == one.spectrum.before.size()
                     ? "all"
                     : fmt::format("≥ {:.3g} values", *shortest);
        },
        "The wavelengths along a row whose variance stays within 10%"},
       {"Worst slice",
        [](Of one) {
          return one.worst
                     ? fmt::format("{}% at {}", formatNumber(100 * one.worst->share, 2), one.worst->position)
                     : "";
        },
        "The largest RMS error of a slice, as a share of its standard deviation"},
       {"Suggested bound", [](Of one) { return brieflyOn(one.suggested, one.item()); },
        "It keeps the bits of the mantissa that hold 99% of the information"}});
}

}  // namespace packscope

#include "readers/fits/world_axes.h"

#include <fmt/format.h>

#include <map>
#include <numbers>

#include "core/base/text.h"

namespace packscope {
namespace {

// Axes count from 1 here, and from the fastest.
class WorldHeader {
 public:
  WorldHeader(const Dimensions& dimensions, const FitsKeywords& keyword)
      : lengths_(dimensions.rbegin(), dimensions.rend()), keyword_(keyword) {}

  ItemAxis axis(size_t i) const {
    const std::string type = validUtf8(text("CTYPE", i));
    ItemAxis axis{.name = hasAlgorithm(type) ? type.substr(0, std::min<size_t>(type.find('-'), 4)) : type,
                  .unit = validUtf8(text("CUNIT", i))};
    const bool isOnSky = hasAlgorithm(type) && (isLatitude(type) || isLongitude(type));
    if (const double step = stepOf(i); step != 0 && (isOnSky || !hasAlgorithm(type))) {
      axis.step = step;
      axis.first = (1 - number("CRPIX", i, 0)) * step;
      if (isOnSky && axis.unit.empty()) axis.unit = "deg";
      if (isOnSky && !isNearEquator()) {
        axis.name += " offset";  // In the plane of the projection, whose lines are no meridians.
      } else {
        axis.first += number("CRVAL", i, 0);
      }
    }
    using enum ItemAxis::Heading;
    if (i == 1 && axis.step < 0) axis.heading = Left;
    if (i == 2) axis.heading = axis.step < 0 ? South : North;
    return axis;
  }

 private:
  // As in "RA---TAN" or "WAVE-LOG".
  static bool hasAlgorithm(const std::string& type) { return type.size() >= 8 && type[4] == '-'; }
  static bool isLatitude(const std::string& type) {
    return type.starts_with("DEC-") || type.substr(1, 3) == "LAT" || type.substr(2, 2) == "LT";
  }
  static bool isLongitude(const std::string& type) {
    return type.starts_with("RA--") || type.substr(1, 3) == "LON" || type.substr(2, 2) == "LN";
  }

  std::string text(const char* key, size_t i) const { return keyword_(key + std::to_string(i)); }
  double number(const char* key, size_t i, double otherwise) const {
    return fitsNumber(text(key, i)).value_or(otherwise);
  }

  // What the coordinate `i` changes by from one pixel to the next along the axis `j`.
  double slope(size_t i, size_t j) const {
    if (const auto given = fitsNumber(keyword_(fmt::format("CD{}_{}", i, j)))) return *given;
    const double turn = i + j == 3 ? number("CROTA", 2, 0) * std::numbers::pi / 180 : 0;
    return number("CDELT", i, 0) *
           fitsNumber(keyword_(fmt::format("PC{}_{}", i, j))).value_or(i == j ? 1 : turn);
  }

  // 0 if there is none, or if the image is turned by more than would go unseen.
  double stepOf(size_t i) const {
    const double step = slope(i, i);
    for (size_t j = 1; j <= lengths_.size(); ++j) {
      if (j != i && std::abs(slope(i, j)) > 1e-3 * std::abs(step)) return 0;
    }
    return std::isfinite(step) ? step : 0;
  }

  // Then every projection is linear in both angles.
  bool isNearEquator() const {
    static const std::map<std::string, double> degrees{{"arcmin", 60}, {"arcsec", 3600}, {"mas", 3.6e6}};
    constexpr double mostDegrees = 2;
    for (size_t i = 1; i <= lengths_.size(); ++i) {
      const std::string type = text("CTYPE", i);
      if (!hasAlgorithm(type) || !(isLatitude(type) || isLongitude(type))) continue;
      const double pixels = std::max(std::abs(number("CRPIX", i, 0)),
                                     std::abs(static_cast<double>(lengths_[i - 1]) - number("CRPIX", i, 0)));
      const double reach = (type.substr(5, 3) == "CAR" ? 0 : pixels * std::abs(slope(i, i))) +
                           (isLatitude(type) ? std::abs(number("CRVAL", i, 0)) : 0);
      const auto unit = degrees.find(lowercase(text("CUNIT", i)));
      if (reach > mostDegrees * (unit == degrees.end() ? 1 : unit->second)) return false;
    }
    return true;
  }

  Dimensions lengths_;
  const FitsKeywords& keyword_;
};

}  // namespace

std::optional<double> fitsNumber(const std::string& text) {
  return parseNumber<double>(replaced(text.substr(text.starts_with('+')), {{"D", "E"}}));
}

std::vector<ItemAxis> worldAxesOf(const Dimensions& dimensions, const FitsKeywords& keyword) {
  const WorldHeader header(dimensions, keyword);
  std::vector<ItemAxis> axes;
  for (size_t i = dimensions.size(); i > 0; --i) axes.push_back(header.axis(i));
  return axes;
}

}  // namespace packscope

#include "readers/support/conventions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include "core/base/text.h"

namespace packscope {
namespace {

constexpr size_t mostMissingValues = 256;

std::vector<std::string> wordsIn(const JsonHeader& attribute) {
  std::vector<std::string> words;
  for (const JsonHeader& part : attribute) {
    if (!part.is_string()) continue;
    for (std::string& word : split(replaced(part.get<std::string>(), {{",", " "}, {"\n", " "}}), ' ')) {
      if (!word.empty()) words.push_back(std::move(word));
    }
  }
  return words;
}

// Numbers that are written as text too, such as "-999.f".
std::vector<double> numbersIn(const JsonHeader& attribute) {
  std::vector<double> numbers;
  for (const JsonHeader& part : attribute) {
    if (part.is_number()) numbers.push_back(part.get<double>());
  }
  for (const std::string& word : wordsIn(attribute)) {
    const char* start = word.data() + word.starts_with('+');
    if (double number = 0; std::from_chars(start, word.data() + word.size(), number).ec == std::errc())
      numbers.push_back(number);
  }
  return numbers;
}

std::string firstTextIn(const JsonHeader& attributes, const char* key) {
  const JsonHeader& attribute = memberOf(attributes, key);
  const JsonHeader& first = attribute.is_array() && !attribute.empty() ? attribute[0] : attribute;
  constexpr size_t longest = 200;
  return first.is_string() ? validUtf8(trimmed(first.get<std::string>()).substr(0, longest)) : "";
}

double valueIn(const Item& item, const std::string& element) {
  return valueOfElement(item.type, reinterpret_cast<const uint8_t*>(element.data()));
}

// The value that a writer gets when it stores this one in the item's type.
double asStoredIn(const Item& item, double value) {
  return isFloat(elementOfType(item.type))
             ? valueIn(item, elementFromText(item.type, fmt::format("{}", value)))
             : value;
}

std::string lastPartOfPath(const std::string& path) { return path.substr(path.rfind('/') + 1); }

// Where a name in a variable's attributes may lead, the nearest first. A bare one may be in any group from
// there up to the root.
std::vector<std::string> pathsFor(const std::string& name, const std::string& from) {
  namespace fs = std::filesystem;
  std::vector<std::string> paths;
  for (fs::path group = fs::path('/' + from).parent_path();; group = group.parent_path()) {
    paths.push_back((group / name).lexically_normal().relative_path());
    if (!group.has_relative_path() || name.find('/') != std::string::npos) return paths;
  }
}

// "°N" or "°E" for each of their spellings, and any other unit as it is.
std::string shortUnit(const std::string& unit) {
  const std::string plain = replaced(lowercase(unit), {{"degrees", "degree"}, {"_", ""}, {" ", ""}});
  return plain == "degreenorth" || plain == "degreen"  ? "°N"
         : plain == "degreeeast" || plain == "degreee" ? "°E"
                                                       : unit;
}

// That of a time names its calendar, unless it is the usual one.
std::string unitAsAxis(const Item& item, const JsonHeader& attributes) {
  const std::string calendar = lowercase(firstTextIn(attributes, "calendar"));
  if (item.meaning.unit.find(" since ") == std::string::npos) return shortUnit(item.meaning.unit);
  return item.meaning.unit +
         (calendar.empty() || calendar == "standard" || calendar == "gregorian" ? "" : ", " + calendar);
}

bool isLatitude(const Item& item, const JsonHeader& attributes) {
  const std::string name = lowercase(lastPartOfPath(item.name));
  return shortUnit(item.meaning.unit) == "°N" || name == "lat" || name == "latitude" ||
         firstTextIn(attributes, "standard_name").ends_with("latitude");
}

ItemAxis::Heading headingOf(const Item& item, const JsonHeader& attributes) {
  using enum ItemAxis::Heading;
  static const std::set<std::string> pressures{"pa",   "hpa",      "kpa",       "mb",
                                               "mbar", "millibar", "millibars", "dbar"};
  const std::string positive = lowercase(firstTextIn(attributes, "positive"));
  const std::string axis = lowercase(firstTextIn(attributes, "axis"));
  const std::string name = firstTextIn(attributes, "standard_name");
  if (isLatitude(item, attributes) || axis == "y" || name == "projection_y_coordinate") return North;
  if (positive == "down" || name == "depth" || pressures.contains(lowercase(item.meaning.unit))) return Down;
  return positive == "up" || axis == "z" ? Up : Unknown;
}

bool isCoordinate(const Item& item, const JsonHeader& attributes) {
  static const std::set<std::string> axes{"x", "y", "z", "t"};
  static const std::set<std::string> names{
      "latitude",        "longitude",   "grid_latitude",           "grid_longitude",    "time",
      "forecast_period", "realization", "forecast_reference_time", "model_level_number"};
  // With more dimensions these are measurements.
  static const std::set<std::string> levels{"air_pressure", "altitude", "depth", "height"};
  const std::string name = firstTextIn(attributes, "standard_name");
  const std::string unit = lowercase(item.meaning.unit);
  return axes.contains(lowercase(firstTextIn(attributes, "axis"))) ||
         attributes.contains("_CoordinateAxisType") || names.contains(name) ||
         name.ends_with("_coordinate") || (levels.contains(name) && item.dimensions.size() < 2) ||
         shortUnit(unit) == "°N" || shortUnit(unit) == "°E" || unit.find(" since ") != std::string::npos;
}

void readValidRange(Item& item, const JsonHeader& attributes) {
  std::vector<double> range = numbersIn(memberOf(attributes, "valid_range"));
  if (range.size() != 2) range = {-HUGE_VAL, HUGE_VAL};
  for (const double lowest : numbersIn(memberOf(attributes, "valid_min"))) range[0] = lowest;
  for (const double highest : numbersIn(memberOf(attributes, "valid_max"))) range[1] = highest;
  if (!(range[0] <= range[1])) return;
  item.meaning.lowestValid = asStoredIn(item, range[0]);
  item.meaning.highestValid = asStoredIn(item, range[1]);
}

}  // namespace

void addMissing(Item& item, double value) {
  if (elementOfType(item.type) == PACKSCOPE_UNTYPED) return;
  std::vector<double>& missing = item.meaning.missing;
  const auto add = [&](double stored) {
    const bool isFill = item.fill.size() == bytesOfType(item.type) && valueIn(item, item.fill) == stored;
    if (std::isfinite(stored) && !isFill && missing.size() < mostMissingValues &&
        std::ranges::count(missing, stored) == 0)
      missing.push_back(stored);
  };
  add(asStoredIn(item, value));
  // A float32 attribute of -999.9 beside float64 values may mean either of two numbers.
  if (const auto narrow = static_cast<float>(value); item.type == "float64" && narrow == value)
    add(parseNumber<double>(fmt::format("{}", narrow)).value_or(value));
}

ItemAxis axisAlong(const std::string& dimension) {
  return {.name = validUtf8(lastPartOfPath(dimension)), .coordinate = dimension};
}

void setScale(ListedItem& item, double factor, double offset) {
  if (!std::isnormal(factor) || !std::isfinite(offset)) return;
  if (!isFloat(elementOfType(item.type))) return void(item.packing = {factor, offset});
  if (factor == 1) return;
  item.meaning.scale = std::abs(factor);
  item.meaning.unit = trimmed(fmt::format("× {:g} {}", factor, item.meaning.unit));
}

void addNetCdfDefaultFill(Item& item) {
  // Bytes have none that readers honour.
  static const std::map<std::string, double> fills{
      {"int16", -32767},  {"uint16", 65535},  {"int32", -2147483647}, {"uint32", 4294967295},
      {"int64", -0x1p63}, {"uint64", 0x1p64}, {"float32", 0x1.ep122}, {"float64", 0x1.ep122}};
  if (fills.contains(item.type)) addMissing(item, fills.at(item.type));
}

void Conventions::describe(ListedItem& item, const JsonHeader& attributes,
                           const std::vector<std::string>& dimensionNames) {
  noteReferences(item.name, attributes);
  Meaning& meaning = item.meaning;
  for (const char* key : {"unit", "Units", "units"}) {
    if (std::string unit = firstTextIn(attributes, key); !unit.empty()) meaning.unit = std::move(unit);
  }
  const auto numberOr = [&](const char* key, double otherwise) {
    const std::vector<double> numbers = numbersIn(memberOf(attributes, key));
    return numbers.empty() ? otherwise : numbers[0];
  };
  setScale(item, numberOr("scale_factor", 1), numberOr("add_offset", 0));
  if (item.type.starts_with("int") && lowercase(firstTextIn(attributes, "_Unsigned")) == "true")
    item.packing.wrap = std::exp2(8.0 * static_cast<double>(item.elementBytes));
  // Besides CF's two, the spellings of HDF-EOS, NASA's precipitation products and rasterio.
  for (const char* key :
       {"_FillValue", "missing_value", "MissingValue", "CodeMissingValue", "nodata", "nodatavals"}) {
    for (const double value : numbersIn(memberOf(attributes, key))) addMissing(item, value);
  }
  readValidRange(item, attributes);

  for (size_t i = 0; dimensionNames.size() >= item.dimensions.size() && i < item.dimensions.size(); ++i)
    item.axes.push_back(axisAlong(dimensionNames[i]));
  if (item.dimensions.size() == 1)
    vectors_[item.name] = {.unit = unitAsAxis(item, attributes), .heading = headingOf(item, attributes)};
  if (item.dimensions.size() == 2 && isLatitude(item, attributes))
    latitudeGrids_[item.name] = item.dimensions;
  if (attributes.contains("coordinates"))
    furtherCoordinates_[item.name] = wordsIn(memberOf(attributes, "coordinates"));

  if (std::ranges::count(dimensionNames, lastPartOfPath(item.name), lastPartOfPath) > 0 ||
      isCoordinate(item, attributes))
    meaning.role = Meaning::Role::Coordinate;
  for (const char* key : {"flag_values", "flag_masks", "flag_meanings", "cf_role"}) {
    if (attributes.contains(key)) meaning.role = Meaning::Role::Flags;
  }
}

void Conventions::noteReferences(const std::string& path, const JsonHeader& attributes) {
  for (const char* key : {"coordinates", "bounds", "climatology", "formula_terms", "node_coordinates",
                          "edge_coordinates", "face_coordinates"}) {
    for (const std::string& name : wordsIn(memberOf(attributes, key))) {
      if (name.ends_with(':')) continue;  // A term of a formula, which the variable follows.
      for (std::string& named : pathsFor(name, path)) coordinatePaths_.insert(std::move(named));
    }
  }
}

void Conventions::resolveAxes(ListedItem& item) const {
  const auto find = [&](const auto& known, const std::string& name) {
    for (const std::string& path : pathsFor(name, item.name)) {
      if (const auto found = known.find(path); found != known.end()) return found;
    }
    return known.end();
  };
  for (ItemAxis& axis : item.axes) {
    const auto vector = find(vectors_, std::exchange(axis.coordinate, {}));
    if (vector != vectors_.end())
      axis = {axis.name, vector->second.unit, vector->second.heading, validUtf8(vector->first)};
  }
  if (!furtherCoordinates_.contains(item.name)) return;
  for (const std::string& name : furtherCoordinates_.at(item.name)) {
    const auto grid = find(latitudeGrids_, name);
    if (grid == latitudeGrids_.end()) continue;
    const Dimensions& all = item.dimensions;
    const auto sides = std::find_end(all.begin(), all.end(), grid->second.begin(), grid->second.end());
    if (sides == all.end()) continue;
    item.axes.resize(all.size());
    item.axes[sides + 1 - all.begin()].latitudes = validUtf8(grid->first);
  }
}

void Conventions::resolveReferences(std::vector<ListedItem>& items) const {
  for (ListedItem& item : items) {
    resolveAxes(item);
    if (item.meaning.role == Meaning::Role::Values && coordinatePaths_.contains(item.name))
      item.meaning.role = Meaning::Role::Coordinate;
  }

  // A vector along a field's coordinate describes that axis, as hybrid coefficients and weights do.
  std::set<uint64_t> ofCoordinates, ofFields;
  for (const Item& item : items) {
    if (item.meaning.role == Meaning::Role::Coordinate && item.dimensions.size() == 1)
      ofCoordinates.insert(item.dimensions[0]);
    if (item.meaning.role == Meaning::Role::Values && item.dimensions.size() > 2)
      ofFields.insert(item.dimensions.begin(), item.dimensions.end());
  }
  for (Item& item : items) {
    if (item.meaning.role == Meaning::Role::Values && item.dimensions.size() == 1 &&
        ofCoordinates.contains(item.dimensions[0]) && ofFields.contains(item.dimensions[0]))
      item.meaning.role = Meaning::Role::Coordinate;
  }
}

}  // namespace packscope

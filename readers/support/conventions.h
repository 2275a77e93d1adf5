#pragma once

#include <map>
#include <set>

#include "core/items/item.h"
#include "readers/support/json_header.h"

namespace packscope {

// Gives items their Meaning by the CF conventions, whichever format holds the attributes. Those come as a
// JSON object of texts, numbers and lists of them.
class Conventions {
 public:
  // `item` has its path as its name, and its fill value. A dimension's name may be a path too.
  void describe(ListedItem& item, const JsonHeader& attributes,
                const std::vector<std::string>& dimensionNames = {});
  // `path` is a variable's, or a group's with a slash at its end.
  void noteReferences(const std::string& path, const JsonHeader& attributes);
  // Marks the coordinates that other variables named and gives arrays their axes, once all are described.
  void resolveReferences(std::vector<ListedItem>& items) const;

 private:
  void resolveAxes(ListedItem& item) const;

  std::set<std::string> coordinatePaths_;
  // By their paths: what each vector would say as an axis, and the shape of each grid of latitudes.
  std::map<std::string, ItemAxis> vectors_;
  std::map<std::string, Dimensions> latitudeGrids_;
  std::map<std::string, std::vector<std::string>> furtherCoordinates_;
};

// Along a dimension of that name, or of that path, and with the variable there as its coordinate.
ItemAxis axisAlong(const std::string& dimension);

// Declares one more value that stands for "no value", in whatever type it was written down.
void addMissing(Item& item, double value);

// A bound is given in the unit of the scaled values. Call it once the unit is set.
void setScale(ListedItem& item, double factor, double offset);
// What NetCDF leaves in the unwritten places of a variable that has no _FillValue.
void addNetCdfDefaultFill(Item& item);

}  // namespace packscope

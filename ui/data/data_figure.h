#pragma once

#include "core/analysis/data_profile.h"
#include "core/base/table.h"
#include "core/results/row.h"
#include "ui/charts/figure.h"

namespace packscope {

// A dataset's profile, and how each of its messages fares under one codec.
struct DataStudy {
  struct Copy {
    uint64_t offset;
    uint64_t bytes;
    std::string_view kind;  // "h2d", "d2h" or "part".
    double ratio;
  };

  // `row`, if there is one, is measured on whole messages.
  DataStudy(DatasetPtr dataset, std::shared_ptr<const DataProfile> profile, const std::optional<Row>& row);

  Figure figure(const Theme& theme) const;
  Table table() const;

  DatasetPtr dataset;
  std::shared_ptr<const DataProfile> profile;  // Null for a saved run, which has no bytes.
  std::optional<Spec> spec;
  std::vector<Copy> copies;
};

}  // namespace packscope

#pragma once

#include <stop_token>

#include "core/analysis/slice_change.h"
#include "ui/charts/shades.h"

namespace packscope {

// A slice as it was, as it comes back, and their difference: as pictures or, of a single row, as curves.
class SliceFigure : public std::enable_shared_from_this<SliceFigure> {
 public:
  explicit SliceFigure(SliceChange change);

  const SliceChange& change() const { return change_; }
  Figure figure(const Theme& theme) const;

 private:
  QString idAt(QPointF place) const;
  QString tooltipOf(const QString& id) const;

  SliceChange change_;
  std::vector<Shades> shades_;  // Of the pictures.
};

// Has a worker restore it, which can take seconds. Throws an Error.
std::shared_ptr<const SliceFigure> restoreSlice(const RowKey& row, size_t item,
                                                std::optional<uint64_t> number, const SliceFigure* earlier,
                                                const std::stop_token& stop);

}  // namespace packscope

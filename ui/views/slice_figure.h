#pragma once

#include "core/explain/slice_change.h"
#include "ui/charts/shades.h"

namespace packscope {

// A slice as it was, as it comes back, and their difference: as pictures or, of a single row, as curves.
class SliceFigure : public std::enable_shared_from_this<SliceFigure> {
 public:
  static constexpr size_t pictures = 3;

  // What `earlier` has of the same slice is used again.
  SliceFigure(SliceChange change, const SliceFigure* earlier);

  const SliceChange& change() const { return change_; }
  QList<Plot> plots(const Theme& theme) const;
  QString tooltipOf(const QString& id) const;

 private:
  const Slice& slice() const { return change_.before->slice; }
  QString idAt(QPointF place) const;

  SliceChange change_;
  std::vector<Shades> shades_;  // Of the pictures.
};

}  // namespace packscope

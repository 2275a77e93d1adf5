#pragma once

#include "core/explain/data_picture.h"

namespace packscope {

// How each of a dataset's items and groups compresses, and a picture of one.
class DataStudy {
 public:
  // It reads no data. What `earlier` has worked out is used again where it still holds.
  DataStudy(DatasetPtr dataset, std::vector<Row> rows, const DataFocus& focus, const DataStudy* earlier);

  // Makes the picture, and probes the items of which the rows tell nothing. With too little time both are
  // coarse.
  void examine(const ProbeLimits& limits);
  bool isExamined() const { return hasItsPicture() && !needsProbes(); }
  bool isCoarse() const { return (picture && picture->isCoarse()) || (probed_ && probed_->isCoarse); }
  bool hasItsPicture() const { return picture && picture->subject == subject; }

  void check(const DataFocus& focus) const;  // Throws a UsageError if any of it did not apply.
  bool canShow(PictureKind kind) const;
  uint64_t slices() const;  // That the picture can step through.

  // Compressed over raw.
  struct Share {
    double value = NAN;
    bool isMeasured = false;  // By the row, and not just probed.
  };
  Share shareOf(size_t row, size_t node) const { return row < shares_.size() ? shares_[row][node] : Share(); }

  DatasetPtr dataset;
  DatasetPtr askedFor = dataset;  // Another, if that is a saved run's whose input was read again.
  std::vector<Row> rows;          // Up to two. A second is subtracted from the first.
  std::shared_ptr<const ItemTree> tree;
  size_t top = ItemTree::root;
  size_t selected = ItemTree::root;  // `top`, or a node within it.
  DataPicture::Subject subject;
  std::shared_ptr<const DataPicture> picture;  // Until it is examined, an earlier one or none.

 private:
  struct ProbedItems {
    std::vector<RowKey> keys;
    size_t top;
    Shares shares;
    bool isCoarse = false;
  };

  bool canRead() const { return dataset->contents && dataset->hasBytes(); }
  bool needsProbes() const { return !unmeasured_.empty() && !(probed_ && probed_->top == top); }
  std::vector<RowKey> keys() const { return {rows.begin(), rows.end()}; }
  std::optional<size_t> arrayFor(PictureKind kind) const;
  DataPicture::Subject subjectOf(const DataFocus& focus) const;
  void addUpShares();
  void probeUnmeasured(const ProbeLimits& limits);

  std::vector<std::vector<Share>> shares_;  // For each row and node.
  std::vector<size_t> unmeasured_;          // The items within `top` that could be probed.
  std::shared_ptr<const ProbedItems> probed_;
};

}  // namespace packscope

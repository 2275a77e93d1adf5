#pragma once

#include <QWidget>
#include <stop_token>

#include "ui/lossy/slice_figure.h"
#include "ui/support/throttle.h"

class QComboBox;
class QLabel;
class QSlider;

namespace packscope {

class FigureView;

// What one lossy row does to a slice of an array, with the choice of both.
class SlicePane : public QWidget {
 public:
  SlicePane();

  // Without a row it says `whyNone`.
  void showRow(const std::optional<RowKey>& row, const QString& whyNone);
  bool isWaiting() const { return slicer_.isWaiting(); }
  // As they are zoomed. None while there is no slice.
  QList<Plot> plots(const Theme& theme) const;

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void listArrays();
  void turnToArray();
  void slice();
  void present(std::shared_ptr<const SliceFigure> slice, const QString& whyNone = {});

  QComboBox* array_;
  QSlider* number_;
  QWidget* numberControls_;
  QLabel* remark_;
  QWidget* controls_;
  FigureView* chart_;
  std::optional<RowKey> row_;
  DatasetPtr listedFor_;
  std::shared_ptr<const SliceFigure> shown_;
  QString whyNone_;
  Throttle slicer_{this, [this] { slice(); }};
};

}  // namespace packscope

#pragma once

#include <QWidget>
#include <stop_token>

#include "ui/support/throttle.h"
#include "ui/views/slice_figure.h"

class QComboBox;
class QLabel;
class QSlider;

namespace packscope {

class FigureView;

// What one lossy row does to a slice of an array, with the choice of both.
class SlicePane : public QWidget {
 public:
  // It fills `chart`, and calls `changed` once that shows another slice.
  SlicePane(FigureView* chart, std::function<void()> changed);

  // Without a row it says `whyNone`.
  void showRow(const std::optional<RowKey>& row, const QString& whyNone);
  const std::shared_ptr<const SliceFigure>& shown() const { return shown_; }

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void listArrays();
  void turnToArray();
  void slice();
  void present(const std::shared_ptr<const SliceFigure>& slice, const QString& whyNone = {});

  QComboBox* array_;
  QSlider* number_;
  QWidget* numberControls_;
  QLabel* remark_;
  QWidget* controls_;
  FigureView* chart_;
  std::function<void()> changed_;
  std::optional<RowKey> row_;
  DatasetPtr listedFor_;
  std::shared_ptr<const SliceFigure> shown_;
  QString whyNone_;
  Throttle slicer_{this, [this] { slice(); }};
};

}  // namespace packscope

#include "ui/pages/slice_pane.h"

#include <QEvent>
#include <QSlider>

#include "core/words/error_words.h"
#include "ui/charts/figure_view.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

SlicePane::SlicePane(FigureView* chart, std::function<void()> changed)
    : array_(makeCombo("Array")),
      number_(named(new QSlider(Qt::Horizontal), "Lossy slice")),
      numberControls_(new QWidget),
      remark_(named(new ElidedLabel("small"), "Slice remark")),
      controls_(new QWidget),
      chart_(chart),
      changed_(std::move(changed)) {
  number_->setToolTip("Steps through the array");
  number_->setFixedWidth(180);
  numberControls_->setLayout(makeRow({makeLabel(" Slice", "muted"), number_}));
  remark_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  QHBoxLayout* row = makeRow({makeLabel("Array", "muted"), array_, numberControls_, remark_});
  row->setStretchFactor(remark_, 1);
  row->setContentsMargins(8, 2, 8, 0);
  controls_->setLayout(row);
  chart_->setMinimumHeight(140);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(controls_);
  layout->addWidget(chart_, 1);
  controls_->hide();

  connect(array_, &QComboBox::activated, this, &SlicePane::turnToArray);
  connect(number_, &QSlider::valueChanged, &slicer_, &Throttle::request);
}

void SlicePane::showRow(const std::optional<RowKey>& row, const QString& whyNone) {
  if (std::exchange(row_, row) == row && row) return;
  if (row && std::exchange(listedFor_, row->dataset) != row->dataset) listArrays();
  controls_->setVisible(row && array_->count() > 0);
  if (row && array_->count() > 0) return turnToArray();
  slicer_.cancel();
  present(nullptr,
          !row ? whyNone
          : row->dataset->isRemote()
              ? qt("A slice needs the values, which stay on " + row->dataset->siteName() + '.')
          : !row->dataset->hasBytes()
              ? "A saved run keeps sizes and errors, but not the values. Open the data itself to see a slice."
              : "It has no array to draw.");
}

void SlicePane::listArrays() {
  constexpr size_t mostListed = 500;
  array_->clear();
  for (const size_t i : SliceChange::largestArraysOf(*row_->dataset, mostListed)) {
    const Item& item = row_->dataset->items[i];
    array_->addItem(array_->fontMetrics().elidedText(qt(item.name), Qt::ElideMiddle, 250),
                    QVariant::fromValue(i));
    array_->setItemData(array_->count() - 1, plainTooltip(qt(item.name + '\n' + item.typeAndShape())),
                        Qt::ToolTipRole);
  }
  present(nullptr);
}

void SlicePane::turnToArray() {
  slicer_.cancel();
  const QString waiting = "Restoring it from " + qt(row_->label()) + "…";
  if (!shown_ || shown_->change().item != array_->currentData().toULongLong()) {
    present(nullptr, waiting);
  } else {
    remark_->setText(waiting);  // The pictures stay, so that the eye can compare.
  }
  slicer_.request();
}

void SlicePane::slice() {
  if (!row_ || array_->count() == 0) return;
  slicer_.compute(
      [row = *row_, item = array_->currentData().toULongLong(),
       number = shown_ ? std::optional<uint64_t>(number_->value()) : std::nullopt, before = shown_](
          const std::stop_token& stop) { return restoreSlice(row, item, number, before.get(), stop); },
      [this](const std::shared_ptr<const SliceFigure>& slice) { present(slice); },
      [this](const QString& message) { present(nullptr, "There is no slice: " + message + '.'); });
}

void SlicePane::present(const std::shared_ptr<const SliceFigure>& slice, const QString& whyNone) {
  if (slice && !shown_) {
    const QSignalBlocker quiet(number_);
    number_->setMaximum(static_cast<int>(std::min<uint64_t>(slice->change().count - 1, INT_MAX)));
    number_->setValue(static_cast<int>(slice->change().before.number));
  }
  numberControls_->setVisible(slice && slice->change().count > 1);
  if (std::exchange(shown_, slice) != slice) changed_();
  whyNone_ = whyNone;
  remark_->setText(shown_ ? qt(describe(shown_->change())) : QString());
  chart_->setFigure(shown_ ? shown_->figure(currentTheme()) : emptyFigure(whyNone));
}

void SlicePane::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange)
    present(shown_, whyNone_);
}

}  // namespace packscope

#include "ui/explore/filter_row.h"

#include <QSpinBox>

#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

FilterRow::FilterRow() : top_(named(new QSpinBox, "Top")), by_(remembered(makeCombo("Top by"))) {
  QHBoxLayout* row = makeRow({}, 4);
  setLayout(row);
  const auto add = [row](const QString& caption, QAbstractSpinBox* box, int width) {
    box->setSpecialValueText("any");
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    box->setFixedWidth(width);
    row->addWidget(makeLabel(caption, "small"));
    row->addWidget(remembered(box));
  };
  for (const auto& [metric, caption] : {std::pair{Metric::Ratio, "Ratio ≥"},
                                        {Metric::CompressSpeed, " Compress ≥"},
                                        {Metric::DecompressSpeed, " Decompress ≥"},
                                        {Metric::Memory, " Memory ≤"}}) {
    auto* box = named(new QDoubleSpinBox, qt(infoOf(metric).title) + " limit");
    box->setRange(0, 999'999);
    box->setDecimals(metric == Metric::Ratio ? 2 : metric == Metric::Memory ? 1 : 0);
    box->setSuffix(metric == Metric::Ratio ? "" : ' ' + qt(infoOf(metric).unit()));
    add(caption, box, metric == Metric::Ratio ? 56 : 92);
    limits_.emplace_back(metric, box);
    connect(box, &QDoubleSpinBox::valueChanged, this, &FilterRow::changed);
  }
  top_->setRange(0, 9999);
  add(" Top", top_, 48);
  for (const MetricInfo& info : metrics()) by_->addItem("by " + qt(info.name));
  row->addWidget(by_);
  row->addStretch();
  connect(top_, &QSpinBox::valueChanged, this, &FilterRow::changed);
  connect(by_, &QComboBox::currentIndexChanged, this, &FilterRow::changed);
}

Shortlist FilterRow::shortlist() const {
  Shortlist chosen{.top = static_cast<size_t>(top_->value()), .by = metrics()[by_->currentIndex()].metric};
  for (const auto& [metric, box] : limits_) {
    if (box->value() > 0) chosen.requirements.push_back({metric, box->value()});
  }
  return chosen;
}

}  // namespace packscope

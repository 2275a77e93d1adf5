#include <QSpinBox>

#include "ui/pages/controls.h"
#include "ui/pages/pages.h"
#include "ui/views/result_plot.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

// Ratio against speed.
class ExplorePage : public Page {
 public:
  explicit ExplorePage(Workbench& workbench) : Page(viewCalled("explore"), workbench) {
    grid_->sortBy("Ratio", Qt::DescendingOrder);
    QWidget* panel = makeCard(makeChartControls(), 8);
    setControls({total_, nullptr, resetZoom_,
                 remembered(makeDisclosure("Axes and filters",
                                           "Other axes, only the frontier, or limits of your own", panel))});
    for (QWidget* widget : {resetZoom_, total_}) widget->hide();
    layOutPage({panel, addVerdict("Saving")}, makeCard(chart_), makeCard(grid_), 73);
    connect(&workbench.runs, &RunList::merged, this, &Page::frontWanted);
    connect(&workbench, &Workbench::chartWanted, this, &Page::frontWanted);
    connect(resetZoom_, &QToolButton::clicked, chart_, &FigureView::resetZoom);
    connect(chart_, &FigureView::zoomChanged, resetZoom_, &QWidget::setVisible);
    connect(this, &Page::inspectedChanged, this, &ExplorePage::takeBaseline);
  }

 private:
  struct Axis {
    QComboBox* metric;
    QToolButton* logarithmic;
  };

  void ask(ViewInput& input) const override {
    ViewOptions& options = input.options;
    options.x = metricIn(*x_.metric);
    options.y = metricIn(*y_.metric);
    options.xLogarithmic = scaleIfUnusual(x_);
    options.yLogarithmic = scaleIfUnusual(y_);
    options.bothSpeeds = bothSpeeds_->isChecked();
    options.total = total_->isChecked();
    options.frontierOnly = frontierOnly_->isChecked();
    options.route = workbench().route.route();
    input.ticked.baseline = baseline_;
    if (!hasLimits_->isChecked()) return;
    options.shortlist = {.top = static_cast<size_t>(top_->value()),
                         .by = metrics()[by_->currentIndex()].metric};
    for (const auto& [metric, box] : limits_) {
      if (box->value() > 0) options.shortlist.requirements.push_back({metric, box->value()});
    }
  }

  std::optional<bool> scaleIfUnusual(const Axis& axis) const {
    const bool isLogarithmic = axis.logarithmic->isChecked();
    return isLogarithmic == isBestLogarithmic(metricIn(*axis.metric), isLossy_)
               ? std::nullopt
               : std::optional(isLogarithmic);
  }

  void present() override {
    const std::vector<Row>& rows = result().results->run.rows;
    total_->setVisible(hasSeveralInputs(rows));
    // The scale of the ratio follows when lossy rows come or go.
    if (const bool wasLossy = std::exchange(isLossy_, hasLossyRows(rows)); wasLossy != isLossy_) {
      for (const Axis& axis : {x_, y_}) {
        if (metricIn(*axis.metric) == Metric::Ratio) axis.logarithmic->setChecked(isLossy_);
      }
    }
  }

  // Of two that are compared, the first is timed back to back with the others, for as long as both show.
  void takeBaseline() {
    const Result* first = inspected().size() == 2 ? inspected()[0].result.get() : nullptr;
    const bool canPair =
        first && first->measured() && !first->isLossy() && !first->dataset->isTotal && shownInput().isLive;
    const std::optional<Spec> before =
        std::exchange(baseline_, canPair ? std::optional(first->spec) : std::nullopt);
    if (before.value_or(Spec()).text != baseline_.value_or(Spec()).text) emit wantedRowsChanged();
  }

  Axis makeAxis(const QString& name, Metric metric) {
    const Axis axis{
        redraws(makeMetricBox(name + " axis")),
        redraws(remembered(named(makeToggle("log", "Logarithmic scale"), name + " axis logarithmic")))};
    axis.metric->setCurrentIndex(static_cast<int>(metric));
    axis.logarithmic->setChecked(infoOf(metric).usuallyLogarithmic());
    connect(axis.metric, &QComboBox::currentIndexChanged, this, [this, axis] {
      axis.logarithmic->setChecked(isBestLogarithmic(metricIn(*axis.metric), isLossy_));
    });
    return axis;
  }

  QWidget* makeChartControls() {
    auto* controls = new QWidget;
    auto* rows = new QVBoxLayout(controls);
    rows->setContentsMargins({});
    rows->addLayout(makeRow({makeLabel("X", "heading"), x_.metric, x_.logarithmic, makeLabel(" Y", "heading"),
                             y_.metric, y_.logarithmic, nullptr, bothSpeeds_, frontierOnly_, hasLimits_},
                            4));
    QWidget* limits = makeLimitsRow();
    rows->addWidget(limits);
    limits->hide();
    for (QToolButton* toggle : {bothSpeeds_, total_, frontierOnly_, hasLimits_}) redraws(remembered(toggle));
    connect(hasLimits_, &QToolButton::toggled, limits, &QWidget::setVisible);
    connect(bothSpeeds_, &QToolButton::toggled, x_.metric, &QWidget::setDisabled);
    return controls;
  }

  // What a result has to reach to be shown, and how many of the best are.
  QWidget* makeLimitsRow() {
    auto* limits = new QWidget;
    QHBoxLayout* row = makeRow({}, 4);
    limits->setLayout(row);
    const auto add = [this, row](const QString& caption, QAbstractSpinBox* box, int width) {
      box->setSpecialValueText("any");
      box->setButtonSymbols(QAbstractSpinBox::NoButtons);
      box->setFixedWidth(width);
      row->addWidget(makeLabel(caption, "small"));
      row->addWidget(redraws(remembered(box)));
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
    }
    top_->setRange(0, 9999);
    add(" Top", top_, 48);
    for (const MetricInfo& info : metrics()) by_->addItem("by " + qt(info.name));
    row->addWidget(by_);
    row->addStretch();
    return limits;
  }

  Axis x_ = makeAxis("X", ViewOptions().xMetric());
  Axis y_ = makeAxis("Y", ViewOptions().y);
  QToolButton* bothSpeeds_ = makeToggle("Both speeds", "Compression and decompression side by side");
  QToolButton* total_ = makeToggle("Total", "One chart for all datasets: total bytes over total time");
  QToolButton* resetZoom_ = makeButton("Reset zoom", "Or double-click the chart");
  QToolButton* frontierOnly_ = makeToggle("Frontier only", "Hide what another result beats on both axes");
  QToolButton* hasLimits_ = makeToggle("Limits", "Show only results that reach your limits, or the best few");
  std::vector<std::pair<Metric, QDoubleSpinBox*>> limits_;
  QSpinBox* top_ = named(new QSpinBox, "Top");
  QComboBox* by_ = redraws(remembered(makeCombo("Top by")));
  FigureView* chart_ = addChart("Explore chart");
  GridView* grid_ = addGrid("Results");
  std::optional<Spec> baseline_;
  bool isLossy_ = false;
};

}  // namespace

Page* makeExplorePage(Workbench& workbench) { return new ExplorePage(workbench); }

}  // namespace packscope

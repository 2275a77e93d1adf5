#include <QSpinBox>

#include "core/scenarios/halo_exchange.h"
#include "ui/pages/controls.h"
#include "ui/pages/pages.h"
#include "ui/views/lane_plot.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

// What exchanging boundary planes costs several GPUs, with the user's data or a spin glass as the planes.
class HaloPage : public Page {
 public:
  explicit HaloPage(Workbench& workbench) : Page(viewCalled("halo"), workbench) {
    for (const int side : haloSides) side_->addItem(QString::number(side) + "³", side);
    for (const int gpus : std::span(haloGpuCounts).subspan(1)) gpus_->addItem(QString::number(gpus), gpus);
    for (const Link& link : linkPresets()) {
      if (!link.name.starts_with("ib-") && !link.name.ends_with("gbe")) continue;
      network_->addItem(qt(link.title), qt(link.name));
      network_->setItemData(network_->count() - 1, linkTooltip(link), Qt::ToolTipRole);
    }
    for (const Bus& bus : busPresets()) {
      if (bus.hasGpu()) bus_->addItem(qt(bus.name));
    }
    side_->setCurrentText("256³");
    gpus_->setCurrentText("8");
    network_->setCurrentText("InfiniBand EDR");
    threads_->setRange(1, mostThreads);
    threads_->setToolTip("For the codec, beside each GPU");
    GridView* grid = addGrid("Halo ways");
    grid->sortBy("Efficiency", Qt::DescendingOrder);

    const auto caption = [](const char* text) { return makeLabel(text, "muted"); };
    auto* controls = new QWidget;
    auto* rows = new QVBoxLayout(controls);
    rows->setContentsMargins({});
    rows->addLayout(makeRow({caption(" Lattice"), side_, caption(" GPUs"), gpus_, caption(" Network"),
                             network_, caption(" Bus"), bus_, caption(" Threads"), threads_, nullptr}));
    rows->addLayout(makeRow({byLattice_, spinGlass_, makeDatasetBox(workbench), nullptr}));
    layOutPage({makeCard(controls, 6), addVerdict("Halo verdict")}, makeCard(addChart("Halo chart")),
               makeCard(grid), 68);
  }

  QString command() const override { return workbench().savedRun() ? Page::command() : QString(); }

 private:
  void ask(ViewInput& input) const override {
    input.options.route = {.link = findLink(linkPresets(), network_->currentData().toString().toStdString()),
                           .bus = busPresets()[bus_->currentIndex()],
                           .threads = static_cast<unsigned>(threads_->value())};
    input.options.latticeSide = side_->currentData().toInt();
    input.options.gpus = gpus_->currentData().toInt();
    input.options.byLattice = byLattice_->isChecked();
    if (spinGlass_->isChecked() && input.isLive) input.dataset = spinPlanes_.value_or(nullptr);
  }

  void present() override {
    spinGlass_->setEnabled(shownInput().isLive);
    if (!spinGlass_->isChecked() || spinPlanes_) return;
    spinPlanes_.emplace();
    computeInBackground(
        this, [] { return haloDataset(256); },
        [this](DatasetPtr planes) {
          spinPlanes_ = std::move(planes);
          emit wantedRowsChanged();
        },
        workbench().messages.showFailure());
  }

  QComboBox* side_ = redraws(remembered(makeCombo("Lattice")));
  QComboBox* gpus_ = redraws(remembered(makeCombo("GPUs")));
  QComboBox* network_ = redraws(remembered(makeCombo("InfiniBand")));
  QComboBox* bus_ = redraws(remembered(makeCombo("Halo bus")));
  QSpinBox* threads_ = redraws(remembered(named(new QSpinBox, "Halo threads")));
  QToolButton* byLattice_ =
      redraws(remembered(makeToggle("By lattice", "Draw it against the lattice's size")));
  QToolButton* spinGlass_ = replans(
      remembered(makeToggle("Spin glass planes", "A real spin glass's, in place of the ticked dataset")));
  std::optional<DatasetPtr> spinPlanes_;  // Null while the spin glass runs.
};

}  // namespace

Page* makeHaloPage(Workbench& workbench) { return new HaloPage(workbench); }

}  // namespace packscope

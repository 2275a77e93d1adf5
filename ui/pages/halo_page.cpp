#include <QSpinBox>

#include "core/scenarios/halo_exchange.h"
#include "ui/pages/pages.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

constexpr const char* fasterLinkText = "Use InfiniBand EDR";

// What exchanging boundary planes costs several GPUs, with the user's data or a spin glass as the planes.
class HaloPage : public Page {
 public:
  explicit HaloPage(Workbench& workbench) : Page(viewCalled("halo"), workbench) {
    for (const int side : haloSides) side_->addItem(QString::number(side) + "³", side);
    for (const int gpus : std::span(haloGpuCounts).subspan(1)) gpus_->addItem(QString::number(gpus), gpus);
    side_->setCurrentText("256³");
    gpus_->setCurrentText("8");
    GridView* grid = addGrid("Halo ways");
    grid->sortBy("Efficiency", Qt::DescendingOrder);

    side_->setToolTip("The sites along each side of the whole lattice");
    setControls({captionFor(" Lattice", side_), side_, makeLabel(" GPUs", "muted"), gpus_, byLattice_,
                 spinGlass_, nullptr});
    layOutPage({addVerdict("Halo verdict")}, makeCard(addChart("Halo chart")), makeCard(grid));
  }

  QString command() const override { return workbench().savedRun() ? Page::command() : QString(); }

 private:
  void ask(ViewInput& input) const override {
    const Route& route = workbench().route.route();
    input.options.route = {
        .link = route.link, .bus = route.bus.hasGpu() ? route.bus : Route().bus, .threads = route.threads};
    input.options.latticeSide = side_->currentData().toInt();
    input.options.gpus = gpus_->currentData().toInt();
    input.options.byLattice = byLattice_->isChecked();
    if (spinGlass_->isChecked() && input.isLive) input.dataset = spinPlanes_.value_or(nullptr);
  }

  // On an office's link every way is hopeless.
  void showEvent(QShowEvent* event) override {
    constexpr double slowestOfAClusterInBytes = 1e9;
    Page::showEvent(event);
    RouteChoice& route = workbench().route;
    if (route.route().link.bytesPerSecond < slowestOfAClusterInBytes)
      emit workbench().messages.offered("GPUs that swap planes usually have a far faster link than this.",
                                        fasterLinkText,
                                        [&route] { route.setLink(findLink(linkPresets(), "ib-edr")); });
  }
  void hideEvent(QHideEvent* /*event*/) override { emit workbench().messages.withdrawn(fasterLinkText); }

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
  QToolButton* byLattice_ =
      redraws(remembered(makeToggle("By lattice", "Draw it against the lattice's size")));
  QToolButton* spinGlass_ = replans(remembered(named(
      makeToggle("Spin glass", "Send the planes of a simulated spin glass, in place of the ticked dataset"),
      "Spin glass planes")));
  std::optional<DatasetPtr> spinPlanes_;  // Null while the spin glass runs.
};

}  // namespace

Page* makeHaloPage(Workbench& workbench) { return new HaloPage(workbench); }

}  // namespace packscope

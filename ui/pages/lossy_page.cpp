#include "core/codecs/presets.h"
#include "ui/pages/pages.h"
#include "ui/pages/slice_pane.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

// One dataset within error bounds: what each gains, and what it does to the values.
class LossyPage : public Page {
 public:
  explicit LossyPage(Workbench& workbench) : Page(viewCalled("lossy"), workbench) {
    ladder_->setChecked(true);
    grid_->sortBy("Ratio", Qt::DescendingOrder);
    tickCodecs_->hide();
    setControls({makeLabel(" as", "muted"), measure_, ladder_, allLevels_, nullptr, tickCodecs_});
    allowed_->setContentsMargins(10, 0, 10, 0);
    layOutPage({addVerdict("Lossy verdict"), allowed_}, makeCard(chart_), parts_, 54);
    connect(&workbench, &Workbench::errorWanted, this, [this, &workbench](const RowKey& row) {
      wanted_ = {row.with(DatasetPtr())};
      if (workbench.subject() != row.dataset &&
          std::ranges::count(workbench.shownDatasets(), row.dataset) > 0)
        workbench.setSubject(row.dataset);
      workbench.picks.set({Pick::of(row)});
      parts_->pills()->setCurrentIndex(0);
      emit frontWanted();
      emit wantedRowsChanged();
    });
    connect(tickCodecs_, &QToolButton::clicked, &workbench.codecs, &CodecSelection::tickThoseThatTakeBounds);
  }

 private:
  void ask(ViewInput& input) const override {
    input.options.errorMeasure = static_cast<ErrorMeasure>(measure_->currentIndex());
    if (input.isLive) input.ticked.specs = workbench().codecs.specsWithinBounds();
    input.ticked.ladderOfBounds = ladder_->isChecked();
    input.ticked.allLevels = allLevels_->isChecked();
    for (const RowKey& row : wanted_) {
      if (input.isLive && input.dataset && std::ranges::count(input.ticked.loss.bounds, row.bound) > 0)
        input.ticked.extraRows.push_back(row.with(input.dataset));
    }
    input.slice = slices_->shown();
  }

  void present() override {
    for (QToolButton* toggle : {ladder_, allLevels_}) toggle->setEnabled(shownInput().isLive);
    tickCodecs_->setVisible(hasCodecsToOffer());
    allowed_->setText(result().remark);
    allowed_->setHidden(result().remark.isEmpty());

    const auto row = studyIn<Result>(result().study);
    if (row && row->measured()) return slices_->showRow(row->key(), {});
    slices_->showRow(
        {}, row ? qt(row->label() + " has nothing to give back: " +
                     (row->caveats.problem.empty() ? "it is not measured yet" : row->caveats.problem) + '.')
                : "A slice of the array shows here as it was, as it comes back, and their difference.");
  }

  bool hasCodecsToOffer() const {
    return shownInput().isLive && workbench().hasFloats() &&
           std::ranges::any_of(boundedSpecs(workbench().codecs.offered()), [this](const Spec& bounded) {
             return std::ranges::none_of(shownInput().ticked.specs, [&](const Spec& spec) {
               return spec.codec->name == bounded.codec->name && spec.takesBound();
             });
           });
  }

  QComboBox* measure_ =
      redraws(remembered(makeCombo("Error axis", {"Error bound", "Largest error", "PSNR"})));
  QToolButton* ladder_ = replans(remembered(
      named(makeToggle("Range of bounds", "Measure four bounds, a power of ten apart, beside your own"),
            "Ladder of bounds")));
  QToolButton* allLevels_ = replans(
      remembered(named(makeToggle("Every level", "Draw every ticked level of a codec, and not only one"),
                       "All ticked levels within bounds")));
  QToolButton* tickCodecs_ =
      makeButton("Add lossy codecs", "All that take an error bound, such as sz3, sperr, zfp and tensor 2");
  QLabel* allowed_ = named(new ElidedLabel("small"), "What may move");
  FigureView* chart_ = addChart("Error chart");
  GridView* grid_ = addGrid("Lossy results");
  SlicePane* slices_ = new SlicePane(addChart("Slice chart", false), [this] { refreshSoon(); });
  Switcher* parts_ = new Switcher(
      "Lossy parts", {{"Before and after", "What the selected point does to the values", slices_},
                      {"Table", "The figures of every point", grid_}});
  std::vector<RowKey> wanted_;  // One that need not be ticked, without its dataset.
};

}  // namespace

Page* makeLossyPage(Workbench& workbench) { return new LossyPage(workbench); }

}  // namespace packscope

#include "core/codecs/presets.h"
#include "ui/pages/controls.h"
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
    grid_->setSelectionMode(QAbstractItemView::SingleSelection);
    grid_->sortBy("Ratio", Qt::DescendingOrder);
    tickCodecs_->hide();
    layOutPage({makeControls({makeLabel(" Ratio against", "muted"), measure_, ladder_, allLevels_, nullptr,
                              tickCodecs_, makeDatasetBox(workbench)}),
                addVerdict("Lossy verdict"), allowed_},
               makeSplitter("Lossy results splitter", Qt::Horizontal, makeCard(chart_), makeCard(grid_), 44),
               makeCard(slices_), 52);

    connect(tickCodecs_, &QToolButton::clicked, &workbench.codecs, &CodecSelection::tickThoseThatTakeBounds);
    connect(this, &Page::picked, this, [this, &workbench](const QStringList& ids) {
      if (!ids.isEmpty()) picked_ = {ids[0], workbench.loss().bounds};
      refreshSoon();
    });
  }

 private:
  void ask(ViewInput& input) const override {
    input.options.errorMeasure = static_cast<ErrorMeasure>(measure_->currentIndex());
    if (input.isLive) input.ticked.specs = workbench().codecs.specsWithinBounds();
    input.ticked.ladderOfBounds = ladder_->isChecked();
    input.ticked.allLevels = allLevels_->isChecked();
    input.slice = slices_->shown();
    if (picked_.under == workbench().loss().bounds) input.selected = picked_.id;
  }

  void present() override {
    for (QToolButton* toggle : {ladder_, allLevels_}) toggle->setEnabled(shownInput().isLive);
    tickCodecs_->setVisible(hasCodecsToOffer());
    grid_->parentWidget()->setHidden(result().grid.ids.isEmpty());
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
      makeToggle("Ladder of bounds", "Measure four bounds, a power of ten apart, beside your own")));
  QToolButton* allLevels_ = replans(remembered(
      named(makeToggle("All ticked levels", "In place of each codec's level that is nearest to its default"),
            "All ticked levels within bounds")));
  QToolButton* tickCodecs_ = makeButton("Tick all that take a bound", "Such as sz3, sperr, zfp and tensor 2");
  QLabel* allowed_ = named(makeWrappedLabel({}, "muted"), "What may move");
  FigureView* chart_ = addChart("Error chart");
  GridView* grid_ = addGrid("Lossy results");
  SlicePane* slices_ = new SlicePane(addChart("Slice chart", false), [this] { refreshSoon(); });
  // A pick holds until the user types other bounds.
  struct {
    QString id;
    std::vector<ErrorBound> under;
  } picked_;
};

}  // namespace

Page* makeLossyPage(Workbench& workbench) { return new LossyPage(workbench); }

}  // namespace packscope

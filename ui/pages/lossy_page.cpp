#include "core/codecs/presets.h"
#include "ui/pages/pages.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

// One dataset within error bounds: what each gains.
class LossyPage : public Page {
 public:
  explicit LossyPage(Workbench& workbench) : Page(viewCalled("lossy"), workbench) {
    ladder_->setChecked(true);
    grid_->sortBy("Ratio", Qt::DescendingOrder);
    tickCodecs_->hide();
    setControls({nullptr, tickCodecs_});
    allowed_->setContentsMargins(10, 0, 10, 0);
    QWidget* choices =
        makeRowWidget({captionFor("Ratio against", measure_), measure_, ladder_, allLevels_, nullptr});
    choices->layout()->setContentsMargins(8, 2, 8, 0);
    layOutPage({addVerdict("Lossy verdict"), allowed_}, makeCard(makeColumn({choices, chart_}, chart_)),
               makeCard(grid_));
    connect(tickCodecs_, &QToolButton::clicked, &workbench.codecs, &CodecSelection::tickThoseThatTakeBounds);
  }

 private:
  void ask(ViewInput& input) const override {
    input.options.errorMeasure = static_cast<ErrorMeasure>(measure_->currentIndex());
    if (input.isLive) input.ticked.specs = workbench().codecs.specsWithinBounds();
    input.ticked.ladderOfBounds = ladder_->isChecked();
    input.ticked.allLevels = allLevels_->isChecked();
  }

  void present() override {
    for (QToolButton* toggle : {ladder_, allLevels_}) toggle->setEnabled(shownInput().isLive);
    tickCodecs_->setVisible(hasCodecsToOffer());
    allowed_->setText(result().remark);
    allowed_->setHidden(result().remark.isEmpty());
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
};

}  // namespace

Page* makeLossyPage(Workbench& workbench) { return new LossyPage(workbench); }

}  // namespace packscope

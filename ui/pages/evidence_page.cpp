#include <QStackedWidget>

#include "core/explain/quick_look.h"
#include "core/words/evidence_words.h"
#include "ui/pages/bound_bar.h"
#include "ui/pages/pages.h"
#include "ui/views/evidence_plots.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

// What one codec and bound do to the values. While the slider moves it draws quick looks at the slice, and
// once that rests, the view of the whole array.
class EvidencePage : public Page {
 public:
  EvidencePage(Workbench& workbench, QTabBar* parts)
      : Page(viewCalled("evidence"), workbench), parts_(parts) {
    layOutParts();
    connect(parts_, &QTabBar::currentChanged, this, [this](int part) {
      stack_->setCurrentIndex(part == eachArray);
      refreshSoon();
    });
    connect(codec_, &QComboBox::activated, this,
            [this] { wishFor(&Wishes::codec, codec_->currentData().toString().toStdString()); });
    connect(array_, &QComboBox::activated, this, [this] { turnToArray(array_->currentData().toString()); });
    connect(this, &Page::picked, this, &EvidencePage::turnToArray);
    connect(number_, &QSlider::valueChanged, this, [this](int number) { turnToSlice(number); });
    connect(worst_, &QToolButton::clicked, this, [this] { turnToSlice(DataFocus::worstSlice); });
    connect(wholeArray_, &FigureView::clicked, this, [this](const QString& id) {
      if (id.startsWith(slicePrefix)) turnToSlice(id.sliced(slicePrefix.size()).toULongLong());
    });
    connect(bar_, &BoundBar::slid, this, &EvidencePage::slideTo);
    connect(bar_, &BoundBar::proposed, this, [this](const ErrorBound& bound, const QString& why) {
      bound ? wishFor(&Wishes::bound, bound) : keepShown();
      remark_->setText(note_ = why);
    });

    connect(&workbench.picks, &Picks::changed, this, [this] {
      forgetRow();
      emit wantedRowsChanged();
    });
    connect(&workbench, &Workbench::selectionChanged, this, &EvidencePage::followWorkbench);
    connect(&workbench, &Workbench::errorWanted, this, [this, &workbench](const RowKey& row) {
      wanted_ = {row.with(DatasetPtr())};
      if (workbench.subject() != row.dataset &&
          std::ranges::count(workbench.shownDatasets(), row.dataset) > 0)
        workbench.setSubject(row.dataset);
      workbench.picks.set({Pick::of(row)});
      forgetRow();
      parts_->setCurrentIndex(beforeAndAfter);
      emit frontWanted();
      emit wantedRowsChanged();
    });
  }

 private:
  enum Part { beforeAndAfter = 1, eachArray };
  static constexpr size_t mostListed = 500;

  // What the user has chosen here. The view chooses the rest.
  struct Wishes {
    std::string codec{};
    ErrorBound bound{};
    std::string item{};
    std::optional<uint64_t> slice{};
  };

  struct QuickFrame {
    Figure figure;
    QString remark;
  };

  void layOutParts() {
    codec_->setToolTip("The configuration that the values go through");
    array_->setToolTip("The array that is drawn");
    for (QComboBox* combo : {codec_, array_}) {
      combo->setSizeAdjustPolicy(QComboBox::AdjustToContents);
      combo->setMinimumWidth(70);
      combo->setMaximumWidth(260);
    }
    setControls({captionFor("Codec", codec_), codec_, captionFor("Array", array_), array_, nullptr});
    verdict_->setMinimumHeight(48);  // Two lines, so that the pictures stay where they are.
    number_->setToolTip("Steps through the array");
    number_->setFixedWidth(160);
    sliceControls_ = makeRowWidget({captionFor("Slice", number_), number_, worst_});
    QHBoxLayout* row = makeRow({sliceControls_, remark_});
    row->setStretchFactor(remark_, 1);
    row->setContentsMargins(8, 0, 4, 0);
    auto* below = new QWidget;
    below->setLayout(row);
    GridView* arrays = addGrid("Arrays");
    arrays->setMaximumHeight(160);
    stack_->addWidget(pictures_);
    stack_->addWidget(makeColumn({wholeArray_, arrays}, wholeArray_));
    layOutPage({verdict_}, makeCard(makeColumn({bar_, below, stack_}, stack_)));
  }

  std::shared_ptr<const EvidenceStudy> study() const { return studyIn<EvidenceStudy>(result().study); }

  // The options are those of what is shown, for an export to repeat.
  void ask(ViewInput& input) const override {
    const Pick pick = workbench().picks.last();
    input.selected = pick.id;
    input.earlier = result().study;
    if (input.isLive) input.ticked.specs = workbench().codecs.specsWithinBounds();
    input.ticked.ladderOfBounds = true;
    input.ticked.picked = {pick.name.substr(0, pick.name.find(" ±"))};
    for (const RowKey& row : wanted_) {
      if (input.isLive && input.dataset && std::ranges::count(input.ticked.loss.bounds, row.bound) > 0)
        input.ticked.extraRows.push_back(row.with(input.dataset));
    }
    const auto shown = study();
    if (!isVisible() || !shown || !shown->pictures || shownInput().dataset != input.dataset)
      return takeWishes(input.options);
    input.options.codec = shown->row.spec.text;
    input.options.bound = shown->row.bound;
    input.options.focus.item = shown->array->item.name;
    input.options.focus.slice = shown->pictures->change().before->slice.number;
  }

  void takeWishes(ViewOptions& options) const {
    std::tie(options.codec, options.bound, options.focus.item, options.focus.slice) =
        std::tie(wishes_.codec, wishes_.bound, wishes_.item, wishes_.slice);
  }

  void refresh() override { examiner_.request(); }

  void examine() {
    ViewInput asked = input();
    takeWishes(asked.options);
    if (parts_->currentIndex() == eachArray) asked.listedArrays = mostListed;
    const std::stop_source source;
    asked.stop = source.get_token();
    if (!study()) verdict_->answer("Putting the values through the codec…", true);
    examiner_.compute(
        [work = workFor(std::move(asked)), source](const std::stop_token& stop) {
          const std::stop_callback passOn(stop, [source] { source.request_stop(); });
          return work();
        },
        [this](Shown shown) {
          quickFrame_.cancel();
          display(std::move(shown));
        },
        [this](const QString& message) { emit workbench().messages.failed(message); });
  }

  void present() override {
    const auto shown = study();
    bar_->setStudy(shown);
    fill(*codec_, shown ? shown->codecs : std::vector<Spec>(), shown ? shown->row.spec.text : "",
         [](const Spec& spec) { return std::pair(spec.label(), spec.text); });
    fill(*array_,
         shown ? std::span(shown->places).first(std::min(shown->places.size(), mostListed))
               : std::span<const ArrayPlace>(),
         shown && shown->array ? shown->array->item.name : "", [&](const ArrayPlace& place) {
           const std::string& name = shown->row.dataset->items[place.item].name;
           return std::pair(name, name);
         });
    const SliceChange* change = shown && shown->pictures ? &shown->pictures->change() : nullptr;
    remark_->setText(!note_.isEmpty() || !change ? note_ : qt(describe(*change)));
    sliceControls_->setVisible(change && shown->array->slices() > 1);
    if (!change) return;
    worst_->setEnabled(shown->evidence->worst.has_value());
    // The pictures stay on that slice, whichever is the worst within the next bound.
    if (shownInput().options.focus.slice != wishes_.slice) return;
    if (wishes_.slice) wishes_.slice = change->before->slice.number;
    const QSignalBlocker quiet(number_);
    number_->setMaximum(static_cast<int>(std::min<uint64_t>(shown->array->slices() - 1, INT_MAX)));
    number_->setValue(static_cast<int>(change->before->slice.number));
  }

  // `textsOf` gives an entry's label and its key.
  static void fill(QComboBox& combo, const auto& entries, const std::string& current, auto textsOf) {
    int count = 0;
    for (const auto& entry : entries) {
      const auto [label, key] = textsOf(entry);
      if (combo.itemData(count) != qt(key)) combo.insertItem(count, qt(label), qt(key));
      ++count;
    }
    while (combo.count() > count) combo.removeItem(count);
    combo.setCurrentIndex(combo.findData(qt(current)));
    combo.setEnabled(count > 0);
  }

  // However the measuring goes on.
  void keepShown() {
    const bool isCurrent =
        shownInput().selected == workbench().picks.last().id && shownInput().dataset == workbench().subject();
    if (const auto shown = study(); isCurrent && shown && shown->array) {
      if (wishes_.codec.empty()) wishes_.codec = shown->row.spec.text;
      if (!wishes_.bound) wishes_.bound = shown->row.bound;
      if (wishes_.item.empty()) wishes_.item = shown->array->item.name;
    }
  }

  template <class Value>
  void wishFor(Value Wishes::*wish, Value value, std::chrono::milliseconds delay = {}) {
    keepShown();
    wishes_.*wish = std::move(value);
    note_.clear();
    verdict_->answer(verdict_->text(), true);
    examiner_.cancel();
    examiner_.requestAfter(delay);
  }

  void turnToArray(const QString& name) {
    wishes_.slice.reset();
    wishFor(&Wishes::item, name.toStdString());
  }

  void turnToSlice(uint64_t number) {
    wishes_.slice = number;
    note_.clear();
    parts_->setCurrentIndex(beforeAndAfter);
    examiner_.request();
  }

  void slideTo(const ErrorBound& bound) {
    wishFor(&Wishes::bound, bound, std::chrono::milliseconds(200));
    if (!quickFrame_.isRunning()) drawQuickly();
  }

  // The next frame is worked out while this one is painted.
  void drawQuickly() {
    const auto shown = study();
    if (!shown || !shown->pictures || !pictures_->isVisible()) return;
    quickFrame_.start(
        [shown, look = quickLook_, bound = wishes_.bound,
         theme = currentTheme()](const std::stop_token& stop) {
          const auto quick = std::make_shared<const SliceFigure>(
              look->at(shown->row.within(bound), shown->pictures->change().before, *shown->restored, stop),
              shown->pictures.get());
          return QuickFrame{picturesFigure(quick, nullptr, theme), qt(describe(quick->change()))};
        },
        [this, bound = wishes_.bound](QuickFrame frame) {
          if (wishes_.bound && wishes_.bound != bound) drawQuickly();
          pictures_->setFigure(std::move(frame.figure));
          remark_->setText(frame.remark);
        },
        [this](const QString& message) { remark_->setText("There is no preview: " + message + '.'); });
  }

  void forgetRow() {
    wishes_.codec.clear();
    wishes_.bound = {};
    note_.clear();
    examiner_.cancel();
  }

  void followWorkbench() {
    const std::vector<ErrorBound>& given = workbench().loss().bounds;
    const bool isNewBound = std::exchange(givenBounds_, given) != given;
    const DatasetPtr subject = workbench().subject();
    if (subject_.lock() != subject) {
      subject_ = subject;
      wishes_ = {};
      forgetRow();
      quickFrame_.cancel();
    } else if (isNewBound) {
      wishes_.bound = given.empty() ? ErrorBound() : given[0];
      note_.clear();
    }
    refreshSoon();
  }

  QTabBar* parts_;
  QComboBox* codec_ = makeCombo("Lossy codec");
  QComboBox* array_ = makeCombo("Array");
  VerdictLabel* verdict_ = addVerdict("Evidence verdict");
  BoundBar* bar_ = new BoundBar(workbench());
  QSlider* number_ = named(new QSlider(Qt::Horizontal), "Lossy slice");
  QToolButton* worst_ = named(
      makeButton("Worst", "The slice whose RMS error is the largest share of its own standard deviation"),
      "Worst slice");
  QWidget* sliceControls_ = nullptr;
  QLabel* remark_ = named(new ElidedLabel("small"), "Slice remark");
  QStackedWidget* stack_ = new QStackedWidget;
  FigureView* pictures_ = addChart("Slice chart", false);
  FigureView* wholeArray_ = addChart("Spectrum chart", false);

  Wishes wishes_;
  QString note_;                // On a bound that was suggested or found.
  std::vector<RowKey> wanted_;  // One that need not be ticked, without its dataset.
  std::weak_ptr<const Dataset> subject_;
  std::vector<ErrorBound> givenBounds_;
  std::shared_ptr<QuickLook> quickLook_ = std::make_shared<QuickLook>();
  LatestJob quickFrame_;
  Throttle examiner_{this, [this] { examine(); }};
};

}  // namespace

Page* makeEvidencePage(Workbench& workbench, QTabBar* parts) { return new EvidencePage(workbench, parts); }

}  // namespace packscope

#include <QRegularExpression>
#include <QSlider>

#include "ui/pages/finding_list.h"
#include "ui/pages/pages.h"
#include "ui/views/data_parts.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

// Why a dataset compresses as it does, and where its bits go.
class DataPage : public Page {
 public:
  explicit DataPage(Workbench& workbench) : Page(viewCalled("data"), workbench) {
    codec_->setToolTip("The configuration whose bits the colours show");
    minus_->setToolTip("Shows where the first takes more or less than this one");
    for (QComboBox* box : {codec_, minus_}) box->setFixedWidth(160);
    for (const std::string& type : plainTypes()) element_->addItem(qt(type));
    element_->setToolTip("Reads the file as plain elements of this type, which typed codecs then use");
    readAs_ = makeRowWidget({captionFor(" Read as", element_), element_});
    setControls({captionFor("Codec", codec_), codec_, captionFor("minus", minus_), minus_, readAs_, nullptr,
                 measure_});

    slice_->setToolTip("Steps through the array's other dimensions");
    slice_->setFixedWidth(110);
    sliceRow_ = makeRowWidget({captionFor("Slice", slice_), slice_});
    sliceRow_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    chart_->setMarkable();
    auto* card =
        new Switcher("Data picture",
                     {{"Cost over the array",
                       "The bits that each part of a slice takes. Drag to select a region.", chart_},
                      {"Cost along the data",
                       "The bits that each part takes, from start to end. Drag to select a stretch.", chart_},
                      {"Values", "A slice of the array. Drag to select a region.", chart_},
                      {"Bits", "What the sign, the exponent and each bit of the mantissa hold", chart_}});
    card->setBesidePills(makeRowWidget({up_}), sliceRow_);
    pictures_ = card->pills();
    pictures_->setProperty(rememberedProperty, false);
    layOutPage({verdict_}, card,
               new Switcher("Data lists",
                            {{"Findings", "Why the data compresses as it does, and what to do", findings_},
                             {"Items", "The size and the ratio of each item", addGrid("Items")}}),
               64);

    connect(findings_, &FindingList::changed, this, &DataPage::showVerdict);
    connect(findings_, &FindingList::itemsChosen, this, &DataPage::selectLargestOf);
    connect(pictures_, &QTabBar::currentChanged, this, [this](int index) {
      look([=](DataFocus& focus) { focus.picture = static_cast<PictureKind>(index); });
    });
    connect(slice_, &QSlider::valueChanged, this, [this](int number) {
      focus_.slice = number;
      refreshSoon();
    });
    connect(this, &Page::picked, this, &DataPage::select);
    connect(chart_, &FigureView::clicked, this, &DataPage::select);
    connect(chart_, &FigureView::opened, this, &DataPage::open);
    connect(chart_, &FigureView::marked, this, &DataPage::mark);
    connect(up_, &QToolButton::clicked, this, &DataPage::goUp);
    connect(measure_, &QToolButton::clicked, this, [this, &workbench] {
      const Part part = *selectedPart();
      workbench.measurePart(study()->dataset, part);
      emit workbench.chartWanted();
    });
    connect(&workbench.picks, &Picks::changed, this,
            [this, &picks = workbench.picks] { codec_->setCurrentText(qt(picks.last().name)); });
    connect(codec_, &QComboBox::textActivated, this, [&picks = workbench.picks](const QString& name) {
      picks.set({{{}, name.toStdString()}});
    });
    connect(element_, &QComboBox::activated, this,
            [this](int index) { setType(index ? element_->currentText().toStdString() : ""); });
    connect(&workbench, &Workbench::selectionChanged, this, &DataPage::listChoices);
    showControls();
  }

 private:
  struct Mark {
    Part part;
    Interval x;
    Interval y;
  };

  std::shared_ptr<const DataStudy> study() const { return studyIn<DataStudy>(result().study); }

  std::shared_ptr<const DataStudy> latestOf(const DatasetPtr& dataset) const {
    return examined_ && examined_->askedFor == dataset ? examined_ : study();
  }

  void ask(ViewInput& input) const override {
    input.options.codec = codec_->currentText().toStdString();
    input.options.minus = minus_->currentIndex() > 0 ? minus_->currentText().toStdString() : "";
    input.options.focus = focus_;
    input.earlier = latestOf(input.dataset);
  }

  // What needs no reading is drawn at once.
  void refresh() override {
    ViewInput asked = input();
    asked.isGlimpse = true;
    draw(std::move(asked));
  }

  void present() override {
    showControls();
    showMark();
    showVerdict();
    if (!study()) return;
    if (!study()->isExamined()) {
      thoroughPass_.cancel();
      hadThoroughPass_ = false;
      quickPass_.request();
    } else if (study()->isCoarse() && !std::exchange(hadThoroughPass_, true)) {
      thoroughPass_.request();
    }
  }

  // The largest finding, until the user asks about something else.
  void showVerdict() {
    const bool isAsking =
        !focus_.item.empty() || !focus_.inside.empty() || focus_.picture || minus_->currentIndex() > 0;
    if (const QString headline = findings_->headline(); !headline.isEmpty() && !isAsking) {
      verdict_->answer(headline, findings_->isEarly());
    } else {
      verdict_->answer(result().verdict, result().isEarly);
    }
  }

  void examine(Throttle& pass, Seconds time) {
    if (!study()) return;
    pass.compute(
        [shown = study(), earlier = latestOf(study()->askedFor), focus = focus_, time,
         isQuick = &pass == &quickPass_](const std::stop_token& stop) {
          auto whole = std::make_shared<DataStudy>(shown->dataset, shown->rows, focus, earlier.get());
          whole->askedFor = shown->askedFor;
          if (!isQuick || !whole->isExamined()) whole->examine({TimeSlot::ofNext(time), stop});
          return whole;
        },
        [this](std::shared_ptr<const DataStudy> whole) {
          examined_ = std::move(whole);
          refreshSoon();
        },
        workbench().messages.showFailure());
  }

  // Probing would disturb the timing that other tabs wait for.
  void hideEvent(QHideEvent* /*event*/) override {
    thoroughPass_.cancel();
    hadThoroughPass_ = false;
  }

  void look(const std::function<void(DataFocus&)>& change) {
    change(focus_);
    mark_.reset();
    chart_->resetZoom();
    refreshSoon();
  }

  std::optional<size_t> nodeCalled(const QString& id) const {
    bool isNode = false;
    const size_t node = id.toULongLong(&isNode);
    return isNode && study() ? std::optional(node) : std::nullopt;
  }

  // A second click on a tile, or one on the picture, takes back what is selected there.
  void select(const QString& id) {
    if (const std::optional<size_t> node = nodeCalled(id)) {
      const bool isAgain = *node == study()->selected && sender() == chart_;
      look([&](DataFocus& focus) { focus.item = isAgain ? "" : (*study()->tree)[*node].name; });
    } else if (std::exchange(mark_, std::nullopt)) {
      refreshSoon();
    }
  }

  void selectLargestOf(const std::vector<size_t>& items) {
    if (!study()) return;
    const DatasetItem* largest = nullptr;
    for (const DatasetItem& item : study()->dataset->items) {
      if (std::ranges::binary_search(items, item.index) && (!largest || item.bytes > largest->bytes))
        largest = &item;
    }
    look([&](DataFocus& focus) { focus = {.item = largest ? largest->name : ""}; });
  }

  // One level at a time, whichever tile within it was hit.
  void open(const QString& id) {
    const std::optional<size_t> node = nodeCalled(id);
    if (!node) return;
    const ItemTree& tree = *study()->tree;
    const size_t group = tree[*node].isItem() ? tree.pathTo(*node)[tree.pathTo(study()->top).size()] : *node;
    look([&](DataFocus& focus) {
      if (!tree[group].isItem()) focus.inside = tree[group].name;
      focus.item = tree[group].isItem() ? tree[group].name : "";
    });
  }

  void goUp() {
    const ItemTree& tree = *study()->tree;
    look([&](DataFocus& focus) {
      const size_t above = tree[study()->top].parent;
      focus.inside = above == ItemTree::root ? "" : tree[above].name;
      focus.item.clear();
    });
  }

  void mark(Interval x, Interval y) {
    const std::optional<Part> part = study() ? partAt(*study(), x, y) : std::nullopt;
    mark_ = part ? std::optional(Mark{*part, x, y}) : std::nullopt;
    refreshSoon();
  }

  void showMark() {
    if (!mark_ || !study()) return;
    Figure figure = chart_->figure();
    Plot& plot = figure.plots.back();
    plot.boxes << PlotBox{.name = {},
                          .x = mark_->x,
                          .y = plot.image ? mark_->y : plot.y.range.value_or(mark_->y),
                          .fill = Qt::transparent,
                          .isOutlined = true};
    chart_->setFigure(std::move(figure));
  }

  std::optional<Part> selectedPart() const {
    const auto shown = study();
    if (!shown || !shownInput().isLive) return std::nullopt;
    if (mark_) return mark_->part;
    if (shown->selected == ItemTree::root) return std::nullopt;
    return partOfNode(*shown->dataset, *shown->tree, shown->selected);
  }

  void showControls() {
    const auto shown = study();
    const QSignalBlocker pictureBlocker(pictures_);
    const QSignalBlocker sliceBlocker(slice_);
    for (int kind = 0; kind < pictures_->count(); ++kind) {
      // Qt forgets to lay the pills out after a call that changes nothing.
      const bool applies = shown && shown->canShow(static_cast<PictureKind>(kind));
      if (applies != pictures_->isTabVisible(kind)) pictures_->setTabVisible(kind, applies);
    }
    pictures_->updateGeometry();
    if (shown) pictures_->setCurrentIndex(static_cast<int>(shown->subject.kind));
    const uint64_t slices = shown ? shown->slices() : 0;
    sliceRow_->setVisible(slices > 1);
    if (slices > 1) {
      slice_->setMaximum(static_cast<int>(std::min<uint64_t>(slices - 1, INT_MAX)));
      slice_->setValue(static_cast<int>(focus_.slice.value_or(0)));
    }
    up_->setVisible(shown && shown->top != ItemTree::root);
    measure_->setVisible(shown && shownInput().isLive);
    measure_->setEnabled(selectedPart().has_value());
  }

  bool hasHeader(const DatasetPtr& dataset) const {
    const DatasetList& list = workbench().datasets;
    const std::string given = list.readingOf(Input::of(*dataset)).opening.type;
    const ContentsPtr contents = list.contentsAt(list.indexOf(dataset));
    return contents && std::ranges::any_of(contents->items, [&](const FoundItem& item) {
             // Another machine does not tell an item's format, but only a header gives it a type of its own.
             return dataset->isRemote() ? !item.dimensions.empty() && item.type != given
                                        : item.origin.format != nullptr;
           });
  }

  // Numbers without a header may come in an archive. Any other file is read as it lies.
  void setType(const std::string& type) {
    const DatasetPtr dataset = workbench().subject();
    const bool isWrapped = dataset->isOpened && !hasHeader(dataset);
    workbench().datasets.setReading(Input::of(*dataset),
                                    {.opening = {type.empty() || isWrapped, type},
                                     .base = workbench().datasets.readingOf(Input::of(*dataset)).base});
  }

  void listChoices() {
    const DatasetPtr dataset = workbench().subject();
    const StoredRun* saved = workbench().savedRun();
    QStringList names;
    for (const RowKey& row : saved ? saved->keys() : workbench().plannedRows()) {
      if (!row.spec.isPlainCopy() && (!dataset || row.isOf(dataset))) names << qt(row.name());
    }
    names.removeDuplicates();
    const auto offer = [](QComboBox* box, const QStringList& texts, const QString& first) {
      const QSignalBlocker blocker(box);
      const QString before = box->currentText();
      box->clear();
      box->addItems(texts);
      box->setCurrentText(texts.contains(before) ? before : first);
    };
    offer(codec_, names,
          names.contains(qt(workbench().picks.last().name))
              ? qt(workbench().picks.last().name)
              : names.filter(QRegularExpression("^zstd(?!:-)\\b")).value(0));
    offer(minus_, QStringList("nothing") + names, {});
    emit wantedRowsChanged();

    readAs_->setVisible(dataset && dataset->canBeMeasured() && !dataset->isTrace() && !hasHeader(dataset));
    if (!dataset) return;
    const auto type = workbench().datasets.readingOf(Input::of(*dataset)).opening.type;
    element_->setCurrentIndex(std::max(element_->findText(qt(type)), 0));
    if (std::exchange(lookingInto_, fullNameOf(*dataset)) != lookingInto_)
      look([](DataFocus& focus) { focus = {}; });
  }

  VerdictLabel* verdict_ = addVerdict("Data verdict");
  FindingList* findings_ = new FindingList(workbench());
  QComboBox* codec_ = replans(makeCombo("Codec for the parts"));
  QComboBox* minus_ = replans(makeCombo("Codec to subtract"));
  QComboBox* element_ = makeCombo("Element type", {"bytes"});
  QWidget* readAs_;
  QToolButton* measure_ = named(makeButton("Measure the selection",
                                           "Makes a dataset of the tile that you picked, or of what you "
                                           "dragged over, and shows it in Explore"),
                                "Measure the selection");
  QToolButton* up_ = named(makeButton("↑ Up", "Back out of this group"), "Up");
  QTabBar* pictures_;
  QSlider* slice_ = named(new QSlider(Qt::Horizontal), "Slice");
  QWidget* sliceRow_;
  FigureView* chart_ = addChart("Data chart", false);

  std::string lookingInto_;
  DataFocus focus_;
  std::optional<Mark> mark_;
  std::shared_ptr<const DataStudy> examined_;
  // A quick pass is never given up, so that pictures keep coming while the slider moves.
  Throttle quickPass_{this, [this] { examine(quickPass_, Seconds(0.5)); }};
  Throttle thoroughPass_{this, [this] { examine(thoroughPass_, Seconds(10)); }};
  bool hadThoroughPass_ = false;
};

}  // namespace

Page* makeDataPage(Workbench& workbench) { return new DataPage(workbench); }

}  // namespace packscope

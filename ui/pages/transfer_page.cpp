#include <QMenu>
#include <QPushButton>

#include "core/words/transfer_words.h"
#include "ui/models/command_line.h"
#include "ui/pages/controls.h"
#include "ui/pages/far_end_row.h"
#include "ui/pages/link_check_dialog.h"
#include "ui/pages/pages.h"
#include "ui/pages/route_controls.h"
#include "ui/views/bandwidth_plot.h"
#include "ui/views/link_check_plot.h"
#include "ui/views/view_list.h"

namespace packscope {
namespace {

bool asksTheSame(const ViewInput& first, const ViewInput& second) {
  const ViewOptions& a = first.options;
  const ViewOptions& b = second.options;
  return first.dataset == second.dataset && a.chunkBytes == b.chunkBytes && a.codec == b.codec &&
         a.route.farEnd == b.route.farEnd && a.route.volumeBytes == b.route.volumeBytes &&
         describe(a.route) == describe(b.route);
}

QToolButton* makeOtherGoalsButton(Workbench& workbench) {
  QToolButton* button =
      makeButton("Other goals", "Find the best for a download, for storage or within rules");
  button->setIcon(QIcon(":/icons/down.svg"));
  button->setIconSize({12, 12});
  button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
  button->setPopupMode(QToolButton::InstantPopup);
  button->setMenu(new QMenu(button));
  for (const auto& [text, goal] : {std::pair{"For a &download…", Goal::Download},
                                   {"For &storage…", Goal::Storage},
                                   {"With &rules or a format…", Goal::Transfer}})
    button->menu()->addAction(text, &workbench,
                              [&workbench, goal = goal] { emit workbench.adviceWanted(goal); });
  return button;
}

// One dataset on its way to a remote GPU: the verdict, the curves, the lanes and their timeline.
class TransferPage : public Page {
 public:
  explicit TransferPage(Workbench& workbench) : Page(viewCalled("transfer"), workbench) {
    auto* find = named(new QPushButton("Find the best"), "Find the best");
    find->setProperty("role", "primary");
    find->setToolTip("Search all codecs, levels, steps and chunk sizes for this link, for 10 s");
    connect(find, &QPushButton::clicked, this, &TransferPage::findTheBest);
    auto* actions = new QWidget;
    actions->setLayout(makeRow({check_, find, makeOtherGoalsButton(workbench)}, 4));
    auto* chunk = new QWidget;
    chunk->setLayout(
        makeRow({makeLabel(" Chunk", "muted"), chunk_, savedChunk_, showTime_, makeDatasetBox(workbench)}));
    chunk_->setMinimumWidth(96);
    lanes_->setSelectionMode(QAbstractItemView::SingleSelection);
    lanes_->sortBy("Time", Qt::AscendingOrder);
    lanes_->setMinimumWidth(428);
    timeline_->setMinimumHeight(120);
    QWidget* route = makeColumn({new RouteControls(workbench.route, actions, chunk), farEnd_}, nullptr);
    layOutPage({makeCard(route), verdict_},
               makeSplitter("Lanes splitter", Qt::Horizontal, makeCard(curves_), makeCard(lanes_), 62),
               makeCard(timeline_), 60);

    connect(farEnd_, &FarEndRow::changed, this, &Page::wantedRowsChanged);
    connect(chunk_, &SizeBox::bytesChanged, this, &Page::wantedRowsChanged);
    connect(chunk_, &SizeBox::refused, &workbench.messages, &Messages::failed);
    connect(&workbench.route, &RouteChoice::changed, this, [this, threads = 1U]() mutable {
      showCheck(nullptr);
      const unsigned now = this->workbench().route.route().threads;
      if (std::exchange(threads, now) != now) emit wantedRowsChanged();
    });
    connect(check_, &QToolButton::clicked, this, [this](bool on) {
      showCheck(nullptr);
      if (const DatasetPtr dataset = this->workbench().subject(); on && dataset && dataset->isRemote())
        return emit this->workbench().messages.noticed(
            qt("A real link is checked with the bytes, which stay on " + dataset->siteName() +
               ". Run 'packscope-cli send' there."));
      if (on && hasLiveData())
        makeLinkCheckDialog(this, [this](const wire::ClientSettings& settings) {
          checkOnRealLink(settings);
        })->open();
    });
    connect(this, &Page::picked, this, [this](const QStringList& ids) { pick(ids.value(0)); });
  }

  QString command() const override {
    ViewInput asked = input();
    if (asked.isLive) {
      const DatasetPtr farEnd = std::exchange(asked.options.route.farEnd, nullptr);
      asked.options.route.threads = 1;  // The command adds the rows on more threads itself.
      return transferCommandFor(workbench(), view().rows(asked), farEnd);
    }
    std::vector<RowKey> keys = workbench().savedRun()->keys();
    std::erase_if(keys,
                  [&](const RowKey& key) { return !key.isOf(asked.dataset) || key.spec.isPlainCopy(); });
    asked.options.chunkBytes = chunkSizeAmong(keys, chunk_->bytes());
    std::erase_if(keys, [&](const RowKey& key) { return key.chunkBytes != asked.options.chunkBytes; });
    if (pickedLane_ != Lane().name() && std::ranges::count(keys, pickedLane_, &RowKey::name) == 0)
      asked.options.codec.clear();
    return commandFor(asked);
  }

  bool prepare() override {
    farEnd_->look();
    return !farEnd_->isLooking();
  }

 private:
  void ask(ViewInput& input) const override {
    input.options.route = workbench().route.route();
    input.options.route.farEnd = farEnd_->dataset();
    input.options.chunkBytes = chunk_->bytes();
    input.options.showTime = showTime_->isChecked();
    input.options.codec = pickedLane_;
    if (checked_ && isSameDataset(checked_->check.request.dataset, input.dataset))
      input.checkedLink = checked_;
    if (!found_ || !isSameDataset(found_->study.dataset, input.dataset)) return;
    for (const Lane* lane : {&found_->best(), found_->runnerUp()}) {
      if (lane && lane->row) input.ticked.extraRows.push_back(lane->row->key().with(input.dataset));
    }
  }

  // A long trace takes seconds to replay, so a glimpse of it comes first.
  void refresh() override {
    ViewInput asked = input();
    if (checked_ && !asked.checkedLink) showCheck(nullptr);
    asked.isGlimpse = asked.dataset && asked.dataset->calls.size() > callsWorthAGlimpse;
    if (asked.isGlimpse && asksTheSame(shownInput(), asked)) return replayer_.request();
    asked.earlier = glimpse_;
    draw(std::move(asked));
  }

  void replayInFull() {
    replayer_.compute(
        workFor(input()),
        [this](Shown whole) {
          if (asksTheSame(whole.input, input())) display(std::move(whole));
        },
        workbench().messages.showFailure());
  }

  const Study* study() const {
    const auto swept = studyIn<SweptStudy>(result().study);
    return swept ? &swept->study : nullptr;
  }

  void present() override {
    if (shownInput().isGlimpse) {
      glimpse_ = result().study;
      replayer_.requestAfter(std::chrono::milliseconds(80));  // Once the glimpse is painted.
    } else if (!study() || study()->dataset->calls.size() <= callsWorthAGlimpse) {
      glimpse_.reset();
    }
    if (!study()) return;
    const StoredRun* saved = workbench().savedRun();
    const bool hasOneSize = saved && !hasSeveralChunkSizes(saved->keys());
    chunk_->setHidden(hasOneSize);
    savedChunk_->setVisible(hasOneSize);
    savedChunk_->setText(qt(chunkText(study()->raw().chunkBytes)));
    if (!shownInput().checkedLink) verdict_->setText(result().verdict + searchNote());
    const QString best = qt(study()->best().name());
    if (std::exchange(scrolledTo_, best) != best) lanes_->scrollToRow(best);
  }

  // Only while what is shown is what the search found.
  QString searchNote() const {
    const Study& study = *this->study();
    const Lane& best = study.best();
    const bool holds = found_ && isSameDataset(found_->study.dataset, study.dataset) &&
                       describe(found_->study.route) == describe(study.route) &&
                       std::ranges::any_of(found_->study.lanes, [&](const Lane& lane) {
                         return lane.name() == best.name() &&
                                (!lane.row || lane.chunkBytes == best.chunkBytes) &&
                                isTooCloseToCall(lane, found_->best());
                       });
    return holds ? QString(" None of %1 tried is surely better.").arg(found_->findings.screened) : QString();
  }

  void pick(const QString& id) {
    for (const Link& link : workbench().route.links()) {
      if (id == "link:" + qt(link.name)) return workbench().route.setLink(link);
    }
    pickedLane_ = id.toStdString();
    refreshSoon();
  }

  bool hasLiveData() {
    const DatasetPtr dataset = workbench().subject();
    if (dataset && dataset->canBeMeasured() && !workbench().codecs.catalog().codecs().empty()) return true;
    emit workbench().messages.noticed("That needs the data itself: tick a dataset, and close any saved run.");
    return false;
  }

  void checkOnRealLink(wire::ClientSettings settings) {
    if (!hasLiveData() || !workbench().subject()->hasBytes()) return;
    const Route& route = workbench().route.route();
    settings.hello.threads = route.threads;
    settings.hello.schedule = route.schedule;
    settings.chunkBytes = chunk_->bytes();
    wire::LinkCheck::Request request{workbench().subject(), workbench().codecs.catalog(), {}, settings};
    const qsizetype lane = result().grid.ids.indexOf(result().selected.value_or(""));
    if (const auto& row = lane < 0 ? std::nullopt : study()->lanes[lane].row) {
      request.specs = {row->spec.withoutRounding()};
      if (row->isLossy())
        emit workbench().messages.noticed(
            qt("A real link is checked without loss, so with " + request.specs[0].label() + '.'));
    }
    workbench().measurer.runAlone([this, request](const Measurer::OnProgress& onProgress,
                                                  const std::stop_token& stop) {
      return
          [this, checked = std::make_shared<const CheckedLink>(wire::LinkCheck(request, onProgress, stop))] {
            // As the chosen link, it can be kept.
            if (!checked->check.isLoopback()) workbench().route.setLink(checked->check.rates[0].link.link);
            showCheck(checked);
          };
    });
  }

  void showCheck(std::shared_ptr<const CheckedLink> checked) {
    checked_ = std::move(checked);
    check_->setChecked(checked_ != nullptr);
    refreshSoon();
  }

  void findTheBest() {
    if (!hasLiveData()) return;
    showCheck(nullptr);
    const DatasetPtr dataset = workbench().subject();
    if (farEnd_->dataset())
      emit workbench().messages.noticed(
          "The search times the near end alone. Its best are then measured at both ends.");
    workbench().measurer.search({.dataset = dataset,
                                 .catalog = workbench().codecs.catalogFor(*dataset),
                                 .question = {workbench().route.route()},
                                 .bounds = workbench().loss().bounds},
                                [this](const Recommendation& found) { adopt(found); });
  }

  void adopt(const Recommendation& found) {
    found_ = found;
    pickedLane_.clear();
    if (const Lane* codec = found.study.bestCodec()) chunk_->setBytes(codec->chunkBytes);
    emit wantedRowsChanged();
  }

  FarEndRow* farEnd_ = new FarEndRow(workbench());
  SizeBox* chunk_ = remembered(new SizeBox("Transfer chunk size", defaultTransferChunk));
  QLabel* savedChunk_ = makeLabel();
  QToolButton* showTime_ = redraws(remembered(makeToggle("Show time", "Time instead of speed-up")));
  QToolButton* check_ =
      makeToggle("Check on a real link", "Send the data over TCP, and hold the model against the clock");
  VerdictLabel* verdict_ = addVerdict("Verdict");
  FigureView* curves_ = addChart("Bandwidth chart");
  FigureView* timeline_ = addChart("Timeline", false);
  GridView* lanes_ = addGrid("Lanes");
  std::optional<Recommendation> found_;
  std::shared_ptr<const CheckedLink> checked_;
  std::any glimpse_;
  std::string pickedLane_;  // The best codec, until the user picks a lane.
  QString scrolledTo_;
  // A glimpse of the next question does not wait for it.
  Throttle replayer_{this, [this] { replayInFull(); }};
};

}  // namespace

Page* makeTransferPage(Workbench& workbench) { return new TransferPage(workbench); }

}  // namespace packscope

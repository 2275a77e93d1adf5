#include <QMenu>
#include <QPushButton>

#include "core/words/advice_words.h"
#include "core/words/transfer_words.h"
#include "ui/models/command_line.h"
#include "ui/pages/far_end_row.h"
#include "ui/pages/link_check_dialog.h"
#include "ui/pages/pages.h"
#include "ui/pages/question_controls.h"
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

// One dataset on its way to a remote GPU: the verdict, the curves, the lanes and their timeline.
class TransferPage : public Page {
 public:
  TransferPage(Workbench& workbench, QuestionControls& question)
      : Page(viewCalled("transfer"), workbench), asking_(question) {
    chunk_->setMinimumWidth(96);
    chunk_->setToolTip("It is compressed and sent in pieces of this size, so that the stages can overlap");
    question.addForTransfer(makeRowWidget({captionFor(" Chunk", chunk_), chunk_, savedChunk_, check_}));
    lanes_->sortBy("Time", Qt::AscendingOrder);
    layOutPage({farEnd_, verdict_}, charts_, makeCard(lanes_), 76);

    connect(charts_->pills(), &QTabBar::currentChanged, this, &TransferPage::refreshSoon);
    connect(&workbench.searches, &Searches::changed, this, &TransferPage::takeSearch);
    connect(&workbench, &Workbench::selectionChanged, this, &TransferPage::takeSearch);
    // Whole messages could not overlap their stages, so only a size is taken over.
    connect(&workbench, &Workbench::chunkChosen, chunk_, &SizeBox::setBytes);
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
    connect(this, &Page::picked, this, [&route = workbench.route](const QString& id) {
      for (const Link& link : route.links()) {
        if (id == "link:" + qt(link.name)) return route.setLink(link);
      }
    });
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
    if (const std::string& lane = asked.options.codec;
        lane != Lane().name() && std::ranges::count(keys, lane, &RowKey::name) == 0)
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
    input.options.showTime = charts_->pills()->currentIndex() == 1;
    input.options.codec = workbench().picks.last().name;
    if (checked_ && isSameDataset(checked_->check.request.dataset, input.dataset))
      input.checkedLink = checked_;
    if (!found_ || !isSameDataset(found_->study.dataset, input.dataset)) return;
    for (const Lane& lane : found_->study.lanes) {
      if (lane.row) input.ticked.extraRows.push_back(lane.row->key().with(input.dataset));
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
  }

  // Only while what is shown is what the search found.
  QString searchNote() const {
    const Study& study = *this->study();
    const Lane& best = study.best();
    const bool holds = found_ && found_->hasAnswer() && isSameDataset(found_->study.dataset, study.dataset) &&
                       describe(found_->study.route) == describe(study.route) &&
                       std::ranges::any_of(found_->study.lanes, [&](const Lane& lane) {
                         return lane.name() == best.name() &&
                                (!lane.row || lane.chunkBytes == best.chunkBytes) &&
                                isTooCloseToCall(lane, found_->best());
                       });
    if (!holds) return {};
    return QString(" None of %1 tried is surely better.").arg(found_->findings.screened) +
           (found_->storedLane
                ? qt(" As it is stored now, it takes " + costText(*found_, *found_->storedLane) + '.')
                : "");
  }

  bool hasLiveData() {
    if (asking_.canSearch()) return true;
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

  // Its finalists join the ticked codecs. One that has just ended also brings its chunk size.
  void takeSearch() {
    const Searches& searches = workbench().searches;
    const Question plain{workbench().route.route()};
    const bool isSearching = searches.isRunning(plain);
    const bool wasSearching = std::exchange(wasSearching_, isSearching);
    if (isSearching && !wasSearching) {
      showCheck(nullptr);
      if (farEnd_->dataset())
        emit workbench().messages.noticed(
            "The search times the near end alone. Its best are then measured at both ends.");
    }
    const FinishedSearchPtr done = searches.find(plain);
    if (std::exchange(search_, done) == done) return;
    found_.reset();
    ranking_.cancel();
    if (!done) return;
    ranking_.start(
        [done](const std::stop_token& /*stop*/) {
          return std::make_shared<const Recommendation>(done->request.question, done->findings);
        },
        [this, wasSearching](const std::shared_ptr<const Recommendation>& found) {
          found_ = found;
          if (const Lane* codec = found->study.bestCodec(); codec && wasSearching)
            chunk_->setBytes(codec->chunkBytes);
          emit wantedRowsChanged();
        },
        workbench().messages.showFailure());
  }

  QuestionControls& asking_;
  FarEndRow* farEnd_ = new FarEndRow(workbench());
  SizeBox* chunk_ = remembered(new SizeBox("Transfer chunk size", defaultTransferChunk));
  QLabel* savedChunk_ = makeLabel();
  QToolButton* check_ =
      makeToggle("Check on a real link", "Send the data over TCP, and hold the model against the clock");
  VerdictLabel* verdict_ = addVerdict("Verdict");
  FigureView* curves_ = addChart("Bandwidth chart");
  FigureView* timeline_ = addChart("Timeline", false);
  Switcher* charts_ =
      new Switcher("Transfer charts",
                   {{"Speed-up", "How much sooner it arrives than raw, on slower and faster links", curves_},
                    {"Time", "How long it takes, on slower and faster links", curves_},
                    {"Timeline", "What each stage does when, on your link", timeline_}});
  GridView* lanes_ = addGrid("Lanes");
  FinishedSearchPtr search_;
  bool wasSearching_ = false;
  LatestJob ranking_;
  std::shared_ptr<const Recommendation> found_;
  std::shared_ptr<const CheckedLink> checked_;
  std::any glimpse_;
  // A glimpse of the next question does not wait for it.
  Throttle replayer_{this, [this] { replayInFull(); }};
};

}  // namespace

Page* makeTransferPage(Workbench& workbench, QuestionControls& question) {
  return new TransferPage(workbench, question);
}

}  // namespace packscope

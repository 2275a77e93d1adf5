#include "ui/demo/demo_page.h"

#include <QKeyEvent>

#include "core/tables/transfer_tables.h"
#include "core/words/run_words.h"
#include "core/words/transfer_words.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"
#include "ui/views/timeline_plot.h"

namespace packscope {
namespace {

size_t stepped(size_t index, int step, size_t count) { return (index + count + step) % count; }

// The tour says what is measured, and the page draws the race itself.
const View& demoView() {
  static const View view{.name = "demo",
                         .title = "Demo",
                         .scope = View::Scope::AllDatasets,
                         .rows = [](const ViewInput& input) { return input.ticked.extraRows; },
                         .isAboutTheData = false};
  return view;
}

ViewResult exportsOf(const std::shared_ptr<const Race>& race) {
  const auto figure = [race](const Theme& theme) {
    const Lane& lane = race->laneAt(1);
    Figure timeline = timelineFigure({race->study, lane}, theme);
    timeline.title = race->headline();
    timeline.notice = race->work.description;
    timeline.caption = qt("Simulated on " + describe(race->study.route) + ". " + captionOf({{*lane.row}}));
    return timeline;
  };
  return {.figure = figure, .table = [race] { return transferTable(race->study); }};
}

}  // namespace

DemoPage::DemoPage(Workbench& workbench)
    : Page(demoView(), workbench), view_(named(new StageView, "Stage")), tour_(workbench, this) {
  setLayout(makeRow({view_}));
  setFocusPolicy(Qt::StrongFocus);
  idle_.setSingleShot(true);
  patience_.setSingleShot(true);
  patience_.callOnTimeout(this, [this] { refreshSoon(); });

  idle_.callOnTimeout(this, [this] {
    if (view_->isBlank()) return idle_.start();
    hasPresenter_ = false;
    view_->setTechnical(false);
    setControls(false);
    stepScene(1);
  });
  connect(view_, &StageView::pressed, this, &DemoPage::press);
  connect(view_, &StageView::over, this, [this] {
    if (isTouring() && !raceWanted_ && !isAnalysing()) stepScene(1);
  });
  connect(&tour_, &Tour::changed, this, &Page::wantedRowsChanged);
  connect(&tour_, &Tour::joined, this, [this](const std::filesystem::path& source) {
    const std::vector<Scene> scenes = tour_.scenes();
    goToScene(std::ranges::find(scenes, source, &Scene::source) - scenes.begin());
  });
  goToScene(0);
}

void DemoPage::showEvent(QShowEvent* event) {
  Page::showEvent(event);
  if (const DatasetPtr subject = workbench().subject(); subject && subject->isRemote())
    emit workbench().messages.noticed(
        qt("The demo races the data on this machine, so " + subject->title + " is not in it."));
}

void DemoPage::setBooth(Booth booth, QImage logo) {
  logo_ = std::move(logo);
  tour_.setBooth(std::move(booth));
  goToScene(0);
}

void DemoPage::findTheBest() {
  const std::shared_ptr<const Race> race = view_->race();
  if (!race) return;
  stage::Captions searching = captions();
  searching.codec = "Searching all codecs…";
  view_->setCaptions(searching);
  workbench().measurer.search({.dataset = race->work.dataset,
                               .catalog = workbench().codecs.catalog(),
                               .question = {race->study.route},
                               .budget = Seconds(5),
                               .chunkBytes = race->work.chunkBytes(),
                               .workload = race->study.raw().workload},
                              [this](const Recommendation& found) {
                                const Lane* best = found.study.bestCodec();
                                if (best) found_.push_back(best->row->key());
                                codec_ = best ? best->name() : "";
                                restart();
                              });
}

std::vector<RowKey> DemoPage::rowsOf(const Work& work, Ticked ticked) const {
  ticked.extraRows = found_;
  return work.rows(workbench().codecs.catalog(), work.isOf(scene_) ? scene_.threads : 1, std::move(ticked));
}

// The other scenes are measured once the stage has its race.
void DemoPage::ask(ViewInput& input) const {
  std::vector<Scene> scenes = awaitsRows_ ? std::vector<Scene>() : tour_.scenes();
  scenes.insert(scenes.begin(), scene_);
  const std::vector<Work> works = tour_.works();
  std::vector<RowKey> rows;
  std::set<DatasetPtr> planned;
  for (const Scene& scene : scenes) {
    for (const Work& work : works) {
      if (work.isOf(scene) && planned.insert(work.dataset).second)
        std::ranges::move(rowsOf(work, input.ticked), std::back_inserter(rows));
    }
  }
  input.ticked.extraRows = std::move(rows);
}

void DemoPage::refresh() {
  tour_.readScenes();
  if (!raceWanted_) return;
  const std::vector<Work> all = tour_.works();
  const auto work = std::ranges::find_if(all, [this](const Work& one) { return one.isOf(scene_); });
  if (work != all.end() && workbench().hasStarted()) return playScene(*work);
  tour_.isReading() ? await("Reading the data…") : passOver();
}

void DemoPage::playScene(const Work& work) {
  const std::vector<Row> rows = workbench().results->rowsOf(rowsOf(work, input().ticked));
  const bool awaits = awaitsRows(work, rows);
  if (std::exchange(awaitsRows_, awaits) != awaits) emit wantedRowsChanged();
  if (awaits) return await("Compressing " + work.name + "…");
  if (std::ranges::none_of(rows, canSimulate)) {
    if (std::ranges::count(rows, Status::Cancelled, &Row::status) > 0)
      return tell("Stopped before " + work.name + " was compressed. Run (Ctrl+R) goes on.");
    emit workbench().messages.noticed("The demo leaves out " + work.name +
                                      ", which no codec could measure in chunks.");
    return passOver();
  }
  raceWanted_ = false;
  analyse([work, rows, scene = scene_, dial = tour_.booth().dial(),
           codec = codec_] { return std::make_shared<const Race>(work, rows, scene, dial, codec); },
          [this](std::shared_ptr<const Race> race) {
            keep(exportsOf(race));
            view_->play(std::move(race), captions());
          });
}

// An estimate has all chunks shrink alike, so only data that takes long to measure races on one. Rows on more
// threads are not waited for, since the model extrapolates without them.
bool DemoPage::awaitsRows(const Work& work, const std::vector<Row>& rows) {
  const auto any = [&](Status status) {
    return std::ranges::any_of(
        rows, [status](const Row& row) { return row.status == status && row.contexts <= 1; });
  };
  if (any(Status::Pending)) return true;
  if (!any(Status::Estimated)) return false;
  if (std::exchange(lastAwaited_, work.name) != work.name) patience_.start(std::chrono::seconds(10));
  return patience_.isActive();
}

void DemoPage::tell(const QString& message) {
  keep({.whyEmpty = message});
  view_->tell(message, captions());
}

// Between two scenes of the tour, the last result is a better sight than a message.
void DemoPage::await(const QString& message) {
  const bool staysOnTheLast = view_->race() && isTouring() && sceneNumber_ > 0;
  if (!staysOnTheLast) tell(message);
}

void DemoPage::passOver() {
  tour_.leaveOut(scene_.source);
  if (tour_.scenes().empty()) return tell("None of the scenes can be shown.");
  goToScene(sceneNumber_);
}

stage::Captions DemoPage::captions() const {
  return {qt(tour_.booth().title),
          logo_,
          onScene_ ? qt(scene_.lead)
                   : "What does compression do to the time that data takes to reach a remote GPU?",
          codec_.empty() ? "Codec: the fastest here" : "Codec: " + qt(codec_).replace(':', ' '),
          onScene_ ? QString("Scene %1 of %2").arg(sceneNumber_ + 1).arg(tour_.scenes().size()) : "",
          showing().hasControls
              ? "← → link    + − threads    ↑ ↓ work    C codec    F find the best    T details"
              : "Click or press a key to try other links and data"};
}

void DemoPage::restart() {
  onScene_ = false;
  raceWanted_ = true;
  emit wantedRowsChanged();
}

void DemoPage::yieldToUser() {
  constexpr int longerForATalk = 10;
  idle_.start(hasPresenter_ ? longerForATalk * idleTime_ : idleTime_);
}

void DemoPage::setControls(bool shown) {
  if (shown == showing().hasControls) return;
  view_->setControls(shown);
  stage::Captions same = showing().captions;  // The next scene may be chosen, but not yet on the stage.
  same.hint = captions().hint;
  view_->setCaptions(std::move(same));
}

void DemoPage::goToScene(size_t index) {
  const std::vector<Scene> scenes = tour_.scenes();
  if (scenes.empty()) return;
  sceneNumber_ = index % scenes.size();
  scene_ = scenes[sceneNumber_];
  codec_.clear();
  restart();
  onScene_ = true;
}

void DemoPage::stepScene(int step) { goToScene(sceneNumber_ + tour_.scenes().size() + step); }

void DemoPage::turnDials(const Link& link, unsigned threads) {
  if (link.name == scene_.link.name && threads == scene_.threads) return;
  scene_.link = link;
  scene_.threads = threads;
  restart();
}

void DemoPage::stepLink(int step) {
  const std::vector<Link> dial = tour_.booth().dial();
  const size_t stop = std::ranges::find(dial, scene_.link.name, &Link::name) - dial.begin() + step;
  if (stop < dial.size()) turnDials(dial[stop], scene_.threads);
}

void DemoPage::stepThreads(int step) {
  const std::vector<unsigned> dial = threadDial(scene_.threads);
  const size_t stop = std::ranges::find(dial, scene_.threads) - dial.begin() + step;
  if (stop < dial.size()) turnDials(scene_.link, dial[stop]);
}

void DemoPage::stepWork(int step) {
  const std::vector<Work> all = tour_.works();
  if (all.empty()) return;
  const auto now = std::ranges::find_if(all, [this](const Work& work) { return work.isOf(scene_); });
  const Work& next = all[stepped(now - all.begin(), step, all.size())];
  scene_.source = next.source;
  scene_.treatment = next.treatment;
  restart();
}

void DemoPage::stepCodec(int step) {
  const std::shared_ptr<const Race> race = view_->race();
  if (!race) return;
  std::vector<std::string> choices{""};
  for (const Lane& lane : race->study.lanes) {
    if (lane.row) choices.push_back(lane.name());
  }
  codec_ = choices[stepped(std::ranges::find(choices, codec_) - choices.begin(), step, choices.size())];
  restart();
}

void DemoPage::press(QPointF onStage, bool dragged) {
  yieldToUser();
  view_->setBlank(false);
  // The touch that brings the controls is not meant for the one that appears under it.
  if (!showing().hasControls)
    isWaking_ = true;
  else if (!dragged)
    isWaking_ = false;
  setControls(true);
  const Race* race = view_->race().get();
  if (!race || isWaking_) return;
  for (const auto& [dial, stops] :
       {std::pair{stage::linkDial, &race->linkStops}, {stage::threadsDial, &race->threadStops}}) {
    for (size_t i = 0; i < stops->size(); ++i) {
      const Route& route = stops->at(i).route;
      if (stage::dialSegment(dial, i, stops->size()).adjusted(-4, -4, 4, 4).contains(onStage))
        return turnDials(route.link, route.threads);
    }
  }
  if (dragged) return;
  const auto stepIn = [&](const QRectF& chooser) {
    return onStage.x() < chooser.left() + chooser.width() / 4 ? -1 : 1;
  };
  if (stage::workChooser.contains(onStage)) return stepWork(stepIn(stage::workChooser));
  if (stage::codecChooser.contains(onStage)) return stepCodec(stepIn(stage::codecChooser));
  if (stage::technicalButton.contains(onStage)) return view_->setTechnical(!showing().isTechnical);
  restart();
}

void DemoPage::keyPressEvent(QKeyEvent* event) {
  // Clickers send Page Up, Page Down, and B or a full stop to blank the screen. A talk needs no controls.
  const bool pages = event->key() == Qt::Key_PageUp || event->key() == Qt::Key_PageDown;
  const bool blanks = event->key() == Qt::Key_B || event->key() == Qt::Key_Period;
  hasPresenter_ |= pages;
  yieldToUser();
  if (!blanks) setControls(!pages);
  view_->setBlank(!view_->isBlank() && blanks);
  switch (event->key()) {
    case Qt::Key_Left: return stepLink(-1);
    case Qt::Key_Right: return stepLink(1);
    case Qt::Key_Minus: return stepThreads(-1);
    case Qt::Key_Plus:
    case Qt::Key_Equal: return stepThreads(1);
    case Qt::Key_Up: return stepWork(-1);
    case Qt::Key_Down: return stepWork(1);
    case Qt::Key_C: return stepCodec(event->modifiers() & Qt::ShiftModifier ? -1 : 1);
    case Qt::Key_F: return findTheBest();
    case Qt::Key_T: return view_->setTechnical(!showing().isTechnical);
    case Qt::Key_PageUp: return stepScene(-1);
    case Qt::Key_PageDown: return stepScene(1);
    case Qt::Key_Space: return restart();
    default: Page::keyPressEvent(event);
  }
}

void DemoPage::wheelEvent(QWheelEvent* event) {
  yieldToUser();
  setControls(true);
  if (event->angleDelta().y() != 0) stepLink(event->angleDelta().y() > 0 ? 1 : -1);
}

}  // namespace packscope

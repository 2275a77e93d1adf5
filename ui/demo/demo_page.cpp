#include "ui/demo/demo_page.h"

#include <QFileInfo>
#include <QImageReader>
#include <QKeyEvent>

#include "core/codecs/presets.h"
#include "core/tables/transfer_tables.h"
#include "core/words/run_words.h"
#include "core/words/transfer_words.h"
#include "ui/parts/timeline_plot.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

// A lead only sets the scene. What comes of it is measured, and the headline tells.
struct Scene {
  const char* work;
  const char* link;
  const char* lead;
};

constexpr std::array tour{
    Scene{"Coffee, blur", "100mbe", "The GPU is in another machine. Is it worth compressing on the way?"},
    Scene{"CNN training", "100mbe", "Real traffic from PyTorch, on a slow link"},
    Scene{"CNN training", "1gbe", "The same work on an office network"},
    Scene{"CNN training", "10gbe", "Ten times faster again. Can the codec keep up?"},
    Scene{"Rocket, grayscale", "wifi5", "A laptop on Wi-Fi borrows a GPU"},
    Scene{"Language model serving", "wan", "A GPU in another city: each wait costs a 30 ms round trip"},
    Scene{"Embedding training", "1gbe", "Gradients that are mostly zero, from JAX"},
    Scene{"Deep field, blur", "ib-ndr", "And inside a supercomputer?"},
    Scene{"Cat, blur", "1gbe", "Your turn: move the dial, or drop a picture of your own here"},
};

std::vector<Work> bundledPictures() {
  std::vector<Work> works;
  for (const auto& [file, name, credit] : {std::tuple{"coffee.png", "Coffee", "Rachel Michetti"},
                                           {"chelsea.png", "Cat", "Stefan van der Walt"},
                                           {"rocket.jpg", "Rocket", "SpaceX"},
                                           {"hubble_deep_field.jpg", "Deep field", "NASA"}}) {
    for (Work& work : pictureWorks(QString(":/photos/") + file, name, credit))
      works.push_back(std::move(work));
  }
  return works;
}

size_t stepped(size_t index, int step, size_t count) { return (index + count + step) % count; }

}  // namespace

DemoPage::DemoPage(Workbench& workbench) : Page("Demo", workbench), view_(named(new StageView, "Stage")) {
  setLayout(makeRow({view_}));
  setFocusPolicy(Qt::StrongFocus);
  idle_.setSingleShot(true);

  idle_.callOnTimeout(this, [this] {
    if (view_->isBlank()) return idle_.start();
    hasPresenter_ = false;
    view_->setTechnical(false);
    goToScene(1);
  });
  connect(view_, &StageView::pressed, this, &DemoPage::press);
  connect(view_, &StageView::over, this, [this] {
    if (isTouring() && !raceWanted_ && !isAnalysing()) goToScene(1);
  });
  goToScene(0);
}

std::vector<Work> DemoPage::works() const {
  std::vector<Work> all = pictures_.value_or(std::vector<Work>());
  for (const DatasetPtr& dataset : workbench().datasets.loaded()) {
    if (dataset->isTrace() || dataset->source == droppedSource_) all.push_back(datasetWork(dataset));
  }
  return all;
}

std::vector<Spec> DemoPage::specs() const {
  std::vector<Spec> all = wireSpecs(workbench().codecs.catalog());
  if (found_ && std::ranges::count(all, found_->text, &Spec::text) == 0) all.push_back(*found_);
  return all;
}

void DemoPage::findTheBest() {
  const std::shared_ptr<const Race> race = view_->race();
  if (!race) return;
  stage::Captions searching = captions();
  searching.codec = "Searching all codecs…";
  view_->setCaptions(searching);
  workbench().measurer.search({.dataset = race->work.dataset,
                               .catalog = workbench().codecs.catalog(),
                               .route = race->study.route,
                               .budget = Seconds(5),
                               .chunkBytes = race->work.chunkBytes(),
                               .workload = race->study.raw().workload},
                              [this](const Recommendation& found) {
                                if (const Lane* best = found.study.bestCodec()) found_ = best->row->spec;
                                spec_ = found_ ? found_->text : "";
                                restart();
                              });
}

std::vector<RowKey> DemoPage::wantedRows() const {
  std::vector<RowKey> rows;
  const std::vector<Spec> all = specs();
  for (const Work& work : works()) {
    for (RowKey& row : planRows({work.dataset}, all, work.chunkBytes())) rows.push_back(std::move(row));
  }
  return rows;
}

void DemoPage::addPictures(const std::function<std::vector<Work>()>& load, bool thenShow) {
  if (!pictures_) pictures_.emplace();
  computeInBackground(
      this, load,
      [this, thenShow](const std::vector<Work>& added) {
        for (const Work& work : added) {
          const auto old = std::ranges::find(*pictures_, work.name, &Work::name);
          if (old == pictures_->end()) continue;
          workbench().measurer.forget(old->dataset);
          pictures_->erase(old);
        }
        pictures_->insert(pictures_->end(), added.begin(), added.end());
        emit wantedRowsChanged();
        if (!thenShow) return;
        workName_ = added[0].name;
        restart();
      },
      [this](const QString& message) { emit workbench().failed(message); });
}

bool DemoPage::takeDropped(const std::filesystem::path& file) {
  yieldToUser();
  const QString path = qt(file.string());
  if (!QImageReader::supportedImageFormats().contains(QFileInfo(path).suffix().toLower().toUtf8())) {
    droppedSource_ = locateInput(file);
    workName_.clear();
    restart();
    return false;
  }
  addPictures([path] { return pictureWorks(path, QFileInfo(path).fileName(), {}); }, true);
  return true;
}

void DemoPage::refresh() {
  if (!pictures_) addPictures(bundledPictures, false);
  if (!raceWanted_) return;
  const std::vector<Work> all = works();
  const auto work = std::ranges::find_if(all, [this](const Work& other) {
    return workName_.isEmpty() ? other.dataset->source == droppedSource_ : other.name == workName_;
  });
  if (work == all.end()) return;
  const std::vector<Row> rows =
      workbench().results->rowsOf(planRows({work->dataset}, specs(), work->chunkBytes()));
  if (rows.empty() || std::ranges::count(rows, Status::Pending, &Row::status) > 0) return;
  workName_ = work->name;
  raceWanted_ = false;
  analyse([work = *work, rows, stop = stop_,
           spec = spec_] { return std::make_shared<const Race>(work, rows, stop, spec); },
          [this](std::shared_ptr<const Race> race) { view_->play(std::move(race), captions()); });
}

stage::Captions DemoPage::captions() const {
  return {onScene_ ? tour.at(scene_).lead
                   : "What does compression do to the time that data takes to reach a remote GPU?",
          spec_.empty() ? "Codec: the fastest here" : "Codec: " + qt(spec_).replace(':', ' '),
          isTouring() || onScene_
              ? QString("%1 %2 of %3").arg(isTouring() ? "Tour" : "Scene").arg(scene_ + 1).arg(tour.size())
              : "Keys:"};
}

void DemoPage::restart() {
  onScene_ = false;
  raceWanted_ = true;
  refreshSoon();
}

void DemoPage::yieldToUser() {
  const bool wasTouring = isTouring();
  constexpr int longerForATalk = 10;
  idle_.start(hasPresenter_ ? longerForATalk * idleTime_ : idleTime_);
  if (wasTouring) view_->setCaptions(captions());
}

void DemoPage::goToScene(int step) {
  scene_ = stepped(scene_, step, tour.size());
  workName_ = tour.at(scene_).work;
  stop_ = std::ranges::find(dialLinks(), tour.at(scene_).link, &Link::name) - dialLinks().begin();
  spec_.clear();
  restart();
  onScene_ = true;
}

void DemoPage::turnDial(size_t stop) {
  if (stop >= dialLinks().size() || stop == stop_) return;
  stop_ = stop;
  restart();
}

void DemoPage::stepWork(int step) {
  const std::vector<Work> all = works();
  if (all.empty()) return;
  workName_ =
      all[stepped(std::ranges::find(all, workName_, &Work::name) - all.begin(), step, all.size())].name;
  restart();
}

void DemoPage::stepCodec(int step) {
  std::vector<std::string> choices{""};
  for (const Spec& spec : specs()) choices.push_back(spec.text);
  spec_ = choices[stepped(std::ranges::find(choices, spec_) - choices.begin(), step, choices.size())];
  restart();
}

void DemoPage::press(QPointF onStage, bool dragged) {
  yieldToUser();
  view_->setBlank(false);
  for (size_t stop = 0; stop < dialLinks().size(); ++stop) {
    const QPointF offset = onStage - stage::dialPosition(stop);
    if (std::abs(offset.x()) <= 94 && std::abs(offset.y()) <= 70) return turnDial(stop);
  }
  if (dragged) return;
  const auto stepIn = [&](const QRectF& chooser) {
    return onStage.x() < chooser.left() + chooser.width() / 4 ? -1 : 1;
  };
  if (stage::workChooser.contains(onStage)) return stepWork(stepIn(stage::workChooser));
  if (stage::codecChooser.contains(onStage)) return stepCodec(stepIn(stage::codecChooser));
  if (stage::technicalButton.contains(onStage)) return view_->setTechnical(!view_->showsTechnical());
  restart();
}

void DemoPage::keyPressEvent(QKeyEvent* event) {
  hasPresenter_ |= event->key() == Qt::Key_PageUp || event->key() == Qt::Key_PageDown;
  yieldToUser();
  // Clickers send Page Up, Page Down, and B or a full stop to blank the screen.
  view_->setBlank(!view_->isBlank() && (event->key() == Qt::Key_B || event->key() == Qt::Key_Period));
  switch (event->key()) {
    case Qt::Key_Left: return turnDial(stop_ - 1);
    case Qt::Key_Right: return turnDial(stop_ + 1);
    case Qt::Key_Up: return stepWork(-1);
    case Qt::Key_Down: return stepWork(1);
    case Qt::Key_C: return stepCodec(event->modifiers() & Qt::ShiftModifier ? -1 : 1);
    case Qt::Key_F: return findTheBest();
    case Qt::Key_T: return view_->setTechnical(!view_->showsTechnical());
    case Qt::Key_PageUp: return goToScene(-1);
    case Qt::Key_PageDown: return goToScene(1);
    case Qt::Key_Space: return restart();
    default: Page::keyPressEvent(event);
  }
}

void DemoPage::wheelEvent(QWheelEvent* event) {
  yieldToUser();
  if (event->angleDelta().y() != 0) turnDial(event->angleDelta().y() > 0 ? stop_ + 1 : stop_ - 1);
}

Figure DemoPage::figure(const Theme& theme) const {
  const Race* race = view_->race().get();
  if (!race) return {theme};
  const Lane& lane = race->study.lanes[race->lane];
  Figure figure = timelineFigure({race->study, lane}, theme);
  figure.title = race->headline();
  figure.notice = race->work.description;
  figure.caption = qt("Simulated on " + describe(race->study.route) + ". " + captionOf({{*lane.row}}));
  return figure;
}

LazyTable DemoPage::table() const {
  return [race = view_->race()] { return race ? transferTable(race->study) : Table(); };
}

}  // namespace packscope

#include "ui/session/session.h"

#include "core/base/error.h"
#include "core/os/json_file.h"
#include "core/os/lock.h"
#include "core/os/output_files.h"
#include "core/runs/run_file.h"
#include "ui/session/last_results.h"
#include "ui/support/background.h"
#include "ui/support/text.h"
#include "ui/window/main_window.h"

namespace packscope {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr size_t chunksQuickToWrite = 1'000'000;

fs::path statePath() { return stateFolder() / "session.json"; }
fs::path resultsPath() { return stateFolder() / "last-results.json"; }

bool isThere(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

}  // namespace

Session::Session(Workbench& workbench, MainWindow& window) : workbench_(workbench), window_(window) {
  writer_.setMaxThreadCount(1);
  try {
    createFolder(stateFolder());
    lock_ = tryLock(stateFolder() / "session.lock");
  } catch (const Error& failure) {
    emit workbench.messages.failed(failure.what() +
                                   QString(". The window will not come back as it is left."));
  }

  timer_.callOnTimeout(this, [this] { save(false); });
  connect(&workbench.measurer, &Measurer::rowsChanged, this, [this] { resultsChanged_ = true; });
  connect(&workbench.searches, &Searches::changed, this, [this] { resultsChanged_ = true; });
  connect(&workbench, &Workbench::selectionChanged, this, &Session::adoptRows);
}

Session::~Session() {
  writer_.waitForDone();
  save(true);
  writer_.waitForDone();
}

void Session::start(const Paths& inputs, const Paths& plugins, const std::optional<Host>& on) {
  std::optional<Selection> before;
  try {
    if (isThere(statePath())) {
      const SessionState state = readSessionFile(statePath());
      window_.setLayoutState(state.layout, inputs.empty());
      before = state.selection;
      wasInterrupted_ = state.wasRunning && lock_;
    }
  } catch (const Error& failure) {
    setAside(statePath(), failure.what());
  }

  const auto begin = [this, inputs, plugins, before, on] {
    workbench_.start(inputs, plugins, before, on);
    timer_.start(1s);
  };
  if (!isThere(resultsPath())) return begin();
  computeInBackground(
      this, [] { return readRunFile(resultsPath()); },
      [this, begin, inputs, before](Run run) {
        takeLastResults(std::move(run));
        if (wasInterrupted_ && isFromHere(*lastResults_)) offerToResume(*before, !inputs.empty());
        begin();
      },
      [this, begin](const QString& message) {
        setAside(resultsPath(), message);
        begin();
      });
}

// A file that this version cannot read may be whole to a newer one, so it is not written over.
void Session::setAside(const fs::path& path, const QString& problem) {
  fs::path aside = path;
  aside.replace_extension(fmt::format(".{}.json", std::time(nullptr)));
  std::error_code failure;
  if (lock_) fs::rename(path, aside, failure);
  if (failure) lock_ = Descriptor();
  emit workbench_.messages.failed(lock_ ? problem + ". It is kept as " + qt(aside.filename().string()) + '.'
                                        : problem);
}

void Session::takeLastResults(Run run) {
  lastResults_ = std::make_shared<const Run>(std::move(run));
  if (lastResults_->rows.empty()) return;
  window_.setLastResults(lastResults_);
  if (!isFromHere(*lastResults_))
    return offerLastResults("are from another machine or version, so they are measured again");
  connect(&workbench_.datasets, &DatasetList::lost, this,
          [this] { offerLastResults("include data that can no longer be read"); });
}

// They are about to be written over, so they get a file of their own.
void Session::offerLastResults(const QString& reason) {
  if (std::exchange(hasOfferedResults_, true)) return;
  if (lock_) {
    const fs::path copy = stateFolder() / fmt::format("results-{}.json", std::time(nullptr));
    runInBackground(
        this, [copy, run = lastResults_] { writeFileAtomically(copy, toJsonText(*run).json); },
        [this, copy] { workbench_.noteRecent(copy); }, workbench_.messages.showFailure());
  }
  emit workbench_.messages.offered("The last results " + reason + '.', "Open them",
                                   [this] { window_.openLastResults(); });
}

void Session::offerToResume(const Selection& before, bool hasOtherInputs) {
  window_.offerToResume("Packscope ended in the middle of a run. What it had measured is kept.",
                        [this, before, hasOtherInputs] {
                          if (!hasOtherInputs) return;
                          workbench_.runs.show(nullptr);
                          workbench_.datasets.setTicks(before.datasets);
                        });
}

// Each dataset gets its rows once, as soon as it and the codecs are there, before anything is measured.
void Session::adoptRows() {
  if (!lastResults_ || !isFromHere(*lastResults_) || workbench_.codecs.catalog().codecs().empty()) return;
  std::vector<DatasetPtr> arrived = workbench_.datasets.loaded();
  std::erase_if(arrived, [this](const DatasetPtr& dataset) {
    return dataset->isPreview() || !adopted_.insert(fullNameOf(*dataset)).second;
  });
  if (arrived.empty()) return;
  // One more pass brings back the chunks that were too many to save. After a crash nothing starts unasked.
  for (const Row& row : rowsThatStillHold(*lastResults_, arrived, workbench_.codecs))
    workbench_.measurer.adopt(row, wasInterrupted_ || row.chunks ||
                                       (!row.dataset->hasFewMessages() && hasExactSize(row.status)) ||
                                       !isMeasured(row.status));
  for (const SearchRecord& search : searchesThatStillHold(*lastResults_, arrived, workbench_.codecs))
    workbench_.searches.adopt(search);
}

void Session::save(bool isLast) {
  if (!lock_ || !workbench_.hasStarted() || writer_.activeThreadCount() > 0) return;
  const bool isRunning = !isLast && workbench_.measurer.isMeasuring();
  std::string state = toJsonText(SessionState{workbench_.selection(), window_.layoutState(), isRunning});

  std::optional<Run> results;
  if (resultsChanged_ || isLast) {
    results = resultsToKeep(workbench_, window_.currentPage()->wantedRows(), isRunning);
    if (lastResults_ && isFromHere(*lastResults_))
      addRowsOfLoadingDatasets(*results, *lastResults_, workbench_);
    if (results->rows.empty() && results->searches.empty()) results.reset();
    resultsChanged_ = false;
  }
  if (!results && state == savedState_) return;

  const bool stateChanged = std::exchange(savedState_, state) != state;
  writer_.start([this, state = std::move(state), stateChanged, results = std::move(results)] {
    const auto start = Clock::now();
    QString problem;
    try {
      if (results) writeFileAtomically(resultsPath(), toJsonText(*results, chunksQuickToWrite).json);
      checkCanBeOpened(state, largestSessionFile, "the window's state");
      if (stateChanged) writeFileAtomically(statePath(), state);
    } catch (const std::exception& failure) {
      problem = failure.what();
    }
    // Saving takes at most a fiftieth of one core from the measuring.
    const auto pause = std::chrono::ceil<std::chrono::milliseconds>(
        std::max<Clock::duration>(1s, 50 * (Clock::now() - start)));
    QMetaObject::invokeMethod(
        this, [this, problem, pause] { finishSaving(problem, pause); }, Qt::QueuedConnection);
  });
}

void Session::finishSaving(const QString& problem, std::chrono::milliseconds pause) {
  timer_.start(std::min<std::chrono::milliseconds>(pause, 60s));
  if (problem.isEmpty()) return;
  savedState_.clear();
  resultsChanged_ = true;
  if (!std::exchange(hasComplained_, true)) emit workbench_.messages.failed(problem);
}

}  // namespace packscope

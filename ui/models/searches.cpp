#include "ui/models/searches.h"

#include "ui/models/workbench.h"
#include "ui/support/text.h"

namespace packscope {

Searches::Searches(Workbench& workbench) : workbench_(workbench) {
  connect(&workbench.datasets, &DatasetList::dropped, this, &Searches::forget);
  connect(&workbench.datasets, &DatasetList::changed, this, &Searches::takeNewTitles);
  connect(&workbench.runs, &RunList::shownChanged, this, &Searches::takeSavedOnes);
  // A file with nothing inside stays the dataset that it was, and only its line in the list changes.
  connect(&workbench.datasets, &DatasetList::dataChanged, this, &Searches::goOnIfOpened,
          Qt::QueuedConnection);
  connect(&workbench.datasets, &DatasetList::changed, this, &Searches::goOnIfOpened, Qt::QueuedConnection);
  connect(&workbench.measurer, &Measurer::rowFailed, this, [this](const QString& message) {
    if (state_ == State::Searching) end("The search failed: " + message);
  });
  connect(&workbench.measurer, &Measurer::runningChanged, this, [this] {
    if (state_ == State::Searching) end("The search was stopped before it had an answer.");
  });
}

void Searches::start(const Question& question, Seconds budget) {
  last_ = {workbench_.subject(), workbench_.codecs.catalogFor(*workbench_.subject()), question, budget};
  Reading reading = workbench_.datasets.readingOf(Input::of(*last_.dataset));
  const Reading before = reading;
  if (question.format && !last_.dataset->isTrace()) {
    reading.cuttings[0] = reading.cuttings[0].in(question.format->format);
    if (reading.opening == Reading::ofBytes().opening) reading.opening = {};
    reading.opening.opensAll = true;
  }
  if (reading == before && !last_.dataset->isPreview()) return search();
  state_ = State::Opening;
  opening_ = Input::of(*last_.dataset);
  workbench_.datasets.setReading(opening_, reading);
  emit changed();
}

void Searches::goOnIfOpened() {
  if (state_ != State::Opening || workbench_.datasets.isLoading()) return;
  const DatasetPtr subject = workbench_.subject();
  if (!subject || !subject->canBeMeasured() || Input::of(*subject) != opening_) return end({});
  last_.dataset = subject;
  const Reading reading = workbench_.datasets.readingOf(opening_);
  if (const auto& format = last_.question.format;
      format && !subject->isTrace() &&
      (!reading.opening.opensAll || reading.cuttings[0] != reading.cuttings[0].in(format->format)))
    return end("A format stores what is inside the file, and the file could not be opened and cut for it.");
  search();
}

void Searches::search() {
  state_ = State::Idle;
  if (last_.dataset->hasFloats()) last_.bounds = workbench_.loss().bounds;
  const auto note = [this](const Row& row) {
    tried_.insert_or_assign(row, row);
    emit triedMore();
  };
  tried_.clear();
  workbench_.measurer.search(
      last_,
      [this](const Recommendation& found) {
        keep(SearchRecord{last_, found.findings}.with(found.findings.dataset));
        takeNewTitles();
        end({});
      },
      note);
  state_ = State::Searching;  // Only now, so that its own start is not taken for another run's.
  emit changed();
}

void Searches::keep(const SearchRecord& search) {
  std::erase_if(done_, [&](const FinishedSearchPtr& old) {
    return isSameDataset(old->request.dataset, search.request.dataset) &&
           old->request.question.hasSameAim(search.request.question);
  });
  done_.push_back(std::make_shared<const FinishedSearch>(search, Run{search.findings.rows}));
}

void Searches::adopt(const SearchRecord& search) {
  keep(search);
  emit changed();
}

void Searches::end(const QString& failure) {
  state_ = State::Idle;
  tried_.clear();
  failure_ = failure;
  emit changed();
}

void Searches::forget(const DatasetPtr& dataset) {
  // A format's search cuts the data its own way. What was found before holds again once it is cut as before.
  const DatasetList& list = workbench_.datasets;
  const Input input = Input::of(*dataset);
  const bool isOnlyCutAnew = list.contains(input) && list.readingOf(input).cuttings[0] != dataset->cutting;
  std::erase_if(done_, [&](const FinishedSearchPtr& done) {
    return !isOnlyCutAnew && done->request.dataset->nameAndSite() == dataset->nameAndSite();
  });
  if (!isSameDataset(last_.dataset, dataset)) return;
  last_.dataset.reset();
  if (state_ == State::Searching) workbench_.measurer.stop();
}

void Searches::takeNewTitles() {
  for (FinishedSearchPtr& done : done_) {
    for (const DatasetPtr& now : workbench_.datasets.loaded()) {
      if (now != done->request.dataset && isSameDataset(now, done->request.dataset))
        done = std::make_shared<const FinishedSearch>(done->with(now), done->finalists.withoutRows());
    }
  }
}

void Searches::takeSavedOnes() {
  saved_.clear();
  if (const StoredRun* run = workbench_.savedRun()) {
    for (const auto& search : run->withoutRows().searches)
      saved_.push_back(std::make_shared<const FinishedSearch>(*search, run->withoutRows()));
  }
}

SearchRecords Searches::on(const std::vector<RowKey>& keys) const {
  SearchRecords found;
  std::ranges::copy_if(done_, std::back_inserter(found), [&](const FinishedSearchPtr& done) {
    return std::ranges::any_of(keys, [&](const RowKey& key) { return key.isOf(done->request.dataset); });
  });
  return found;
}

bool Searches::isAbout(const SearchRequest& request, const Question& question) const {
  return request.dataset && isSameDataset(request.dataset, workbench_.subject()) &&
         request.question.hasSameAim(question);
}

FinishedSearchPtr Searches::find(const Question& question) const {
  const std::vector<FinishedSearchPtr>& all = workbench_.savedRun() ? saved_ : done_;
  const auto found = std::ranges::find_if(
      all, [&](const FinishedSearchPtr& done) { return isAbout(done->request, question); });
  return found == all.end() ? nullptr : *found;
}

bool Searches::isRunning(const Question& question) const {
  return state_ == State::Opening || (state_ == State::Searching && isAbout(last_, question));
}

std::vector<Row> Searches::triedSoFar(const Question& question) const {
  std::vector<Row> rows;
  for (const auto& [key, row] : tried_) rows.push_back(row);
  return isRunning(question) ? rows : std::vector<Row>();
}

QString Searches::failure(const Question& question) const {
  return !isBusy() && isAbout(last_, question) ? failure_ : QString();
}

}  // namespace packscope

#include "ui/pages/searches.h"

#include "ui/support/text.h"

namespace packscope {
namespace {

// Other figures only rank the same finalists anew. Another goal or format has other finalists.
bool hasSameAim(const Question& a, const Question& b) {
  return a.goal == b.goal && a.format.value_or(RecipeTarget()).name == b.format.value_or(RecipeTarget()).name;
}

}  // namespace

Searches::Searches(Workbench& workbench) : workbench_(workbench) {
  connect(&workbench.datasets, &DatasetList::dropped, this, &Searches::forget);
  connect(&workbench, &Workbench::selectionChanged, this, &Searches::takeNewTitle);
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
  workbench_.measurer.search(last_, [this](const Recommendation& found) {
    keep(last_, found.findings);
    takeNewTitle();
    end({});
  });
  state_ = State::Searching;  // Only now, so that its own start is not taken for another run's.
  emit changed();
}

void Searches::keep(SearchRequest request, Findings findings) {
  std::erase_if(done_, [&](const FinishedSearchPtr& old) {
    return isSameDataset(old->request.dataset, request.dataset) &&
           hasSameAim(old->request.question, request.question);
  });
  findings.dataset = request.dataset;
  for (Row& row : findings.rows) row.dataset = request.dataset;
  StoredRun finalists(Run{findings.rows});
  done_.push_back(std::make_shared<const FinishedSearch>(
      FinishedSearch{std::move(request), std::move(findings), std::move(finalists)}));
}

void Searches::end(const QString& failure) {
  state_ = State::Idle;
  failure_ = failure;
  emit changed();
}

void Searches::forget(const DatasetPtr& dataset) {
  std::erase_if(done_,
                [&](const FinishedSearchPtr& done) { return isSameDataset(done->request.dataset, dataset); });
  if (!isSameDataset(last_.dataset, dataset)) return;
  last_.dataset.reset();
  if (state_ == State::Searching) workbench_.measurer.stop();
}

void Searches::takeNewTitle() {
  const DatasetPtr subject = workbench_.subject();
  for (const FinishedSearchPtr& done : std::vector(done_)) {
    if (done->request.dataset == subject || !isSameDataset(done->request.dataset, subject)) continue;
    SearchRequest request = done->request;
    request.dataset = subject;
    keep(std::move(request), done->findings);
  }
}

bool Searches::isAbout(const SearchRequest& request, const Question& question) const {
  return request.dataset && isSameDataset(request.dataset, workbench_.subject()) &&
         hasSameAim(request.question, question);
}

FinishedSearchPtr Searches::find(const Question& question) const {
  const auto found = std::ranges::find_if(
      done_, [&](const FinishedSearchPtr& done) { return isAbout(done->request, question); });
  return found == done_.end() ? nullptr : *found;
}

bool Searches::isRunning(const Question& question) const {
  return state_ == State::Opening || (state_ == State::Searching && isAbout(last_, question));
}

QString Searches::failure(const Question& question) const {
  return !isBusy() && isAbout(last_, question) ? failure_ : QString();
}

}  // namespace packscope

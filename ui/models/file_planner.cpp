#include "ui/models/file_planner.h"

#include <QCoreApplication>
#include <QPointer>
#include <QScopedValueRollback>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/rewriting/archive.h"
#include "ui/models/workbench.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

constexpr const char* planOfferText = "Plan a new file";
constexpr const char* planStoppedText = "Planning was stopped.";

// `own` has what the user has chosen for that item. What no longer goes with the change is left open again.
void changePart(ItemPlan& item, const ItemPlan& own, FilePlanner::Part part) {
  using enum FilePlanner::Part;
  if (part != Chunk || item.spec == keptSpec) item.spec = own.spec;
  if (part == Chunk || item.spec == keptSpec) item.chunk = own.chunk;
  if (part == Bound || item.spec == keptSpec) item.bound = own.bound;
  item.measuredAs = 0;
}

}  // namespace

FilePlanner::FilePlanner(Workbench& workbench, QObject* parent) : QObject(parent), workbench_(workbench) {
  connect(&workbench, &Workbench::selectionChanged, this, &FilePlanner::followSubject);
}

std::string FilePlanner::inputName() const {
  return (input_.has_filename() ? input_ : input_.parent_path()).filename();
}

FilePlanner::Basis FilePlanner::basis() const {
  const std::vector<ErrorBound>& bounds = workbench_.loss().bounds;
  // Without floats the sidebar shows no bound.
  return {draft_.wishes, workbench_.question.storage,
          bounds.empty() || !workbench_.hasFloats() ? ErrorBound() : bounds.front(), stamp_};
}

FilePlan FilePlanner::question() const {
  const Basis now = basis();
  return {.format = now.wishes.format,
          .withFilters = now.wishes.withFilters,
          .readShapes = now.wishes.readShapes,
          .terms = now.terms,
          .bound = now.bound};
}

void FilePlanner::followSubject() {
  const DatasetPtr subject = workbench_.savedRun() ? nullptr : workbench_.subject();
  const bool isReading = !subject && !workbench_.savedRun() && workbench_.datasets.isLoading();
  ContentsPtr contents = subject && !subject->isRemote() ? subject->contents : nullptr;
  while (contents && contents->whole) contents = contents->whole;
  if (contents && contents == contents_) return follow();

  if (!isReading) formats_ = contents ? formatsToWrite(*contents) : std::vector<FileFormat>();
  // Whether it is HDF5 or NetCDF 4 is up to the input.
  if (!formats_.empty())
    std::erase_if(formats_,
                  [own = formats_[0]](FileFormat one) { return one != own && one != FileFormat::Zarr; });
  contents_ = formats_.empty() ? nullptr : contents;
  if (contents_) stamp_ = subject->stamp;
  if (const std::filesystem::path next = contents_ ? subject->source : ""; !isReading && next != input_) {
    putAway_[std::exchange(input_, next)] = beforeEdits_.empty() ? draft_ : beforeEdits_.front();
    beforeEdits_.clear();
    refusal_.clear();
    opening_.clear();
    const auto [known, isNew] = putAway_.try_emplace(input_);
    draft_ = known->second;
    emit workbench_.messages.withdrawn(planOfferText);
    if (isNew && contents_) {
      draft_.wishes.format = formats_.front();
      if (!isWatched_)
        emit workbench_.messages.offered(
            qt(inputName()) + " can be written anew, with the best codec and chunks for each array.",
            planOfferText, [this] { emit wanted(); });
    }
  }
  emit inputChanged();
  restart();
}

void FilePlanner::setWishes(const Wishes& wishes) {
  draft_.wishes = wishes;
  follow();
}

void FilePlanner::setWatched(bool isWatched) {
  if (std::exchange(isWatched_, isWatched) == isWatched) return;
  if (isWatched) emit workbench_.messages.withdrawn(planOfferText);
  restart();
}

void FilePlanner::follow() {
  if (basis() == tried_) return;
  beforeEdits_.clear();  // A failure need no longer be theirs.
  refusal_.clear();
  restart();
}

void FilePlanner::edit(const std::string& name, Part part, const std::string& typed) try {
  const std::string text(trimmed(typed));
  ItemPlan own = draft_.edits.contains(name) ? draft_.edits[name] : ItemPlan{name};
  if (part == Part::Spec) own.spec = text;
  if (part == Part::Chunk) own.chunk = text.empty() ? Dimensions() : parseSides(text);
  if (part == Part::Bound) own.bound = text.empty() ? std::nullopt : std::optional(parseItemBound(text));
  // Chunks that are copied keep their shape and their values.
  if (own.spec == keptSpec && part == Part::Spec) own = {name, own.spec, {}, ErrorBound()};
  if (own.spec == keptSpec && part != Part::Spec) own.spec.clear();

  if (failure_.isEmpty()) beforeEdits_.push_back(draft_);
  const auto next = std::make_shared<FilePlan>(*draft_.plan);
  if (const auto item = std::ranges::find(next->items, name, &ItemPlan::name); item != next->items.end())
    changePart(*item, own, part);
  draft_.edits[name] = own;
  draft_.plan = next;
  draft_.hasNewEdits = true;
  refusal_.clear();
  restart();
} catch (const UsageError& wrong) {
  refusal_ = qt(fmt::format("{} stays as it was: {}.", name, wrong.what()));
  emit changed();
}

void FilePlanner::open(const std::filesystem::path& planFile) {
  opening_ = planFile;
  refusal_.clear();
  restart();
}

void FilePlanner::stop() {
  planning_.cancel();
  opening_.clear();
  if (!beforeEdits_.empty()) draft_ = std::exchange(beforeEdits_, {}).front();
  if (!isReady()) failure_ = planStoppedText;
  emit changed();
}

void FilePlanner::startAgain() {
  // After a stop there is nothing wrong with the edits.
  if (failure_ != planStoppedText) draft_ = {draft_.wishes};
  beforeEdits_.clear();
  refusal_.clear();
  restart();
}

void FilePlanner::restart() {
  planning_.cancel();
  failure_.clear();
  tried_ = basis();
  if (isWatched_ && contents_ && (!isReady() || !opening_.empty())) planning_.requestNow();
  emit changed();
}

void FilePlanner::work() {
  FilePlanPtr asked = draft_.plan;
  if (!asked || draft_.basis != basis()) {
    const auto anew = std::make_shared<FilePlan>(question());
    for (const auto& [name, own] : draft_.edits) anew->items.push_back(own);
    asked = anew;
  }
  planning_.compute(
      [input = input_, asked, file = opening_, time = time_,
       self = QPointer(this)](const std::stop_token& stop) {
        const auto tell = [&](double fraction, const std::string& what) {
          QMetaObject::invokeMethod(qApp, [self, stop, fraction, what] {
            if (self && !stop.stop_requested()) emit self->progressed(fraction, qt(what));
          });
        };
        FilePlan plan = file.empty() ? *asked : readPlanFile(file);
        // A file does not keep all that the page shows.
        for (ItemPlan& item : plan.items) item.measuredAs = file.empty() ? item.measuredAs : 0;
        return planInput(input, plan, {time, stop, tell});
      },
      [this](FilePlan plan) { take(std::move(plan)); }, [this](const QString& message) { fail(message); });
}

void FilePlanner::take(FilePlan plan) {
  beforeEdits_.clear();
  if (draft_.basis != basis()) draft_.isFromFile = false;
  if (!std::exchange(opening_, {}).empty()) adopt(plan);
  draft_.plan = std::make_shared<const FilePlan>(std::move(plan));
  tried_ = draft_.basis = basis();
  draft_.hasNewEdits = false;
  emit changed();
}

void FilePlanner::adopt(const FilePlan& plan) {
  const FileFormat format = plan.format == FileFormat::Zarr ? plan.format : formats_.front();
  draft_ = {.wishes = {format, plan.withFilters, plan.readShapes}, .isFromFile = true};
  // A later search may find other codecs and chunks, but an array must not lose a bound of its own.
  for (const ItemPlan& item : plan.items) {
    if (item.bound != plan.bound.askedOf({item.item}))
      draft_.edits[item.name] = {item.name, {}, {}, item.bound};
  }
  const QScopedValueRollback untilAllControlsFollow(isWatched_, false);
  if (plan.bound != basis().bound)
    workbench_.setLoss(
        {plan.bound ? std::vector{plan.bound} : std::vector<ErrorBound>(), workbench_.loss().rounds});
  emit opened(plan.terms);
}

void FilePlanner::fail(QString message) {
  message.replace("--with-filters", "“Allow plug-ins”");
  if (opening_.empty() && beforeEdits_.empty()) {
    failure_ = message;
    return emit changed();
  }
  refusal_ = (opening_.empty() ? "That change was not made: " : "That plan was not opened: ") + message;
  if (std::exchange(opening_, {}).empty()) {
    draft_ = beforeEdits_.back();
    beforeEdits_.pop_back();
  }
  restart();
}

}  // namespace packscope

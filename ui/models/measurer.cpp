#include "ui/models/measurer.h"

#include <fmt/format.h>

#include <cmath>

#include "core/worker/worker.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

QString failureOf(const Row& row) {
  if (row.status != Status::Failed && row.status != Status::Timeout) return {};
  const bool metALimit = row.status == Status::Timeout || row.problem.starts_with(pastMemoryLimit);
  return qt(fmt::format("{} on {}: {}{}", row.label(), row.dataset->label(), row.problem,
                        metALimit ? ". Run > Settings has the limit and the sample's size." : ""));
}

}  // namespace

Measurer::Measurer(std::shared_ptr<ResultStore> store) : store_(std::move(store)) {
  thread_.setMaxThreadCount(1);
  news_.setSingleShot(true);
  news_.callOnTimeout(this, &Measurer::rowsChanged);
}

Measurer::~Measurer() {
  stop_.request_stop();
  thread_.waitForDone();
}

void Measurer::adopt(const Row& row, bool settled) {
  if (const Status now = store_->find(row)->status; now != Status::Pending && now != Status::Estimated)
    return;
  store_->put(row);
  adopted_.push_back(row);
  if (settled) settled_.insert(row);
}

void Measurer::reopenAdopted() { reopen(adopted_); }

void Measurer::reopenLost() {
  if (isMeasuring()) abandonRun();  // The other machines' part goes on in the next.
  reopen(std::exchange(lost_, {}));
}

void Measurer::reopen(const std::vector<RowKey>& keys) {
  for (const RowPtr& row : store_->findAll(keys)) {
    if (row->status == Status::Cancelled) store_->forget({row->key()});
    if (row->status == Status::Cancelled || row->status == Status::Pending || isMeasured(row->status))
      settled_.erase(*row);
  }
}

void Measurer::measureNew(const std::vector<RowKey>& keys) {
  if (isBusyOtherwise_) return;
  std::vector<RowKey> open;
  std::ranges::copy_if(keys, std::back_inserter(open), [this](const RowKey& key) {
    return !settled_.contains(key) ||
           (baseline_ && !paired_.contains(key) && hasExactSize(store_->find(key)->status));
  });
  std::set<RowKey> wanted(open.begin(), open.end());
  if (wanted == running_ && isRunning()) return;
  abandonRun();
  running_ = std::move(wanted);
  if (isRunning()) start(std::move(open));
  emit runningChanged(isRunning());
  emit rowsChanged();
}

void Measurer::setBaseline(const std::optional<Spec>& spec) {
  if (baseline_.value_or(Spec()).text == spec.value_or(Spec()).text) return;
  baseline_ = spec;
  paired_.clear();
  if (isMeasuring()) abandonRun();
}

void Measurer::measureUnfinished(const std::vector<RowKey>& keys) {
  bool any = false;
  for (const RowPtr& row : store_->findAll(keys)) {
    if (row->status == Status::Ok || row->status == Status::Unsupported) continue;
    if (!isMeasured(row->status)) store_->forget({row->key()});
    settled_.erase(*row);
    any = true;
  }
  any ? measureNew(keys) : measureAfresh(keys);
}

void Measurer::measureAfresh(const std::vector<RowKey>& keys) {
  abandonRun();
  forgetRows(keys);
  measureNew(keys);
}

void Measurer::stop() {
  stop_.request_stop();
  cancelPending(*store_, {running_.begin(), running_.end()});
  if (baseline_) paired_.insert(running_.begin(), running_.end());
  settled_.merge(running_);
  abandonRun();
  emit runningChanged(false);
  emit rowsChanged();
}

void Measurer::pause() {
  abandonRun();
  emit runningChanged(false);
  emit rowsChanged();
}

void Measurer::carryOver(const DatasetPtr& preview, const DatasetPtr& dataset) {
  const double scale =
      static_cast<double>(dataset->measuredBytes) / static_cast<double>(preview->measuredBytes);
  for (const RowKey& key : store_->keys()) {
    if (!key.isOf(preview)) continue;
    Row row = *store_->find(key);
    if (row.status != Status::Estimated) continue;
    row.dataset = dataset;
    row.compressedBytes = std::llround(static_cast<double>(row.compressedBytes) * scale);
    row.survey = {row.survey.compress * scale, row.survey.decompress * scale};
    row.excerptBytes = std::min(row.excerptBytes, 128 * KiB);  // So that an excerpt of all of it comes next.
    store_->put(std::move(row));
  }
}

void Measurer::forget(const DatasetPtr& dataset) {
  const auto firstIn = [&](const std::set<RowKey>& keys) { return keys.lower_bound({dataset, {}}); };
  if (const auto key = firstIn(running_); key != running_.end() && key->isOf(dataset)) abandonRun();
  store_->forget(dataset);
  for (auto key = firstIn(settled_); key != settled_.end() && key->isOf(dataset);) key = settled_.erase(key);
  for (std::vector<RowKey>* keys : {&adopted_, &lost_})
    std::erase_if(*keys, [&](const RowKey& key) { return key.isOf(dataset); });
}

void Measurer::forgetCodec(const std::string& name) {
  std::vector<RowKey> keys = store_->keys();
  keys.insert(keys.end(), running_.begin(), running_.end());
  std::erase_if(keys,
                [&](const RowKey& key) { return key.spec.codec->name != name || !key.dataset->hasBytes(); });
  if (!keys.empty()) abandonRun();
  forgetRows(keys);
}

void Measurer::forgetRows(const std::vector<RowKey>& keys) {
  store_->forget(keys);
  for (const RowKey& key : keys) settled_.erase(key);
}

void Measurer::abandonRun() {
  stop_.request_stop();
  running_.clear();
  isBusyOtherwise_ = false;
}

void Measurer::post(const std::stop_token& stop, std::function<void()> deliver) {
  QMetaObject::invokeMethod(
      this,
      [stop, deliver = std::move(deliver)] {
        if (!stop.stop_requested()) deliver();
      },
      Qt::QueuedConnection);
}

void Measurer::runAlone(
    std::function<std::function<void()>(const OnProgress&, const std::stop_token&)> work) {
  abandonRun();
  stop_ = {};
  isBusyOtherwise_ = true;
  thread_.start([this, work = std::move(work), stop = stop_.get_token()] {
    try {
      post(
          stop,
          work([&](const Progress& progress) { post(stop, [this, progress] { emit progressed(progress); }); },
               stop));
    } catch (const std::exception& failure) {
      post(stop, [this, message = qt(failure.what())] { emit rowFailed(message); });
    }
    post(stop, [this] {
      this->stop();
      emit freed();
    });
  });
  emit runningChanged(true);
}

void Measurer::search(SearchRequest request, std::function<void(const Recommendation&)> done,
                      std::function<void(const Row&)> tried) {
  request.engine = settings;
  for (const RowKey& key : store_->keys()) {
    if (const RowPtr row = key.isOf(request.dataset) ? store_->find(key.with(request.dataset)) : nullptr;
        row && canSimulate(*row))
      request.known.push_back(*row);
  }
  runAlone([this, request = std::move(request), tried = std::move(tried), done = std::move(done)](
               const OnProgress& onProgress, const std::stop_token& stop) {
    SearchRequest told = request;
    told.onRow = [&](const Row& row) { post(stop, std::bind_front(tried, row)); };
    return [this, done, found = recommend(told, onProgress, stop)] {
      for (const Lane& lane : found.study.lanes) {
        if (!lane.row) continue;
        forgetRows({lane.row->key()});
        store_->put(*lane.row);
        if (lane.row->status == Status::Ok) settled_.insert(*lane.row);
      }
      done(found);
    };
  });
}

void Measurer::start(std::vector<RowKey> keys) {
  stop_ = {};
  EngineSettings chosen = settings;
  chosen.baseline = baseline_;
  chosen.estimates = EngineSettings::Estimates::First;
  thread_.start([this, keys = std::move(keys), settings = chosen, stop = stop_.get_token()] {
    const auto onRow = [&](const Row& row) {
      post(stop, [this, failure = failureOf(row), isNew = row.samples.taken() == 0] {
        if (!failure.isEmpty()) emit rowFailed(failure);
        if (isNew) emit rowsChanged();
        if (!isNew && !news_.isActive()) news_.start(400);
      });
    };
    const auto onProgress = [&](const Progress& progress) {
      post(stop, [this, progress] { emit progressed(progress); });
    };
    const auto onLost = [&](const std::string& why) {
      post(stop, [this, why = qt(why)] {
        std::ranges::copy_if(running_, std::back_inserter(lost_), &Dataset::isRemote, &RowKey::dataset);
        emit lost(why);
      });
    };
    measureInto(*store_, keys, settings, {onRow, onProgress, onLost}, stop);
    post(stop, [this] {
      this->stop();
      emit finished();
    });
  });
}

}  // namespace packscope

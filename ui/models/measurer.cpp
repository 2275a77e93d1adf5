#include "ui/models/measurer.h"

#include <fmt/format.h>

#include "core/worker/worker.h"
#include "ui/support/text.h"

namespace packscope {

Measurer::Measurer() { thread_.setMaxThreadCount(1); }

Measurer::~Measurer() {
  stop_.request_stop();
  thread_.waitForDone();
}

std::vector<Row> Measurer::lookUp(std::vector<Row> rows) const {
  for (Row& row : rows) {
    const auto found = entries_.find(keyOf(row));
    if (found != entries_.end()) row = found->second.row;
  }
  return rows;
}

std::vector<Row> Measurer::knownRows() const {
  std::vector<Row> rows;
  for (const auto& [key, entry] : entries_) rows.push_back(entry.row);
  return rows;
}

void Measurer::adopt(const Row& row, bool settled) {
  entries_.try_emplace(keyOf(row), Entry{row, settled, true});
}

void Measurer::reopenAdopted() {
  for (auto& [key, entry] : entries_) {
    if (!entry.isAdopted) continue;
    if (entry.row.status == Status::Cancelled)
      entry.row = {entry.row.dataset, entry.row.spec, entry.row.chunkBytes};
    entry.settled = entry.row.status != Status::Pending && !isMeasured(entry.row.status);
  }
}

void Measurer::measureNew(const std::vector<Row>& rows) {
  if (lent_) return;
  std::vector<Row> open;
  std::set<Key> keys;
  for (const Row& row : rows) {
    const Entry& entry = entries_.try_emplace(keyOf(row), Entry{row}).first->second;
    if (entry.settled) continue;
    open.push_back(entry.row);
    keys.insert(keyOf(row));
  }
  if (keys == running_ && isRunning()) return;
  abandonRun();
  running_ = std::move(keys);
  if (isRunning()) start(std::move(open));
  emit runningChanged(isRunning());
  emit rowsChanged();
}

void Measurer::measureUnfinished(const std::vector<Row>& rows) {
  bool any = false;
  for (Row& row : lookUp(rows)) {
    if (row.status == Status::Ok || row.status == Status::Unsupported) continue;
    if (row.status != Status::Provisional) row = {row.dataset, row.spec, row.chunkBytes};
    entries_[keyOf(row)] = {row};
    any = true;
  }
  any ? measureNew(rows) : measureAfresh(rows);
}

void Measurer::measureAfresh(const std::vector<Row>& rows) {
  abandonRun();
  for (const Row& row : rows) entries_.erase(keyOf(row));
  measureNew(rows);
}

void Measurer::stop() {
  for (const Key& key : running_) {
    const auto found = entries_.find(key);
    if (found == entries_.end()) continue;
    Entry& entry = found->second;
    if (entry.row.status == Status::Pending)
      entry.row.record({Status::Cancelled, "stopped before it was measured"});
    entry.settled = true;
  }
  abandonRun();
  emit runningChanged(false);
  emit rowsChanged();
}

void Measurer::forget(const Dataset* dataset) {
  std::erase_if(entries_, [dataset](const auto& entry) { return std::get<0>(entry.first) == dataset; });
}

void Measurer::forgetCodec(const std::string& name) {
  if (std::erase_if(entries_, [&](const auto& entry) { return entry.second.row.spec.codec->name == name; }) >
      0)
    abandonRun();
}

void Measurer::abandonRun() {
  stop_.request_stop();
  running_.clear();
  lent_ = false;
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
  lent_ = true;
  thread_.start([this, work = std::move(work), stop = stop_.get_token()] {
    try {
      post(
          stop,
          work([&](const Progress& progress) { post(stop, [this, progress] { emit progressed(progress); }); },
               stop));
    } catch (const std::exception& failure) {
      post(stop, [this, message = QString(failure.what())] { emit rowFailed(message); });
    }
    post(stop, [this] {
      this->stop();
      emit freed();
    });
  });
  emit runningChanged(true);
}

void Measurer::search(SearchRequest request, std::function<void(const Recommendation&)> done) {
  request.engine = settings;
  runAlone([this, request = std::move(request), done = std::move(done)](const OnProgress& onProgress,
                                                                        const std::stop_token& stop) {
    return [this, done, found = recommend(request, onProgress, stop)] {
      for (const Lane& lane : found.study.lanes) {
        if (lane.row)
          entries_.insert_or_assign(keyOf(*lane.row), Entry{*lane.row, lane.row->status == Status::Ok});
      }
      done(found);
    };
  });
}

void Measurer::start(std::vector<Row> rows) {
  stop_ = {};
  thread_.start([this, rows = std::move(rows), settings = settings, stop = stop_.get_token()] {
    measure(
        rows, settings,
        {.onRow = [&](size_t /*index*/, const Row& row) { post(stop, [this, row] { take(row); }); },
         .onProgress =
             [&](const Progress& progress) { post(stop, [this, progress] { emit progressed(progress); }); }},
        stop);
    post(stop, [this] {
      this->stop();
      emit finished();
    });
  });
}

void Measurer::take(const Row& row) {
  const auto found = entries_.find(keyOf(row));
  if (found == entries_.end()) return;
  found->second.row = row;
  if (row.status == Status::Failed || row.status == Status::Timeout) {
    emit rowFailed(qt(fmt::format("{} on {}: {}{}", row.spec.label(), row.dataset->name, row.problem,
                                  row.status == Status::Timeout || row.problem.starts_with(pastMemoryLimit)
                                      ? ". Run > Settings has the limit and the sample's size."
                                      : "")));
  }
  emit rowsChanged();
}

}  // namespace packscope

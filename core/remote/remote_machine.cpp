#include "core/remote/remote_machine.h"

#include "core/base/text.h"
#include "core/remote/connection.h"
#include "core/runs/row_json.h"

namespace packscope {

// What the far end knows a dataset as.
struct FarHandle {
  std::shared_ptr<const remote::Loading> loading;  // The far end forgets it when this goes.
  size_t index;
};

namespace {

remote::Datasets findable(const std::vector<DatasetPtr>& datasets) {
  remote::Datasets about;
  std::map<uint64_t, size_t> places;
  for (const DatasetPtr& dataset : datasets) {
    const FarHandle& handle = *dataset->site->handle;
    const auto [place, isNew] = places.try_emplace(handle.loading->serial, places.size());
    if (isNew) about.loadings.push_back(*handle.loading);
    about.found.push_back({place->second, handle.index, dataset->hash, dataset->site->machine});
  }
  return about;
}

ContentsPtr contentsIn(const Json& json) {
  const auto contents = std::make_shared<Contents>();
  json.get_to(*contents);
  return contents;
}

Machine machineAt(const Connection& connection) { return valueAt<Machine>(connection.greeting(), "machine"); }

}  // namespace

std::shared_ptr<Connection> RemoteMachine::connect(const std::stop_token& stop) {
  std::unique_lock turn(connecting_, std::defer_lock);
  while (!turn.try_lock_until(std::chrono::system_clock::now() + std::chrono::milliseconds(20))) {
    if (stop.stop_requested()) throw Error("stopped before {} answered", host_.name);
  }
  if (connection_ && !connection_->isLost()) return connection_;
  auto fresh = std::make_shared<Connection>(host_, silence_, stop);
  const std::lock_guard lock(mutex_);
  connection_.swap(fresh);
  return connection_;
}

bool RemoteMachine::isConnected() {
  const std::lock_guard lock(mutex_);
  return connection_ && !connection_->isLost();
}

void RemoteMachine::disconnect() {
  std::shared_ptr<Connection> old;  // It ends once the locks are free again.
  const std::lock_guard turn(connecting_);
  const std::lock_guard lock(mutex_);
  connection_.swap(old);
}

template <class Read>
auto RemoteMachine::ask(const char* what, Json about, const std::stop_token& stop, Read read) {
  const std::shared_ptr<Connection> connection = connect(stop);
  const Json answer = connection->ask({{"ask", what}, {"about", std::move(about)}}, stop);
  try {
    return read(answer, *connection);
  } catch (const std::exception& wrong) {
    throw Error("{} sent what Packscope cannot use: {}", host_.name, printable(wrong.what()));
  }
}

void RemoteMachine::forget(uint64_t serial) {
  const std::lock_guard lock(mutex_);
  if (connection_) connection_->tell({{"forget", serial}});
}

RemoteMachine::Description RemoteMachine::describe(const CodecSources& sources, const std::stop_token& stop) {
  Description described = ask("codecs", remote::measuringOptions().toJson({.sources = sources}), stop,
                              [](const Json& answer, const Connection& from) {
                                return Description{machineAt(from), answer.get<Catalog>(),
                                                   valueAt<Words>(from.greeting(), "bundled")};
                              });
  const std::lock_guard lock(mutex_);
  codecs_ = {sources, described.catalog};
  return described;
}

RemoteMachine::Codecs RemoteMachine::codecs(const std::stop_token& stop) {
  if (const std::lock_guard lock(mutex_); codecs_) return *codecs_;
  return {{}, describe({}, stop).catalog};
}

std::vector<NamedInput> RemoteMachine::nameInputs(const std::vector<std::string>& inputs,
                                                  const std::stop_token& stop) {
  return ask("names", std::vector<std::filesystem::path>(inputs.begin(), inputs.end()), stop,
             [](const Json& answer, const Connection& /*from*/) {
               std::vector<NamedInput> named;
               for (const Json& pair : answer)
                 named.push_back({pair.at(0).get<std::filesystem::path>(), pair.at(1)});
               return named;
             });
}

ContentsPtr RemoteMachine::listInput(const std::string& input, const Reading& reading,
                                     const LoadContext& context) {
  return ask("list", remote::Loading{{input, {}, reading}, "", context.limits.silence, 0},
             context.limits.stop,
             [](const Json& answer, const Connection& /*from*/) { return contentsIn(answer); });
}

Loaded RemoteMachine::loadInput(const std::string& input, const Reading& reading, const LoadContext& context,
                                const std::string& name) {
  const std::shared_ptr<const remote::Loading> loading(
      new remote::Loading{{input, {}, reading}, name, context.limits.silence, ++lastSerial_},
      [machine = weak_from_this()](const remote::Loading* gone) {
        if (const auto stillThere = machine.lock()) stillThere->forget(gone->serial);
        delete gone;
      });
  return ask("load", *loading, context.limits.stop, [&](const Json& answer, const Connection& from) {
    auto there = answer.get<remote::LoadedThere>();
    if (there.datasets.empty()) throw Error("it has no dataset");
    for (size_t index = 0; Dataset & dataset : there.datasets) {
      dataset.site = {host_.name, machineAt(from), shared_from_this(),
                      std::make_shared<const FarHandle>(FarHandle{loading, index++})};
      dataset.title += " on " + host_.name;
      dataset.source = there.source;
      dataset.asked = {there.source, host_, reading};
      dataset.asked.reading.cuttings = {dataset.cutting};
    }
    return Loaded{std::move(there.datasets), there.contents.is_null() ? nullptr : contentsIn(there.contents),
                  there.problems};
  });
}

RemoteMachine::Folder RemoteMachine::listFolder(const std::filesystem::path& path,
                                                const std::stop_token& stop) {
  return ask("folder", path, stop, [](const Json& answer, const Connection& /*from*/) {
    if (arrayAt(answer, "entries").size() > Folder::mostEntries) throw Error("it lists too many files");
    return answer.get<Folder>();
  });
}

std::vector<Steps> RemoteMachine::promisingSteps(const DatasetPtr& dataset, uint64_t chunkBytes,
                                                 const std::stop_token& stop) {
  return ask("steps", {{"datasets", findable({dataset})}, {"chunk_bytes", chunkBytes}}, stop,
             [](const Json& answer, const Connection& /*from*/) {
               std::vector<Steps> steps;
               for (const std::string& text : answer.get<Words>()) steps.push_back(Steps::parse(text));
               return steps;
             });
}

void RemoteMachine::measureInto(ResultStore& store, const std::vector<RowKey>& keys,
                                const EngineSettings& settings, const EngineListener& listener,
                                const std::stop_token& stop) {
  const auto keep = [&](Row row) {
    const RowPtr kept = store.update(
        RowKey(row),
        [&](Row& old) {
          if (!row.chunks && isMeasured(row.status)) row.chunks = old.chunks;
          old = std::move(row);
        },
        stop);
    if (listener.onRow && !stop.stop_requested()) listener.onRow(*kept);
  };
  const Codecs there = codecs(stop);
  const std::vector<DatasetPtr> datasets = datasetsOf(keys);
  std::map<DatasetPtr, size_t> places;
  for (const DatasetPtr& dataset : datasets) places.try_emplace(dataset, places.size());
  Json about = remote::measuringOptions().toJson(
      {.sources = there.sources, .baseline = settings.baseline.value_or(Spec()).text, .engine = settings});
  about["datasets"] = findable(datasets);
  about["estimates"] = settings.estimates;
  // Each has that machine's codec, with its version.
  std::vector<RowKey> asked;
  for (const RowPtr& row : store.findAll(keys)) {
    if (row->status != Status::Pending && !isMeasured(row->status)) continue;
    try {
      asked.push_back(row->with(remote::specIn(there.catalog, row->spec.text)));
    } catch (const UsageError& lacking) {
      keep({row->key(), Status::Unsupported, fmt::format("on {}: {}", host_.name, lacking.what())});
      continue;
    }
    about["rows"].push_back(writeFields(*row, {{"dataset", places[row->dataset]}, {"spec", row->spec.text}}));
  }
  if (asked.empty()) return;
  connect(stop)->ask({{"ask", "measure"}, {"about", std::move(about)}}, stop, [&](const Json& news) {
    if (news.contains("phase")) {
      auto progress = news.get<Progress>();
      progress.phase = std::clamp(progress.phase, Progress::Phase::Survey, Progress::Phase::Wait);
      if (listener.onProgress) listener.onProgress(progress);
      return;
    }
    const uint64_t index = countAt(news, "row");
    if (index >= asked.size()) throw Error("a row was not asked for");
    Row row = readFields(news, Row{{asked[index].dataset, asked[index].spec}});
    if (row.key() != asked[index]) throw Error("a row was not asked for");
    row.problem = printable(row.problem.substr(0, 2000));
    keep(std::move(row));
  });
}

}  // namespace packscope

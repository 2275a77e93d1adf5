#include "core/remote/remote_machine.h"

#include "core/base/text.h"
#include "core/remote/connection.h"
#include "core/runs/dataset_json.h"
#include "core/runs/row_json.h"

namespace packscope {

// All that the far end needs to find a dataset, or to read it again after a new connection.
struct FarHandle {
  std::shared_ptr<const Json> reading;  // With its serial number. The far end forgets it when this goes.
  size_t index;
  bool isSample = false;
};

namespace {

Json requestAbout(const char* ask, const std::vector<DatasetPtr>& datasets) {
  Json request{{"ask", ask}};
  std::map<const Json*, size_t> readings;
  for (const DatasetPtr& dataset : datasets) {
    const FarHandle& handle = *dataset->site->handle;
    const auto [reading, isNew] = readings.try_emplace(handle.reading.get(), readings.size());
    if (isNew) request["readings"].push_back(*handle.reading);
    request["datasets"].push_back({{"reading", reading->second},
                                   {"index", handle.index},
                                   {"sample", handle.isSample},
                                   {"hash", dataset->hash},
                                   {"machine", toJson(dataset->site->machine)}});
  }
  return request;
}

Machine machineAt(const Connection& connection) {
  return machineFromJson(memberAt(connection.greeting(), "machine"));
}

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
auto RemoteMachine::ask(Json request, const std::stop_token& stop, Read read) {
  const std::shared_ptr<Connection> connection = connect(stop);
  const Json answer = connection->ask(std::move(request), stop);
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

RemoteMachine::Description RemoteMachine::describe(const remote::Extras& extras,
                                                   const std::stop_token& stop) {
  const Json named = toJson(extras);
  Description described =
      ask({{"ask", "codecs"}, {"extras", named}}, stop, [](const Json& answer, const Connection& from) {
        return Description{machineAt(from), remote::catalogFromJson(answer),
                           valueAt<std::vector<std::string>>(from.greeting(), "bundled")};
      });
  const std::lock_guard lock(mutex_);
  codecs_ = {named, described.catalog};
  return described;
}

RemoteMachine::Codecs RemoteMachine::codecs(const std::stop_token& stop) {
  if (const std::lock_guard lock(mutex_); codecs_) return *codecs_;
  return {toJson(remote::Extras()), describe({}, stop).catalog};
}

std::vector<NamedInput> RemoteMachine::nameInputs(const std::vector<std::string>& inputs,
                                                  const std::stop_token& stop) {
  Json request{{"ask", "names"}};
  for (const std::string& input : inputs) request["inputs"].push_back(pathToJson(input));
  return ask(request, stop, [](const Json& answer, const Connection& /*from*/) {
    std::vector<NamedInput> named;
    for (const Json& pair : answer) named.push_back({pathFromJson(pair.at(0)), pair.at(1)});
    return named;
  });
}

ContentsPtr RemoteMachine::listInput(const std::string& input, const LoadOptions& options) {
  return ask({{"ask", "list"}, {"reading", toJson(remote::Reading{input, "", options})}}, options.limits.stop,
             [](const Json& answer, const Connection& /*from*/) { return remote::contentsFromJson(answer); });
}

Loaded RemoteMachine::loadInput(const std::string& input, const LoadOptions& options,
                                const std::string& name) {
  const uint64_t serial = ++lastSerial_;
  Json asked = toJson(remote::Reading{input, name, options});
  asked["serial"] = serial;
  const std::shared_ptr<const Json> reading(new Json(asked),
                                            [machine = weak_from_this(), serial](const Json* json) {
                                              if (const auto stillThere = machine.lock())
                                                stillThere->forget(serial);
                                              delete json;
                                            });
  return ask(
      {{"ask", "load"}, {"reading", asked}}, options.limits.stop,
      [&](const Json& answer, const Connection& from) {
        Loaded loaded{{}, nullptr, valueAt<std::vector<std::string>>(answer, "problems")};
        if (answer.contains("contents")) loaded.contents = remote::contentsFromJson(answer["contents"]);
        for (const Json& json : arrayAt(answer, "datasets")) {
          const auto handle = std::make_shared<const FarHandle>(FarHandle{reading, loaded.datasets.size()});
          Dataset& dataset = loaded.datasets.emplace_back(datasetFromJson(json));
          dataset.site = {host_.name, machineAt(from), shared_from_this(), handle};
          dataset.title += " on " + host_.name;
          dataset.source = pathFromJson(memberAt(answer, "source"));
        }
        if (loaded.datasets.empty()) throw Error("it has no dataset");
        return loaded;
      });
}

RemoteMachine::Folder RemoteMachine::listFolder(const std::filesystem::path& path,
                                                const std::stop_token& stop) {
  return ask({{"ask", "folder"}, {"path", pathToJson(path)}}, stop,
             [](const Json& answer, const Connection& /*from*/) {
               Folder folder{pathFromJson(memberAt(answer, "path")), {}, valueAt<bool>(answer, "cut_short")};
               if (arrayAt(answer, "entries").size() > Folder::mostEntries)
                 throw Error("it lists too many files");
               for (const Json& entry : arrayAt(answer, "entries"))
                 folder.entries.push_back({pathFromJson(entry.at(0)), entry.at(1), entry.at(2)});
               return folder;
             });
}

DatasetPtr RemoteMachine::screeningSample(const DatasetPtr& dataset, const std::stop_token& stop) {
  return ask(requestAbout("sample", {dataset}), stop, [&](const Json& answer, const Connection& /*from*/) {
    if (answer.is_null()) return dataset;
    Dataset sample = datasetFromJson(answer);
    Site site = *dataset->site;
    site.handle =
        std::make_shared<const FarHandle>(FarHandle{site.handle->reading, site.handle->index, true});
    sample.site = site;
    return std::make_shared<const Dataset>(std::move(sample));
  });
}

std::vector<Steps> RemoteMachine::promisingSteps(const DatasetPtr& dataset, uint64_t chunkBytes,
                                                 const std::stop_token& stop) {
  Json request = requestAbout("steps", {dataset});
  request["chunk_bytes"] = chunkBytes;
  return ask(request, stop, [](const Json& answer, const Connection& /*from*/) {
    std::vector<Steps> steps;
    for (const std::string& text : answer.get<std::vector<std::string>>())
      steps.push_back(Steps::parse(text));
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
  Json request = requestAbout("measure", datasets);
  request["extras"] = there.extras;
  request["settings"] = remote::toJson(settings);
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
    addRow(request["rows"].emplace_back(Json{{"dataset", places[row->dataset]}, {"spec", row->spec.text}}),
           *row, true);
  }
  if (asked.empty()) return;
  connect(stop)->ask(std::move(request), stop, [&](const Json& news) {
    if (news.contains("phase")) {
      if (listener.onProgress) listener.onProgress(remote::progressFromJson(news));
      return;
    }
    const uint64_t index = countAt(news, "row");
    if (index >= asked.size()) throw Error("a row was not asked for");
    Row row = rowFromJson(news, asked[index].dataset, asked[index].spec);
    if (row.key() != asked[index]) throw Error("a row was not asked for");
    row.problem = printable(row.problem.substr(0, 2000));
    keep(std::move(row));
  });
}

}  // namespace packscope

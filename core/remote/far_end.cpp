#include "core/remote/far_end.h"

#include <fcntl.h>
#include <unistd.h>

#include "core/analysis/promising_steps.h"
#include "core/os/line_channel.h"
#include "core/remote/remote_machine.h"
#include "core/runs/row_json.h"
#include "core/worker/installed_codecs.h"

namespace packscope {
namespace {

using Teller = std::function<void(Json news)>;

// Rows go back between samples, so that sending does not disturb the timing. One that only has a sample more
// is batched, and its chunks go with the first news of it and the last.
class RowNews {
 public:
  RowNews(const ResultStore& store, const std::vector<RowKey>& keys, const Teller& tell)
      : store_(store), keys_(keys), tell_(tell) {
    for (const RowKey& key : keys) {
      places_.try_emplace(key, told_.size());
      told_.push_back(store.find(key)->status);
    }
  }

  void note(const Row& row) {
    const size_t place = places_.at(row);
    const Status before = std::exchange(told_[place], row.status);
    if (!hasExactSize(before)) return send(place, true);
    waiting_.insert(place);
    refined_.insert(place);
    if (before == row.status && Clock::now() < nextSending_) return;
    for (const size_t other : std::exchange(waiting_, {})) send(other, false);
    nextSending_ = Clock::now() + std::chrono::milliseconds(250);
  }

  void finish() {
    for (const size_t place : refined_) send(place, true);
  }

 private:
  void send(size_t place, bool withChunks) {
    Row row = *store_.find(keys_[place]);
    if (!withChunks) row.chunks.reset();
    tell_(writeFields(row, {{"row", place}}));
  }

  const ResultStore& store_;
  const std::vector<RowKey>& keys_;
  const Teller& tell_;
  std::map<RowKey, size_t> places_;
  std::vector<Status> told_;
  std::set<size_t> waiting_;
  std::set<size_t> refined_;
  Clock::time_point nextSending_;
};

RemoteMachine::Folder listFolder(const std::filesystem::path& given) {
  namespace fs = std::filesystem;
  std::error_code failure;
  RemoteMachine::Folder folder{fs::absolute(given.empty() ? "." : given).lexically_normal(), {}, false};
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.path, failure)) {
    folder.isCutShort = folder.entries.size() == RemoteMachine::Folder::mostEntries;
    if (folder.isCutShort) break;
    std::error_code unknown;
    folder.entries.push_back({entry.path().filename(), entry.is_directory(unknown),
                              entry.is_regular_file(unknown) ? entry.file_size(unknown) : 0});
  }
  if (failure) throw Error("cannot list {}: {}", folder.path.string(), failure.message());
  return folder;
}

// ssh starts in the home folder, and no shell has seen the path.
std::string withoutTilde(std::string path) {
  return path.starts_with("~/") || path == "~" ? path.replace(0, 1, ".") : path;
}

// What the requests share. Each is answered on a thread of its own.
class Answers {
 public:
  Json to(const Json& request, const Teller& tell, const std::stop_token& stop) {
    const std::string ask = textAt(request, "ask");
    const Json& about = memberAt(request, "about");
    if (ask == "codecs") return catalogFor(remote::measuringOptions().fromJson(about).sources, true);
    if (ask == "folder") return listFolder(withoutTilde(about.get<std::filesystem::path>()));
    if (ask == "names") return names(about);
    if (ask == "load") return load(about, stop);
    if (ask == "list") {
      const auto loading = about.get<remote::Loading>();
      const InputRequest input = withoutTildes(loading.input);
      return *listPart(input.path, input.reading, {{loading.silence, stop}});
    }
    const std::vector<DatasetPtr> datasets = datasetsFor(memberAt(about, "datasets"), stop);
    if (ask == "measure") return measure(about, datasets, tell, stop);
    if (ask != "steps") throw Error("there is no request '{}'", ask);
    return distinct(promisingSteps(*datasets.at(0), countAt(about, "chunk_bytes")), &Steps::text);
  }

  void forget(uint64_t serial) {
    const std::lock_guard lock(mutex_);
    loaded_.erase(serial);
  }

 private:
  static InputRequest withoutTildes(InputRequest input) {
    input.path = withoutTilde(input.path);
    input.reading.base = withoutTilde(input.reading.base);
    return input;
  }

  static Json names(const std::vector<std::filesystem::path>& paths) {
    std::vector<std::string> inputs;
    for (const std::filesystem::path& path : paths) inputs.push_back(withoutTilde(path));
    Json answer = Json::array();
    for (const auto& [input, name] : nameInputs(inputs))
      answer.push_back(Json::array({std::filesystem::path(input), name}));
    return answer;
  }

  Catalog catalogFor(const CodecSources& sources, bool afresh) {
    const std::lock_guard lock(catalogMutex_);
    if (afresh || sources != sources_) {
      catalog_ = installedCodecs(sources.plugins, sources.builds);
      sources_ = sources;
    }
    return catalog_;
  }

  remote::LoadedThere load(const remote::Loading& loading, const std::stop_token& stop) {
    const InputRequest input = withoutTildes(loading.input);
    Loaded loaded = loadInput(input.path, input.reading, {{loading.silence, stop}}, loading.name);
    std::vector<DatasetPtr> datasets;
    for (Dataset& dataset : loaded.datasets) {
      dataset.contents.reset();  // With it goes whatever was unpacked.
      datasets.push_back(std::make_shared<const Dataset>(dataset));
    }
    if (const std::lock_guard lock(mutex_); !stop.stop_requested()) loaded_[loading.serial] = datasets;
    return {datasets[0]->asked.path, std::move(loaded.datasets),
            loaded.contents ? Json(*loaded.contents) : Json(), loaded.problems};
  }

  std::vector<DatasetPtr> loadedFor(const remote::Loading& loading) {
    const std::lock_guard lock(mutex_);
    const auto found = loaded_.find(loading.serial);
    return found == loaded_.end() ? std::vector<DatasetPtr>() : found->second;
  }

  // After a new connection they are read again, and have to be what they were.
  std::vector<DatasetPtr> datasetsFor(const remote::Datasets& about, const std::stop_token& stop) {
    std::vector<std::vector<DatasetPtr>> loaded;
    for (const remote::Loading& loading : about.loadings) {
      if (loadedFor(loading).empty()) load(loading, stop);
      loaded.push_back(loadedFor(loading));
    }
    std::vector<DatasetPtr> datasets;
    for (const remote::FoundDataset& found : about.found) {
      if (!found.machine.hasCpuOf(thisMachine()))
        throw Error("a machine with another CPU answers now, {}; open the data again to measure on that",
                    thisMachine().cpuBeside(found.machine));
      const std::vector<DatasetPtr>& read = loaded.at(found.loading);
      DatasetPtr dataset = found.index < read.size() ? read[found.index] : nullptr;
      if (!dataset || dataset->hash != found.hash)
        throw Error("the data has changed since it was read; open it again");
      datasets.push_back(dataset);
    }
    return datasets;
  }

  Json measure(const Json& about, const std::vector<DatasetPtr>& datasets, const Teller& tell,
               const std::stop_token& stop) {
    Request request = remote::measuringOptions().fromJson(about);
    const Catalog catalog = catalogFor(request.sources, false);
    if (!request.baseline.empty()) request.engine.baseline = remote::specIn(catalog, request.baseline);
    about.at("estimates").get_to(request.engine.estimates);
    ResultStore store;
    std::vector<RowKey> keys;
    for (const Json& json : arrayAt(about, "rows")) {
      const Row row = readFields(
          json, Row{{datasets.at(countAt(json, "dataset")), remote::specIn(catalog, textAt(json, "spec"))}});
      keys.push_back(row);
      if (isMeasured(row.status)) store.put(row);
    }
    RowNews news(store, keys, tell);
    measureHere(store, keys, request.engine,
                {[&](const Row& row) { news.note(row); }, [&](const Progress& progress) { tell(progress); }},
                stop);
    if (!stop.stop_requested()) news.finish();
    return {};
  }

  std::mutex mutex_;
  std::map<uint64_t, std::vector<DatasetPtr>> loaded_;  // By serial number.
  std::mutex catalogMutex_;
  std::optional<CodecSources> sources_;
  Catalog catalog_;
};

void answer(Answers& answers, const Json& request, LineChannel& channel, const std::stop_token& stop) {
  Json reply{{"id", request["id"]}};
  try {
    const Teller tell = [&](Json news) {
      channel.send(toText({{"id", request["id"]}, {"news", std::move(news)}}));
    };
    reply["answer"] = answers.to(request, tell, stop);
  } catch (const std::exception& failure) {
    reply["error"] = failure.what();
    if (dynamic_cast<const UsageError*>(&failure)) reply["usage"] = true;
  }
  channel.send(toText(reply));
}

// Then no input can be the connection, and nothing that is printed gets into it.
Descriptor takeOver(int stream) {
  Descriptor taken(fcntl(stream, F_DUPFD_CLOEXEC, 3));
  dup2(Descriptor(open("/dev/null", O_RDWR | O_CLOEXEC)).number(), stream);
  return taken;
}

}  // namespace

void serveAsFarEnd() {
  constexpr Seconds silence(30);
  LineChannel channel(takeOver(STDIN_FILENO), takeOver(STDOUT_FILENO));
  channel.send(
      toText({{"protocol", remote::protocol}, {"machine", thisMachine()}, {"bundled", bundledDatasets()}}));
  Answers answers;
  std::map<uint64_t, std::stop_source> running;
  try {
    for (std::string line; channel.receive(line, remote::longestLine, silence) == LineChannel::Event::Line;) {
      if (line.empty()) continue;
      Json message = remote::parse(line);
      if (message.contains("forget")) {
        answers.forget(countAt(message, "forget"));
      } else if (message.contains("cancel")) {
        running[countAt(message, "cancel")].request_stop();
      } else {
        const std::stop_token stop = running[countAt(message, "id")].get_token();
        std::thread(answer, std::ref(answers), std::move(message), std::ref(channel), stop).detach();
      }
    }
  } catch (const std::exception& wrong) {
    fmt::print(stderr, "packscope: the far end got what it cannot use: {}\n", wrong.what());
    std::_Exit(1);
  }
  // Nobody is left to wait for, and a read of a dead file system would never return.
  std::_Exit(0);
}

}  // namespace packscope

#include "core/remote/far_end.h"

#include <fcntl.h>
#include <unistd.h>

#include "core/analysis/promising_steps.h"
#include "core/os/line_channel.h"
#include "core/recommend/projection.h"
#include "core/remote/remote_machine.h"
#include "core/runs/dataset_json.h"
#include "core/runs/row_json.h"
#include "core/worker/installed_codecs.h"

namespace packscope {
namespace {

using Teller = std::function<void(Json news)>;

// Rows go back between samples, so that sending does not disturb the timing. One that only has a sample more
// waits for company, and its chunks go with the first news of it and the last.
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
    if (!isMeasured(before)) return send(place, true);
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
    Json news{{"row", place}};
    addRow(news, *store_.find(keys_[place]), withChunks);
    tell_(std::move(news));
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

Json listFolder(const std::filesystem::path& given) {
  namespace fs = std::filesystem;
  std::error_code failure;
  const fs::path path = fs::absolute(given.empty() ? "." : given).lexically_normal();
  Json answer{{"path", pathToJson(path)}, {"cut_short", false}};
  Json entries = Json::array();
  for (const fs::directory_entry& entry : fs::directory_iterator(path, failure)) {
    if (entries.size() == RemoteMachine::Folder::mostEntries) {
      answer["cut_short"] = true;
      break;
    }
    std::error_code unknown;
    entries.push_back({pathToJson(entry.path().filename()), entry.is_directory(unknown),
                       entry.is_regular_file(unknown) ? entry.file_size(unknown) : 0});
  }
  if (failure) throw Error("cannot list {}: {}", path.string(), failure.message());
  answer["entries"] = std::move(entries);
  return answer;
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
    if (ask == "codecs") return remote::toJson(catalogFor(request, true));
    if (ask == "folder") return listFolder(withoutTilde(pathFromJson(memberAt(request, "path"))));
    if (ask == "names") return names(arrayAt(request, "inputs"));
    if (ask == "list") {
      const remote::Reading reading = readingOf(memberAt(request, "reading"), stop);
      return remote::toJson(*listInput(reading.input, reading.options));
    }
    if (ask == "load") return load(memberAt(request, "reading"), stop);
    const std::vector<DatasetPtr> datasets = datasetsFor(request, stop);
    if (ask == "measure") return measure(request, datasets, tell, stop);
    if (ask == "sample") {
      const DatasetPtr sample = screeningSample(datasets.at(0));
      return sample == datasets[0] ? Json() : toJson(*sample);
    }
    if (ask != "steps") throw Error("there is no request '{}'", ask);
    return distinct(promisingSteps(*datasets.at(0), countAt(request, "chunk_bytes")), &Steps::text);
  }

  void forget(uint64_t serial) {
    const std::lock_guard lock(mutex_);
    loaded_.erase(serial);
  }

 private:
  static remote::Reading readingOf(const Json& json, const std::stop_token& stop) {
    remote::Reading reading = remote::readingFromJson(json);
    reading.input = withoutTilde(reading.input);
    reading.options.base = withoutTilde(reading.options.base);
    reading.options.limits.stop = stop;
    return reading;
  }

  static Json names(const Json& list) {
    std::vector<std::string> inputs;
    for (const Json& input : list) inputs.push_back(withoutTilde(pathFromJson(input)));
    Json answer = Json::array();
    for (const auto& [input, name] : nameInputs(inputs))
      answer.push_back(Json::array({pathToJson(input), name}));
    return answer;
  }

  Catalog catalogFor(const Json& request, bool afresh) {
    const Json& named = memberAt(request, "extras");
    const std::lock_guard lock(catalogMutex_);
    if (afresh || named != extras_) {
      const remote::Extras extras = remote::extrasFromJson(named);
      catalog_ = installedCodecs(extras.plugins, extras.builds);
      extras_ = named;
    }
    return catalog_;
  }

  Json load(const Json& json, const std::stop_token& stop) {
    const remote::Reading reading = readingOf(json, stop);
    Loaded loaded = loadInput(reading.input, reading.options, reading.name);
    Json answer{{"source", pathToJson(inputFor(locateInput(reading.input)))}, {"problems", loaded.problems}};
    if (loaded.contents) answer["contents"] = remote::toJson(*loaded.contents);
    std::vector<DatasetPtr> datasets;
    for (Dataset& dataset : loaded.datasets) {
      answer["datasets"].push_back(toJson(dataset));
      dataset.contents.reset();  // With it goes whatever was unpacked.
      datasets.push_back(std::make_shared<const Dataset>(std::move(dataset)));
    }
    const std::lock_guard lock(mutex_);
    if (!stop.stop_requested()) loaded_[countAt(json, "serial")] = datasets;
    return answer;
  }

  std::vector<DatasetPtr> loadedFor(const Json& reading) {
    const std::lock_guard lock(mutex_);
    const auto found = loaded_.find(countAt(reading, "serial"));
    return found == loaded_.end() ? std::vector<DatasetPtr>() : found->second;
  }

  // After a new connection they are read again, and have to be what they were.
  std::vector<DatasetPtr> datasetsFor(const Json& request, const std::stop_token& stop) {
    std::vector<std::vector<DatasetPtr>> readings;
    for (const Json& reading : arrayAt(request, "readings")) {
      if (loadedFor(reading).empty()) load(reading, stop);
      readings.push_back(loadedFor(reading));
    }
    std::vector<DatasetPtr> datasets;
    for (const Json& json : arrayAt(request, "datasets")) {
      if (const Machine before = machineFromJson(memberAt(json, "machine")); !before.hasCpuOf(thisMachine()))
        throw Error("a machine with another CPU answers now, {}; open the data again to measure on that",
                    thisMachine().cpuBeside(before));
      const std::vector<DatasetPtr>& read = readings.at(countAt(json, "reading"));
      DatasetPtr dataset = countAt(json, "index") < read.size() ? read[countAt(json, "index")] : nullptr;
      if (dataset && valueAt<bool>(json, "sample")) dataset = screeningSample(dataset);
      if (!dataset || dataset->hash != countAt(json, "hash"))
        throw Error("the data has changed since it was read; open it again");
      datasets.push_back(dataset);
    }
    return datasets;
  }

  Json measure(const Json& request, const std::vector<DatasetPtr>& datasets, const Teller& tell,
               const std::stop_token& stop) {
    const Catalog catalog = catalogFor(request, false);
    ResultStore store;
    std::vector<RowKey> keys;
    for (const Json& json : arrayAt(request, "rows")) {
      const Row row = rowFromJson(json, datasets.at(countAt(json, "dataset")),
                                  remote::specIn(catalog, textAt(json, "spec")));
      keys.push_back(row);
      if (isMeasured(row.status)) store.put(row);
    }
    RowNews news(store, keys, tell);
    measureHere(store, keys, remote::settingsFromJson(memberAt(request, "settings"), catalog),
                {[&](const Row& row) { news.note(row); },
                 [&](const Progress& progress) { tell(remote::toJson(progress)); }},
                stop);
    if (!stop.stop_requested()) news.finish();
    return {};
  }

  std::mutex mutex_;
  std::map<uint64_t, std::vector<DatasetPtr>> loaded_;  // By serial number.
  std::mutex catalogMutex_;
  Json extras_;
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
  channel.send(toText(
      {{"protocol", remote::protocol}, {"machine", toJson(thisMachine())}, {"bundled", bundledDatasets()}}));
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

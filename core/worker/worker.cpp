#include "core/worker/worker.h"

#include <map>
#include <mutex>

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/codecs/codec_json.h"
#include "core/os/host.h"
#include "core/worker/protocol.h"
#include "core/worker/yardstick.h"

namespace packscope {
namespace {

bool isInstalledModule(const std::filesystem::path& path) {
  return path.parent_path() == libraryFolder() / "codecs";
}

uint64_t hashOfFiles(const std::vector<std::string>& paths) {
  std::string hashes;
  std::vector<uint8_t> piece;
  for (const std::string& path : paths) {
    const InputFile file(path);
    uint64_t offset = 0;
    hashes += hashText(xxh3OfPieces([&]() -> std::span<const uint8_t> {
      piece.resize(std::min<uint64_t>(file.size() - offset, 256 * KiB));
      file.read(std::exchange(offset, offset + piece.size()), piece);
      return piece;
    }));
  }
  return xxh3(hashes);
}

// The files of the user's own codecs, as they were when last described. Each new process loads them afresh,
// so a build in between would mix two codecs' samples.
class DescribedFiles {
 public:
  using Codec = std::pair<std::filesystem::path, std::vector<std::string>>;  // Its module and its libraries.

  void note(const Codec& codec, const std::vector<std::string>& files) {
    const std::lock_guard lock(mutex_);
    stamps_[codec].clear();
    for (const std::string& file : files) stamps_[codec][file] = stampOf(file);
  }

  std::optional<std::string> changedFileOf(const Codec& codec) {
    const std::lock_guard lock(mutex_);
    for (const auto& [file, stamp] : stamps_[codec]) {
      if (stampOf(file) != stamp) return file;
    }
    return std::nullopt;
  }

 private:
  std::mutex mutex_;
  std::map<Codec, std::map<std::string, std::optional<FileStamp>>> stamps_;
};

DescribedFiles& describedFiles() {
  static DescribedFiles files;
  return files;
}

}  // namespace

Json Worker::ask(const Json& request, const Descriptor* file, const JobLimits& limits,
                 const std::stop_token& stop) {
  try {
    if (!process_) {
      process_.emplace(libraryFolder() / "packscope-worker");
      bufferBytes_ = 0;
    }
  } catch (const Error& failure) {
    throw Lost(Status::Failed, failure.what());
  }
  process_->channel().startSending(Json::to_cbor(request), file);
  return await(limits, stop);
}

Json Worker::await(const JobLimits& limits, const std::stop_token& stop) {
  const uint64_t memoryBytes = limits.memoryBytes ? limits.memoryBytes : thisMachine().memoryBytes / 2;
  while (true) {
    const Channel::Received received = process_->await(limits.time, bufferBytes_ + memoryBytes, stop);
    switch (received.event) {
      case Channel::Event::TimedOut:
        abandon(Status::Timeout,
                "took longer than the time limit of " + formatDuration(limits.time->count()));
      case Channel::Event::Stopped: abandon(Status::Cancelled, "stopped before it was measured");
      case Channel::Event::Closed: abandon(Status::Failed, "the codec " + process_->finish());
      case Channel::Event::PastMemory:
        abandon(Status::Failed,
                fmt::format("{} of {}", pastMemoryLimit, formatBytes(static_cast<double>(memoryBytes))));
      case Channel::Event::Frame: break;
    }
    Json answer;
    try {
      answer = Json::from_cbor(received.frame);
    } catch (const Json::exception&) {
      abandon(Status::Failed, "the codec wrote into its worker's connection to Packscope");
    }
    if (answer.contains("unsupported")) throw Lost(Status::Unsupported, answer["error"]);
    // A codec that failed may have damaged the process for the next one.
    if (answer.contains("error")) abandon(Status::Failed, answer["error"]);
    if (!answer.contains("buffers")) return answer;
    bufferBytes_ = answer["buffers"];
  }
}

void Worker::abandon(Status status, const std::string& problem) {
  process_.reset();
  throw Lost(status, problem);
}

Json Worker::call(const Json& request, const Descriptor* file, const std::stop_token& stop) {
  return ask(request, file, {}, stop);
}

// A process has one library of each name. Another build, or a module from elsewhere, may bring its own zstd,
// which would then be measured in place of the system's, so it shares a process with no other.
void Worker::turnTo(const std::filesystem::path& module, const std::vector<std::string>& libraries) {
  if (libraries != libraries_ ||
      (module != module_ && !(isInstalledModule(module) && isInstalledModule(module_))))
    process_.reset();
  module_ = module;
  libraries_ = libraries;
}

Json Worker::askAbout(const char* operation, const std::filesystem::path& module,
                      const std::vector<std::string>& libraries) try {
  turnTo(module, libraries);
  constexpr Seconds patience{10};
  return ask({{"op", operation}, {"module", module.string()}, {"libraries", libraries}}, nullptr, {patience},
             {});
} catch (const Lost& lost) {
  throw Error("{}: {}", (libraries.empty() ? module : std::filesystem::path(libraries.back())).string(),
              lost.what());
}

CodecInfo Worker::describe(const std::filesystem::path& module, const std::vector<std::string>& libraries) {
  CodecInfo codec = readFields<CodecInfo>(askAbout("describe", module, libraries));
  codec.module = module;
  codec.libraries = libraries;
  if (codec.flags & PACKSCOPE_IS_UNAVAILABLE) codec.whyUnavailable = codec.description;
  std::vector<std::string> files = libraries;
  // What the system's libraries need in turn is large, and seldom compresses.
  for (const NeededLibrary& needed : libraries.empty() ? librariesOf(module) : std::vector<NeededLibrary>()) {
    // One that is preloaded may lie under another name.
    if ((needed.isDirect || !isInstalledModule(module)) && stampOf(needed.file)) files.push_back(needed.file);
  }
  files.push_back(module);
  if (!libraries.empty() || !isInstalledModule(module)) describedFiles().note({module, libraries}, files);
  codec.buildHash = hashOfFiles(files);
  return codec;
}

std::vector<NeededLibrary> Worker::librariesOf(const std::filesystem::path& module) {
  std::vector<NeededLibrary> needed;
  const Json answer = askAbout("libraries", module, {});
  for (const Json& library : answer.at("needed"))
    needed.push_back({library.at(0).get<std::string>(), library.at(1)});
  return needed;
}

Json Worker::askAbout(const char* operation, const Job& job, const Dataset& dataset, const JobLimits& limits,
                      const std::stop_token& stop, Extent extent) {
  if (const auto file = describedFiles().changedFileOf({job.coder.module, job.coder.libraries}))
    throw Lost(Status::Failed,
               *file + " has changed since it was loaded; load it again to measure the new build");
  turnTo(job.coder.module, job.coder.libraries);
  const FilePlace data = dataset.open();
  return ask({{"op", operation},
              {"offset", data.offset},
              {"extent", {extent.offset, extent.bytes}},
              {"job", job},
              {"zstd", (libraryFolder() / "codecs/zstd.so").string()}},
             &data.file, limits, stop);
}

std::shared_ptr<const Dictionaries> Worker::dictionariesFor(const Job& job, const Dataset& dataset,
                                                            const JobLimits& limits,
                                                            const std::stop_token& stop) {
  struct Trained {
    std::weak_ptr<const std::vector<Message>> messages;
    std::tuple<uint64_t, std::string, std::filesystem::path, std::vector<std::string>, ErrorBound> way;
    std::shared_ptr<const Dictionaries> dictionaries{};
  };
  static std::mutex mutex;
  static std::vector<Trained> known;
  if (!job.coder.steps.dictionaryBytes) return nullptr;

  Trained wanted{job.messages,
                 {job.chunkBytes, job.coder.steps.text(), job.coder.module, job.coder.libraries, job.bound}};
  std::unique_lock lock(mutex);
  std::erase_if(known, [](const Trained& one) { return one.messages.expired(); });
  for (const Trained& one : known) {
    if (one.messages.lock() == job.messages && one.way == wanted.way) return one.dictionaries;
  }
  lock.unlock();
  askAbout("train", job, dataset, limits, stop).at("halves").get_to(wanted.dictionaries);
  lock.lock();
  return known.emplace_back(std::move(wanted)).dictionaries;
}

std::vector<uint8_t> Worker::dictionaryToKeep(const Job& job, const Dataset& dataset,
                                              const std::stop_token& stop) {
  return askAbout("train on all", job, dataset, {}, stop).at("dictionary").get_binary();
}

std::vector<uint64_t> Worker::restore(const RowKey& key, Extent extent, const FilePlace& output,
                                      const JobLimits& limits, const std::stop_token& stop) {
  const Dataset& dataset = *key.dataset;
  if (!dataset.hasBytes()) throw Error("a saved run does not hold the bytes of {}", dataset.name);
  if (extent.offset > dataset.measuredBytes || extent.bytes > dataset.measuredBytes - extent.offset)
    throw Error("that part of {} is not among the measured bytes", dataset.name);
  Job job = nextJobOf({key});
  job.coder.steps = {
      .rounds = key.spec.steps.rounds, .narrows = key.spec.steps.narrows, .filter = key.spec.steps.filter};
  turnTo(job.coder.module, job.coder.libraries);
  ask({{"op", "output"}, {"offset", output.offset}}, &output.file, limits, stop);
  return unpacked<uint64_t>(askAbout("restore", job, dataset, limits, stop, extent).at("sizes"));
}

Outcome Worker::run(Job job, const Dataset& dataset, const JobLimits& limits,
                    const std::stop_token& stop) try {
  job.dictionaries = dictionariesFor(job, dataset, limits, stop);
  Outcome outcome = askAbout("measure", job, dataset, limits, stop);
  outcome.calm = learnCalmPace(outcome.calm);
  if (job.dictionaries)
    outcome.setup = {job.dictionaries->larger().size(), job.dictionaries->trainingSeconds};
  if (job.hasBase) outcome.setup = {dataset.base->matchedBytes};
  return outcome;
} catch (const Lost& lost) {
  return {lost.status, lost.what()};
}

}  // namespace packscope

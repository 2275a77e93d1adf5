#include "core/worker/worker.h"

#include "core/base/error.h"
#include "core/codecs/codec_json.h"
#include "core/os/host.h"
#include "core/worker/protocol.h"
#include "core/worker/yardstick.h"

namespace packscope {

Json Worker::ask(const Json& request, const Descriptor* file, const JobLimits& limits,
                 const std::stop_token& stop) {
  try {
    if (!process_) {
      process_.emplace(libraryFolder() / "packscope-worker");
      bufferBytes_ = 0;
    }
  } catch (const Error& failure) {
    throw Lost{Status::Failed, failure.what()};
  }
  process_->channel().send(protocol::encode(request), file);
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
    Json answer = protocol::decode(received.frame);
    if (!answer.contains("buffers")) return answer;
    bufferBytes_ = answer["buffers"];
  }
}

void Worker::abandon(Status status, std::string problem) {
  process_.reset();
  throw Lost{status, std::move(problem)};
}

Json Worker::call(const Json& request, const Descriptor* file, const std::stop_token& stop) {
  try {
    Json answer = ask(request, file, {}, stop);
    if (answer.contains("error")) throw Error("{}", answer["error"].get<std::string>());
    return answer;
  } catch (const Lost& lost) {
    throw Error("{}", lost.problem);
  }
}

// A process has one library of each name. A module from elsewhere may bring its own zstd, which
// would then be measured in place of the system's, so it shares a process with no other.
void Worker::turnTo(const std::filesystem::path& module) {
  const auto isShared = [](const std::filesystem::path& path) {
    return path.parent_path() == libraryFolder() / "codecs";
  };
  if (module != module_ && !(isShared(module) && isShared(module_))) process_.reset();
  module_ = module;
}

CodecInfo Worker::describe(const std::filesystem::path& module) {
  turnTo(module);
  constexpr Seconds patience{10};
  try {
    const Json answer = ask({{"op", "describe"}, {"module", module.string()}}, nullptr, {patience}, {});
    if (answer.contains("error")) throw Error("{}: {}", module.string(), answer["error"].get<std::string>());
    CodecInfo codec = codecFromJson(answer);
    codec.module = module;
    return codec;
  } catch (const Lost& lost) {
    throw Error("{}: while loading, {}", module.string(), lost.problem);
  }
}

Outcome Worker::run(const Job& job, const Dataset& dataset, const JobLimits& limits,
                    const std::stop_token& stop) {
  turnTo(job.coder.module);
  const FilePlace data = dataset.open();
  try {
    const Json answer = ask({{"op", "measure"}, {"offset", data.offset}, {"job", protocol::toJson(job)}},
                            &data.file, limits, stop);
    Outcome outcome =
        answer.contains("error")
            ? Outcome{answer.contains("unsupported") ? Status::Unsupported : Status::Failed, answer["error"]}
            : protocol::outcomeFromJson(answer);
    outcome.calm = learnCalmPace(outcome.calm);
    // A codec that failed may have damaged the process for the next one.
    if (outcome.status == Status::Failed) process_.reset();
    return outcome;
  } catch (const Lost& lost) {
    return {lost.status, lost.problem};
  }
}

}  // namespace packscope

#include "core/worker/worker.h"

#include "core/base/error.h"
#include "core/codecs/codec_json.h"
#include "core/os/host.h"
#include "core/worker/protocol.h"

namespace packscope {

Json Worker::ask(const Json& request, const Descriptor* file, std::optional<Seconds> timeout,
                 const std::stop_token& stop) {
  try {
    if (!process_) process_.emplace(libraryFolder() / "packscope-worker");
  } catch (const Error& failure) {
    throw Lost{Status::Failed, failure.what()};
  }
  process_->channel().send(protocol::encode(request), file);
  const Channel::Received answer = process_->channel().receive(timeout, stop);
  if (answer.event == Channel::Event::Frame && !stop.stop_requested()) return protocol::decode(answer.frame);

  const std::string ending = process_->finish();
  process_.reset();
  if (stop.stop_requested()) throw Lost{Status::Cancelled, "stopped before it was measured"};
  if (answer.event == Channel::Event::TimedOut) {
    throw Lost{Status::Timeout, "took longer than the time limit of " + formatDuration(timeout->count())};
  }
  throw Lost{Status::Failed, "the codec " + ending};
}

Json Worker::call(const Json& request, const Descriptor* file, const std::stop_token& stop) {
  try {
    Json answer = ask(request, file, std::nullopt, stop);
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
    const Json answer = ask({{"op", "describe"}, {"module", module.string()}}, nullptr, patience, {});
    if (answer.contains("error")) throw Error("{}: {}", module.string(), answer["error"].get<std::string>());
    CodecInfo codec = codecFromJson(answer);
    codec.module = module;
    return codec;
  } catch (const Lost& lost) {
    throw Error("{}: while loading, {}", module.string(), lost.problem);
  }
}

Outcome Worker::run(const Job& job, const Descriptor& data, Seconds timeout, const std::stop_token& stop) {
  turnTo(job.coder.module);
  try {
    const Json answer = ask({{"op", "measure"}, {"job", protocol::toJson(job)}}, &data, timeout, stop);
    Outcome outcome =
        answer.contains("error")
            ? Outcome{answer.contains("unsupported") ? Status::Unsupported : Status::Failed, answer["error"]}
            : protocol::outcomeFromJson(answer);
    // A codec that failed may have damaged the process for the next one.
    if (outcome.status == Status::Failed) process_.reset();
    return outcome;
  } catch (const Lost& lost) {
    return {lost.status, lost.problem};
  }
}

}  // namespace packscope

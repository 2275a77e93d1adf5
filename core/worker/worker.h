#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "core/base/error.h"
#include "core/codecs/codec_info.h"
#include "core/datasets/sample.h"
#include "core/os/child_process.h"
#include "core/os/shared_library.h"
#include "core/worker/job.h"

namespace packscope {

// How the problem of such a row starts.
constexpr std::string_view pastMemoryLimit = "took more than the memory limit";

// Drives one worker process, which it starts when needed and again after a crash. The process ends
// with the thread that uses this object.
class Worker {
 public:
  // Throws an Error that names the module.
  CodecInfo describe(const std::filesystem::path& module, const std::vector<std::string>& libraries = {});
  std::vector<NeededLibrary> librariesOf(const std::filesystem::path& module);

  // Whatever the codec does, this returns: a crash, a limit and a stop are statuses.
  Outcome run(Job job, const Dataset& dataset, const JobLimits& limits, const std::stop_token& stop);

  // The job's dictionaries, trained once for all rows and workers, and one to keep. These throw Error.
  std::shared_ptr<const Dictionaries> dictionariesFor(const Job& job, const Dataset& dataset,
                                                      const JobLimits& limits, const std::stop_token& stop);
  std::vector<uint8_t> dictionaryToKeep(const Job& job, const Dataset& dataset, const std::stop_token& stop);

  // Writes a stretch of the row's measured bytes to `output`, as they come back from its codec. It returns,
  // for each message that it touches, the compressed size of the touched chunks. Steps that span messages
  // lose nothing, and are left out. Throws Error, after a stop too.
  std::vector<uint64_t> restore(const RowKey& key, Extent extent, const FilePlace& output,
                                const JobLimits& limits, const std::stop_token& stop);

  // Sends another request of protocol.h, with no time limit, and returns the answer. Throws Error.
  nlohmann::ordered_json call(const nlohmann::ordered_json& request, const Descriptor* file,
                              const std::stop_token& stop);

  // The next request gets a new process, and with it another layout in memory.
  void renew() { process_.reset(); }

 private:
  // The worker ended or was ended before it answered, or it answered with a failure.
  struct Lost : Error {
    Lost(Status status, const std::string& problem) : Error("{}", problem), status(status) {}
    Status status;
  };

  // Sends a request of protocol.h and returns the answer. Throws Lost.
  nlohmann::ordered_json ask(const nlohmann::ordered_json& request, const Descriptor* file,
                             const JobLimits& limits, const std::stop_token& stop);
  nlohmann::ordered_json await(const JobLimits& limits, const std::stop_token& stop);
  [[noreturn]] void abandon(Status status, const std::string& problem);

  nlohmann::ordered_json askAbout(const char* operation, const Job& job, const Dataset& dataset,
                                  const JobLimits& limits, const std::stop_token& stop, Extent extent = {});
  nlohmann::ordered_json askAbout(const char* operation, const std::filesystem::path& module,
                                  const std::vector<std::string>& libraries);
  void turnTo(const std::filesystem::path& module, const std::vector<std::string>& libraries);

  std::optional<ChildProcess> process_;
  std::filesystem::path module_;
  std::vector<std::string> libraries_;
  uint64_t bufferBytes_ = 0;  // What the process holds that is not the codec's.
};

}  // namespace packscope

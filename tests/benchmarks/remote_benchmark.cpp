// What ssh adds to the wait for a first point, against a real sshd on loopback.
#include "core/remote/remote_machine.h"
#include "core/results/statistics.h"
#include "core/worker/installed_codecs.h"
#include "tests/benchmarks/report.h"
#include "tests/support/ssh_server.h"

using namespace packscope;
using namespace packscope::test;

namespace {

// From nothing: connecting, listing the codecs, reading the data and the first row.
double secondsToFirstPoint(const std::string& input, bool isRemote) {
  const auto start = Clock::now();
  const auto machine = std::make_shared<RemoteMachine>(Host{"far"});
  const Catalog codecs = isRemote ? machine->describe({}, {}).catalog : installedCodecs();
  const auto dataset = std::make_shared<const Dataset>(
      (isRemote ? machine->loadInput(input, {}) : loadInput(input)).datasets[0]);
  std::stop_source stop;
  Seconds waited{0};
  const auto onRow = [&](const Row& /*row*/) {
    waited = Clock::now() - start;
    stop.request_stop();
  };
  measure(planRows({dataset}, parseSpecs("lz4,zstd:1..9", codecs), 0), {}, {onRow}, stop.get_token());
  return waited.count();
}

}  // namespace

int main() {
  const SshServer server;
  if (!server.whyNot().empty()) {
    fmt::print("{}\n", server.whyNot());
    return 1;
  }
  const Scratch scratch;
  for (const std::string& input : {std::string("lm-serving"), scratch.write("100 MB", noise(100'000'000))}) {
    std::vector<double> here;
    std::vector<double> there;
    for (int round = 0; round < 9; ++round) {
      here.push_back(secondsToFirstPoint(input, false));
      there.push_back(secondsToFirstPoint(input, true));
    }
    const std::string name = nameInput(input);
    fmt::print("{}: the first point after {:.2f} s here, and {:.2f} s through ssh\n", name, medianOf(here),
               medianOf(there));
    reportAtMost("What ssh adds on " + name, medianOf(there) - medianOf(here), 1, "s");
  }
}

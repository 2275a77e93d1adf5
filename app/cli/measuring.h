#pragma once

#include "app/arguments.h"
#include "core/analysis/suited_specs.h"
#include "core/remote/remote_machine.h"

namespace packscope {

// Reads inputs and finds codecs on one machine: this one, or a host that is called once it is needed.
class Workplace {
 public:
  explicit Workplace(const Host& host = {})
      : remote_(host.name.empty() ? nullptr : std::make_shared<RemoteMachine>(host)) {}

  Catalog catalog(const CodecSources& sources, const std::stop_token& stop = {}) const;
  std::vector<NamedInput> name(const std::vector<InputRequest>& inputs, const std::stop_token& stop) const;
  ContentsPtr list(const std::string& input, const Reading& reading, const LoadContext& context) const;
  Loaded load(const NamedInput& named, const Reading& reading, const LoadContext& context) const;

  // These report each input or file that cannot be read, and go on with the others.
  std::vector<DatasetPtr> loadOrReport(const NamedInput& named, const Reading& reading,
                                       const LoadContext& context, bool& anyFailed) const;
  std::vector<DatasetPtr> loadAll(const Request& request, const std::stop_token& stop, bool& anyFailed,
                                  const TimeSlot& time = {}) const;

 private:
  std::shared_ptr<RemoteMachine> remote_;
};

// That of all the inputs of a command line, with what its other options imply. Throws a UsageError if they do
// not go together.
Reading impliedReading(const Request& request);
// Of a limit for the whole command, less what it takes to end.
Seconds timeLeftOf(Seconds within);
ReaderLimits readerLimitsOf(const EngineSettings& engine, const std::stop_token& stop);

// Throws the UsageError of a wrong -c or --preset, so that nobody waits for the data first.
void checkCodecs(const Request& request, const Catalog& catalog);

// The codecs of -c and --preset together or, with neither, those that suit the data. Without -c, the
// plug-ins' are among them. A base or a build that none of them uses adds a variant of each.
std::vector<Spec> specsOf(const Request& request, const Catalog& catalog,
                          const std::vector<DatasetPtr>& datasets, SpecsFor purpose);

// Says where --error adds no lossy row.
void hintOnBounds(const std::vector<ErrorBound>& bounds, const std::vector<DatasetPtr>& datasets,
                  const std::vector<Spec>& specs);

// Prints what was left out, and says whether that is a failure.
bool reportLeftOut(const Contents& contents, const std::vector<std::string>& problems);

// For tables that have no row for them.
void reportUnsupported(const std::vector<Row>& rows);

// Reports the rows that failed and the inputs that changed, and returns whether a row failed or was cut
// short.
bool reportFailures(const std::vector<Row>& rows);

}  // namespace packscope

// The input is calls.csv, about.json and the payload, with zero bytes between. A trace that is accepted
// can be simulated, and survives being saved in a run.
#include "core/datasets/trace.h"
#include "core/runs/dataset_json.h"
#include "core/tables/transfer_tables.h"
#include "core/transfer/study.h"
#include "tests/fuzz/fuzzing.h"

using namespace packscope;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const FuzzFolder folder;
  std::string_view rest = textOf(data, size);
  for (const char* name : {"calls.csv", "about.json"}) {
    const std::string_view part = rest.substr(0, rest.find('\0'));
    folder.write(name, part);
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
  }
  std::filesystem::remove(folder.path / "payload.bin");
  folder.write(rest.starts_with("\x28\xB5") ? "payload.bin.zst" : "payload.bin", rest);

  for (const uint64_t sampleBytes : {uint64_t{5}, 64 * KiB}) {
    auto dataset = unlessRefused([&] { return loadTrace(folder.path, sampleBytes, {}); });
    if (!dataset) return 0;
    require(readFields<Dataset>(Json::parse(toText(writeFields(*dataset)))).messages == dataset->messages);
    const Study study(std::make_shared<const Dataset>(std::move(*dataset)), 256, {}, {});
    require(study.raw().seconds.median > 0 && !reportOn(study).empty());
  }
  return 0;
}

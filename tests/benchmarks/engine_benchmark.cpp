// Holds the engine against its targets:  engine_benchmark [INPUT]
#include <lz4.h>
#include <snappy-c.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>

#include "core/datasets/loader.h"
#include "core/worker/installed_codecs.h"
#include "core/worker/worker.h"
#include "tests/benchmarks/report.h"
#include "tests/support/fixtures.h"

using namespace packscope;
using namespace packscope::test;

namespace {

constexpr const char* usualSpecs = "lz4,snappy,zstd:1,zstd:3,zstd:9,zlib:6,brotli:1,brotli:5,xz:1";

using BareCall = std::function<size_t(const char* input, size_t size, char* output, size_t room)>;

struct BareCodec {
  const char* spec;
  BareCall compress;
  BareCall decompress;
};

std::vector<BareCodec> bareCodecs() {
  const std::shared_ptr<ZSTD_CCtx> encoder(ZSTD_createCCtx(), ZSTD_freeCCtx);
  const std::shared_ptr<ZSTD_DCtx> decoder(ZSTD_createDCtx(), ZSTD_freeDCtx);
  const auto zstd = [&](const char* spec, int level) {
    return BareCodec{spec,
                     [=](auto in, auto size, auto out, auto room) {
                       return ZSTD_compressCCtx(encoder.get(), out, room, in, size, level);
                     },
                     [=](auto in, auto size, auto out, auto room) {
                       return ZSTD_decompressDCtx(decoder.get(), out, room, in, size);
                     }};
  };
  const auto zlib = [](auto function) {
    return [=](const char* in, size_t size, char* out, size_t room) {
      function(reinterpret_cast<Bytef*>(out), &room, reinterpret_cast<const Bytef*>(in), size);
      return room;
    };
  };
  const auto snappy = [](auto function) {
    return [=](const char* in, size_t size, char* out, size_t room) {
      function(in, size, out, &room);
      return room;
    };
  };
  return {{"lz4",
           [](auto in, auto size, auto out, auto room) { return LZ4_compress_default(in, out, size, room); },
           [](auto in, auto size, auto out, auto room) { return LZ4_decompress_safe(in, out, size, room); }},
          {"snappy", snappy(snappy_compress), snappy(snappy_uncompress)},
          zstd("zstd:1", 1),
          zstd("zstd:9", 9),
          {"zlib:6", zlib(compress), zlib(uncompress)}};
}

double loopSeconds(const std::function<void()>& pass) {
  pass();
  const auto start = Clock::now();
  int passes = 0;
  for (; Clock::now() - start < Seconds(0.02); ++passes) pass();
  return Seconds(Clock::now() - start).count() / passes;
}

Timing bareTiming(const BareCodec& codec, const Dataset& dataset, const std::string& original) {
  const std::vector<Chunk> chunks = cutIntoChunks(dataset.messages, 0);
  std::string packed(2 * original.size() + 1024 * chunks.size(), '\0');
  std::string restored(original.size(), '\0');
  std::vector<size_t> starts(chunks.size() + 1);
  return {loopSeconds([&] {
            for (size_t i = 0; i < chunks.size(); ++i) {
              starts[i + 1] = starts[i] + codec.compress(&original[chunks[i].offset], chunks[i].bytes,
                                                         &packed[starts[i]], 2 * chunks[i].bytes + 1024);
            }
          }),
          loopSeconds([&] {
            for (size_t i = 0; i < chunks.size(); ++i)
              codec.decompress(&packed[starts[i]], starts[i + 1] - starts[i], &restored[chunks[i].offset],
                               chunks[i].bytes);
          })};
}

double percentOff(double ratio) { return std::abs(ratio - 1) * 100; }

// The engine's samples and the bare loop take turns, so that both meet the same machine.
void compareWithBareLoops(const DatasetPtr& dataset) {
  const std::string original = bytesOf(*dataset);
  Worker worker;
  for (const BareCodec& codec : bareCodecs()) {
    const Job job = nextJobOf(survey(dataset, codec.spec)[0]);
    std::vector<double> compress;
    std::vector<double> decompress;
    for (int pair = 0; pair < 21; ++pair) {
      const Timing engine = worker.run(job, *dataset, {Seconds(600)}, {}).timing;
      const Timing bare = bareTiming(codec, *dataset, original);
      compress.push_back(bare.compress / engine.compress);
      decompress.push_back(bare.decompress / engine.decompress);
    }
    reportAtMost(fmt::format("{} compression, off a bare loop", codec.spec),
                 percentOff(estimate(compress).median), 5, "%");
    reportAtMost(fmt::format("{} decompression, off a bare loop", codec.spec),
                 percentOff(estimate(decompress).median), 5, "%");
  }
}

// The targets are for a file of 2.5 MB.
std::vector<Row> timeARun(const std::string& input) {
  const auto start = Clock::now();
  const Catalog installed = installedCodecs();
  Seconds allSurveyed{0};
  Seconds allOk{0};
  std::set<RowKey> surveyed;
  const EngineListener listener{.onRow = [&](const Row& row) {
    if (surveyed.insert(row).second) allSurveyed = Clock::now() - start;
    if (row.samples.taken() == samplesForOk) allOk = Clock::now() - start;
  }};
  const DatasetPtr dataset = std::make_shared<Dataset>(loadDataset(input));
  std::vector<Row> rows = measure(
      planRows({dataset}, withPlainCopy(parseSpecs(usualSpecs, installed), installed), 0), {}, listener);
  const bool everyRowOk = std::ranges::count(rows, Status::Ok, &Row::status) == std::ssize(rows);
  const double scale = std::max(1.0, static_cast<double>(dataset->measuredBytes) / 2.56e6);
  reportAtMost("every point on the chart", allSurveyed.count(), 1.9 * scale, "s");
  reportAtMost("every row ok", everyRowOk ? allOk.count() : INFINITY, 5.6 * scale, "s");
  fmt::print("the run ended after {}\n", formatDuration(Seconds(Clock::now() - start).count()));
  return rows;
}

// The engine stops once it is steady, so the long run drives a worker itself.
void compareWithALongRun(const std::vector<Row>& rows) {
  std::vector<Row> longRun = rows;
  for (Row& row : longRun) row.samples = {};
  Worker worker;
  for (const auto start = Clock::now(); Clock::now() - start < Seconds(60);) {
    for (Row& row : longRun) row.record(worker.run(nextJobOf(row), *row.dataset, {Seconds(600)}, {}));
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    reportAtMost(
        rows[i].spec.text + " medians, off a 60 s run's",
        std::max(percentOff(rows[i].compressSeconds().median / longRun[i].compressSeconds().median),
                 percentOff(rows[i].decompressSeconds().median / longRun[i].decompressSeconds().median)),
        5, "%");
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<Row> rows = timeARun(argc > 1 ? argv[1] : "cnn-training");
  compareWithALongRun(rows);
  compareWithBareLoops(rows[0].dataset);
} catch (const std::exception& failure) {
  fmt::print(stderr, "{}\n", failure.what());
  return 1;
}

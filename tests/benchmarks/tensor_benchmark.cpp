// Holds the tensor codec against its targets:  tensor_benchmark [MIXED_FILE...]
#include <packscope/tensor.h>
#include <zstd.h>

#ifdef WITH_BLOSC
#include <blosc.h>
#endif

#include <ctime>

#include "codecs/filters/filters.h"
#include "core/datasets/loader.h"
#include "tests/benchmarks/report.h"
#include "tests/support/fixtures.h"
#include "tests/support/tensors.h"

using namespace packscope;
using namespace packscope::test;

namespace {

using Pass = std::function<size_t(const uint8_t* input, size_t size, uint8_t* output, size_t room)>;

struct Contender {
  std::string name;
  Pass compress;
  Pass decompress;
  double ratio = 0;
  double compressSpeed = 0;  // The best seen, in MB/s.
  double decompressSpeed = 0;
};

Contender tensor() {
  const std::shared_ptr<packscope_tensor_context> context(packscope_tensor_create(),
                                                          packscope_tensor_destroy);
  const auto pass = [&](auto function) {
    return [=](auto input, size_t size, auto output, size_t room) {
      size_t written = 0;
      function(context.get(), input, size, output, room, &written);
      return written;
    };
  };
  return {"tensor", pass(packscope_tensor_compress), pass(packscope_tensor_decompress)};
}

Contender shuffledZstd(size_t width, size_t largest) {
  const std::shared_ptr<ZSTD_CCtx> encoder(ZSTD_createCCtx(), ZSTD_freeCCtx);
  const std::shared_ptr<ZSTD_DCtx> decoder(ZSTD_createDCtx(), ZSTD_freeDCtx);
  const auto planes = std::make_shared<std::vector<uint8_t>>(largest);
  return {width == 1 ? "zstd:1" : fmt::format("shuffle{}+zstd:1", width),
          [=](auto input, size_t size, auto output, size_t room) {
            if (width > 1) filters::shuffle(width, input, size, planes->data());
            return ZSTD_compressCCtx(encoder.get(), output, room, width > 1 ? planes->data() : input, size,
                                     1);
          },
          [=](auto input, size_t size, auto output, size_t room) {
            ZSTD_decompressDCtx(decoder.get(), width > 1 ? planes->data() : output, room, input, size);
            if (width > 1) filters::unshuffle(width, planes->data(), room, output);
            return room;
          }};
}

enum Place { Ours, Zstd, Shuffle2, Shuffle4, Memcpy };

std::vector<Contender> contenders(size_t largest) {
  const Pass copy = [](auto input, size_t size, auto output, size_t) {
    return std::copy_n(input, size, output) - output;
  };
  std::vector<Contender> all{tensor(),
                             shuffledZstd(1, largest),
                             shuffledZstd(2, largest),
                             shuffledZstd(4, largest),
                             {"memcpy", copy, copy}};
#ifdef WITH_BLOSC
  for (const char* inner : {"lz4", "zstd"}) {
    all.push_back({fmt::format("blosc {} 1", inner),
                   [=](auto input, size_t size, auto output, size_t room) {
                     return blosc_compress_ctx(1, BLOSC_SHUFFLE, 4, size, input, output, room, inner, 0, 1);
                   },
                   [](auto input, size_t, auto output, size_t room) {
                     return blosc_decompress_ctx(input, output, room, 1);
                   }});
  }
#endif
  return all;
}

// The thread's own time. On a busy machine a clock on the wall would favour the shorter passes.
double microseconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1e6 + time.tv_nsec / 1e3;
}

double bestSpeed(size_t bytes, const std::function<void()>& pass) {
  double best = 0;
  for (int i = 0; i < 3; ++i) {
    const double start = microseconds();
    pass();
    best = std::max(best, bytes / (microseconds() - start));
  }
  return best;
}

// The contenders take turns, so that all meet the same machine.
std::vector<Contender> measure(const std::string& name, const std::string& bytes,
                               const std::vector<Message>& messages) {
  const std::vector<Chunk> chunks = cutIntoChunks(messages, 0);
  const std::vector<uint8_t> original(bytes.begin(), bytes.end());
  std::vector<uint8_t> packed(packscope_tensor_bound(bytes.size()) + 1024 * chunks.size()),
      restored(bytes.size());
  std::vector<size_t> starts(chunks.size() + 1);
  std::vector<Contender> all = contenders(bytes.size());
  for (int round = 0; round < 5; ++round) {
    for (Contender& one : all) {
      one.compressSpeed = std::max(
          one.compressSpeed, bestSpeed(bytes.size(), [&] {
            for (size_t i = 0; i < chunks.size(); ++i) {
              starts[i + 1] = starts[i] + one.compress(&original[chunks[i].offset], chunks[i].bytes,
                                                       &packed[starts[i]], packed.size() - starts[i]);
            }
          }));
      std::fill(restored.begin(), restored.end(), 0);
      one.decompressSpeed = std::max(one.decompressSpeed, bestSpeed(bytes.size(), [&] {
                                       for (size_t i = 0; i < chunks.size(); ++i) {
                                         one.decompress(&packed[starts[i]], starts[i + 1] - starts[i],
                                                        &restored[chunks[i].offset], chunks[i].bytes);
                                       }
                                     }));
      if (restored != original) throw std::runtime_error(one.name + " did not restore " + name);
      one.ratio = static_cast<double>(bytes.size()) / starts.back();
    }
  }
  fmt::print("\n{:<22} {:>8} {:>10} {:>10} MB/s\n", name, "ratio", "compress", "decompress");
  for (const Contender& one : all) {
    fmt::print("  {:<20} {:>8.3f} {:>10.0f} {:>10.0f}\n", one.name, one.ratio, one.compressSpeed,
               one.decompressSpeed);
  }
  return all;
}

// Returns how many times as fast as the baseline it compresses. A target of 0 is the baseline's ratio.
double holdAgainstBaseline(const std::string& name, const std::vector<Contender>& all, double targetRatio) {
  const Contender& baseline =
      *std::max_element(&all[Zstd], &all[Memcpy], [](auto& a, auto& b) { return a.ratio < b.ratio; });
  const double speedUp = all[Ours].compressSpeed / baseline.compressSpeed;
  reportAtLeast(name + " ratio", all[Ours].ratio, targetRatio ? targetRatio : baseline.ratio, "");
  reportAtLeast(name + " compression, of " + baseline.name, speedUp, 2, "x");
  reportAtLeast(name + " decompression, of " + baseline.name,
                all[Ours].decompressSpeed / baseline.decompressSpeed, 1, "x");
  return speedUp;
}

void measureTraces() {
  const std::map<std::string, double> targets{
      {"cnn-training", 3.5}, {"lm-serving", 1.58}, {"photo-denoising", 1.6}, {"embedding-training", 2}};
  double product = 1;
  for (const auto& [name, ratio] : targets) {
    const Dataset trace = loadDataset(name);
    product *= holdAgainstBaseline(name, measure(name, bytesOf(trace), trace.messages), ratio);
  }
  reportAtLeast("Compression of the traces, geometric mean", std::pow(product, 1.0 / targets.size()), 3, "x");
}

void measureGenerated() {
  for (const Tensor& generated : generatedTensors(2 * MiB)) {
    const auto all = measure(generated.name, generated.bytes, {{generated.bytes.size()}});
    if (generated.name == "noise") {
      reportAtMost("noise expansion", 100 / all[Ours].ratio - 100, 0.1, "%");
      reportAtLeast("noise compression, of memcpy", all[Ours].compressSpeed / all[Memcpy].compressSpeed, 0.5,
                    "x");
    } else {
      holdAgainstBaseline(generated.name, all, 0);
    }
  }
}

void measureMixed(const std::string& input) {
  const Dataset mixed = loadDataset(input);
  const auto all = measure(mixed.name, bytesOf(mixed), mixed.messages);
  reportAtMost(mixed.name + " size, above zstd:1's", 100 * all[Zstd].ratio / all[Ours].ratio - 100, 3, "%");
}

}  // namespace

int main(int argc, char** argv) try {
  measureTraces();
  measureGenerated();
  for (int i = 1; i < argc; ++i) measureMixed(argv[i]);
} catch (const std::exception& failure) {
  fmt::print(stderr, "{}\n", failure.what());
  return 1;
}

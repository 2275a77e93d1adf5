#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace packscope {

enum class Stage : uint8_t { Application, Compress, Link, Decompress, Bus, Kernel, Latency };
enum class Schedule : uint8_t { Pipelined, Serial };

std::string_view nameOf(Stage stage);
std::string_view nameOf(Schedule schedule);

// A stage at work on one chunk.
struct Span {
  Stage stage;
  bool returning;  // On its way from the GPU.
  size_t chunk;
  double start;
  double end;
};

// How many chunks may wait between two stages.
constexpr size_t buffersFor(unsigned threads) { return std::max<size_t>(4, size_t{2} * threads); }

// Chunks pass through stations in order. Its clock leaves latency out: latency only delays what is
// seen behind a link, so it holds no buffer and is paid once however many chunks there are.
class Pipeline {
 public:
  struct Station {
    Stage stage;
    bool returning;
    unsigned servers = 1;
    double delay = 0;  // The latency that lies before it.
  };

  struct Passage {
    double taken;  // When the first station was done with the chunks.
    double done;
  };

  // The seconds that a station needs for a chunk.
  using Work = std::function<double(const Station& station, size_t chunk)>;

  Pipeline(const std::vector<Station>& stations, Schedule schedule, size_t buffers, std::vector<Span>* spans);

  // Sends `count` chunks from `first` on, all ready at `start`, behind those that went before.
  Passage send(double start, size_t first, size_t count, const Work& work);

 private:
  struct State {
    Station station;
    std::vector<double> freeAt;  // For each server.
    std::vector<double> ends;    // Of the latest chunks, as a ring with a place for each buffer.
  };

  Passage overlap(double start, size_t first, size_t count, const Work& work);
  double oneAfterAnother(double start, size_t first, size_t count, const Work& work);
  void note(const Station& station, size_t chunk, double start, double end) const;

  std::vector<State> states_;
  Schedule schedule_;
  size_t sent_ = 0;
  std::vector<Span>* spans_;
};

}  // namespace packscope

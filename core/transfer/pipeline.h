#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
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

  Pipeline(const std::vector<Station>& stations, Schedule schedule, size_t buffers, std::vector<Span>* spans);

  // Sends `count` chunks from `first` on, all ready at `start`, behind those that went before.
  // `work(station, chunk)` gives the seconds that a station needs; a sweep calls it millions of times.
  template <class Work>
  Passage send(double start, size_t first, size_t count, const Work& work);

 private:
  struct State {
    Station station;
    std::vector<double> freeAt;  // For each server.
    std::vector<double> ends;    // Of the latest chunks, as a ring with a place for each buffer.
  };

  template <class Work>
  Passage overlap(double start, size_t first, size_t count, const Work& work);
  template <class Work>
  double oneAfterAnother(double start, size_t first, size_t count, const Work& work);
  void note(const Station& station, size_t chunk, double start, double end) const {
    if (spans_)
      spans_->push_back(
          {station.stage, station.returning, chunk, start + station.delay, end + station.delay});
  }

  std::vector<State> states_;
  Schedule schedule_;
  size_t lastBuffer_ = 0;
  std::vector<Span>* spans_;
};

template <class Work>
Pipeline::Passage Pipeline::send(double start, size_t first, size_t count, const Work& work) {
  if (schedule_ == Schedule::Pipelined) return overlap(start, first, count, work);
  const double done = oneAfterAnother(start, first, count, work);
  return {done, done};
}

template <class Work>
Pipeline::Passage Pipeline::overlap(double start, size_t first, size_t count, const Work& work) {
  Passage passage{start, start};
  for (size_t chunk = first; chunk < first + count; ++chunk) {
    const size_t buffer = lastBuffer_ = lastBuffer_ + 1 == states_[0].ends.size() ? 0 : lastBuffer_ + 1;
    double ready = start;
    for (size_t i = 0; i < states_.size(); ++i) {
      State& state = states_[i];
      double& server = *std::ranges::min_element(state.freeAt);
      // Its output needs the buffer that an earlier chunk holds until the next station is done with it.
      const double begin =
          std::max({ready, server, i + 1 < states_.size() ? states_[i + 1].ends[buffer] : 0});
      ready = server = state.ends[buffer] = begin + work(state.station, chunk);
      note(state.station, chunk, begin, ready);
      if (i == 0) passage.taken = std::max(passage.taken, ready);
    }
    passage.done = std::max(passage.done, ready);
  }
  return passage;
}

// A station with several servers takes that many chunks at a time.
template <class Work>
double Pipeline::oneAfterAnother(double start, size_t first, size_t count, const Work& work) {
  for (const State& state : states_) {
    double end = start;
    for (size_t i = 0; i < count; ++i) {
      if (i % state.station.servers == 0) start = end;
      const double finished = start + work(state.station, first + i);
      note(state.station, first + i, start, finished);
      end = std::max(end, finished);
    }
    start = end;
  }
  return start;
}

}  // namespace packscope

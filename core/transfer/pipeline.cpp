#include "core/transfer/pipeline.h"

#include <algorithm>

namespace packscope {

std::string_view nameOf(Stage stage) {
  return std::array{"application", "compress", "link", "decompress", "bus", "kernel", "latency"}.at(
      static_cast<size_t>(stage));
}

std::string_view nameOf(Schedule schedule) { return schedule == Schedule::Serial ? "serial" : "pipelined"; }

Pipeline::Pipeline(const std::vector<Station>& stations, Schedule schedule, size_t buffers,
                   std::vector<Span>* spans)
    : schedule_(schedule), spans_(spans) {
  for (const Station& station : stations)
    states_.push_back({station, std::vector<double>(station.servers), std::vector<double>(buffers)});
}

Pipeline::Passage Pipeline::send(double start, size_t first, size_t count, const Work& work) {
  if (schedule_ == Schedule::Pipelined) return overlap(start, first, count, work);
  const double done = oneAfterAnother(start, first, count, work);
  return {done, done};
}

Pipeline::Passage Pipeline::overlap(double start, size_t first, size_t count, const Work& work) {
  Passage passage{start, start};
  for (size_t chunk = first; chunk < first + count; ++chunk) {
    const size_t buffer = sent_++ % states_[0].ends.size();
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

void Pipeline::note(const Station& station, size_t chunk, double start, double end) const {
  if (spans_)
    spans_->push_back({station.stage, station.returning, chunk, start + station.delay, end + station.delay});
}

}  // namespace packscope

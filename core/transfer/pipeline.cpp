#include "core/transfer/pipeline.h"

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

}  // namespace packscope

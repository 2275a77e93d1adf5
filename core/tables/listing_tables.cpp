#include "core/tables/listing_tables.h"

#include "core/base/units.h"

namespace packscope {

Table linkTable(std::span<const Link> links) {
  return tabulate<Link>(
      links,
      {{"link", &Link::name, "The name for `--link`"},
       {"title", &Link::title, "The name in charts"},
       {"bandwidth_mb_s", [](const Link& link) { return link.bytesPerSecond / bytesPerMB; },
        "The payload rate"},
       {"latency_us", [](const Link& link) { return link.latencySeconds * 1e6; }, "The latency, one way"},
       {"message_us", [](const Link& link) { return link.messageSeconds * 1e6; },
        "What each chunk costs on top of its bytes"},
       {"basis", &Link::basis, "Whether each figure was measured, stated, derived or assumed"},
       {"source", &Link::source, "Where the figures come from"}});
}

Table busTable(std::span<const Bus> buses) {
  const auto rate = [](double Bus::*which) {
    return [which](const Bus& bus) {
      return bus.*which > 0 && bus.hasGpu() ? Cell(bus.*which / bytesPerMB) : Cell();
    };
  };
  return tabulate<Bus>(
      buses, {{"bus", &Bus::name, "The name for `--bus`"},
              {"title", &Bus::title, "The name in the window"},
              {"pinned_mb_s", rate(&Bus::pinnedBytesPerSecond), "The rate with pinned host memory"},
              {"pageable_up_mb_s", rate(&Bus::pageableUpBytesPerSecond),
               "The rate from pageable memory to the GPU, where it is known"},
              {"pageable_down_mb_s", rate(&Bus::pageableDownBytesPerSecond), "The same from the GPU"},
              {"copy_us", [](const Bus& bus) { return bus.copySeconds * 1e6; },
               "What each copy costs on top of its bytes"},
              {"basis", &Bus::basis, "Whether each figure was measured, stated, derived or assumed"},
              {"source", &Bus::source, "Where the figures come from"}});
}

Table datasetTable(std::span<const Dataset> datasets) {
  return tabulate<Dataset>(datasets,
                           {{"dataset", &Dataset::name, "The name to give as an input"},
                            {"title", &Dataset::title, "The name in charts"},
                            {"bytes", &Dataset::totalBytes, "Its size"},
                            {"messages", [](const Dataset& dataset) { return dataset.messages.size(); },
                             "The number of messages, which in a trace are the copies to and from the GPU"},
                            {"calls", [](const Dataset& dataset) { return dataset.calls.size(); },
                             "The number of all recorded calls, or 0 if it is not a trace"},
                            {"description", &Dataset::description, "What it holds"}});
}

Table corpusFileTable(std::span<const Corpus> corpora) {
  struct Listed : CorpusFile {
    std::string credit;
  };
  std::vector<Listed> files;
  for (const Corpus& corpus : corpora) {
    for (const CorpusFile& file : corpus.files) files.push_back({file, corpus.credit});
  }
  return tabulate<Listed>(
      files,
      {{"name", &Listed::name, "The name to give to `fetch` or as an input, such as `silesia/dickens`"},
       {"fetched", &Listed::isFetched, "Whether it has been downloaded"},
       {"path", [](const Listed& file) { return file.path().string(); }, "Where it is kept"},
       {"url", &Listed::url, "Where it comes from"},
       {"credit", &Listed::credit, "Who made the corpus"}});
}

}  // namespace packscope

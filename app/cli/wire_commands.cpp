// serve and send: the two ends of a real link.
#include <cstdlib>

#include "app/cli/commands.h"
#include "app/cli/measuring.h"
#include "app/cli/output.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/os/signals.h"
#include "core/tables/transfer_tables.h"
#include "core/transfer/user_links.h"
#include "core/wire/client.h"
#include "core/wire/server.h"
#include "core/words/result_words.h"
#include "core/words/transfer_words.h"

namespace packscope {
namespace {

Option tokenOption(std::string& token) {
  if (const char* shared = std::getenv("PACKSCOPE_TOKEN")) token = shared;
  return {"--token", "TEXT", "The shared token, or set PACKSCOPE_TOKEN (on loopback, one that only you find)",
          storeIn(token)};
}

void checkToken(const std::string& token) {
  if (token.size() > wire::longestToken) throw UsageError("a token has at most {} bytes", wire::longestToken);
}

Option idleOption(Seconds& idle) {
  return {"--idle", "TIME", "Give up on a peer that is silent for this long (30s)",
          [&idle](const std::string& text) {
            idle = parseDuration(text);
            if (idle.count() == 0) throw UsageError("the idle time cannot be zero");
          }};
}

struct Serve {
  wire::ServerSettings settings;
  Request request;

  int run() {
    const std::stop_token stop = stopOnInterrupt();
    checkToken(settings.token);
    settings.log = printNote;
    wire::Server server(settings, Workplace().catalog(request.sources));
    tryWrite("-", "Listening on " + server.address().text() + '\n');
    server.run(stop);
    return success;
  }
};

struct Send {
  Request request;
  Output output;
  wire::ClientSettings settings;
  std::string linkName;

  int run();
  std::vector<wire::Trial> tryEach(const DatasetPtr& dataset, const std::vector<Spec>& specs,
                                   const std::stop_token& stop, bool& failed) const;
};

int Send::run() {
  const std::stop_token stop = stopOnInterrupt();
  checkToken(settings.hello.token);
  if (const Host& host = request.inputs[0].host; !host.name.empty()) {
    throw UsageError(
        "--on: send times this machine's own link. To time another's, run it there: ssh {} packscope-cli "
        "send ...",
        host.name);
  }
  if (!request.bounds.empty()) {
    throw UsageError(
        "--error: send checks each chunk by its hash, so it is lossless only; transfer and recommend take a "
        "bound, also on a link that send has kept with --save-link");
  }
  settings.hello.threads = request.question.route.threads;
  if (settings.hello.threads > wire::mostWireThreads)
    throw UsageError("--threads: a real link takes at most {}", wire::mostWireThreads);
  settings.hello.schedule = request.question.route.schedule;
  settings.chunkBytes = request.chunkBytes().value_or(defaultTransferChunk);
  settings.engine = request.engine;
  if (request.codecs.empty() && request.preset.empty()) request.preset = sendPreset;
  const Catalog catalog = Workplace().catalog(request.sources);
  checkCodecs(request, catalog);
  bool failed = false;
  const std::vector<DatasetPtr> datasets = Workplace().loadAll(request, stop, failed);
  if (datasets.empty()) return somethingFailed;
  const std::vector<Spec> specs = specsOf(request, catalog, datasets, SpecsFor::Link);

  Table table;
  std::string text;
  for (size_t i = 0; i < datasets.size() && (i == 0 || !stop.stop_requested()); ++i) {
    const std::vector<wire::Trial> trials = tryEach(datasets[i], specs, stop, failed);
    table.append(sendTable(trials, *datasets[i], settings));
    text += printable(describeBriefly(*datasets[i])) + '\n' + toAligned(readableTable(trials));
    if (!datasets[i]->notRecorded.empty()) text += printable(trimmed(gapsOf(*datasets[i]))) + '\n';
    if (const std::string warning = warningOn(trials); !warning.empty()) printError(warning);
  }
  failed |= !output.write(table, text);
  return failed || stop.stop_requested() ? somethingFailed : success;
}

std::vector<wire::Trial> Send::tryEach(const DatasetPtr& dataset, const std::vector<Spec>& specs,
                                       const std::stop_token& stop, bool& failed) const {
  checkCanBeSimulated(*dataset);
  const wire::Client client(settings, dataset, stop);
  Link link = client.link().link;
  printNote(fmt::format("The link: {}, {} one way.", formatBitRate(link.bytesPerSecond),
                        formatDuration(link.latencySeconds)));
  if (!linkName.empty()) {
    link.name = linkName;
    saveLink(link);
  }
  std::vector<wire::Trial> trials;
  for (size_t i = 0; i <= specs.size() && !stop.stop_requested(); ++i) {
    try {
      trials.push_back(client.tryOut(i ? &specs[i - 1] : nullptr, [&](double seconds) {
        printNote(fmt::format("{}: predicted {}; sending…", i ? specs[i - 1].text : "none",
                              formatDuration(seconds)));
      }));
    } catch (const Error& failure) {
      if (i == 0) throw;
      printError(specs[i - 1].text + ": " + failure.what());
      failed = true;
    }
  }
  return trials;
}

}  // namespace

Command serveCommand() {
  const auto serve = std::make_shared<Serve>();
  wire::ServerSettings& settings = serve->settings;
  return {
      "serve",
      "Be the far end for 'send'",
      "  packscope-cli serve\n"
      "  PACKSCOPE_TOKEN=secret packscope-cli serve --listen 0.0.0.0:7447",
      joined({{{"--listen", "HOST:PORT", "Any but loopback needs a token; port 0 picks one (127.0.0.1:7447)",
                [&settings](const std::string& text) { settings.address = wire::parseAddress(text); }},
               tokenOption(settings.token),
               {"--memory", "SIZE", "Limit for each connection (512MiB)",
                [&settings](const std::string& text) { settings.memoryBytes = parseSize(text); }},
               {"--connections", "N", "Limit on connections at once (8)",
                [&settings](const std::string& text) { settings.connections = parseCount(text, 256); }},
               idleOption(settings.idle)},
              sourceOptions().storingIn(serve->request)}),
      [serve] { return serve->run(); },
  };
}

Command sendCommand() {
  const auto send = std::make_shared<Send>();
  wire::ClientSettings& settings = send->settings;
  send->request.engine = settings.engine;
  return {
      "send",
      "Predict a transfer over a real link, then make it and compare",
      "  packscope-cli send cnn-training --to 127.0.0.1:7447 -c lz4,tensor --pace 1Gb/s\n"
      "  PACKSCOPE_TOKEN=secret packscope-cli send model.bin --to gpu-box:7447 --save-link lab",
      joined({sendOptions(settings.engine.refineBudget).storingIn(send->request),
              {{"--to", "HOST:PORT", "Where 'packscope-cli serve' listens",
                [&settings](const std::string& text) { settings.to = wire::parseAddress(text); },
                Option::Required},
               {"--pace", "RATE", "Limit the payload rate in each direction",
                [&settings](const std::string& text) {
                  settings.hello.paceBytesPerSecond = static_cast<uint64_t>(parseRate(text));
                }},
               tokenOption(settings.hello.token),
               idleOption(settings.patience),
               {"--save-link", "NAME", "Keep the measured link as a preset", storeIn(send->linkName)}},
              {send->output.csvOption()}}),
      [send] { return send->run(); },
  };
}

}  // namespace packscope

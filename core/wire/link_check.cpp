#include "core/wire/link_check.h"

#include <algorithm>
#include <thread>

#include "core/wire/server.h"
#include "core/wire/token.h"

namespace packscope::wire {

LinkCheck::LinkCheck(Request asked, const std::function<void(const Progress&)>& onProgress,
                     const std::stop_token& stop)
    : request(std::move(asked)) {
  ClientSettings settings = request.client;
  std::optional<Server> server;
  std::jthread serving;
  std::vector<double> paces{1e9 / 8, 300e6 / 8, 100e6 / 8};
  if (isLoopback()) {
    settings.hello.token = randomToken();
    settings.to =
        server.emplace(ServerSettings{{"127.0.0.1", 0}, settings.hello.token}, request.catalog).address();
    serving = std::jthread([&](const std::stop_token& done) { server->run(done); });
  } else {
    paces.insert(paces.begin(), 0);
  }

  const auto start = Clock::now();
  const size_t total = paces.size() * (request.specs.size() + 1);
  size_t done = 0;
  for (const double pace : paces) {
    if (!isLoopback() && pace > 0 && pace > rates[0].link.link.bytesPerSecond * 0.8) continue;
    settings.hello.paceBytesPerSecond = static_cast<uint64_t>(pace);
    const Client client(settings, request.dataset, stop);
    Rate rate{client.link(), {}};
    for (size_t i = 0; i <= request.specs.size(); ++i, ++done) {
      const Seconds elapsed = Clock::now() - start;
      if (onProgress)
        onProgress({Progress::Phase::Send, done, total, elapsed,
                    (elapsed + Seconds(1)) * (total - done) / (done + 1)});
      rate.trials.push_back(client.tryOut(i ? &request.specs[i - 1] : nullptr));
    }
    script = client.script();
    rates.push_back(std::move(rate));
  }
}

std::vector<Trial> LinkCheck::trials() const {
  std::vector<Trial> all;
  for (const Rate& rate : rates) all.insert(all.end(), rate.trials.begin(), rate.trials.end());
  return all;
}

double LinkCheck::predictedAt(size_t trial, double bytesPerSecond) const {
  MeasuredLink link = rates[0].link;
  link.link.bytesPerSecond = bytesPerSecond;
  const std::optional<Row>& row = rates[0].trials.at(trial).row;
  return predictSeconds(script, row ? &*row : nullptr, link, request.client.hello);
}

}  // namespace packscope::wire

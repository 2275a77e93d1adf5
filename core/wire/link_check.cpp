#include "core/wire/link_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <thread>

#include "core/wire/server.h"

namespace packscope::wire {

LinkCheck::LinkCheck(Request asked, const std::function<void(const Progress&)>& onProgress,
                     const std::stop_token& stop)
    : request(std::move(asked)) {
  ClientSettings settings = request.client;
  std::optional<Server> server;
  std::jthread serving;
  std::vector<double> paces{1e9 / 8, 300e6 / 8, 100e6 / 8};
  if (isLoopback()) {
    std::random_device random;
    settings.hello.token = fmt::format("{:x}{:x}{:x}", random(), random(), random());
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
    const Table part = client.table(rate.trials);
    table.columns = part.columns;
    table.rows.insert(table.rows.end(), part.rows.begin(), part.rows.end());
    script = client.script();
    rates.push_back(std::move(rate));
  }
}

double LinkCheck::predictedAt(size_t trial, double bytesPerSecond) const {
  MeasuredLink link = rates[0].link;
  link.link.bytesPerSecond = bytesPerSecond;
  const std::optional<Row>& row = rates[0].trials.at(trial).row;
  return predictSeconds(script, row ? &*row : nullptr, link, request.client.hello);
}

std::string LinkCheck::verdict() const {
  std::vector<double> errors;
  for (const Rate& rate : rates) {
    for (const Trial& trial : rate.trials) errors.push_back(std::abs(trial.errorPercent()));
  }
  std::string text = fmt::format(
      "Over {} transfers {}, the prediction was off by {:.1f}% in the median and {:.1f}% at worst.",
      errors.size(), isLoopback() ? "on paced loopback" : "to " + request.client.to.text(),
      estimate(errors).median, std::ranges::max(errors));
  const std::vector<Trial>& fastest = rates[0].trials;
  if (fastest.size() == 1) return text;
  const Trial& best =
      *std::ranges::min_element(fastest.begin() + 1, fastest.end(), {}, &Trial::measuredSeconds);
  return text + fmt::format(" At {}, {} really was {} times as fast as raw.",
                            formatBitRate(rates[0].link.link.bytesPerSecond), best.row->spec.label(),
                            formatNumber(fastest[0].measuredSeconds / best.measuredSeconds));
}

}  // namespace packscope::wire

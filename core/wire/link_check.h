#pragma once

#include "core/wire/client.h"

namespace packscope::wire {

// Raw and some codecs over a real link at several rates: predicted, then measured.
struct LinkCheck {
  struct Request {
    DatasetPtr dataset;
    Catalog catalog;
    std::vector<Spec> specs;
    ClientSettings client;  // Without a host, a server is started on loopback.
  };

  struct Rate {
    MeasuredLink link;
    std::vector<Trial> trials;  // Raw first.
  };

  // Throws Error.
  LinkCheck(Request asked, const std::function<void(const Progress&)>& onProgress,
            const std::stop_token& stop);

  // The model's time for a trial's configuration at any rate.
  double predictedAt(size_t trial, double bytesPerSecond) const;

  std::vector<Trial> trials() const;  // At all rates.
  bool isLoopback() const { return request.client.to.host.empty(); }

  Request request;
  Script script;
  std::vector<Rate> rates;  // Fastest first: the link's own, unless it is loopback.
};

}  // namespace packscope::wire

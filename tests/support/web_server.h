#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "core/os/descriptor.h"
#include "tests/support/fixtures.h"

namespace packscope::test {

// Answers on the loopback interface with the bytes that a test has prepared for each path.
class WebServer {
 public:
  WebServer();
  ~WebServer();

  std::string url(const std::string& path) const;
  void serve(const std::string& path, const std::string& content);
  // With `thenHang`, the connection stays open after `response`.
  void answer(const std::string& path, std::string response, bool thenHang = false);
  int requests() const { return requests_; }

  // A corpora.csv whose corpus "tiny" has these files, each at the path of its name.
  std::string corpusList(const std::map<std::string, std::string>& files) const;

 private:
  void run();

  Descriptor listener_;
  int port_ = 0;
  std::mutex mutex_;
  std::map<std::string, std::pair<std::string, bool>> responses_;
  std::atomic<int> requests_ = 0;
  std::jthread thread_;
};

}  // namespace packscope::test

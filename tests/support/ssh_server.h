#pragma once

#include "core/os/piped_process.h"
#include "tests/support/fixtures.h"

namespace packscope::test {

// A real sshd on loopback, with keys and a port of its own. While it lives, the ssh on this process's PATH
// reaches it and nothing else. "far", like any other name, has this build's programs on its PATH. "stranger"
// has a key that ssh does not know, and "impostor" another than it knows. "locked" takes none of our keys,
// and "nowhere" has no address.
class SshServer {
 public:
  SshServer();
  SshServer(const SshServer&) = delete;
  ~SshServer();

  // Empty if it runs.
  const std::string& whyNot() const { return whyNot_; }

  // It shows this before each login, and runs that before each command.
  void setBannerAndLoginScript(const std::string& banner, const std::string& script) const;

  // The ssh clients that are connected to it, and the far ends that it has started.
  std::vector<int> clients() const;
  std::vector<int> farEnds() const;

 private:
  Scratch folder_;
  std::string path_;
  std::string whyNot_;
  std::optional<PipedProcess> sshd_;
};

}  // namespace packscope::test

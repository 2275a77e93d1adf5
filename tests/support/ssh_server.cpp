#include "tests/support/ssh_server.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <unistd.h>

namespace packscope::test {
namespace {

namespace fs = std::filesystem;

int freePort() {
  const Descriptor probe(socket(AF_INET, SOCK_STREAM, 0));
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  socklen_t size = sizeof address;
  auto* general = reinterpret_cast<sockaddr*>(&address);
  return bind(probe.number(), general, size) == 0 && getsockname(probe.number(), general, &size) == 0
             ? ntohs(address.sin_port)
             : 0;
}

}  // namespace

SshServer::SshServer() : path_(std::getenv("PATH")) {
  const std::string sshd = "/usr/sbin/sshd";
  if (!fs::exists(sshd) || runCommand("command -v ssh ssh-keygen", folder_).status != 0) {
    whyNot_ = "it needs Debian's openssh-server and openssh-client";
    return;
  }
  const int port = freePort();
  const std::string folder = folder_.path();
  folder_.write("sshd_config",
                fmt::format("ListenAddress 127.0.0.1:{0}\nHostKey {1}/host\nAuthorizedKeysFile {1}/user.pub\n"
                            "PidFile none\nStrictModes no\nUsePAM no\nPermitUserRC no\nBanner {1}/banner\n"
                            "ForceCommand . {1}/login; eval exec \"$SSH_ORIGINAL_COMMAND\"\n"
                            "SetEnv HOME={1} PATH={2}:/usr/bin:/bin PACKSCOPE_TEST_SERVER={1}\n",
                            port, folder, (buildFolder() / "bin").string()));
  folder_.write(
      "ssh_config",
      fmt::format("Host stranger\n HostKeyAlias stranger\n"
                  "Host impostor\n HostKeyAlias impostor\n"
                  "Host locked\n PubkeyAuthentication no\n"
                  "Host nowhere\n HostName ::1\n AddressFamily inet\n"
                  "Host *\n HostName 127.0.0.1\n Port {0}\n HostKeyAlias far\n IdentityFile {1}/user\n"
                  " IdentityAgent none\n UserKnownHostsFile {1}/known_hosts\n GlobalKnownHostsFile none\n",
                  port, folder));
  runCommand(
      "for key in host user; do ssh-keygen -q -t ed25519 -N '' -f $key; done\n"
      "{ echo far $(cat host.pub); echo impostor $(cat user.pub); } >known_hosts\n"
      "mkdir bin && printf '#!/bin/sh\\nexec %s -F %s \"$@\"\\n' $(command -v ssh) $PWD/ssh_config >bin/ssh\n"
      "chmod +x bin/ssh",
      folder_);
  setBannerAndLoginScript("", "");
  std::error_code ignored;
  if (geteuid() == 0) fs::create_directories("/run/sshd", ignored);  // As root it confines itself there.
  sshd_.emplace(std::vector<std::string>{"setpriv", "--pdeathsig=KILL", sshd, "-D", "-e", "-f",
                                         folder + "/sshd_config"});
  setenv("PATH", (folder + "/bin:" + path_).c_str(), 1);
  const Finished login = runCommand(
      "for try in $(seq 50); do ssh -oBatchMode=yes far true && exit; sleep 0.1; done; exit 1", folder_);
  if (login.status != 0) whyNot_ = "sshd lets nobody in: " + sshd_->finish(Seconds(0)).errors;
}

SshServer::~SshServer() { setenv("PATH", path_.c_str(), 1); }

void SshServer::setBannerAndLoginScript(const std::string& banner, const std::string& script) const {
  folder_.write("banner", banner);
  folder_.write("login", script);
}

std::vector<int> SshServer::clients() const {
  return processesWith("ssh\n", "cmdline", folder_.path("ssh_config"));
}

std::vector<int> SshServer::farEnds() const {
  return processesWith("packscope-", "environ", "PACKSCOPE_TEST_SERVER=" + folder_.path());
}

}  // namespace packscope::test

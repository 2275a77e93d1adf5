#include "core/remote/ssh.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"

namespace packscope {
namespace {

constexpr int notFound = 127;
constexpr int sshFailed = 255;

// In quotes that the login shell leaves alone, whether it is bash, csh or fish. Empty lines are signs of
// life.
constexpr const char* farCommand =
    R"(sh -c 'echo {0} >&2; echo {0}; p=; while [ -z "$p" ]; do IFS= read -r p || exit; done; )"
    R"(PATH=$PATH:$HOME/.local/bin; command -v "$p" >/dev/null || exit 127; )"
    R"("$p" --version && exec "$p" far-end')";

std::string_view errorsSinceLogin(const PipedProcess::Ending& ending) {
  const size_t mark = ending.errors.rfind(loginIsOver);
  return std::string_view(ending.errors).substr(mark == std::string::npos ? 0 : mark + loginIsOver.size());
}

}  // namespace

PipedProcess startSsh(const Host& host) try {
  // Batch mode fails where ssh would ask. It does not reach a jump host's ssh, which finds no way to ask.
  // At this level of logging ssh shows no banner, and still says why it fails.
  return PipedProcess({"ssh", "-T", "-oLogLevel=ERROR", "-oBatchMode=yes", "-oConnectTimeout=15",
                       "-oRemoteCommand=none", "-oClearAllForwardings=yes", "-oControlMaster=no", "--",
                       host.name, fmt::format(farCommand, loginIsOver)},
                      {{"SSH_ASKPASS_REQUIRE", "never"}});
} catch (const Error& failure) {
  throw Error("{}; it comes with OpenSSH, which Debian has as openssh-client", failure.what());
}

std::string lastWordsOf(const PipedProcess::Ending& ending) {
  const std::string last = split(trimmed(errorsSinceLogin(ending)), '\n').back();
  if (!last.empty()) return ": " + printable(last.substr(0, 300));
  const int status = ending.status.value_or(sshFailed);
  return status == sshFailed ? "" : fmt::format(": the program there ended with status {}", status);
}

std::string whyNoLogin(const Host& host, const PipedProcess::Ending& ending) {
  const auto says = [&](const char* words) { return ending.errors.find(words) != std::string::npos; };
  const std::string& name = host.name;
  if (!ending.status)
    return fmt::format("{0} does not answer. Check that 'ssh {0} true' ends by itself", name);
  if (ending.status != sshFailed) {
    return fmt::format(
        "the login on {0} ended with status {1} before it ran any command, as when a login script exits or "
        "the account is closed. Check that 'ssh {0} echo ok' prints ok",
        name, *ending.status);
  }
  if (says("ssh: Could not resolve"))
    return fmt::format("ssh knows no host {}. Check its spelling, or give it an entry in ~/.ssh/config",
                       name);
  if (says("HOST IDENTIFICATION HAS CHANGED") || says("has changed and you have requested strict")) {
    return fmt::format(
        "the host key of {0} is not the one that ssh knows, so this may be another machine. Ask its "
        "administrator; 'ssh {0}' shows the key, and how to replace the old one",
        name);
  }
  if (says("Host key verification failed"))
    return fmt::format(
        "ssh does not know the host key of {0} yet. Run 'ssh {0}' once, to check it and accept it", name);
  if (says("Permission denied (") || says("Too many authentication failures")) {
    return fmt::format(
        "{0} wants a password or another key, and Packscope asks for neither. Give it your key with "
        "'ssh-copy-id {0}', unlock that with ssh-add, or log in first with ssh's ControlMaster",
        name);
  }
  if (says("ssh: connect to host"))
    return fmt::format("cannot reach {}{}. Check that it is up, and that you are on its network", name,
                       lastWordsOf(ending));
  return fmt::format("ssh cannot log in to {0}{1}. Check that 'ssh {0} true' works", name,
                     lastWordsOf(ending));
}

std::string whyNoAnswer(const Host& host, const PipedProcess::Ending& ending) {
  const std::string& name = host.name;
  if (ending.status == notFound && trimmed(errorsSinceLogin(ending)).empty()) {
    return fmt::format(
        "{0} has no {1}. Install Packscope {2} there, or name its program as in {0}=/opt/bin/packscope-cli",
        name, host.program == Host().program ? "packscope-cli on the PATH that ssh gives it" : host.program,
        PACKSCOPE_VERSION);
  }
  return fmt::format("{3} on {0}{1}. Check that 'ssh {0} {2} --version' works", name, lastWordsOf(ending),
                     shellWord(host.program),
                     ending.status ? "cannot start Packscope" : "Packscope does not answer");
}

}  // namespace packscope

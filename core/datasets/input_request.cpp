#include "core/datasets/input_request.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"

namespace packscope {

Host Host::parse(std::string_view text) {
  const size_t sign = text.find('=');
  Host host{std::string(trimmed(text.substr(0, sign)))};
  if (sign != text.npos) host.program = trimmed(text.substr(sign + 1));
  if (host.program.starts_with("~/")) host.program.replace(0, 1, ".");  // ssh starts in the home folder.
  const auto isPlain = [](unsigned char letter) {
    return std::isalnum(letter) ||
           std::string_view("._-@:/[]").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  constexpr size_t longest = 1024;
  if (host.name.empty() || text.size() > longest || !std::ranges::all_of(host.name, isPlain) ||
      host.name[0] == '-' || host.name.find("@-") != std::string::npos) {
    throw UsageError(
        "'{}' is not a host; give one as ssh takes it, such as node7, me@node7 or ssh://node7:2222",
        printable(host.name.substr(0, 100)));
  }
  if (host.program.empty() || printable(host.program) != host.program)
    throw UsageError("after '{}=' comes the path of packscope-cli on that machine", host.name);
  return host;
}

std::string Host::text() const { return program == Host().program ? name : name + '=' + program; }

}  // namespace packscope

#include "core/wire/token.h"

#include <random>

#include "core/os/files.h"
#include "core/os/host.h"
#include "core/os/output_files.h"
#include "core/wire/messages.h"

namespace packscope::wire {
namespace {

// Machines may share a home folder.
std::filesystem::path tokenPathFor(const Address& server) {
  return stateFolder() / fmt::format("serve-{:016x}-{}.token", machineIdentity(), server.text());
}

}  // namespace

std::string randomToken() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

TokenFile::TokenFile(const Address& server, const std::string& token) try : path_(tokenPathFor(server)) {
  createFolder(stateFolder());
  OutputFile file(path_, {.isDurable = false, .isSecret = true});
  file.write({reinterpret_cast<const uint8_t*>(token.data()), token.size()});
  file.commit();
} catch (const Error& failure) {
  throw Error("{}; with PACKSCOPE_TOKEN set at both ends, the token needs no file", failure.what());
}

TokenFile::~TokenFile() {
  std::error_code ignored;
  std::filesystem::remove(path_, ignored);
}

std::string ownTokenFor(const Address& server) {
  const std::filesystem::path path = tokenPathFor(server);
  return stampOf(path) ? readFile(path, longestToken) : "";
}

}  // namespace packscope::wire

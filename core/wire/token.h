#pragma once

#include <filesystem>

#include "core/wire/connection.h"

// The token that a server on loopback makes for itself, so that no other user of the machine can feed it.
namespace packscope::wire {

std::string randomToken();

// Leaves a server's token where only its user can read it, until this goes. Throws an Error if it cannot.
class TokenFile {
 public:
  TokenFile(const Address& server, const std::string& token);
  TokenFile(const TokenFile&) = delete;
  ~TokenFile();

 private:
  std::filesystem::path path_;
};

// That of this user's server at this numeric address of this machine, or empty.
std::string ownTokenFor(const Address& server);

}  // namespace packscope::wire

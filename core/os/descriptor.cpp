#include "core/os/descriptor.h"

#include <unistd.h>

#include <fcntl.h>
#include <sys/socket.h>
#include <array>
#include <system_error>

#include "core/base/error.h"

namespace packscope {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Descriptor Descriptor::duplicate() const {
  Descriptor copy(fcntl(number_, F_DUPFD_CLOEXEC, 0));
  if (!copy) throwSystemError("cannot open another descriptor");
  return copy;
}

void Descriptor::shutDown() const { shutdown(number_, SHUT_RDWR); }

SocketPair::SocketPair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throwSystemError("cannot make a socket");
  ours = Descriptor(ends[0]);
  theirs = Descriptor(ends[1]);
}

void throwSystemError(std::string_view action) {
  throw Error("{}: {}", action, std::generic_category().message(errno));
}

}  // namespace packscope

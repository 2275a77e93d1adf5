#include "core/os/descriptor.h"

#include <unistd.h>

#include <fcntl.h>
#include <sys/socket.h>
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

void throwSystemError(std::string_view action) {
  throw Error("{}: {}", action, std::generic_category().message(errno));
}

}  // namespace packscope

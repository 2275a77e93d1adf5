#include "core/os/descriptor.h"

#include <unistd.h>

#include <system_error>

#include "core/base/error.h"

namespace packscope {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

void throwSystemError(std::string_view action) {
  throw Error("{}: {}", action, std::generic_category().message(errno));
}

}  // namespace packscope

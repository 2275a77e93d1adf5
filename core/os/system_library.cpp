#include "core/os/system_library.h"

#include <dlfcn.h>

#include "core/base/error.h"

namespace packscope {

void* loadSystemSymbol(const char* library, const char* symbol) {
  void* handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
  void* address = handle ? dlsym(handle, symbol) : nullptr;
  if (!address) throw Error("{}", dlerror());
  return address;
}

}  // namespace packscope

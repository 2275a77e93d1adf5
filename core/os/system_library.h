#pragma once

namespace packscope {

// Like loadSymbol, for a library that the system's loader finds by its name.
void* loadSystemSymbol(const char* library, const char* symbol);

}  // namespace packscope

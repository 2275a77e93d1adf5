#pragma once

#include <filesystem>

namespace packscope {

// Loads `library` with local symbols, for the life of the process, and finds `symbol` in it.
void* loadSymbol(const std::filesystem::path& library, const char* symbol);

}  // namespace packscope

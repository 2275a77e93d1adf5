#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <stop_token>

#include "core/os/descriptor.h"

// Files without a name in $TMPDIR, or else in /var/tmp, since /tmp may be memory. They go with their last
// descriptor, however the program ends.
namespace packscope {

std::string temporaryFolder();
Descriptor createTemporaryFile();

// These throw an Error that says how to find more room.
void appendToTemporary(const Descriptor& file, std::span<const uint8_t> bytes);
void reserveInTemporary(const Descriptor& file, uint64_t offset, uint64_t bytes);

uint64_t sizeOf(const Descriptor& file);
void truncate(const Descriptor& file, uint64_t bytes);

// For libraries that insist on a name.
std::string pathOf(const Descriptor& file);

constexpr const char* standardInputPath = "/dev/stdin";

// Standard input or a named pipe.
bool isStream(const std::filesystem::path& path);

// Appends all that comes, or throws an Error that names the stream.
void drainStream(const std::filesystem::path& path, const Descriptor& into, uint64_t mostBytes,
                 const std::stop_token& stop);

}  // namespace packscope

#pragma once

#include <QVariantMap>
#include <filesystem>

#include "ui/models/workbench.h"

// What the window comes back with, as versioned JSON; docs/reference/formats.md describes it.
namespace packscope {

constexpr int sessionFormat = 2;
constexpr uint64_t largestSessionFile = 16 * MiB;

struct SessionState {
  Selection selection;
  QVariantMap layout;       // Texts, numbers and flags, by the names of their widgets.
  bool wasRunning = false;  // Only a crash or a kill leaves this set.
};

std::string toJsonText(const SessionState& state);

// Throws an Error that names the file and the cause.
SessionState readSessionFile(const std::filesystem::path& path);

}  // namespace packscope

#pragma once

#include <QStringList>
#include <filesystem>
#include <vector>

class QUrl;

// A QString cannot hold a name that is not UTF-8, so files go by their paths everywhere but on the screen.
namespace packscope {

using Paths = std::vector<std::filesystem::path>;

Paths pathsOf(const QStringList& names);
std::filesystem::path pathOf(const QUrl& localFile);

}  // namespace packscope

#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/transfer/hardware.h"

namespace packscope {

struct BundledPhoto {
  const char* name;
  const char* resource;
  const char* credit;
};

std::span<const BundledPhoto> bundledPhotos();

// A picture usually becomes pop art, and a trace is replayed call by call. In bulk, its bytes are one upload.
enum class Treatment { Usual, Blur, Grayscale, Bulk };

// One race of the demo. Its lead only sets the scene: what comes of it is measured.
struct Scene {
  std::filesystem::path source;  // An input, or a bundled photograph's resource.
  Link link = findLink(linkPresets(), "1gbe");
  std::string lead{};
  unsigned threads = 1;
  Treatment treatment = Treatment::Usual;
};

// What the demo shows by itself.
struct Booth {
  std::string title;
  std::filesystem::path logo;
  std::vector<Scene> scenes;

  // The usual links and those of the scenes, slowest first.
  std::vector<Link> dial() const;
};

Booth usualBooth();
// Throws an Error that names the file and the cause. Paths in it start from its own folder.
Booth readBooth(const std::filesystem::path& path);

// A file or folder if `folder` has one of that name, or else something bundled. These throw Error.
std::filesystem::path locateSceneSource(const std::string& name, const std::filesystem::path& folder);
Treatment parseTreatment(std::string_view name);

}  // namespace packscope

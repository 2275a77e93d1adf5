#pragma once

#include "core/transfer/hardware.h"

// The links that a user defines, kept in links.json in the configuration folder. All throw Error.
namespace packscope {

// The presets, then the user's.
std::vector<Link> allLinks();

// Reads the user's file only if no preset has that name.
Link findAnyLink(std::string_view name);

// Replaces a link of the user's with the same name.
void saveLink(Link link);
void removeLink(std::string_view name);

}  // namespace packscope

#pragma once

#include <string>
#include <vector>

// What the shell offers for an option's value.
namespace packscope::choices {

std::vector<std::string> inputs();
std::vector<std::string> codecs();
std::vector<std::string> presets();
std::vector<std::string> links();
std::vector<std::string> buses();
std::vector<std::string> metrics();

}  // namespace packscope::choices

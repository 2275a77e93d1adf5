#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace packscope {

// The names that .recipes files read and set. docs/reference/recipes.md has their syntax.
class RecipeValues {
 public:
  // Empty if it was never set.
  const std::string& operator[](std::string_view name) const;
  // Each value that it was given, in order.
  std::vector<std::string> all(std::string_view name) const;
  void set(const std::string& name, std::string value) { values_[name].push_back(std::move(value)); }

  // Takes the lines of each section that is for `target` and whose conditions hold. Throws an Error that
  // names the file and the line.
  void read(const std::filesystem::path& file, std::string_view target);

 private:
  bool holds(std::string_view condition) const;
  bool applies(std::string_view header, std::string_view target) const;
  std::string fillLine(std::string_view line, bool& lacksValue) const;
  std::string fill(const std::vector<std::string>& lines) const;

  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

}  // namespace packscope

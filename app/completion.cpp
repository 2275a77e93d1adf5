#include "app/completion.h"

#include <algorithm>

#include "core/base/text.h"

namespace packscope {
namespace {

void addValues(const Option& option, Words& words) {
  const bool takesFile =
      option.isPositional() ||
      std::ranges::any_of(Words{"FILE", "FIGURE", "RUN", "TRACE"},
                          [&](const std::string& name) { return option.valueName.starts_with(name); });
  const Words values = option.choices ? option.choices() : takesFile ? Words{std::string(anyFile)} : Words();
  words.insert(words.end(), values.begin(), values.end());
}

Words candidates(const Command& command, const std::string& previous, const std::string& typed) {
  Words words;
  for (const Option& option : command.options) {
    if (option.isPositional() || option.kind == Option::Flag ||
        std::ranges::count(split(option.names, ','), previous) == 0)
      continue;
    addValues(option, words);
    // In a list, the last item is completed.
    if (option.valueName.ends_with(",...")) {
      for (std::string& word : words) word.insert(0, typed.substr(0, typed.rfind(',') + 1));
    }
    return words;
  }
  if (typed.starts_with('-')) words.emplace_back("--help");
  for (const Option& option : command.options) {
    if (option.help.empty()) continue;
    if (option.isPositional() && !typed.starts_with('-')) addValues(option, words);
    if (!option.isPositional() && typed.starts_with('-')) words.push_back(option.flag());
  }
  return words;
}

}  // namespace

Words completions(const Command& program, const std::vector<Command>& commands, const Words& words) {
  const std::string typed = words.empty() ? "" : words.back();
  const auto named =
      words.size() > 1 ? std::ranges::find(commands, words[0], &Command::name) : commands.end();
  Words found = candidates(named == commands.end() ? program : *named,
                           words.size() > 1 ? words[words.size() - 2] : "", typed);
  for (const Command& command : commands) {
    if (words.size() <= 1) found.push_back(command.name);
  }
  std::erase_if(found, [&](const std::string& word) { return word != anyFile && !word.starts_with(typed); });
  return found;
}

}  // namespace packscope

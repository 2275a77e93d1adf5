#include "app/man_page.h"

#include <fmt/ranges.h>

#include "core/base/text.h"

namespace packscope {
namespace {

constexpr std::string_view filesSection = R"(.SH FILES
These follow XDG_CONFIG_HOME, XDG_STATE_HOME and XDG_CACHE_HOME.
.TP
.I ~/.config/packscope/
Your own links and corpora.
.TP
.I ~/.local/state/packscope/
What the window comes back with.
.TP
.I ~/.cache/packscope/corpora/
Downloaded datasets.
)";

constexpr std::string_view closingSections = R"(.SH EXIT STATUS
0 on success; 1 if an input{} or an output failed; 2 for a wrong call.
{}.SH SEE ALSO
.BR {} (1),
and the manual in
.I share/doc/packscope/docs
of the installation.
)";

// As one line that roff takes literally.
std::string escaped(std::string_view text) {
  std::string line = "\\&";
  for (const char letter : text) {
    line += letter == '\\'   ? "\\e"
            : letter == '-'  ? "\\-"
            : letter == '\'' ? "\\(aq"
                             : std::string(1, letter);
  }
  return line;
}

std::string usage(const std::string& call, const Command& command) {
  std::string text = fmt::format("\\fB{}\\fR", escaped(call));
  for (const Option& option : command.options) {
    const std::string name = escaped(split(option.names, ',').front());
    if (option.kind == Option::AfterDashes) {
      return fmt::format("{} [\\fIOPTION\\fR...] \\-\\- \\fI{}\\fR...\n", text, name);
    }
    if (option.names.starts_with('-')) {
      if (option.kind == Option::Required)
        text += fmt::format(" \\fB{}\\fR \\fI{}\\fR", name, escaped(option.valueName));
    } else {
      text += fmt::format(fmt::runtime(option.kind == Option::Required       ? " \\fI{}\\fR"
                                       : option.kind == Option::RequiredList ? " \\fI{}\\fR..."
                                                                             : " [\\fI{}\\fR...]"),
                          name);
    }
  }
  return text + " [\\fIOPTION\\fR...]\n";
}

std::string details(const Command& command) {
  std::string text = escaped(command.summary) + (command.summary.ends_with('.') ? "\n" : ".\n");
  for (const Option& option : command.options) {
    if (option.help.empty()) continue;
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n",
                        escaped(fmt::format("{}", fmt::join(split(option.names, ','), ", "))),
                        escaped(option.valueName), escaped(option.help));
  }
  text += ".PP\nExamples:\n.RS 4\n";
  for (const std::string& example : split(command.examples, '\n'))
    text += ".nh\n" + escaped(example) + "\n.br\n";
  return text + ".RE\n";
}

std::string markdownOf(const std::string& call, const Command& command) {
  const auto inCell = [](std::string_view text) { return replaced(text, {{"|", "\\|"}}); };
  std::string text =
      fmt::format("## {}\n\n{}{}\n\n```sh\n{}\n```\n", call, command.summary,
                  command.summary.ends_with('.') ? "" : ".", fmt::join(split(command.examples, '\n'), "\n"));
  if (!command.options.empty()) text += "\n| Option | Meaning |\n|---|---|\n";
  for (const Option& option : command.options) {
    if (option.help.empty()) continue;
    text += fmt::format("| `{}` | {} |\n",
                        inCell(trimmed(replaced(option.names, {{",", ", "}}) + ' ' + option.valueName)),
                        inCell(replaced(option.help, {{"*", "\\*"}, {"<", "\\<"}})));
  }
  return text;
}

}  // namespace

std::string markdownPage(const Command& program, const std::vector<Command>& commands) {
  std::string page = markdownOf(program.name, program);
  for (const Command& command : commands)
    page += '\n' + markdownOf(program.name + ' ' + command.name, command);
  return page;
}

std::string manPage(const Command& program, const std::vector<Command>& commands) {
  std::string page = fmt::format(
      ".TH {} 1 \"\" \"Packscope {}\" \"User Commands\"\n.ad l\n.nh\n.SH NAME\n{} \\- {}\n.SH SYNOPSIS\n",
      program.name, PACKSCOPE_VERSION, program.name,
      lowercase(program.summary.substr(0, program.summary.size() - 1)));
  if (program.run) page += usage(program.name, program) + ".br\n";
  for (const Command& command : commands) page += usage(program.name + ' ' + command.name, command) + ".br\n";
  page += ".SH DESCRIPTION\n" + details(program);
  const bool measures = !commands.empty();
  if (measures) page += ".SH COMMANDS\n";
  for (const Command& command : commands) page += fmt::format(".SS {}\n{}", command.name, details(command));
  return page + fmt::format(closingSections, measures ? ", a row" : "", measures ? filesSection : "",
                            program.name == "packscope-cli" ? "packscope" : "packscope\\-cli");
}

}  // namespace packscope

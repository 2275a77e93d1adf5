#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/base/json.h"
#include "core/base/units.h"

// An option is one entry, from which come its help, its completion, its parsing, its printing and its JSON.
// core/request/route_options.cpp is a short example.
namespace packscope {

using Words = std::vector<std::string>;

// As a program's parser takes it. One that is never printed or stored needs no more than this.
struct Option {
  // AfterDashes takes every argument after "--" untouched, and needs at least one.
  enum Kind { Flag, Value, Required, Repeated, RequiredList, AfterDashes };
  // Before a command runs, each output is checked: that it can be written, and that it is neither an input
  // nor another output.
  enum Access { NoFile, Reads, Writes };

  std::string names;  // "-c,--codecs", or "INPUT" for a positional.
  std::string valueName;
  std::string help;                                // Without one, the option is not listed.
  std::function<void(const std::string&)> take{};  // May throw UsageError.
  Kind kind = Value;
  std::function<Words()> choices{};  // What the shell offers.
  Access access = NoFile;

  bool isPositional() const { return !names.starts_with('-'); }
  bool isList() const { return kind == Repeated || kind == RequiredList; }
  std::string flag() const { return names.substr(names.rfind(',') + 1); }  // "--message-cost"
  std::string key() const;                                                 // "message_cost"

  // `texts` are the option's values as they are typed. A flag that is set has one, which is empty.
  void addTo(Words& arguments, const Words& texts) const;
  void addTo(Json& object, const Words& texts) const;
  Words textsIn(const Json& object) const;
};

// Among an option's choices, it has the shell offer files too.
constexpr std::string_view anyFile = "<file>";
std::function<Words()> oneOf(Words words);

// For an entry's `parse` and `print`. Each spelling reads back as the very same value.
unsigned parseCount(const std::string& text, unsigned most);  // From 1.
std::function<unsigned(const std::string&)> countUpTo(unsigned most);
std::string spellCount(uint64_t count);  // Nothing for 0.
std::string spellSize(uint64_t bytes);   // The same.
std::string spellNumber(double number);
std::string spellDuration(Seconds time);
std::string spellRate(double bytesPerSecond);

// The flags that were on the command line, such as "--time".
using GivenFlags = std::set<std::string>;

// For a shell, in which users' text stays text: commandLine("packscope-cli bench", arguments).
std::string commandLine(std::string start, const Words& arguments);

// An option that reads into a `Whole`, and prints from one.
template <class Whole>
struct OptionOf : Option {
  std::function<void(Whole&, const std::string&)> parse;  // Once for each text. May throw UsageError.
  std::function<Words(const Whole&)> print;               // The texts that `parse` makes the same of.
  bool isAlwaysPrinted = false;                           // Even with its usual value.

  OptionOf as(Kind other) { return kind = other, *this; }
  OptionOf naming(Access files) { return access = files, *this; }
  OptionOf offering(std::function<Words()> words) { return choices = std::move(words), *this; }
  OptionOf always() { return isAlwaysPrinted = true, *this; }
};

// The entry for a member, whose type tells the kind. parse(text) gives one value, and print(value) its text,
// which is empty if there is nothing to say.
template <class Whole, class Member>
OptionOf<Whole> option(Option about, Member Whole::*member, auto parse, auto print) {
  return {std::move(about), [=](Whole& whole, const std::string& text) { whole.*member = parse(text); },
          [=](const Whole& whole) {
            const std::string text(print(whole.*member));
            return text.empty() ? Words() : Words{text};
          }};
}

template <class Whole, class Member>
OptionOf<Whole> option(Option about, std::optional<Member> Whole::*member, auto parse, auto print) {
  return {std::move(about), [=](Whole& whole, const std::string& text) { whole.*member = parse(text); },
          [=](const Whole& whole) {
            return whole.*member ? Words{std::string(print(*(whole.*member)))} : Words();
          }};
}

template <class Whole, class Member>
OptionOf<Whole> option(Option about, std::vector<Member> Whole::*member, auto parse, auto print) {
  about.kind = Option::Repeated;
  return {std::move(about),
          [=](Whole& whole, const std::string& text) { (whole.*member).push_back(parse(text)); },
          [=](const Whole& whole) {
            Words texts;
            for (const Member& one : whole.*member) texts.emplace_back(print(one));
            return texts;
          }};
}

// For text, or texts, as they are typed.
template <class Whole, class Member>
OptionOf<Whole> option(Option about, Member Whole::*member) {
  return option(std::move(about), member, std::identity(), std::identity());
}

template <class Whole>
OptionOf<Whole> option(Option about, bool Whole::*member) {
  about.kind = Option::Flag;
  return {std::move(about), [=](Whole& whole, const std::string& /*text*/) { whole.*member = true; },
          [=](const Whole& whole) { return Words(whole.*member); }};
}

// Entries in the order of the help. Values are parsed in that order too, however they are typed, and the
// flags without a value after them.
template <class Whole>
struct Options : std::vector<OptionOf<Whole>> {
  using std::vector<OptionOf<Whole>>::vector;

  friend Options operator+(Options first, const Options& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  }

  // By its flag, which it must have.
  OptionOf<Whole>& at(std::string_view flag) {
    const auto found = std::ranges::find(*this, flag, &Option::flag);
    if (found == this->end()) throw std::logic_error(fmt::format("there is no option {}", flag));
    return *found;
  }

  Options only(std::initializer_list<std::string_view> flags) {
    Options picked;
    for (const std::string_view flag : flags) picked.push_back(at(flag));
    return picked;
  }

  bool isAnyIn(const GivenFlags& given) const {
    return std::ranges::any_of(*this, [&](const Option& one) { return given.contains(one.flag()); });
  }

  // The same entries for a larger value, of which theirs is a member.
  template <class Outer>
  Options<Outer> within(Whole Outer::*member) const {
    Options<Outer> outer;
    for (const OptionOf<Whole>& one : *this) {
      outer.push_back({one, [=](Outer& whole, const std::string& text) { one.parse(whole.*member, text); },
                       [=](const Outer& whole) { return one.print(whole.*member); }, one.isAlwaysPrinted});
    }
    return outer;
  }

  // For a command, which `whole` and `given` have to outlive.
  std::vector<Option> storingIn(Whole& whole, GivenFlags* given = nullptr) const {
    std::vector<Option> options;
    for (const OptionOf<Whole>& one : *this) {
      options.emplace_back(one).take = [one, &whole, given](const std::string& text) {
        one.parse(whole, text);
        if (given) given->insert(one.flag());
      };
    }
    return options;
  }

  // What has to be typed to turn `usual` into `whole`.
  Words arguments(const Whole& whole, const Whole& usual = {}) const {
    Words words;
    for (const OptionOf<Whole>& one : *this) {
      if (const Words texts = one.print(whole); one.isAlwaysPrinted || texts != one.print(usual))
        one.addTo(words, texts);
    }
    return words;
  }

  // With the usual values too, since a later release may have others.
  Json toJson(const Whole& whole) const {
    Json object = Json::object();
    for (const OptionOf<Whole>& one : *this) one.addTo(object, one.print(whole));
    return object;
  }

  // Throws an Error that says how `object` is damaged.
  Whole fromJson(const Json& object, Whole whole = {}) const {
    for (const OptionOf<Whole>& one : *this) {
      try {
        for (const std::string& text : one.textsIn(object)) one.parse(whole, text);
      } catch (const UsageError& wrong) {
        throw Error("it is damaged: for {}, {}", one.key(), wrong.what());
      }
    }
    return whole;
  }
};

}  // namespace packscope

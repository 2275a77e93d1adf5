#pragma once

#include <compare>

#include "core/datasets/cutting.h"
#include "core/datasets/site.h"

namespace packscope {

// What is compressed on its own: an item or a piece of one, or one copy of a trace.
struct Message {
  uint64_t bytes = 0;
  Shape shape{};

  bool operator==(const Message&) const = default;
};

// What the user asked to measure. Runs, machines and tries mean the same dataset by it, whatever they found.
struct NameAndCutting {
  std::string name;
  Cutting cutting;

  auto operator<=>(const NameAndCutting&) const = default;
};

// Which dataset it is, apart from its title and from where its bytes lie. Equal ones share their rows.
struct DatasetIdentity {
  std::string name;
  Cutting cutting;
  std::optional<Site> site;  // Without one, it is measured on its run's own machine.

  uint64_t hash = 0;  // XXH3 of the measured bytes; 0 if another program measured them.
  uint64_t totalBytes = 0;
  std::vector<Message> messages;

  // An earlier version, for prev+. Its bytes follow the measured ones, laid out alike, with zeros for an item
  // that has no namesake.
  struct Base {
    std::string name;
    uint64_t matchedBytes;
    uint64_t hash;
  };
  std::optional<Base> base;

  NameAndCutting nameAndCutting() const { return {name, cutting}; }
  const std::string& siteName() const;
  // What the cuttings of one input share.
  std::pair<std::string, std::string> nameAndSite() const { return {name, siteName()}; }
  // For measuring it now. Those of a saved run without a site were on that run's machine.
  const Machine& machine() const { return site ? site->machine : thisMachine(); }
  uint64_t baseHash() const { return base ? base->hash : 0; }
  // Its name and, since an input may be measured in several ways and places, its cutting and its machine.
  std::string label() const;

  // Sizes that were measured of one hold for the other, whatever their names and machines.
  bool hasSameMessages(const DatasetIdentity& other) const;
  // And they are samples of as much, so their rows can be merged or resumed.
  bool isSameSample(const DatasetIdentity& other) const;
  // And they are cut alike, so two machines can each time one end of a transfer.
  bool isCopyOf(const DatasetIdentity& other) const;
  // Times that were measured of one hold for the other too.
  bool hasSameResults(const DatasetIdentity& other) const;

  std::weak_ordering operator<=>(const DatasetIdentity& other) const;
  bool operator==(const DatasetIdentity& other) const { return std::is_eq(*this <=> other); }
};

}  // namespace packscope

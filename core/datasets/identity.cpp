#include "core/datasets/identity.h"

namespace packscope {

const std::string& DatasetIdentity::siteName() const {
  static const std::string none;
  return site ? site->name : none;
}

std::string DatasetIdentity::label() const {
  return name + (cutting.isWhole() ? "" : ", " + cutting.text()) + (site ? " on " + site->name : "");
}

bool DatasetIdentity::hasSameMessages(const DatasetIdentity& other) const {
  return hash == other.hash && messages == other.messages && baseHash() == other.baseHash();
}

bool DatasetIdentity::isSameSample(const DatasetIdentity& other) const {
  return hasSameMessages(other) && totalBytes == other.totalBytes;
}

bool DatasetIdentity::isCopyOf(const DatasetIdentity& other) const {
  return hasSameMessages(other) && cutting == other.cutting;
}

bool DatasetIdentity::hasSameResults(const DatasetIdentity& other) const {
  return hasSameMessages(other) && siteName() == other.siteName() && machine().hasCpuOf(other.machine());
}

// There may be millions of messages. Another way to read the same bytes shows in their number or in the
// first.
std::weak_ordering DatasetIdentity::operator<=>(const DatasetIdentity& other) const {
  const auto partsOf = [](const DatasetIdentity& of) {
    const Shape first = of.messages.empty() ? Shape() : of.messages[0].shape;
    return std::tuple_cat(std::tie(of.name, of.cutting, of.siteName(), of.hash, of.totalBytes),
                          std::tuple(of.baseHash(), of.messages.size(), first.element, first.channels,
                                     first.width, first.array));
  };
  return this == &other ? std::weak_ordering::equivalent : partsOf(*this) <=> partsOf(other);
}

}  // namespace packscope

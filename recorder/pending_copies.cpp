// SPDX-License-Identifier: MIT
#include "recorder/pending_copies.h"

#include <algorithm>

namespace packscope::recorder {

bool PendingCopies::mayWriteTo(const Region& host) const {
  for (auto copy = firstOverlap(host); copy != copies_.end(); copy = nextOverlap(host, std::next(copy))) {
    if (copy->second.place.direction == Direction::DeviceToHost) return true;
  }
  return false;
}

void PendingCopies::add(Direction direction, const Region& host, const Mark& mark, bool mayBeOver) {
  std::optional<Place> place = writer_.keepPlace(direction, host);
  if (!place || (mayBeOver && !writer_.preview(*place, host))) return;
  longestSpan_ = std::max(empty() ? 0 : longestSpan_, host.spanBytes());
  copies_.emplace(host.first(), Pending{host, mark, *place});
}

void PendingCopies::finish(const Work& work) {
  for (const auto& [address, copy] : copies_) {
    if (work.includes(copy.mark)) writer_.fill(copy.place, copy.host);
  }
  giveUp(work);
}

void PendingCopies::mayBeOver(const Work& work) {
  for (auto entry = copies_.begin(); entry != copies_.end();) {
    Pending& copy = entry->second;
    const bool lost = work.includes(copy.mark) && !writer_.preview(copy.place, copy.host);
    entry = lost ? copies_.erase(entry) : std::next(entry);
  }
}

void PendingCopies::giveUp(const Work& work) {
  std::erase_if(copies_, [&](const auto& entry) { return work.includes(entry.second.mark); });
}

void PendingCopies::giveUp(const Region& host) {
  for (auto copy = firstOverlap(host); copy != copies_.end();) copy = nextOverlap(host, copies_.erase(copy));
}

PendingCopies::Copies::const_iterator PendingCopies::firstOverlap(const Region& host) const {
  return nextOverlap(host, copies_.lower_bound(host.first() - std::min(host.first(), longestSpan_)));
}

PendingCopies::Copies::const_iterator PendingCopies::nextOverlap(const Region& host,
                                                                 Copies::const_iterator from) const {
  for (; from != copies_.end() && from->first < host.first() + host.spanBytes(); ++from) {
    if (from->second.host.mayOverlap(host)) return from;
  }
  return copies_.end();
}

}  // namespace packscope::recorder

#include "core/transfer/route.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace packscope {
namespace {

template <class Choice>
Choice parseEither(std::string_view text, Choice first, Choice second) {
  for (const Choice choice : {first, second}) {
    if (lowercase(trimmed(text)) == nameOf(choice)) return choice;
  }
  throw UsageError("'{}' is neither {} nor {}", text, nameOf(first), nameOf(second));
}

}  // namespace

double Route::busBytesPerSecond(bool returning) const {
  if (!pageable) return bus.pinnedBytesPerSecond;
  return returning ? bus.pageableDownBytesPerSecond : bus.pageableUpBytesPerSecond;
}

Route Route::forCodec() const {
  Route staged = *this;
  staged.path = Path::Staged;
  return staged;
}

Route Route::withLink(Link other) const {
  Route changed = *this;
  changed.link = std::move(other);
  return changed;
}

Route Route::withBandwidth(double bytesPerSecond) const {
  Route changed = *this;
  changed.link.bytesPerSecond = bytesPerSecond;
  return changed;
}

std::string_view nameOf(Path path) { return path == Path::Direct ? "direct" : "staged"; }

Schedule parseSchedule(std::string_view text) {
  return parseEither(text, Schedule::Serial, Schedule::Pipelined);
}

Path parsePath(std::string_view text) { return parseEither(text, Path::Staged, Path::Direct); }

void checkRoute(const Route& route) {
  if (route.busBytesPerSecond(false) == 0)
    throw UsageError("no rate is known for pageable memory on the {} bus", route.bus.name);
}

}  // namespace packscope

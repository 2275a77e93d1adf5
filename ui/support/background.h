#pragma once

#include <QObject>
#include <functional>
#include <memory>
#include <optional>

namespace packscope {

using OnFailure = std::function<void(const QString& message)>;

// Runs `work` on another thread, then `done`, or `failed` with what it threw, on the GUI thread.
// Neither is called if `owner` has gone by then, so `work` must hold copies of all that it uses.
void runInBackground(QObject* owner, std::function<void()> work, std::function<void()> done,
                     OnFailure failed);

// The same, handing `done` what `work` returned.
template <class Work, class Done>
void computeInBackground(QObject* owner, Work work, Done done, OnFailure failed) {
  const auto value = std::make_shared<std::optional<decltype(work())>>();
  runInBackground(
      owner, [value, work = std::move(work)] { value->emplace(work()); },
      [value, done = std::move(done)] { done(std::move(**value)); }, std::move(failed));
}

}  // namespace packscope

#include "ui/support/background.h"

#include <QFutureWatcher>
#include <QThreadPool>
#include <QtConcurrentRun>

#include "ui/support/text.h"

namespace packscope {

void runInBackground(QObject* owner, std::function<void()> work, std::function<void()> done,
                     OnFailure failed) {
  // A download or a large input holds its thread for long, and the views must not queue behind it.
  constexpr int fewestThreads = 16;
  QThreadPool* pool = QThreadPool::globalInstance();
  if (pool->maxThreadCount() < fewestThreads) pool->setMaxThreadCount(fewestThreads);

  using Failure = std::optional<QString>;
  auto* watcher = new QFutureWatcher<Failure>(owner);
  QObject::connect(watcher, &QFutureWatcherBase::finished, owner,
                   [watcher, done = std::move(done), failed = std::move(failed)] {
                     watcher->deleteLater();
                     if (const Failure failure = watcher->result()) {
                       failed(*failure);
                     } else {
                       done();
                     }
                   });
  watcher->setFuture(QtConcurrent::run([work = std::move(work)]() -> Failure {
    try {
      work();
      return std::nullopt;
    } catch (const std::bad_alloc&) {
      return "out of memory";
    } catch (const std::exception& failure) {
      return qt(failure.what());
    }
  }));
}

}  // namespace packscope

#include "core/os/line_channel.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

namespace packscope {

LineChannel::LineChannel(Descriptor in, Descriptor out)
    : in_(std::move(in)),
      out_(std::move(out)),
      writer_([this](const std::stop_token& stop) { keepWriting(stop); }) {}

void LineChannel::send(std::string line) {
  line += '\n';
  const std::lock_guard lock(mutex_);
  unsent_ += line;
  changed_.notify_one();
}

void LineChannel::keepWriting(const std::stop_token& stop) {
  constexpr std::chrono::seconds betweenSignsOfLife(2);
  sigset_t brokenPipe;
  sigemptyset(&brokenPipe);
  sigaddset(&brokenPipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &brokenPipe, nullptr);
  const std::stop_callback wake(stop, [this] { out_.shutDown(); });
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    const bool hasNews =
        changed_.wait_for(lock, stop, betweenSignsOfLife, [this] { return !unsent_.empty(); });
    const std::string text = hasNews ? std::exchange(unsent_, {}) : "\n";
    lock.unlock();
    for (std::string_view rest = text; !rest.empty();) {
      const ssize_t sent = TEMP_FAILURE_RETRY(write(out_.number(), rest.data(), rest.size()));
      if (sent < 0) return;
      rest.remove_prefix(sent);
    }
  }
}

LineChannel::Event LineChannel::receive(std::string& line, size_t mostBytes, Seconds silence,
                                        const std::stop_token& stop) {
  constexpr size_t pieceBytes = 64 * KiB;
  const std::stop_callback wake(stop, [this] { shutdown(in_.number(), SHUT_RD); });
  for (size_t searched = start_; !stop.stop_requested();) {
    const size_t end = unread_.find('\n', searched);
    if (std::min(end, unread_.size()) - start_ > mostBytes) return Event::TooLong;
    if (end != std::string::npos) {
      line.assign(unread_, start_, end - start_);
      start_ = end + 1;
      return Event::Line;
    }
    unread_.erase(0, std::exchange(start_, 0));
    searched = unread_.size();
    pollfd waiting{in_.number(), POLLIN, 0};
    if (TEMP_FAILURE_RETRY(poll(&waiting, 1, static_cast<int>(silence.count() * 1000))) == 0)
      return Event::Silent;
    unread_.resize(searched + pieceBytes);
    const ssize_t got = TEMP_FAILURE_RETRY(read(in_.number(), &unread_[searched], pieceBytes));
    unread_.resize(searched + std::max<ssize_t>(got, 0));
    if (got <= 0) break;
  }
  return stop.stop_requested() ? Event::Stopped : Event::Closed;
}

}  // namespace packscope

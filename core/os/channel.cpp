#include "core/os/channel.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace packscope {
namespace {

// Anything longer comes from a process that has lost its mind.
constexpr uint64_t largestFrame = GiB;

// A frame starts with its length, and the file travels with that.
struct Piece {
  Piece(void* bytes, size_t size) : part{bytes, size} {
    header.msg_iov = &part;
    header.msg_iovlen = 1;
    header.msg_control = control.data();
    header.msg_controllen = control.size();
  }
  iovec part;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{};
};

}  // namespace

bool Channel::sendLength(uint64_t length, const Descriptor* file) {
  Piece preamble(&length, sizeof length);
  if (file) {
    cmsghdr* rights = CMSG_FIRSTHDR(&preamble.header);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(sizeof(int));
    const int number = file->number();
    std::memcpy(CMSG_DATA(rights), &number, sizeof number);
  } else {
    preamble.header.msg_controllen = 0;
  }
  return TEMP_FAILURE_RETRY(sendmsg(socket_.number(), &preamble.header, MSG_NOSIGNAL)) >= 0;
}

bool Channel::send(std::span<const uint8_t> frame, const Descriptor* file) {
  if (!sendLength(frame.size(), file)) return false;
  while (!frame.empty()) {
    const ssize_t sent =
        TEMP_FAILURE_RETRY(::send(socket_.number(), frame.data(), frame.size(), MSG_NOSIGNAL));
    if (sent < 0) return false;
    frame = frame.subspan(sent);
  }
  return true;
}

void Channel::startSending(std::vector<uint8_t> frame, const Descriptor* file) {
  if (!sendLength(frame.size(), file)) return;
  outgoing_ = std::move(frame);
  sentBytes_ = 0;
}

void Channel::sendMore() {
  const std::span rest = std::span(outgoing_).subspan(sentBytes_);
  const ssize_t sent = ::send(socket_.number(), rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  if (sent > 0) sentBytes_ += sent;
  if (sentBytes_ == outgoing_.size() || (sent < 0 && errno != EAGAIN)) outgoing_ = std::vector<uint8_t>();
}

bool Channel::receiveMore() {
  const std::span length(reinterpret_cast<uint8_t*>(&incomingLength_), sizeof incomingLength_);
  const std::span<uint8_t> rest = receivedBytes_ < length.size()
                                      ? length.subspan(receivedBytes_)
                                      : std::span(incoming_.frame).subspan(receivedBytes_ - length.size());
  Piece piece(rest.data(), rest.size());
  const ssize_t got = TEMP_FAILURE_RETRY(recvmsg(socket_.number(), &piece.header, MSG_CMSG_CLOEXEC));
  if (got <= 0) return false;
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&piece.header)) {
    int number = -1;
    std::memcpy(&number, CMSG_DATA(rights), sizeof number);
    incoming_.file = Descriptor(number);
  }
  receivedBytes_ += got;
  if (receivedBytes_ != length.size()) return true;
  if (incomingLength_ > largestFrame) return false;
  incoming_.frame.resize(incomingLength_);
  return true;
}

Channel::Received Channel::receive(std::optional<Seconds> timeout, const std::stop_token& stop) {
  const std::stop_callback wake(stop, [this] { shutdown(socket_.number(), SHUT_RD); });
  for (const auto start = Clock::now(); receivedBytes_ < sizeof incomingLength_ + incoming_.frame.size();) {
    const double left = timeout ? (*timeout - Seconds(Clock::now() - start)).count() : 0;
    if (left < 0) return {Event::TimedOut};
    pollfd waiting{socket_.number(), static_cast<short>(outgoing_.empty() ? POLLIN : POLLIN | POLLOUT), 0};
    poll(&waiting, 1, timeout ? static_cast<int>(std::min(left * 1000 + 1, 2e9)) : -1);
    if (waiting.revents & POLLOUT) sendMore();
    if (waiting.revents & ~POLLOUT && !receiveMore())
      return {stop.stop_requested() ? Event::Stopped : Event::Closed};
  }
  receivedBytes_ = 0;
  return std::exchange(incoming_, {Event::Frame});
}

}  // namespace packscope

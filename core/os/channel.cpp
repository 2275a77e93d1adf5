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
struct Preamble {
  Preamble() {
    header.msg_iov = &part;
    header.msg_iovlen = 1;
    header.msg_control = control.data();
    header.msg_controllen = control.size();
  }
  uint64_t length = 0;
  iovec part{&length, sizeof length};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{};
};

}  // namespace

bool Channel::send(std::span<const uint8_t> frame, const Descriptor* file) {
  Preamble preamble;
  preamble.length = frame.size();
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
  if (TEMP_FAILURE_RETRY(sendmsg(socket_.number(), &preamble.header, MSG_NOSIGNAL)) < 0) return false;
  while (!frame.empty()) {
    const ssize_t sent =
        TEMP_FAILURE_RETRY(::send(socket_.number(), frame.data(), frame.size(), MSG_NOSIGNAL));
    if (sent < 0) return false;
    frame = frame.subspan(sent);
  }
  return true;
}

Channel::Received Channel::receive(std::optional<Seconds> timeout, const std::stop_token& stop) {
  const std::stop_callback wake(stop, [this] { shutdown(socket_.number(), SHUT_RD); });
  pollfd waiting{socket_.number(), POLLIN, 0};
  const int milliseconds = timeout ? static_cast<int>(std::min(timeout->count() * 1000 + 1, 2e9)) : -1;
  if (TEMP_FAILURE_RETRY(poll(&waiting, 1, milliseconds)) == 0) return {Event::TimedOut};

  const auto ended = [&] { return Received{stop.stop_requested() ? Event::Stopped : Event::Closed}; };
  Preamble preamble;
  if (TEMP_FAILURE_RETRY(recvmsg(socket_.number(), &preamble.header, MSG_WAITALL | MSG_CMSG_CLOEXEC)) !=
          sizeof preamble.length ||
      preamble.length > largestFrame) {
    return ended();
  }
  Received received{Event::Frame, std::vector<uint8_t>(preamble.length)};
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&preamble.header)) {
    int number = -1;
    std::memcpy(&number, CMSG_DATA(rights), sizeof number);
    received.file = Descriptor(number);
  }
  for (std::span<uint8_t> rest(received.frame); !rest.empty();) {
    const ssize_t got = TEMP_FAILURE_RETRY(recv(socket_.number(), rest.data(), rest.size(), 0));
    if (got <= 0) return ended();
    rest = rest.subspan(got);
  }
  return received;
}

}  // namespace packscope

#include "core/wire/frames.h"

#include <algorithm>
#include <array>
#include <thread>

#include "core/base/error.h"
#include "core/base/table.h"
#include "core/base/text.h"
#include "core/os/scheduling.h"

namespace packscope::wire {
namespace {

constexpr size_t longestRefusal = 1000;

struct Refused : Error {
  using Error::Error;
};

void checkLength(const FrameHeader& header, size_t mostBytes) {
  if (header.length > mostBytes)
    throw Error("the peer sent a frame of {} bytes, where at most {} belong", header.length, mostBytes);
}

// A sleep ends late, so the moment that counts is waited out awake.
void waitUntil(Clock::time_point moment, bool exactly) {
  std::this_thread::sleep_until(moment - std::chrono::microseconds(exactly ? 80 : 0));
  while (Clock::now() < moment) continue;
}

}  // namespace

FrameHeader FrameHeader::parse(std::span<const uint8_t, size> bytes) {
  const FrameHeader header{FrameType{bytes[0]}, size_t{bytes[1]} | size_t{bytes[2]} << 8 |
                                                    size_t{bytes[3]} << 16 | size_t{bytes[4]} << 24};
  if (header.type < FrameType::Hello || header.type > FrameType::Goodbye)
    throw Error("the peer does not speak Packscope's protocol");
  checkLength(header, largestFrame);
  return header;
}

void FrameStream::setPace(double bytesPerSecond) {
  pace_ = bytesPerSecond;
  wakePunctually();
}

void FrameStream::send(FrameType type, std::span<const uint8_t> payload,
                       std::optional<Clock::time_point> ready) {
  std::array<uint8_t, FrameHeader::size> header{static_cast<uint8_t>(type)};
  for (size_t i = 0; i < 4; ++i) header.at(i + 1) = static_cast<uint8_t>(payload.size() >> 8 * i);
  if (pace_ == 0 || payload.empty()) return write(header, payload);

  // In slices, so that the peer reads one while the next is due, and is never left waiting long.
  const auto sliceBytes = static_cast<size_t>(std::clamp(pace_ / 10, 1.0, 48.0 * KiB));
  linkFreeAt_ = std::max(linkFreeAt_, ready.value_or(Clock::now()));
  for (std::span<const uint8_t> head = header; !payload.empty(); head = {}) {
    const auto slice = payload.first(std::min(payload.size(), sliceBytes));
    payload = payload.subspan(slice.size());
    linkFreeAt_ +=
        std::chrono::duration_cast<Clock::duration>(Seconds(static_cast<double>(slice.size()) / pace_));
    waitUntil(linkFreeAt_, payload.empty());
    write(head, slice);
  }
}

// A peer that hangs up has often said why first.
void FrameStream::write(std::span<const uint8_t> head, std::span<const uint8_t> body) {
  try {
    connection_.write(head, body);
  } catch (const Stalled&) {
    throw;
  } catch (const Error& lost) {
    try {
      receiveHeader();
    } catch (const Refused&) {
      throw;
    } catch (const Error&) {
      throw lost;
    }
    throw;
  }
}

FrameHeader FrameStream::receiveHeader() {
  std::array<uint8_t, FrameHeader::size> bytes{};
  connection_.read(bytes);
  const FrameHeader header = FrameHeader::parse(bytes);
  if (header.type != FrameType::Refusal) return header;
  const std::vector<uint8_t> reason = receivePayload(header, longestRefusal);
  throw Refused("the peer says: {}", printable(std::string(reason.begin(), reason.end())));
}

FrameHeader FrameStream::expect(FrameType type) {
  const FrameHeader header = receiveHeader();
  if (header.type != type)
    throw Error("the peer broke the protocol: frame type {} came in place of {}",
                static_cast<int>(header.type), static_cast<int>(type));
  return header;
}

std::vector<uint8_t> FrameStream::receivePayload(const FrameHeader& header, size_t mostBytes) {
  checkLength(header, mostBytes);
  std::vector<uint8_t> payload(header.length);
  connection_.read(payload);
  return payload;
}

size_t FrameStream::receiveInto(FrameType type, std::span<uint8_t> room) {
  const FrameHeader header = expect(type);
  checkLength(header, room.size());
  connection_.read(room.first(header.length));
  return header.length;
}

void FrameStream::refuse(std::string_view reason) {
  pace_ = 0;
  try {
    send(FrameType::Refusal,
         {reinterpret_cast<const uint8_t*>(reason.data()), std::min(reason.size(), longestRefusal)});
    connection_.finish();
  } catch (const Error&) {
    return;  // It has gone.
  }
}

}  // namespace packscope::wire

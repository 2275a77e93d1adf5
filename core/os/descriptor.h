#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace packscope {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }
  int release() { return std::exchange(number_, -1); }
  Descriptor duplicate() const;

  // For a socket: ends every wait on it, in any thread.
  void shutDown() const;

  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

struct SocketPair {
  SocketPair();
  Descriptor ours;
  Descriptor theirs;
};

// Throws an Error that gives `action` and errno's reason.
[[noreturn]] void throwSystemError(std::string_view action);

}  // namespace packscope

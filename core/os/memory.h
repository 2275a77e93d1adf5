#pragma once

#include <cstdint>
#include <span>

#include "core/os/shared_bytes.h"

namespace packscope {

size_t pageBytes();

// Mapped memory, followed by a page that can be read.
class Mapping {
 public:
  Mapping() = default;
  Mapping(Mapping&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  Mapping& operator=(Mapping&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Mapping();

  // Private memory whose pages are all touched.
  static Mapping touched(size_t size);
  static Mapping readOnly(const FilePlace& place, size_t size);
  static Mapping writable(const Descriptor& file, size_t size, uint64_t offset = 0);

  std::span<uint8_t> bytes() const { return bytes_; }

 private:
  Mapping(size_t size, int protection, int flags, int file, uint64_t offset);

  std::span<uint8_t> bytes_;
};

// A file in memory, which other processes can map.
Descriptor createSharedMemory(size_t size);

// Makes malloc keep freed pages, so that a library that allocates in every call finds them touched.
void keepFreedPages();

// From now on, allocations fail once they add up to more than this.
void limitPrivateMemory(uint64_t bytes);

// Has malloc hold at least `bytes` of touched pages.
void touchHeap(size_t bytes);

// What a process has touched, apart from files on a disk.
uint64_t memoryHeldBy(int process);

// How far this process's private memory rose above what it was at construction.
class PeakMemoryMeter {
 public:
  PeakMemoryMeter();
  PeakMemoryMeter(const PeakMemoryMeter&) = delete;
  ~PeakMemoryMeter();

  uint64_t riseBytes() const;

 private:
  int64_t baselineBytes_;
};

}  // namespace packscope

// SPDX-License-Identifier: MIT
#pragma once

#include <pthread.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <climits>
#include <cstdint>

namespace packscope::recorder {

// Holds the path through which the recorded processes map the ledger.
constexpr const char* ledgerVariable = "PACKSCOPE_RECORDING";

enum class State : uint32_t { Open, Closed, TimeUp, SizeLimit, CallLimit, WriteFailed };

// What a trace lacks.
enum class Gap {
  GraphCopy,
  GraphLaunch,
  UnknownCopy,
  UnreadableCopy,
  UncertainCopy,
  ManagedMemory,
  MappedMemory,
  // Processes that CUPTI refused, by reason.
  OldDriver,
  OtherSubscriber,
  NoPrivileges,
  OtherRefusal,
  count
};

// Stands for the first letter of a copy's name in calls.csv until its bytes are in the payload. No
// reader accepts such a row, so an empty place cannot pass for data.
constexpr char emptyPlace = '?';

struct Totals {
  uint64_t calls = 0;
  uint64_t copies = 0;
  uint64_t callsFileBytes = 0;
  uint64_t payloadBytes = 0;
  int64_t lastEndNs = 0;
};

inline int64_t nowNs() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// What all processes of one recording share. It lies in the memory of the process that started
// them, so it outlives their crashes and needs no room on the disk.
struct Ledger {
  static constexpr uint64_t thisLayout = 0x32'4c'45'44'47'45'52;

  Ledger() {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&mutex, &attributes);
    pthread_mutexattr_destroy(&attributes);
  }

  // A holder that died left the totals whole, and what it wrote past them is overwritten or trimmed.
  void lock() {
    if (pthread_mutex_lock(&mutex) == EOWNERDEAD) pthread_mutex_consistent(&mutex);
  }
  void unlock() { pthread_mutex_unlock(&mutex); }

  // Up to the last whole call. One store replaces them, so no crash can leave half of them new.
  Totals totals() const { return slots[currentSlot]; }
  void commit(const Totals& next) {
    slots[currentSlot ^ 1] = next;
    currentSlot ^= 1;
  }

  // The first reason stays.
  void stop(State reason) {
    State open = State::Open;
    state.compare_exchange_strong(open, reason);
  }

  // Under the lock.
  void fail(int error) {
    if (state == State::Open) writeError = error;
    stop(State::WriteFailed);
  }

  // Set before the program starts.
  uint64_t layout = thisLayout;
  std::array<char, PATH_MAX> callsPath{};
  std::array<char, PATH_MAX> payloadPath{};
  int64_t startNs = 0;
  int64_t durationNs = 0;  // From the first recorded call; 0 for no end.
  uint64_t mostBytes = 0;  // Of both files.
  uint64_t mostCalls = 0;

  std::atomic<State> state = State::Open;
  std::atomic<int64_t> endNs = INT64_MAX;
  std::atomic<uint32_t> processes = 0;
  std::atomic<int> cuptiError = 0;  // Of the last Gap::OtherRefusal.
  std::array<std::atomic<uint64_t>, static_cast<size_t>(Gap::count)> gaps{};

  // Under the lock.
  int64_t originNs = 0;  // Moves forward by the time spent writing, which is not the program's.
  int writeError = 0;
  bool sealed = false;  // Until then places are filled, even if the recording has stopped.

 private:
  pthread_mutex_t mutex{};
  std::array<Totals, 2> slots{};
  std::atomic<unsigned> currentSlot = 0;
};

}  // namespace packscope::recorder

#include "core/os/memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <sys/resource.h>
#include <algorithm>
#include <fstream>
#include <map>
#include <memory>
#include <sstream>

#include "core/base/error.h"
#include "core/base/units.h"

namespace packscope {
namespace {

std::map<std::string, int64_t> memoryFigures(const std::string& path) {
  std::map<std::string, int64_t> figures;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream fields(line);
    std::string name;
    int64_t kibibytes = 0;
    if (fields >> name >> kibibytes) figures[name] = kibibytes * 1024;
  }
  return figures;
}

// Counted page by page. The figures in /proc/self/status lag by up to a few hundred kilobytes.
int64_t privateBytes() { return memoryFigures("/proc/self/smaps_rollup")["Anonymous:"]; }

}  // namespace

size_t pageBytes() { return sysconf(_SC_PAGESIZE); }

Mapping::Mapping(size_t size, int protection, int flags, int file, uint64_t offset) {
  const size_t reserved = size + pageBytes();
  void* start = mmap(nullptr, reserved, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED || (size && mmap(start, size, protection, flags | MAP_FIXED, file,
                                           static_cast<off_t>(offset)) == MAP_FAILED)) {
    const bool outOfMemory = errno == ENOMEM;
    if (start != MAP_FAILED) munmap(start, reserved);
    if (outOfMemory) throw Error("out of memory for a buffer of {}", formatBytes(static_cast<double>(size)));
    throwSystemError("cannot map the data");
  }
  bytes_ = {static_cast<uint8_t*>(start), size};
}

Mapping::~Mapping() {
  if (bytes_.data()) munmap(bytes_.data(), bytes_.size() + pageBytes());
}

Mapping Mapping::touched(size_t size) {
  return {size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0};
}

Mapping Mapping::readOnly(const FilePlace& place, size_t size) {
  return {size, PROT_READ, MAP_SHARED, place.file.number(), place.offset};
}

Mapping Mapping::writable(const Descriptor& file, size_t size, uint64_t offset) {
  return {size, PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), offset};
}

Descriptor createSharedMemory(size_t size) {
  Descriptor memory(memfd_create("packscope-data", MFD_CLOEXEC));
  if (!memory || ftruncate(memory.number(), static_cast<off_t>(size)) != 0)
    throwSystemError("cannot hold the data in memory");
  return memory;
}

void keepFreedPages() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
}

void limitPrivateMemory(uint64_t bytes) {
  const uint64_t total = bytes + memoryFigures("/proc/self/status")["VmData:"];
  const rlimit limit{total, total};
  setrlimit(RLIMIT_DATA, &limit);
}

void touchHeap(size_t bytes) {
  const std::unique_ptr<char[]> block(new char[bytes]);
  volatile char* pages = block.get();
  for (size_t i = 0, step = pageBytes(); i < bytes; i += step) pages[i] = 1;
}

uint64_t memoryHeldBy(int process) {
  auto status = memoryFigures(fmt::format("/proc/{}/status", process));
  return status["RssAnon:"] + status["RssShmem:"] + status["VmSwap:"];
}

PeakMemoryMeter::PeakMemoryMeter() {
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);  // Huge pages would round every figure up to 2 MiB.
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";  // Resets the high-water mark.
  baselineBytes_ = privateBytes();
}

PeakMemoryMeter::~PeakMemoryMeter() { prctl(PR_SET_THP_DISABLE, 0, 0, 0, 0); }

uint64_t PeakMemoryMeter::riseBytes() const {
  // Since malloc keeps freed pages, the peak is above the present only by what a library unmapped.
  auto status = memoryFigures("/proc/self/status");
  const int64_t unmapped = status["VmHWM:"] - status["VmRSS:"];
  return std::max<int64_t>(0, privateBytes() + unmapped - baselineBytes_);
}

}  // namespace packscope

#pragma once

#include <map>
#include <set>

#include "core/items/reader_protocol.h"
#include "core/os/child_process.h"
#include "core/reading/formats.h"
#include "core/reading/stored_file.h"

namespace packscope {

// What a reader is pointed at. For a format that is a folder, `file` has only the name, with its slash.
struct Origin {
  const Format* format = nullptr;
  const FileTree* tree = nullptr;
  const StoredFile* file = nullptr;

  bool operator==(const Origin&) const = default;
};

struct ReaderLimits {
  Seconds silence{20};
  std::stop_token stop{};
};

// Drives a process for each reader that is needed. They end with this object, or with its thread. Whatever a
// reader does, a call returns or throws an Error with the cause.
class Readers {
 public:
  explicit Readers(ReaderLimits limits) : limits_(std::move(limits)) {}

  // `inputBytes` is the size of the user's whole input, by which unpacking into `spool` is limited.
  Listing list(const Origin& origin, Spool& spool, uint64_t inputBytes, NewPages newPages,
               const TimeSlot& time = {});
  std::vector<uint8_t> read(const Origin& origin, const ListedItem& item, const Box& box);
  Seconds decodingTime() const { return decodingTime_; }  // Of all reads so far.
  // What a box of a decoded item takes of its stored chunks.
  uint64_t weigh(const Origin& origin, const ListedItem& item, const Box& box);
  void verify(const Origin& origin, const ListedItem& item);
  // To the origin's program, which is a writer. The request and the answer are as in writer_protocol.h.
  std::string write(const Origin& origin, std::string request, std::span<const uint8_t> data = {});
  // Unless it has no CRC, or was verified before.
  void verify(const StoredFile& file);

 private:
  struct Process {
    std::optional<ChildProcess> child;
    Origin open;
    const char* role = nullptr;
  };

  reader_protocol::Frame open(const Origin& origin, reader_protocol::Frame request, Spool* spool);
  reader_protocol::Frame ask(Process& process, const Origin& origin, const reader_protocol::Frame& request,
                             const Descriptor* file, Spool* spool, std::span<const uint8_t> data = {});
  reader_protocol::Frame askAbout(reader_protocol::Kind kind, const Origin& origin, const ListedItem& item,
                                  const Box& box);
  std::vector<uint8_t> receive(Process& process);

  ReaderLimits limits_;
  std::map<std::string, Process> processes_;
  std::set<const StoredFile*> verified_;
  Seconds decodingTime_{};
};

// Empty if its reader is installed.
std::string whyNoReader(const Format& format);

}  // namespace packscope

#pragma once

#include "core/measuring/row_source.h"
#include "core/remote/messages.h"
#include "core/remote/ssh.h"

namespace packscope {

class Connection;

// Packscope on another machine. Its datasets have no bytes here, and measureInto has their rows measured
// there. Every call waits for the network, may come from any thread, and throws an Error that names the host.
// A call connects first if there is no connection, so after a dropped one the next call resumes.
class RemoteMachine : public RowSource, public std::enable_shared_from_this<RemoteMachine> {
 public:
  explicit RemoteMachine(Host host, Seconds silence = Seconds(25))
      : host_(std::move(host)), silence_(silence) {}

  const Host& host() const { return host_; }
  // After a failure, this tells whether the host or the request was at fault. It does not wait.
  bool isConnected();
  // Ends the far end once the calls under way have, though datasets of it are still held.
  void disconnect();

  struct Description {
    Machine machine;
    Catalog catalog;
    std::vector<std::string> bundledDatasets;
  };
  // Rows are from then on measured with these codecs. The paths of `sources` are paths there.
  Description describe(const CodecSources& sources, const std::stop_token& stop);

  // As nameInputs, listInput and loadInput are here. A relative path starts from the home folder. A dataset's
  // `source` is how that machine would name it, and no item leads to its bytes.
  std::vector<NamedInput> nameInputs(const std::vector<std::string>& inputs, const std::stop_token& stop);
  ContentsPtr listInput(const std::string& input, const Reading& reading, const LoadContext& context = {});
  Loaded loadInput(const std::string& input, const Reading& reading, const LoadContext& context = {},
                   const std::string& name = {});

  struct Folder {
    struct Entry {
      std::filesystem::path name;
      bool isFolder;
      uint64_t bytes;
    };
    static constexpr size_t mostEntries = 20'000;

    std::filesystem::path path;  // Absolute.
    std::vector<Entry> entries;
    bool isCutShort;
  };
  Folder listFolder(const std::filesystem::path& path, const std::stop_token& stop);

  void measureInto(ResultStore& store, const std::vector<RowKey>& keys, const EngineSettings& settings,
                   const EngineListener& listener, const std::stop_token& stop) override;
  std::vector<Steps> promisingSteps(const DatasetPtr& dataset, uint64_t chunkBytes,
                                    const std::stop_token& stop) override;

 private:
  struct Codecs {
    CodecSources sources;
    Catalog catalog;
  };

  std::shared_ptr<Connection> connect(const std::stop_token& stop);
  // Hands the answer to `read`, and blames the host for what that throws.
  template <class Read>
  auto ask(const char* what, Json about, const std::stop_token& stop, Read read);
  Codecs codecs(const std::stop_token& stop);
  void forget(uint64_t serial);

  const Host host_;
  const Seconds silence_;
  std::timed_mutex connecting_;
  std::mutex mutex_;  // It is never held while waiting.
  std::shared_ptr<Connection> connection_;
  std::optional<Codecs> codecs_;
  std::atomic<uint64_t> lastSerial_ = 0;
};

PACKSCOPE_JSON_MEMBERS(RemoteMachine::Folder::Entry, name, isFolder, bytes)
PACKSCOPE_JSON_MEMBERS(RemoteMachine::Folder, path, entries, isCutShort)

}  // namespace packscope

#include "tests/support/web_server.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>

#include <cstdlib>

#include "core/base/text.h"
#include "core/corpora/fetch.h"

namespace packscope::test {

WebServer::WebServer() : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  setenv("no_proxy", "127.0.0.1", 1);  // Otherwise a proxy of the developer's would be asked.
  sockaddr_in address{
      .sin_family = AF_INET, .sin_port = 0, .sin_addr = {htonl(INADDR_LOOPBACK)}, .sin_zero = {}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener_.number(), generic, size) != 0 || listen(listener_.number(), 8) != 0 ||
      getsockname(listener_.number(), generic, &size) != 0)
    throwSystemError("cannot listen");
  port_ = ntohs(address.sin_port);
  thread_ = std::jthread([this] { run(); });
}

WebServer::~WebServer() { listener_.shutDown(); }

std::string WebServer::url(const std::string& path) const {
  return fmt::format("http://127.0.0.1:{}/{}", port_, path);
}

void WebServer::serve(const std::string& path, const std::string& content) {
  answer(path, fmt::format("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{}", content.size(), content));
}

void WebServer::answer(const std::string& path, std::string response, bool thenHang) {
  const std::lock_guard lock(mutex_);
  responses_['/' + path] = {std::move(response), thenHang};
}

std::string WebServer::corpusList(const std::map<std::string, std::string>& files) const {
  std::string list = "collection,name,url,git_blob_sha1\n";
  for (const auto& [name, content] : files)
    list += fmt::format("tiny,{},{},{}\n", name, url(name), gitBlobSha1(content));
  return list;
}

void WebServer::run() {
  std::vector<Descriptor> hanging;
  while (Descriptor peer{accept4(listener_.number(), nullptr, nullptr, SOCK_CLOEXEC)}) {
    std::string request;
    for (char byte = 0; !request.ends_with("\r\n\r\n") && recv(peer.number(), &byte, 1, 0) == 1;)
      request += byte;
    if (!request.starts_with("GET ")) continue;
    const std::lock_guard lock(mutex_);
    const auto [entry, isNew] =
        responses_.try_emplace(split(request, ' ').at(1), "HTTP/1.1 404 Not Found\r\n\r\n", false);
    send(peer.number(), entry->second.first.data(), entry->second.first.size(), MSG_NOSIGNAL);
    if (entry->second.second) hanging.push_back(std::move(peer));
    ++requests_;
  }
}

}  // namespace packscope::test

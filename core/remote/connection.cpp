#include "core/remote/connection.h"

#include "core/base/text.h"
#include "core/os/json_file.h"
#include "core/remote/messages.h"

namespace packscope {

Connection::Connection(const Host& host, Seconds silence, const std::stop_token& stop)
    : host_(host),
      silence_(silence),
      ssh_(startSsh(host)),
      channel_(ssh_.socket().duplicate(), ssh_.socket().duplicate()),
      greeting_(greet(stop)),
      reader_([this](const std::stop_token& done) { keepReading(done); }) {}

Json Connection::greet(const std::stop_token& stop) {
  const auto deadline = Clock::now() + silence_;
  std::string line;
  bool isLoggedIn = false;
  const auto next = [&] {
    using Event = LineChannel::Event;
    const Seconds left = deadline - Clock::now();
    const Event event = left.count() > 0 ? channel_.receive(line, 64 * KiB, left, stop) : Event::Silent;
    if (event == Event::Stopped) throw Error("stopped before {} answered", host_.name);
    if (event != Event::Line)
      throw Error("{}", (isLoggedIn ? whyNoAnswer : whyNoLogin)(
                            host_, ssh_.finish(Seconds(event == Event::Closed ? 2 : 0))));
  };
  do next();
  while (!line.ends_with(loginIsOver));
  isLoggedIn = true;
  channel_.send(host_.program);  // Not before, since a login script may read its input.
  // A wrapper may print anything first.
  constexpr std::string_view beforeVersion = "Packscope ";
  do next();
  while (!line.starts_with(beforeVersion) ||
         !std::isdigit(static_cast<unsigned char>(line[beforeVersion.size()])));
  const std::string version = printable(trimmed(line.substr(beforeVersion.size(), 40)));
  if (version == PACKSCOPE_VERSION) next();
  const Json greeting =
      Json::parse(version == PACKSCOPE_VERSION && !nestsTooDeeply(line) ? line : "", nullptr, false);
  if (greeting.is_object() && greeting.value("protocol", Json()) == remote::protocol) return greeting;
  throw Error(
      "{0} has {1}Packscope {2}, and this is {3}. Install this version there, or name its program as in "
      "{0}=/opt/bin/packscope-cli",
      host_.name, version == PACKSCOPE_VERSION ? "another build of " : "", version, PACKSCOPE_VERSION);
}

void Connection::keepReading(const std::stop_token& stop) {
  using Event = LineChannel::Event;
  std::string why;
  Event event = Event::Line;
  try {
    for (std::string line;
         (event = channel_.receive(line, remote::longestLine, silence_, stop)) == Event::Line;)
      if (!line.empty()) take(remote::parse(line));
    if (event == Event::TooLong)
      throw Error("a message is past the limit of {}", formatExactSize(remote::longestLine));
  } catch (const std::exception& wrong) {
    why = fmt::format("{} sent what Packscope cannot use: {}", host_.name,
                      printable(std::string(wrong.what()).substr(0, 300)));
  }
  const PipedProcess::Ending ending = ssh_.finish(Seconds(event == Event::Closed ? 1 : 0));
  if (why.empty()) {
    why = fmt::format("the connection to {} was lost{}", host_.name,
                      event == Event::Silent ? fmt::format(": it was silent for {:g} s", silence_.count())
                                             : lastWordsOf(ending));
  }
  const std::lock_guard lock(mutex_);
  whyLost_ = why;
  changed_.notify_all();
}

void Connection::take(Json message) {
  const std::lock_guard lock(mutex_);
  const auto found = calls_.find(countAt(message, "id"));
  if (found == calls_.end() || found->second->last) return;  // It was cancelled.
  Call& call = *found->second;
  if (!message.contains("news")) {
    call.last = std::move(message);
    changed_.notify_all();
  } else if (call.onNews) {
    call.onNews(message["news"]);
  }
}

bool Connection::isLost() const {
  const std::lock_guard lock(mutex_);
  return !whyLost_.empty();
}

Json Connection::ask(Json request, const std::stop_token& stop,
                     const std::function<void(const Json&)>& onNews) {
  Call call{onNews};
  std::unique_lock lock(mutex_);
  const uint64_t id = ++lastId_;
  request["id"] = id;
  tell(request);
  calls_[id] = &call;
  changed_.wait(lock, stop, [&] { return call.last || !whyLost_.empty(); });
  calls_.erase(id);
  if (!call.last) {
    tell({{"cancel", id}});
    throw Error("{}", whyLost_.empty() ? "stopped before " + host_.name + " answered" : whyLost_);
  }
  Json& last = *call.last;
  if (!last.contains("error")) return std::move(last["answer"]);
  const std::string failure =
      fmt::format("on {}: {}", host_.name, printable(textAt(last, "error").substr(0, 2000)));
  if (last.contains("usage")) throw UsageError("{}", failure);
  throw Error("{}", failure);
}

}  // namespace packscope

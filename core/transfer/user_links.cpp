#include "core/transfer/user_links.h"

#include "core/base/json_fields.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/os/host.h"
#include "core/os/json_file.h"
#include "core/os/lock.h"
#include "core/os/output_files.h"

namespace packscope {

static void listFields(JsonFields& fields, Link& link) {
  fields("name", link.name);
  fields("bytes_per_s", link.bytesPerSecond);
  fields.check(link.bytesPerSecond > 0, "the bandwidth of {} is zero", link.name);
  fields("latency_s", link.latencySeconds);
  fields("message_s", link.messageSeconds);
  if (fields.has("basis", true)) fields("basis", link.basis);
  fields.optional("burst_bytes", link.burstBytes);
  fields.optional("core_s_per_byte", link.coreSecondsPerByte);
}

namespace {

constexpr int linksFormat = 1;
constexpr uint64_t largestLinksFile = MiB;

std::filesystem::path linksPath() { return configFolder() / "links.json"; }

auto isNamed(std::string_view name) {
  return [wanted = lowercase(validUtf8(trimmed(name)))](const Link& link) {
    return lowercase(link.name) == wanted;
  };
}

std::vector<Link> readLinks() {
  std::vector<Link> links;
  std::error_code ignored;
  if (!std::filesystem::exists(linksPath(), ignored)) return links;
  readVersionedJson(linksPath(), largestLinksFile, linksFormat, [&](const Json& json) {
    for (const Json& listed : arrayAt(json, "links")) {
      Link& link = links.emplace_back(
          readFields(listed, Link{.name = {}, .title = {}, .source = "your own", .isUsers = true}));
      link.title = link.name;
    }
  });
  return links;
}

void editLinks(const std::function<void(std::vector<Link>&)>& edit) {
  createFolder(configFolder());
  const WriteLock lock(linksPath(), Seconds(60));
  if (lock.isRefused())
    throw Error("another Packscope holds {}; try again once it has ended", linksPath().string());
  std::vector<Link> links = readLinks();
  edit(links);
  Json list = Json::array();
  for (const Link& link : links) list.push_back(writeFields(link));
  const std::string text = toText({{"format", linksFormat}, {"links", list}}, 2) + '\n';
  checkCanBeOpened(text, largestLinksFile, "the list of links");
  writeFileAtomically(linksPath(), text);
}

}  // namespace

std::vector<Link> allLinks() {
  std::vector<Link> links = readLinks();
  links.insert(links.begin(), linkPresets().begin(), linkPresets().end());
  return links;
}

Link findAnyLink(std::string_view name) {
  return std::ranges::any_of(linkPresets(), isNamed(name)) ? findLink(linkPresets(), name)
                                                           : findLink(allLinks(), name);
}

void saveLink(Link link) {
  link.name = validUtf8(trimmed(link.name));
  if (link.name.empty()) throw UsageError("a link needs a name");
  if (std::ranges::any_of(linkPresets(), isNamed(link.name)) || isNamed("custom")(link)) {
    throw UsageError("the name '{}' is taken by a preset", link.name);
  }
  editLinks([&](std::vector<Link>& links) {
    std::erase_if(links, isNamed(link.name));
    links.push_back(std::move(link));
  });
}

void removeLink(std::string_view name) {
  editLinks([&](std::vector<Link>& links) {
    if (std::erase_if(links, isNamed(name)) == 0) throw UsageError("you have no link named '{}'", name);
  });
}

}  // namespace packscope

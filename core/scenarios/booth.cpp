#include "core/scenarios/booth.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/datasets/inputs.h"
#include "core/os/json_file.h"
#include "core/transfer/route.h"
#include "core/transfer/user_links.h"

namespace packscope {
namespace {

constexpr size_t mostScenes = 100;
constexpr size_t mostDialStops = 12;

// People type this file, so letter case does not count, and a key that would be ignored is a mistake.
Json withKnownKeys(const Json& object, const std::vector<std::string>& known) {
  if (!object.is_object()) throw Error("it must be an object, in {{ }}");
  Json clean = Json::object();
  for (const auto& [key, value] : object.items()) {
    const std::string name = lowercase(trimmed(key));
    if (std::ranges::count(known, name) == 0)
      throw Error("there is no key '{}'; did you mean '{}'?", key.substr(0, 40),
                  nearestWord(name.substr(0, 40), known));
    if (clean.contains(name)) throw Error("'{}' is given twice", name);
    clean[name] = value;
  }
  return clean;
}

std::string lineAt(const Json& object, const char* key, const std::string& otherwise = {}) {
  constexpr size_t longest = 100;  // More would not be legible on the stage.
  if (!object.contains(key)) return otherwise;
  const std::string text = textAt(object, key);
  if (text.size() > longest) throw Error("'{}' is longer than {} bytes", key, longest);
  return std::string(trimmed(text));
}

Scene sceneFrom(const Json& given, const std::filesystem::path& folder) {
  const Json json = withKnownKeys(given, {"show", "link", "threads", "work", "say"});
  if (!json.contains("show")) throw Error("it needs 'show'");
  const uint64_t threads = json.contains("threads") ? countAt(json, "threads") : 1;
  if (threads < 1 || threads > mostThreads) throw Error("threads must be from 1 to {}", mostThreads);
  return {locateSceneSource(textAt(json, "show"), folder), findAnyLink(lineAt(json, "link", "1gbe")),
          lineAt(json, "say"), static_cast<unsigned>(threads),
          parseTreatment(lineAt(json, "work", "pop-art"))};
}

}  // namespace

std::span<const BundledPhoto> bundledPhotos() {
  static constexpr std::array photos{BundledPhoto{"Coffee", ":/photos/coffee.png", "Rachel Michetti"},
                                     BundledPhoto{"Cat", ":/photos/chelsea.png", "Stefan van der Walt"},
                                     BundledPhoto{"Rocket", ":/photos/rocket.jpg", "SpaceX"},
                                     BundledPhoto{"Deep field", ":/photos/hubble_deep_field.jpg", "NASA"}};
  return photos;
}

std::vector<Link> Booth::dial() const {
  std::vector<Link> links;
  for (const char* name : {"100mbe", "wifi5", "wan", "1gbe", "10gbe", "25gbe", "100gbe", "ib-hdr", "ib-ndr"})
    links.push_back(findLink(linkPresets(), name));
  for (const Scene& scene : scenes) {
    if (std::ranges::count(links, scene.link.name, &Link::name) == 0) links.push_back(scene.link);
  }
  std::ranges::stable_sort(links, {}, &Link::bytesPerSecond);
  return links;
}

Booth usualBooth() {
  const auto link = [](const char* name) { return findLink(linkPresets(), name); };
  const auto photo = [](size_t index) { return bundledPhotos()[index].resource; };
  const std::filesystem::path cnn = bundledPath("cnn-training");

  return {
      "Packscope",
      {},
      {{photo(0), link("100mbe"), "The GPU is in another machine. Is it worth compressing on the way?"},
       {cnn, link("100mbe"), "PyTorch learns to tell shirts from shoes, over a slow link"},
       {bundledPath("novels"), link("wifi5"), "Three novels by Jane Austen, for a language model to read"},
       {photo(2), link("wifi5"), "A laptop on Wi-Fi borrows a GPU"},
       {bundledPath("wind-field"), link("1gbe"), "Four years of the world's wind, on an office network"},
       {cnn, link("100gbe"), "Training data in bulk, in a data centre. Can one thread keep up?", 1,
        Treatment::Bulk},
       {cnn, link("100gbe"), "The same link, with sixteen threads at each end", 16, Treatment::Bulk},
       {bundledPath("photo-denoising"), link("wifi5"), "Photographs on their way through a neural network"},
       {bundledPath("lm-serving"), link("wan"),
        "A language model in another city: each wait costs a 30 ms round trip"},
       {bundledPath("embedding-training"), link("1gbe"), "Gradients that are mostly zero, from JAX"},
       {photo(3), link("ib-ndr"), "And inside a supercomputer?"},
       {photo(1), link("1gbe"), "Your turn: click or press a key, or drop a picture of your own here"}}};
}

Booth readBooth(const std::filesystem::path& path) {
  Booth booth = usualBooth();
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  readVersionedJson(path, MiB, 1, [&](const Json& given) {
    const Json json = withKnownKeys(given, {"format", "title", "logo", "scenes"});
    booth.title = lineAt(json, "title", booth.title);
    if (json.contains("logo")) booth.logo = folder / textAt(json, "logo");
    if (!json.contains("scenes")) return;
    const Json& scenes = arrayAt(json, "scenes");
    if (scenes.empty() || scenes.size() > mostScenes)
      throw Error("it must have from 1 to {} scenes", mostScenes);
    booth.scenes.clear();
    for (const Json& scene : scenes) try {
        booth.scenes.push_back(sceneFrom(scene, folder));
      } catch (const Error& failure) {
        throw Error("scene {}: {}", booth.scenes.size() + 1, failure.what());
      }
    if (booth.dial().size() > mostDialStops)
      throw Error("with its links the dial would have more than {} stops", mostDialStops);
  });
  return booth;
}

std::filesystem::path locateSceneSource(const std::string& name, const std::filesystem::path& folder) {
  std::error_code ignored;
  if (!name.empty() && std::filesystem::exists(folder / name, ignored)) return locateInput(folder / name);
  const std::string plain = lowercase(trimmed(name));
  std::vector<std::string> names = bundledDatasets();
  if (std::ranges::count(names, plain) > 0) return bundledPath(plain);
  for (const BundledPhoto& photo : bundledPhotos()) {
    if (names.emplace_back(lowercase(photo.name)) == plain) return photo.resource;
  }
  throw Error("'{}' is not in {}, and is none of {}", name.substr(0, 200), folder.string(),
              firstFew(names, ", "));
}

Treatment parseTreatment(std::string_view name) {
  const std::string plain = lowercase(trimmed(name));
  if (plain == "pop-art") return Treatment::Usual;
  if (plain == "blur") return Treatment::Blur;
  if (plain == "grayscale") return Treatment::Grayscale;
  if (plain == "bulk") return Treatment::Bulk;
  throw UsageError("'{}' is none of pop-art, blur, grayscale, bulk", name);
}

}  // namespace packscope

#include "core/recipes/recipe.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/codecs/filter.h"
#include "core/datasets/chunk_shapes.h"
#include "core/items/element_type.h"
#include "core/os/host.h"
#include "core/recipes/recipe_file.h"
#include "core/results/cutting_chunk.h"

namespace packscope {
namespace {

// A saved run brings names of its own, which must not become code or a path.
std::string inertWord(std::string text) {
  std::ranges::replace_if(
      text,
      [](unsigned char letter) {
        return !std::isalnum(letter) &&
               std::string_view("-+:=@.").find(static_cast<char>(letter)) == std::string_view::npos;
      },
      '_');
  return text;
}

// For codecs that see a chunk as rows and planes. Sides of 1 do not count.
void describeShape(Dimensions shape, RecipeValues& values) {
  values.set("shape", shapeText(shape, ","));
  values.set("shape.text", shapeText(shape));
  values.set("rank", std::to_string(shape.size()));
  if (std::erase(shape, 1) > 0) values.set("shape.has_ones", "1");
  values.set("shape.rank", std::to_string(shape.size()));
  if (shape.size() < 2) return;
  const uint64_t columns = shape.back(), rows = shape.end()[-2];
  const auto inFours = [](uint64_t side) {
    return std::ceil(static_cast<double>(side) / 4) * 4 / static_cast<double>(side);
  };
  values.set("shape.columns", std::to_string(columns));
  values.set("shape.rows", std::to_string(rows));
  values.set("shape.planes_past_fours", std::to_string(arrayBytes(shape, 1) / rows / columns % 4));
  values.set("shape.padding_to_fours",
             std::to_string(std::lround((inFours(columns) * inFours(rows) - 1) * 100)));
}

void describeRequest(const RecipeRequest& request, RecipeValues& values) {
  const Spec& spec = request.spec;
  const auto number = [&](const std::string& name, uint64_t value) {
    if (value) values.set(name, std::to_string(value));
  };
  for (size_t i = 0; i < spec.values.size(); ++i) {
    const Parameter& parameter = spec.codec->parameters[i];
    if (spec.values[i] < parameter.min) continue;  // It is left to the library.
    values.set(parameter.name, inertWord(parameter.spell(spec.values[i])));
    values.set(parameter.name + ".number", std::to_string(spec.values[i]));
  }
  values.set("spec", request.name());
  values.set("spec.plain", request.name().substr(0, request.name().find(' ')));
  values.set("codec", inertWord(spec.codec->plainName()));
  values.set("family", spec.codec->family);
  values.set("level", std::to_string(spec.level));
  values.set("level.absolute", std::to_string(std::abs(spec.level)));
  number("other_build", spec.codec->isOtherBuild());
  number("round", spec.steps.rounds);
  number("prev", spec.steps.usesEarlier);
  number("dict", spec.steps.dictionaryBytes);
  number("stream", spec.steps.isStream);

  const size_t itemBytes = bytesOfType(request.type);
  if (itemBytes) values.set("type", request.type);
  number("itemsize", itemBytes);
  if (const std::optional<Filter> filter = findFilter(spec.steps.filter)) {
    values.set("step", std::string(filter->name.substr(0, filter->name.find_first_of("12345678"))));
    const size_t width = filter->widthFor(Shape(elementOfType(request.type)));
    number("width", width);
    number("width_divides", itemBytes % width == 0);
    number("follows_type", filter->followsType);
    number("width_is_guessed", filter->followsType && !itemBytes);
  }
  const Dimensions& shape = request.cutting.chunkShape;
  number("chunk", request.chunkBytes);
  number("whole", request.cutting.mostChunkBytes == Cutting::wholeArrays);
  number("new_pages", request.cutting.writtenAs == FileFormat::Parquet);
  number("own_pages", request.hasOwnPages);
  number("base", spec.steps.usesEarlier && !request.base.empty());
  values.set("source", inertWord(request.source));
  number("usual_chunk", usualChunkBytes);
  number("lines", request.cutting.linesPerMessage);
  if (!shape.empty()) {
    describeShape(shape, values);
    number("shape_bytes", arrayBytes(shape, itemBytes));
  }
  if (const ErrorBound& bound = request.bound) {
    values.set("error", printable(bound.text()));
    number("error.rules", bound.rules.size());
    values.set("error.word", shellWord(bound.text()));
    values.set("error.literal", toText(bound.text()));
    values.set(bound.isPercent ? "percent" : "absolute", fmt::format("{}", bound.amount));
  }
}

// So that a recipe finds this installation's parts, though no search path has them.
RecipeValues describeInstallation() {
  RecipeValues folders, values;
  folders.read(dataFolder() / "folders.recipes", "");
  for (const std::string name : {"programs", "python", "include", "library"}) {
    const std::string folder = runningProgram().parent_path().parent_path() / folders[name];
    values.set(name + ".word", shellWord(folder));
    values.set(name + ".literal", toText(folder));
  }
  return values;
}

RecipeValues readRecipes(const RecipeRequest& request, const RecipeTarget& target) {
  static const RecipeValues installation = describeInstallation();
  RecipeValues values = installation;
  describeRequest(request, values);
  values.set("title", std::string(target.title));
  const std::filesystem::path folder = dataFolder() / "recipes";
  const CodecInfo& codec = *request.spec.codec;
  const auto own = codec.isPlugin && !codec.module.empty()
                       ? std::filesystem::path(codec.module).replace_extension(".recipes")
                       : folder / "adapters" / (values["codec"] + ".recipes");
  values.read(folder / "targets/common.recipes", target.name);
  if (std::error_code ignored; std::filesystem::exists(own, ignored)) values.read(own, target.name);
  // The rest only builds on a codec's call, and must not make one up.
  if (values["call"].empty()) return values;
  values.read(folder / "filters/steps.recipes", target.name);
  values.read(folder / "targets" / fmt::format("{}.recipes", target.name == "netcdf" ? "h5py" : target.name),
              target.name);
  return values;
}

std::string spellSpec(const Spec& spec) {
  std::string text = (spec.steps.isEmpty() ? "" : spec.steps.text() + '+') + spec.codec->specAt(spec.level);
  for (size_t i = 0; i < spec.values.size(); ++i) {
    const Parameter& parameter = spec.codec->parameters[i];
    if (spec.values[i] != parameter.byDefault)
      text += fmt::format(":{}={}", parameter.name, parameter.spell(spec.values[i]));
  }
  return text;
}

// A recipe does only what its files say that it takes, so a new parameter or step is never passed over in
// silence. Takes the rest out of the request, and returns a sentence for each.
std::vector<std::string> dropWhatIsNotTaken(RecipeRequest& request, const RecipeValues& values) {
  std::vector<std::string> taken, sentences;
  for (const std::string& line : values.all("takes"))
    std::ranges::copy(split(line, ' '), std::back_inserter(taken));
  const auto drop = [&](const std::string& name, auto& part, const auto& without, const std::string& what) {
    if (part == without || std::ranges::count(taken, name)) return;
    const std::string& own = values["lacks." + name];
    sentences.push_back(own.empty() ? fmt::format("{} {}.", values["lacks"], what) : own);
    part = without;
  };
  Spec& spec = request.spec;
  for (size_t i = 0; i < spec.values.size(); ++i) {
    const Parameter& parameter = spec.codec->parameters[i];
    const std::string name = inertWord(parameter.name);
    drop(parameter.name, spec.values[i], parameter.byDefault, name + '=' + values[parameter.name]);
  }
  Steps& steps = spec.steps;
  drop("round", steps.rounds, false, "round+");
  drop("narrow", steps.narrows, false, "narrow+");
  drop("prev", steps.usesEarlier, false, "prev+");
  const std::string& otherFilter = values["nearest_step"];
  drop("step", steps.filter, steps.filter.empty() || steps.filter == otherFilter ? "" : otherFilter,
       steps.filter + '+');
  drop("dict", steps.dictionaryBytes, 0U, "dict+");
  drop("stream", steps.isStream, false, "stream+");
  drop("chunk", request.chunkBytes, 0U, "--chunk SIZE");
  drop("shape", request.cutting.chunkShape, Dimensions(), "--chunk SHAPE");
  drop("lines", request.cutting.linesPerMessage, 0U, "--records");
  if (!request.chunkBytes && request.cutting.chunkShape.empty())
    drop("written_as", request.cutting.writtenAs, FileFormat::None, "format's chunks");
  if (!steps.rounds) drop("error", request.bound, ErrorBound(), "--error");
  return sentences;
}

// What it costs that `applied` does without steps of `asked`. Empty if it has them all.
std::string costOfLostSteps(const RecipeRequest& asked, const RecipeRequest& applied,
                            const RecipeValues& values) {
  const Steps &wanted = asked.spec.steps, &kept = applied.spec.steps;
  std::vector<std::string> lost;
  if (asked.bound && !applied.bound) lost.emplace_back("the error bound");
  if (wanted.narrows && !kept.narrows) lost.emplace_back("narrow+");
  if (wanted.usesEarlier && !kept.usesEarlier) lost.emplace_back("prev+");
  if (!wanted.filter.empty() && kept.filter.empty()) lost.push_back(wanted.filter + '+');
  if (wanted.dictionaryBytes && !kept.dictionaryBytes) lost.emplace_back("dict+");
  if (wanted.isStream && !kept.isStream) lost.emplace_back("stream+");
  return lost.empty() ? "" : replaced(values["lost_steps"], {{"STEPS", firstFew(lost, " and ")}});
}

// The first of `candidates` that is installed, with the steps and the bound of the request.
void replaceCodec(RecipeRequest& request, const std::string& candidates, const Catalog& catalog) {
  const std::vector<std::string> texts = split(candidates, ',');
  for (const std::string& text : texts) {
    try {
      const std::vector<Spec> specs = parseSpecs(text, catalog);
      if (specs.empty()) break;
      Steps steps = request.spec.steps;
      if (steps.filter.empty()) steps.filter = specs[0].steps.filter;
      request.spec = specs[0];
      request.spec.steps = steps;
      request.spec.steps.rounds |= request.bound && !request.spec.takesBound();
      return;
    } catch (const UsageError& error) {
      if (&text == &texts.back())
        throw Error("the nearest to {} is {}, but {}", request.name(), text, error.what());
    }
  }
  throw Error("the recipes of {} name no nearest codec", request.name());
}

bool isExact(RecipeRequest request, const RecipeValues& values) {
  return !values["call"].empty() && values["differs"].empty() && dropWhatIsNotTaken(request, values).empty();
}

std::string asComment(const std::vector<std::string>& paragraphs, const std::string& mark) {
  constexpr size_t columns = 100;
  std::string comment;
  for (const std::string& paragraph : paragraphs) {
    if (paragraph.empty()) continue;
    const bool isCommand = paragraph.starts_with("To restore: ") || paragraph.starts_with("Run: cc ");
    std::string line = mark;
    for (const std::string& word : split(printable(replaced(paragraph, {{"\n", " "}})), ' ')) {
      if (!isCommand && line.size() + word.size() >= columns)
        comment += std::exchange(line, mark + "  ") + '\n';
      line += ' ' + word;
    }
    comment += line + '\n';
  }
  return comment;
}

}  // namespace

std::span<const RecipeTarget> recipeTargets() {
  static constexpr std::array<RecipeTarget, 7> all{{{"shell", "Shell"},
                                                    {"c", "C"},
                                                    {"python", "Python"},
                                                    {"h5py", "h5py", FileFormat::Hdf5},
                                                    {"netcdf", "netCDF", FileFormat::NetCdf},
                                                    {"zarr", "Zarr", FileFormat::Zarr},
                                                    {"parquet", "Parquet", FileFormat::Parquet}}};
  return all;
}

std::vector<std::string> recipeTargetNames() {
  std::vector<std::string> names;
  for (const RecipeTarget& target : recipeTargets()) names.emplace_back(target.name);
  return names;
}

RecipeTarget parseRecipeTarget(std::string_view text) {
  const std::string name = lowercase(text) == "hdf5" ? "h5py" : lowercase(text);
  for (const RecipeTarget& target : recipeTargets()) {
    if (target.name == name) return target;
  }
  throw UsageError("unknown target '{}'; there are {}", text, firstFew(recipeTargetNames(), ", "));
}

void RecipeRequest::setCutting(const Cutting& given) {
  cutting = given;
  if (cutting.mostChunkBytes && cutting.mostChunkBytes != Cutting::wholeArrays)
    chunkBytes = std::exchange(cutting.mostChunkBytes, 0);
}

std::string RecipeRequest::name() const {
  return inertWord(spellSpec(spec)) + (bound ? " ±" + bound.text() : "");
}

RecipeRequest recipeRequestOf(const std::vector<RowKey>& keys) {
  std::map<std::string, uint64_t> bytesByType{{"", 0}};
  for (const RowKey& key : keys) {
    for (const DatasetItem& item : key.dataset->items) bytesByType[item.type] += item.measuredBytes;
  }
  const auto most = std::ranges::max_element(bytesByType, {}, [](const auto& entry) { return entry.second; });
  const RowKey& key = keys.front();
  const Dataset& dataset = *key.dataset;
  const uint64_t chunkBytes = std::ranges::any_of(keys, chunkBytesThatCut) ? key.chunkBytes : 0;
  RecipeRequest request{key.spec, most->first, chunkBytes, {}, key.bound};
  request.setCutting(dataset.cutting);
  Cutting& cutting = request.cutting;
  if (cutting.isWhole() && !chunkBytes) cutting.mostChunkBytes = Cutting::wholeArrays;
  if (dataset.base) request.base = dataset.base->name;
  if (dataset.rewriting) request.source = dataset.rewriting->source;
  request.hasOwnPages = cutting.writtenAs != FileFormat::Parquet && !cutting.rewritesPages &&
                        std::ranges::any_of(dataset.items, [](const Item& item) {
                          return item.storedAs.find(" pages of ") != std::string::npos;
                        });
  return request;
}

Recipe makeRecipe(const RecipeRequest& request, const RecipeTarget& target, const Catalog& catalog) {
  constexpr int mostAttempts = 12;
  Recipe recipe;
  recipe.applied = request;
  for (int attempt = 0; attempt < mostAttempts; ++attempt) {
    const RecipeValues values = readRecipes(recipe.applied, target);
    if (values["call"].empty()) {
      recipe.differences.push_back(values["because"]);
      replaceCodec(recipe.applied, values["nearest"], catalog);
      continue;
    }
    const std::vector<std::string> dropped = dropWhatIsNotTaken(recipe.applied, values);
    std::ranges::copy(dropped, std::back_inserter(recipe.differences));
    if (!dropped.empty()) continue;

    std::ranges::copy(values.all("differs"), std::back_inserter(recipe.differences));
    if (const std::string cost = costOfLostSteps(request, recipe.applied, values); !cost.empty())
      recipe.differences.insert(recipe.differences.begin(), cost);
    recipe.headline = recipe.isExact() ? values["heading"] : values["differing_heading"];
    if (recipe.applied.name() != request.name())
      recipe.headline = replaced(values["nearest_heading"], {{"ASKED", request.name()}});
    std::vector<std::string> comment{recipe.headline};
    std::ranges::copy(recipe.differences, std::back_inserter(comment));
    comment.push_back(values["usage"]);
    std::ranges::copy(values.all("note"), std::back_inserter(comment));
    recipe.code = asComment(comment, values["comment"]) + values["code"] + '\n';
    recipe.needs = values["needs"];
    recipe.applied.spec.text = spellSpec(recipe.applied.spec);
    return recipe;
  }
  throw Error("the recipes of {} for {} name each other as the nearest", request.name(), target.name);
}

bool canApply(const RecipeRequest& request, const RecipeTarget& target) {
  return isExact(request, readRecipes(request, target));
}

RecipeTarget bestTargetFor(const RecipeRequest& request) {
  const auto hasCodec = [&](const RecipeTarget& target) {
    return !readRecipes(request, target)["call"].empty();
  };
  for (const RecipeTarget& target : recipeTargets()) {
    if (canApply(request, target)) return target;
  }
  const RecipeTarget usual = parseRecipeTarget("c");
  const auto other = std::ranges::find_if(recipeTargets(), hasCodec);
  return hasCodec(usual) || other == recipeTargets().end() ? usual : *other;
}

bool canAdvise(const RecipeRequest& request, const RecipeTarget& target) {
  const RecipeValues values = readRecipes(request, target);
  return isExact(request, values) && values["unsure"].empty();
}

bool isOftenMissing(const Spec& spec, const RecipeTarget& target) {
  return !readRecipes({spec}, target)["often_missing"].empty();
}

ChunkFraming chunkFramingOf(const RecipeRequest& request, const RecipeTarget& target) {
  const RecipeValues values = readRecipes(request, target);
  return {parseNumber<uint64_t>(values["overhead"]).value_or(0), !values["stores_raw"].empty()};
}

}  // namespace packscope

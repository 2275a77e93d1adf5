#pragma once

#include <QObject>
#include <map>

#include "core/codecs/spec.h"
#include "core/datasets/data_kinds.h"
#include "core/worker/other_builds.h"

namespace packscope {

struct CodecChoice {
  bool ticked = false;
  std::vector<int> levels{};
  std::map<std::string, std::string> parameters{};  // A value or a range, as typed.
  std::vector<std::string> also{};                  // Whole specs of this codec, such as "shuffle+zstd:1".
};

// Among the variants, it stands for the steps that suit the data.
constexpr std::string_view suitedVariants = "suited";

// Which codecs are ticked, at which levels and with which parameters. They follow the data until the user
// ticks one, other than a plug-in.
class CodecSelection : public QObject {
  Q_OBJECT

 public:
  // This machine's.
  const Catalog& catalog() const { return catalog_; }
  void setCatalog(Catalog catalog);
  // The other machines', by host.
  const std::map<std::string, Catalog>& otherCatalogs() const { return others_; }
  void setOtherCatalogs(std::map<std::string, Catalog> others);
  const Catalog& catalogFor(const Dataset& dataset) const;
  // What can be ticked: this machine's codecs, and those that only another has.
  const Catalog& offered() const { return offered_; }

  CodecChoice choice(const CodecInfo& codec) const;
  // What the user has chosen, which is only plug-ins while the rest follow the data.
  std::map<std::string, CodecChoice> choices() const;
  // Leaves out what is not offered or allowed, until a machine that has it answers.
  void restore(std::map<std::string, CodecChoice> choices, std::vector<std::string> variants);
  // Exactly these, and no variants.
  void select(const std::vector<Spec>& specs);
  // These too. Where the codecs follow the data, they stay until it is other data.
  void tickBesides(const std::vector<Spec>& specs);
  void setChoice(const CodecInfo& codec, CodecChoice choice);
  void setTicked(const std::vector<CodecPtr>& codecs, bool ticked);

  // Each is some steps, and is added to every ticked codec that they suit, beside the plain one.
  const std::vector<std::string>& variants() const { return variants_; }
  std::vector<Steps> stepsOfVariants() const;
  void setVariants(std::vector<std::string> variants);
  void addVariants(const std::vector<Steps>& more);
  // As their namesakes with the system's libraries are.
  void tickTwinsIn(const Build& build);

  // Each codec that takes an error bound, at a level that does, beside the levels that are ticked.
  void tickThoseThatTakeBounds();

  // While there are no datasets, such as while the next is read, all stays as it is.
  void setData(const std::vector<DatasetPtr>& datasets, uint64_t chunkBytes, bool hasBounds);
  bool followsData() const { return followsData_; }
  const DataKinds& dataKinds() const { return data_.kinds; }
  // What would be ticked if there were a bound.
  std::vector<Spec> specsWithinBounds() const;

  void applyPreset(const std::string& name);

  // The preset that the selection equals, or nothing.
  std::string preset() const;

  // What is ticked, without the memcpy that runs always have.
  const std::vector<Spec>& specs() const { return specs_; }
  std::vector<Spec> specsWithCopy() const;

  // Throws a UsageError if a value is not allowed or the sweep is too large.
  std::vector<Spec> expand(const CodecInfo& codec, const CodecChoice& choice) const;

 signals:
  void catalogChanged();
  void changed();

 private:
  bool fits(const CodecInfo& codec, const CodecChoice& choice) const;
  bool isOwnChoice(const std::string& codec) const;
  std::vector<Spec> suited(bool withinBounds) const;
  void add(const std::vector<Spec>& specs);
  void offer();
  void update();

  struct Data {
    DataKinds kinds;
    std::set<std::string> sites;
    bool hasBounds = false;
    bool operator==(const Data&) const = default;
  } data_;
  bool followsData_ = false;
  std::vector<Spec> besides_;
  std::set<std::string> datasetNames_;

  Catalog catalog_;
  std::map<std::string, Catalog> others_;
  Catalog offered_;
  std::map<std::string, CodecChoice> choices_;
  std::map<std::string, CodecChoice> leftOut_;
  std::vector<std::string> variants_;
  std::vector<Spec> specs_;
};

// The order in which the window lists codecs: by family, and the best known first.
std::vector<CodecPtr> inListOrder(std::vector<CodecPtr> codecs);

}  // namespace packscope

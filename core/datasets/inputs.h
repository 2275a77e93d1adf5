#pragma once

#include <filesystem>
#include <set>
#include <vector>

// An input is a path, "-" for standard input or, if nothing has that path, the name of a bundled dataset or a
// downloaded corpus.
namespace packscope {

struct BundledDataset {
  std::string name;
  std::string title;
  std::string description;
  bool isExample = false;  // A new window lists it. There is one of each kind of data.
};
const std::vector<BundledDataset>& allBundled();             // The examples first.
const BundledDataset* findBundled(const std::string& name);  // Or null.
std::vector<std::string> bundledDatasets();                  // Their names.
constexpr const char* firstExample = "novels";               // What a new window opens on.
std::filesystem::path bundledPath(const std::string& name);

// The path to read, spelt as the user did. Throws an Error for a corpus that is not downloaded.
std::filesystem::path pathOfInput(const std::string& input);

// A bundled dataset's name, which holds wherever Packscope is installed, or else the path.
std::string inputFor(const std::filesystem::path& source);

// Where `input` lies: the same for every way to spell it.
std::filesystem::path locateInput(const std::string& input);

// The input's last part in UTF-8, with as many of its folders as it takes to differ from the names `taken`.
std::string nameInput(const std::string& input, const std::set<std::string>& taken = {});

struct NamedInput {
  std::string input;
  std::string name;
};
// Each once, however it is spelt, and no two with one name.
std::vector<NamedInput> nameInputs(const std::vector<std::string>& inputs);

}  // namespace packscope

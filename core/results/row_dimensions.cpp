#include "core/results/row_dimensions.h"

#include <cmath>

#include "core/base/text.h"
#include "core/base/units.h"

namespace packscope {
namespace {

template <auto member>
std::partial_ordering compareBy(const RowKey& one, const RowKey& other) {
  return one.*member <=> other.*member;
}

using KeyOfRow = const RowKey&;

const RowDimension allDimensions[]{
    {"chunk_bytes", "Chunk", "The chunk size, or 0 for whole messages", RowDimension::Named::WhereItVaries,
     compareBy<&RowKey::chunkBytes>,
     [](JsonFields& fields, RowKey& key) { fields("chunk_bytes", key.chunkBytes); },
     [](KeyOfRow key) { return Cell(key.chunkBytes); },
     [](KeyOfRow key) { return chunkText(key.chunkBytes); },
     [](KeyOfRow key) { return chunkText(key.chunkBytes); },
     [](KeyOfRow key) { return key.chunkBytes ? static_cast<double>(key.chunkBytes) : HUGE_VAL; }},
    {"contexts", "Threads", "The value of `--threads`: how many copies of the codec ran at once",
     RowDimension::Named::WhereItIsSet, compareBy<&RowKey::contexts>,
     [](JsonFields& fields, RowKey& key) {
       fields.optional("contexts", key.contexts);
       fields.check(key.contexts <= mostThreads, "a row cannot have {} contexts", key.contexts);
     },
     [](KeyOfRow key) { return key.contexts ? Cell(key.contexts) : Cell(); },
     [](KeyOfRow key) { return std::to_string(key.contextCount()); },
     [](KeyOfRow key) { return counted(key.contexts, "thread", "threads"); },
     [](KeyOfRow key) -> double { return key.contextCount(); }},
    {"error_bound", "Error bound",
     "The bound as it was given, such as `0.1%`. It is empty in a lossless row.",
     RowDimension::Named::WithTheSpec, compareBy<&RowKey::bound>,
     [](JsonFields& fields, RowKey& key) {
       if (fields.has("error_bound", key.isLossy()))
         fields.asText("error_bound", key.bound, ErrorBound::parse);
     },
     [](KeyOfRow key) { return Cell(key.bound.text()); }, [](KeyOfRow key) { return key.bound.text(); },
     [](KeyOfRow key) { return "±" + key.bound.text(); }, [](KeyOfRow key) { return key.bound.amount; }},
};

}  // namespace

std::span<const RowDimension> rowDimensions() { return allDimensions; }

const RowDimension& rowDimension(std::string_view column) {
  return *std::ranges::find(allDimensions, column, &RowDimension::column);
}

}  // namespace packscope

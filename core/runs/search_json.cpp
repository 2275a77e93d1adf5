#include "core/runs/search_json.h"

#include "core/request/request_options.h"
#include "core/request/route_options.h"

namespace packscope {

static void listFields(JsonFields& fields, Findings::Confirmed& confirmed) {
  fields("name", confirmed.name);
  fields("bytes", confirmed.bytes);
  fields("correction", confirmed.correction);
  fields("of_all", confirmed.isOfAll);
  fields.check(confirmed.bytes > 0 && confirmed.correction > 1e-6 && confirmed.correction < 1e6,
               "a confirmed size is out of range");
}

void listFields(JsonFields& fields, AdviceRequest& asked) {
  fields.as(
      "question", asked.question,
      [](Question question) {
        question.route.link.isUsers = false;  // Then it goes by its figures, and needs no other file.
        return questionOptions().toJson(question);
      },
      [](const Json& json) {
        const Question question = questionOptions().fromJson(json);
        question.check();
        return question;
      });
  listLinkName(fields, asked.question.route.link);
  fields.eachAs("error", asked.bounds, std::mem_fn(&ErrorBound::text), ErrorBound::parse);
}

void listSearch(JsonFields& fields, SearchRecord& search, const SearchParts& parts) {
  const auto listSeconds = [](JsonFields& within, const char* key, Seconds& time) {
    within.as(
        key, time, [](Seconds one) { return one.count(); }, [](double seconds) { return Seconds(seconds); });
  };
  SearchRequest& request = search.request;
  AdviceRequest asked{request.question, request.bounds};
  listFields(fields, asked);
  if (fields.isReading()) std::tie(request.question, request.bounds) = std::tie(asked.question, asked.bounds);
  listSeconds(fields, "budget_s", request.budget);

  Findings& found = search.findings;
  fields("raw_chunk_bytes", found.rawChunkBytes);
  fields("screened", found.screened);
  fields.optional("unreached", found.unreached);
  fields.optional("confirmed", found.confirmed);
  if (auto& decoding = found.storedDecoding; fields.has("stored_decoding", decoding.has_value())) {
    if (fields.isReading()) decoding = Findings::StoredDecoding{0};
    JsonFields within = fields.within("stored_decoding");
    within("s_per_byte", decoding->secondsPerByte);
    if (within.has("spec", decoding->like.has_value()))
      parts.listSpec(within, fields.isReading() ? decoding->like.emplace() : *decoding->like);
  }
  if (auto& untried = found.untried; fields.has("untried", untried.has_value())) {
    if (fields.isReading()) untried = Findings::Untried{};
    JsonFields within = fields.within("untried");
    parts.listSpec(within, untried->spec);
    within("gain", untried->gain);
    listSeconds(within, "budget_s", untried->budget);
  }
  parts.listRows(fields, "failed", found.failed);
  parts.listRows(fields, "finalists", found.rows);
}

std::vector<CodecPtr> codecsIn(const Findings& findings) {
  std::vector<CodecPtr> codecs = codecsOf(findings.rows);
  for (const Row& row : findings.failed) codecs.push_back(row.spec.codec);
  if (const auto& decoding = findings.storedDecoding; decoding && decoding->like)
    codecs.push_back(decoding->like->codec);
  if (findings.untried) codecs.push_back(findings.untried->spec.codec);
  return codecs;
}

}  // namespace packscope

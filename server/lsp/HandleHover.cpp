// What a hover says of a handle of a transform script.

#include "lib/Support/Markdown.h"
#include "lib/Support/Strings.h"
#include "server/lsp/Handlers.h"

namespace lens {

static std::string describeFacts(const HandleFacts &facts, const Text &text,
                                 Offset chunk) {
  auto lineOf = [&](Offset offset) { return text.lineOf(chunk + offset) + 1; };
  if (facts.isConsumed)
    return facts.consumer ? formatv("The handle is not valid here, since line "
                                    "{0} has consumed its payload.",
                                    lineOf(facts.consumer->begin))
                                .str()
                          : "The handle is not valid here, since its payload "
                            "has been consumed.";
  std::string times =
      facts.times == 1 ? "" : formatv(", over {0:N} runs", facts.times).str();
  if (facts.size == 0)
    return "The handle is empty here" + times + ".";

  std::vector<std::string> lines = {
      formatv("Its payload here ({0:N}{1}):\n", facts.size, times)};
  for (const auto &[op, detail, source] : facts.entries) {
    std::string item = "-";
    for (StringRef part : {op, detail})
      if (!part.empty())
        item += " " + markdown::code(part);
    if (source)
      item += formatv(", from line {0}", lineOf(*source));
    lines.push_back(std::move(item));
  }
  if (size_t rest = facts.size - facts.entries.size(); rest > 0)
    lines.push_back(formatv(facts.entries.empty()
                                ? "- {0:N} that are not listed here"
                                : "- and {0:N} more",
                            rest));
  return llvm::join(lines, "\n");
}

std::string describeHandle(const Query &query, Id name) {
  const Listing &listing = query.listing();
  const Name &value = listing.names[name];
  if (!query.session.options.runsTests || value.op == noId ||
      !listing.opName(value.op).starts_with("transform."))
    return "";
  for (Range chunk : ScriptRuns::findScripts(*query.snapshot)) {
    if (!chunk.contains(value.range.begin))
      continue;
    std::shared_ptr<const ScriptRun> run =
        query.scripts->get(*query.snapshot, chunk, query.deadline, query.stop);
    Offset offset = value.range.begin - chunk.begin;
    std::vector<std::string> parts;
    for (auto found = run->handles.lower_bound({offset, 0});
         found != run->handles.end() && found->first.first == offset; ++found)
      parts.push_back(describeFacts(found->second, listing.text, chunk.begin));
    if (run->isCut)
      parts.emplace_back("The script is long, so only its start was followed.");
    return markdown::paragraphs(parts);
  }
  return "";
}

} // namespace lens

#include "server/cli/OriginReport.h"
#include "server/cli/StepTable.h"

namespace lens {

static std::string describe(const Trace &trace, Maker maker) {
  std::string step = formatv("step {0}, {1}", maker.step,
                             labelOf(trace.steps[maker.step].name));
  if (maker.certainty == Certainty::Lost)
    return "Its maker is unknown. It is first seen after " + step + ".";
  return (maker.step == 0 ? "It was in the input" : "Made by " + step) +
         (maker.certainty == Certainty::Inferred ? " (inferred)." : ".");
}

void OriginReport::print(OpAt op, StringRef indent, raw_ostream &os) {
  os << indent << describe(sources.trace, findMaker(sources, op)) << '\n';
  std::optional<FileLocation> location =
      findFrontEndLocation(sources, file.listing(), op);
  if (!location)
    return;
  os << indent << "From " << location->file << ':' << location->line;
  if (std::optional<std::string> line = sourceFiles.lineAt(*location))
    os << ":  " << *line;
  os << '\n';
}

Json OriginReport::toJson(OpAt op) {
  Maker maker = findMaker(sources, op);
  Json fields = {{"maker",
                  {{"step", std::to_string(maker.step)},
                   {"pass", sources.trace.steps[maker.step].name.pass},
                   {"certainty", maker.certainty == Certainty::Lost
                                     ? "unknown"
                                     : nameOf(maker.certainty)}}},
                 {"source", nullptr}};
  if (auto location = findFrontEndLocation(sources, file.listing(), op))
    fields["source"] = {{"file", location->file},
                        {"line", location->line},
                        {"column", location->column},
                        {"text", sourceFiles.lineAt(*location)}};
  return fields;
}

} // namespace lens

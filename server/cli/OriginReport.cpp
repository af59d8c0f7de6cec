#include "server/cli/OriginReport.h"
#include "server/cli/StepTable.h"
#include <set>

namespace lens {

constexpr size_t maxLocationsShown = 3;

static std::string describe(const Trace &trace, Maker maker) {
  std::string step = formatv("step {0}, {1}", trace.numberOf(maker.step),
                             labelOf(trace.steps[maker.step].name));
  if (maker.certainty == Certainty::Lost)
    return "Its maker is unknown. It is first seen after " + step + ".";
  return (maker.step == 0 ? "It was in the input" : "Made by " + step) +
         (maker.certainty == Certainty::Inferred ? " (inferred)." : ".");
}

std::vector<FileLocation> OriginReport::locationsOf(OpAt op) {
  const FrontEndMap &map =
      maps.try_emplace(op.step, sources, file.listing(), op.step).first->second;
  std::vector<FileLocation> locations = map.locationsOf(op.op);
  std::ranges::stable_partition(locations, [&](const FileLocation &location) {
    return sourceFiles.lineAt(location).has_value();
  });
  return locations;
}

void OriginReport::print(OpAt op, StringRef indent, raw_ostream &os) {
  Maker maker = findMaker(sources, op);
  os << indent << describe(sources.trace, maker) << '\n';
  if (std::optional<InnerMaker> inner = findInnerMaker(sources, maker))
    os << formatv("{0}Inside that, by step {1}, {2} (inferred).\n", indent,
                  inner->number, labelOf(inner->name));
  std::set<std::pair<std::string, unsigned>> shown;
  for (const FileLocation &location : locationsOf(op)) {
    if (!shown.emplace(location.file, location.line).second)
      continue;
    if (shown.size() > maxLocationsShown) {
      os << indent << "and from more places.\n";
      break;
    }
    os << indent << (shown.size() == 1 ? "From " : "and ") << location.file
       << ':' << location.line;
    if (std::optional<std::string> line = sourceFiles.lineAt(location))
      os << ":  " << *line;
    os << '\n';
  }
}

Json OriginReport::toJson(OpAt op) {
  Maker maker = findMaker(sources, op);
  Json fields = {{"maker",
                  {{"step", sources.trace.numberOf(maker.step)},
                   {"pass", sources.trace.steps[maker.step].name.pass},
                   {"certainty", maker.certainty == Certainty::Lost
                                     ? "unknown"
                                     : nameOf(maker.certainty)}}},
                 {"source", nullptr}};
  if (std::optional<InnerMaker> inner = findInnerMaker(sources, maker))
    fields["maker"]["inner"] = {{"step", inner->number},
                                {"pass", inner->name.pass}};
  if (std::vector<FileLocation> all = locationsOf(op); !all.empty())
    fields["source"] = {{"file", all[0].file},
                        {"line", all[0].line},
                        {"column", all[0].column},
                        {"text", sourceFiles.lineAt(all[0])}};
  return fields;
}

} // namespace lens

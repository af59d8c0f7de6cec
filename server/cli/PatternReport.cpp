#include "server/cli/PatternReport.h"
#include "lib/Support/Strings.h"
#include "lib/Trace/RewriteVerdict.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/WithColor.h"

namespace lens {

constexpr size_t maxGroupsPerOp = 12;
constexpr size_t maxListed = 3;
constexpr size_t maxNameBytes = 100;

/// Tries with the same op name, pattern, outcome and reason.
struct PatternReport::Group {
  PatternEvent event;
  size_t count = 0;
  /// The first few, and one more if there is.
  llvm::SmallSetVector<unsigned, maxListed + 1> lines;
};

std::optional<unsigned> PatternReport::lineOf(const PatternEvent &event) const {
  return sources.sourceLineOf({step - 1, event.root});
}

Json PatternReport::toJson(const PatternEvent &event) const {
  Json entry = Json::object();
  entry["name"] = provenance.words[event.pattern];
  entry["op"] = provenance.words[event.opName];
  entry["line"] = lineOf(event);
  entry["applied"] = event.outcome == PatternOutcome::Applied;
  entry["reason"] = reasonOf(provenance, event);
  return entry;
}

void PatternReport::print(StringRef indent, raw_ostream &os) const {
  llvm::MapVector<std::tuple<Id, Id, Id, unsigned>, Group> groups;
  for (const PatternEvent &event : events) {
    Group &group = groups[{event.opName, event.pattern, event.reason,
                           llvm::to_underlying(event.outcome)}];
    group.event = event;
    ++group.count;
    if (group.lines.size() <= maxListed)
      if (std::optional<unsigned> line = lineOf(event))
        group.lines.insert(*line);
  }

  llvm::MapVector<Id, std::vector<Group>> byOp;
  for (Group &group : llvm::make_second_range(groups))
    byOp[group.event.opName].push_back(std::move(group));
  for (auto &[opName, ofOp] : byOp) {
    std::ranges::stable_sort(ofOp, {}, [](const Group &group) {
      return std::pair(group.event.outcome == PatternOutcome::Declined,
                       ~group.count);
    });
    os << indent << provenance.words[opName] << '\n';
    printGroups(ofOp, (indent + "  ").str(), os);
  }
}

/// As in ` (12 times, lines 3, 7, 9, …)`.
static std::string describePlaces(size_t count, ArrayRef<unsigned> lines) {
  std::vector<std::string> parts;
  if (count > 1)
    parts.push_back(formatv("{0:N} times", count));
  for (auto [index, line] : llvm::enumerate(lines.take_front(maxListed))) {
    StringRef noun = lines.size() == 1 ? "line " : "lines ";
    parts.push_back(formatv("{0}{1}", index == 0 ? noun : "", line));
  }
  if (lines.size() > maxListed)
    parts.emplace_back("…");
  return parts.empty() ? "" : " (" + llvm::join(parts, ", ") + ")";
}

void PatternReport::printGroups(ArrayRef<Group> groups, StringRef indent,
                                raw_ostream &os) const {
  auto printLabel = [&](bool hasApplied) {
    llvm::WithColor(os << indent,
                    hasApplied ? raw_ostream::GREEN : raw_ostream::YELLOW)
        << (hasApplied ? "applied   " : "declined  ");
  };
  auto nameOf = [&](const Group &group) {
    return abbreviate(provenance.words[group.event.pattern], maxNameBytes);
  };

  std::vector<std::string> silent;
  size_t shown = 0;
  for (const Group &group : groups) {
    bool hasApplied = group.event.outcome == PatternOutcome::Applied;
    std::string reason = reasonOf(provenance, group.event);
    // In a long list, those that gave no reason share a row.
    if (!hasApplied && reason.empty() && groups.size() > maxListed) {
      silent.push_back(nameOf(group));
    } else if (++shown <= maxGroupsPerOp) {
      llvm::replace(reason, '\n', ' ');
      printLabel(hasApplied);
      os << nameOf(group);
      if (!hasApplied)
        os << ": " << (reason.empty() ? "no reason given" : reason);
      os << describePlaces(group.count, group.lines.getArrayRef()) << '\n';
    }
  }
  if (shown > maxGroupsPerOp)
    os << indent << formatv("and {0:N} more\n", shown - maxGroupsPerOp);
  if (silent.empty())
    return;
  printLabel(false);
  os << llvm::join(ArrayRef(silent).take_front(maxListed), ", ");
  if (silent.size() > maxListed)
    os << formatv(" and {0:N} more", silent.size() - maxListed);
  os << ": no reason given\n";
}

} // namespace lens

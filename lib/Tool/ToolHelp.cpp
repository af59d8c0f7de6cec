#include "lib/Tool/ToolHelp.h"

namespace lens {

static size_t indentationOf(StringRef line) {
  return line.size() - line.ltrim().size();
}

/// Reads `  --name=<type>  - summary`, or `  =choice  - summary`.
static OptionTopic readEntry(StringRef line) {
  auto [head, summary] = line.split(" - ");
  auto [name, type] = head.trim().ltrim("-=").split('=');
  OptionTopic entry;
  entry.name = name;
  entry.summary = summary.trim();
  entry.type = type.empty() ? "bool" : type.trim("<>");
  return entry;
}

/// Takes the lines of one list off the front. Summaries may have several lines.
static void readPasses(ArrayRef<StringRef> &lines, size_t headingIndentation,
                       bool arePipelines, std::vector<PassTopic> &passes) {
  size_t passIndentation = headingIndentation + 2;
  for (bool hasPass = false; !lines.empty(); lines = lines.drop_front()) {
    StringRef line = lines.front();
    StringRef content = line.ltrim();
    size_t indentation = indentationOf(line);
    bool isFlag = content.starts_with("--");
    if (content == "Pass Pipelines:" ||
        (isFlag && indentation < passIndentation && indentation > 0))
      return;
    if (isFlag && indentation == passIndentation) {
      passes.emplace_back().isPipeline = arePipelines;
      static_cast<Topic &>(passes.back()) = readEntry(line);
      hasPass = true;
    } else if (isFlag && hasPass && indentation == passIndentation + 2) {
      passes.back().options.push_back(readEntry(line));
    } else if (content.starts_with('=') && hasPass &&
               !passes.back().options.empty()) {
      passes.back().options.back().choices.push_back(readEntry(line));
    }
  }
}

ToolHelp readToolHelp(StringRef help) {
  ToolHelp result;
  SmallVector<StringRef> all;
  help.split(all, '\n');
  for (ArrayRef<StringRef> lines = all; !lines.empty();) {
    StringRef line = lines.consume_front();
    StringRef content = line.trim();
    if (content == "Passes:" || content == "Pass Pipelines:") {
      readPasses(lines, indentationOf(line),
                 content != "Passes:", result.passes);
    } else if (content.consume_front("Available Dialects:")) {
      for (StringRef name : llvm::split(content, ','))
        if (!name.trim().empty())
          result.dialects.push_back({name.trim()});
    } else if (content.starts_with('-')) {
      result.flags.push_back(readEntry(line).name);
    }
  }
  std::ranges::sort(result.dialects, {}, &Topic::name);
  std::ranges::sort(result.passes, {}, &Topic::name);
  for (PassTopic &pass : result.passes) {
    std::ranges::sort(pass.options, {}, &Topic::name);
    for (OptionTopic &option : pass.options)
      std::ranges::sort(option.choices, {}, &Topic::name);
  }
  return result;
}

} // namespace lens

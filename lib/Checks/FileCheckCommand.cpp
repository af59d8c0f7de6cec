#include "lib/Checks/FileCheckCommand.h"

namespace lens {

bool isFileCheck(const Command &command) {
  return command.program().rtrim("0123456789-").equals_insensitive("FileCheck");
}

static bool isSwitch(StringRef name) {
  return llvm::is_contained(
      {"allow-deprecated-dag-overlap", "allow-empty", "allow-unused-prefixes",
       "color", "enable-var-scope", "ignore-case", "match-full-lines",
       "strict-whitespace", "v", "vv"},
      name);
}

static void appendList(StringRef list, std::vector<std::string> &items) {
  for (StringRef item : llvm::split(list, ','))
    items.push_back(item.str());
}

Expected<FileCheckCommand> readFileCheckCommand(const Command &command) {
  FileCheckCommand read;
  for (ArrayRef<Word> words = command.arguments(); !words.empty();) {
    StringRef word = words.consume_front().text;
    if (!word.starts_with("-")) {
      if (!std::exchange(read.checkFile, word).empty())
        return createStringError("FileCheck takes only one file of checks");
      continue;
    }
    auto [name, value] = word.ltrim('-').split('=');
    if (isSwitch(name)) {
      if (value == "0" || value.equals_insensitive("false"))
        read.switches.erase(name.str());
      else
        read.switches.insert(name.str());
      continue;
    }
    if (name.starts_with("D") && name != "D")
      std::tie(name, value) = std::pair("D", word.ltrim('-').drop_front());
    else if (!word.contains('=') && !words.empty())
      value = words.consume_front().text;

    if (name == "check-prefix" || name == "check-prefixes")
      appendList(value, read.prefixes);
    else if (name == "comment-prefixes")
      appendList(value, read.commentPrefixes);
    else if (name == "implicit-check-not")
      read.implicitNots.push_back(value.str());
    else if (name == "D")
      read.definitions.push_back(value.str());
    else if (name == "input-file")
      read.inputFile = value;
    else if (!name.starts_with("dump-input"))
      return createStringError("FileCheck's --" + name + " is not known here");
  }
  read.hasDefaultPrefix = read.prefixes.empty();
  if (read.hasDefaultPrefix)
    read.prefixes = {"CHECK"};
  if (read.commentPrefixes.empty())
    read.commentPrefixes = {"COM", "RUN"};
  return read;
}

} // namespace lens

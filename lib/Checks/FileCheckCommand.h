// The arguments of FileCheck.

#ifndef LENS_CHECKS_FILECHECKCOMMAND_H
#define LENS_CHECKS_FILECHECKCOMMAND_H

#include "lib/Pipeline/Shell.h"
#include <set>

namespace lens {

struct FileCheckCommand {
  std::string checkFile;
  /// Empty for the standard input.
  std::string inputFile;
  /// These two hold the defaults if no flag gives any.
  std::vector<std::string> prefixes;
  std::vector<std::string> commentPrefixes;
  std::vector<std::string> implicitNots;
  /// As in `NAME=value`.
  std::vector<std::string> definitions;
  /// The flags without a value that are on, such as `strict-whitespace`.
  std::set<std::string> switches;
  bool hasDefaultPrefix = true;

  bool has(const std::string &name) const { return switches.contains(name); }
};

bool isFileCheck(const Command &command);

/// Fails for a flag that is not known.
Expected<FileCheckCommand> readFileCheckCommand(const Command &command);

} // namespace lens

#endif

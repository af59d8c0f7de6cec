#include "server/cli/Flags.h"
#include "server/cli/Console.h"

namespace lens {

bool Flags::parse(StringRef program, Arguments arguments, StringRef overview) {
  // LLVM would take the `@main` of `--function @main` for a file of arguments.
  std::vector<std::string> words = {program.str()};
  for (StringRef word : arguments.drop_front()) {
    if (word.starts_with("@") && words.back().ends_with("-function"))
      words.back() += "=" + word.str();
    else
      words.push_back(word.str());
  }
  auto pointers = llvm::map_to_vector(
      words, [](const std::string &word) { return word.c_str(); });

  cl::HideUnrelatedOptions(category);
  if (!cl::ParseCommandLineOptions(static_cast<int>(pointers.size()),
                                   pointers.data(), overview, &llvm::errs()))
    return false;
  for (const cl::Option *option : cl::getRegisteredOptions().values()) {
    if (option->getNumOccurrences() > 1) {
      wrongUsage("-" + option->ArgStr + " is given more than once");
      return false;
    }
  }
  if (seconds == 0 || megabytes == 0) {
    wrongUsage("--time-limit and --memory-limit must be at least 1");
    return false;
  }
  return true;
}

} // namespace lens

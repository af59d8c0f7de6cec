// Facts about bounds, as an editor shows them.

#ifndef LENS_SERVER_LSP_FACTSMARKDOWN_H
#define LENS_SERVER_LSP_FACTSMARKDOWN_H

#include "lib/Assist/Facts.h"

namespace lens {

/// Writes facts in Markdown, with links to the lines of `uri`.
class FactsMarkdown {
public:
  FactsMarkdown(const Text &text, StringRef uri) : text(text), uri(uri) {}

  /// `use` is what more is known at the place that is asked about, or null.
  std::string value(const ValueFacts &value, const UseFacts *use) const;
  std::string access(const AccessFacts &access) const;

private:
  /// The items of a list, each on a new line.
  std::string because(const Bound &bound, StringRef indentation) const;
  std::string links(ArrayRef<Cause> causes) const;
  std::string link(const std::string &what, Offset offset) const;

  const Text &text;
  StringRef uri;
};

} // namespace lens

#endif

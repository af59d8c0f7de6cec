// Why an op was rewritten or not, in words, for the editor and for the page.

#ifndef LENS_SERVER_VIEWER_EXPLANATIONWRITER_H
#define LENS_SERVER_VIEWER_EXPLANATIONWRITER_H

#include "server/trace/WhyNotRewritten.h"

namespace lens {

/// Writes Markdown, or else plain text.
class ExplanationWriter {
public:
  explicit ExplanationWriter(bool isMarkdown) : isMarkdown(isMarkdown) {}

  /// Each step's verdict, with the patterns that it tried.
  std::string describe(const OpExplanation &explanation) const;
  std::string describeVerdict(const StepExplanation &step,
                              StringRef opName) const;

private:
  std::string describeRewrite(const StepExplanation &step,
                              const std::string &op) const;
  std::string listTries(ArrayRef<PatternTry> tries) const;
  std::string listCode(ArrayRef<std::string> names) const;
  std::string code(StringRef text) const;
  std::string prose(StringRef text) const;

  bool isMarkdown;
};

} // namespace lens

#endif

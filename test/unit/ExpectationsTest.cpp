#include "lib/Expectations/Expectations.h"
#include "test/unit/Testing.h"

using namespace lens;

/// For an error at the marked range, or else with no place.
static bool isExpected(StringRef source) {
  Marked marked(source);
  Diagnostic error = makeErrorDiagnostic("op 'a.b' has 12 (too many) uses");
  if (!marked.ranges.empty())
    error.range = marked.ranges[0];
  return !markExpected(Text(marked.text), error).front().isError();
}

TEST(Expectations, AnnounceADiagnostic) {
  for (StringRef source : {
           "«a.b» // expected-error {{12 (too}}",
           "// expected-error@+2{{uses}}  \r\n\r\n«a.b»",
           "«a.b»\n// expected-error @-1 {{}}",
           "// expected-error @below {{op}}\n// expected-note {{x}}\n«a.b»",
           "«a.b»\n// expected-note {{x}}\n// expected-error @above {{op}}",
           "«a.b» // expected-error-re {{has {{[0-9]+}} (too {{m|n}}any)}}",
           "// expected-error @unknown {{op}}",
       })
    EXPECT_TRUE(isExpected(source)) << source.str();
}

TEST(Expectations, MustFitInKindPlaceAndText) {
  for (StringRef source : {
           "«a.b» // expected-warning {{op}}",
           "«a.b» // expected-error {{other}}",
           "«a.b» // expected-error {{op}} and more",
           "«a.b» // expected-error {{has {{.*}}}}",
           "«a.b» // expected-error-re {{has {{(}}}}",
           "«a.b» // expected-error @unknown {{op}}",
           "// expected-error @below {{op}}\n\n«a.b»",
           "// expected-error @+99999999999 {{op}}\n«a.b»",
           "// expected-error @above {{op}}",
           "«a.b» // expected-error-re {{{{((.{0,255}){0,255}){0,255}.}}}}",
       })
    EXPECT_FALSE(isExpected(source)) << source.str();
}

TEST(Expectations, AreWrittenAboveThoseThatAreThere) {
  Marked marked("\xEF\xBB\xBF«%a»\r\n// expected-remark @+1 {{r}}\r\n\t«a.b»");
  Diagnostic error = makeErrorDiagnostic("first\nsecond", marked.ranges[1]);
  error.notes = {{"here", marked.ranges[0]},
                 {"see current operation: a.b", marked.ranges[1]}};
  EXPECT_EQ(applyEdits(marked.text, addExpectations(Text(marked.text), error)),
            "\xEF\xBB\xBF// expected-note @below {{here}}\r\n%a\r\n"
            "\t// expected-error @below {{first}}\r\n"
            "// expected-remark @+1 {{r}}\r\n\ta.b");
}

TEST(Expectations, AreWrittenBelowOneThatPointsUp) {
  Marked marked("a.a\n// expected-error @-1 {{old}}\n«a.b»");
  Diagnostic error = makeErrorDiagnostic("new", marked.ranges[0]);
  EXPECT_EQ(applyEdits(marked.text, addExpectations(Text(marked.text), error)),
            "a.a\n// expected-error @-1 {{old}}\n"
            "// expected-error @below {{new}}\na.b");
}

TEST(Expectations, CountTheLinesToOneThatHasAnother) {
  Marked marked("«a.b» // expected-remark {{old}}");
  Diagnostic error = makeErrorDiagnostic("new", marked.ranges[0]);
  error.notes = {{"here", marked.ranges[0]}};
  EXPECT_EQ(applyEdits(marked.text, addExpectations(Text(marked.text), error)),
            "// expected-error @+2 {{new}}\n// expected-note @+1 {{here}}\n" +
                marked.text);
}

TEST(Expectations, AreNotWrittenForAnotherFile) {
  EXPECT_THAT(addExpectations(Text("a.b"), makeErrorDiagnostic(
                                               "bad (at a.py:3:1)", Range())),
              IsEmpty());
}

#include "lib/Checks/CheckLines.h"
#include "test/unit/Testing.h"

using namespace lens;

/// The variables in the directives: `X=` defines, `X` uses, and `X?` lacks a
/// definition.
static std::string variablesIn(const std::string &checks,
                               StringRef flags = "") {
  Text file("// RUN: FileCheck %s " + flags.str() + "\n" + checks);
  std::vector<std::string> found;
  for (const CheckLine &check :
       findCheckLines(file, findFileCheckCommands(file, "").at(0)))
    for (const CheckVariable &variable : check.variables)
      found.push_back(file[variable.range].str() +
                      (variable.isUndefined                    ? "?"
                       : variable.definition == variable.range ? "="
                                                               : ""));
  return llvm::join(found, " ");
}

TEST(CheckLines, ReadsOnlyTheDirectivesOfItsPrefixes) {
  EXPECT_EQ(
      variablesIn(
          "// CHECK: [[A]]\n// X-NEXT: [[B]]\n// XX: [[C]]\n// COM: X: [[D]]\n"
          "// X{LITERAL}: [[E]]\n// X-COUNT-2: [[F]]\n// NO-X: [[G]]",
          "--check-prefix X"),
      "B? F?");
}

TEST(CheckLines, PassesOverRegexes) {
  EXPECT_EQ(
      variablesIn(
          "// CHECK: {{[[:alpha:]]}} [[[A:[^]]*]]] [[B:[[:digit:]]+]] [[B]]"),
      "A= B= B");
}

TEST(CheckLines, ReadsNumericVariables) {
  EXPECT_EQ(variablesIn("// CHECK: [[#%x,N:]] [[#M:add(N,0x1f)+D]] [[#@LINE]] "
                        "[[@LINE+1]] [[#K]]",
                        "-D#D=1"),
            "N= N D M= K?");
}

TEST(CheckLines, ForgetsLocalVariablesAtALabelOnlyIfAsked) {
  std::string checks = "// CHECK-LABEL: a\n// CHECK: [[A:.]] [[$B:.]]\n"
                       "// CHECK-LABEL: b\n// CHECK: [[A]] [[$B]]";
  EXPECT_EQ(variablesIn(checks), "A= $B= A $B");
  EXPECT_EQ(variablesIn(checks, "--enable-var-scope"), "A= $B= A? $B");
}

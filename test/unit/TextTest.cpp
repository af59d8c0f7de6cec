#include "lib/Support/Strings.h"
#include "test/unit/Testing.h"

using namespace lens;

static std::vector<std::string> linesOf(const std::string &contents) {
  Text text(contents);
  std::vector<std::string> lines;
  for (unsigned line = 0; line < text.lineCount(); ++line)
    lines.push_back(text[text.line(line)].str());
  return lines;
}

static std::vector<std::string> chunksOf(const std::string &contents) {
  Text text(contents);
  std::vector<std::string> chunks;
  for (Range chunk : splitChunks(text))
    chunks.push_back(text[chunk].trim().str());
  return chunks;
}

TEST(Text, KnowsEveryLineEnding) {
  EXPECT_THAT(linesOf(""), ElementsAre(""));
  EXPECT_THAT(linesOf("a\nb\r\nc\rd"), ElementsAre("a", "b", "c", "d"));
  EXPECT_THAT(linesOf("a\r\r\n\n"), ElementsAre("a", "", "", ""));
  EXPECT_EQ(Text("a\r\nb").lineEnding(), "\r\n");
  EXPECT_EQ(Text("a").lineEnding(), "\n");
}

TEST(Text, CountsColumnsInCharacters) {
  Marked marked("\xEF\xBB\xBF日本😀‸x");
  EXPECT_EQ(Text(marked.text).columnOf(*marked.cursor), 3U);
  EXPECT_EQ(utf16Length("日本😀"), 4U);
}

TEST(Text, SplitsOnlyAtWholeMarkerLines) {
  EXPECT_THAT(chunksOf("a\n// -----\nb\r\n  // ----- \r\nc"),
              ElementsAre("a", "b", "c"));
  EXPECT_THAT(chunksOf("\xEF\xBB\xBF// -----\na"), ElementsAre("", "a"));
  EXPECT_THAT(chunksOf("// -----// IR Dump\n// ------\n\"// -----\""),
              testing::SizeIs(1));
}

TEST(Text, KeepsTheOrderOfInsertions) {
  EXPECT_EQ(applyEdits("abc", {{{1, 2}, "B"}, {{1, 1}, "1"}, {{1, 1}, "2"}}),
            "a12Bc");
}

TEST(Strings, AbbreviatesBetweenCharacters) {
  EXPECT_EQ(abbreviate("日本語", 4), "日…");
  EXPECT_EQ(abbreviate("日本語", 9), "日本語");
}

TEST(Strings, SuggestsTheNearestName) {
  std::vector<std::string> names = {"cse", "convert-scf-to-cf", "sccp"};
  EXPECT_THAT(suggestNearest("sccq", names), HasSubstr("'sccp'"));
  EXPECT_THAT(suggestNearest("scf-to-cf", names),
              HasSubstr("'convert-scf-to-cf'"));
}

TEST(Text, FindsAWordAtAnyPlace) {
  for (size_t place = 0; place < 300; ++place) {
    std::string text = std::string(place, 'a') + "abca" + std::string(99, 'a');
    EXPECT_EQ(findFast(text, "abca"), place);
    EXPECT_EQ(findFast(text, "abca", place + 1), StringRef::npos);
  }
}

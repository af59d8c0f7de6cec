"""Input that is huge, deep or plentiful."""

from lsp.server_test import SQUARE, TWICE, ServerTest
from support.processes import descendants


def function_with(attribute):
    return f"func.func @odd() attributes {{a = {attribute}}} {{\n  return\n}}\n"


class Nesting(ServerTest):
    def assert_refused_alone(self, odd_text):
        buffer = self.open(SQUARE + odd_text + TWICE)
        self.assertEqual(
            [error["message"] for error in buffer.errors()],
            ["brackets are nested more than 2,500 deep"],
        )
        self.assert_hover(buffer, "%product", "i32")
        self.assert_offered(buffer, "%both", "cse")

    def test_in_an_attribute(self):
        self.assert_refused_alone(function_with("[" * 100_000 + "]" * 100_000))

    def test_in_a_type(self):
        self.assert_refused_alone(function_with("tuple<" * 100_000 + ">" * 100_000))

    def test_never_closed(self):
        for bracket in "([{<":
            with self.subTest(bracket):
                self.assert_refused_alone(function_with(bracket * 100_000))

    def test_of_regions(self):
        body = "scf.execute_region {\n" * 100_000 + "scf.yield }\n" * 100_000
        self.assert_refused_alone(f"func.func @odd() {{\n{body}return\n}}\n")

    def test_in_an_alias_that_a_function_uses(self):
        deep = "[" * 100_000 + "]" * 100_000
        self.assert_refused_alone(f"#deep = {deep}\n" + function_with("#deep"))

    def test_below_the_limit_or_in_strings_and_comments(self):
        self.assert_clean(self.open(function_with("[" * 2000 + "]" * 2000)))
        self.assert_clean(self.open(function_with(f'"{"[" * 9000}"') + "//" + "(" * 9000))


class Size(ServerTest):
    def test_a_model_with_inline_weights(self):
        count = 5_000_000
        weights = f'dense<"0x{"0000803F00000040" * (count // 2)}"> : tensor<{count}xf32>'
        model = f"func.func @model() {{\n  %w = arith.constant {weights}\n  return\n}}\n"
        buffer = self.open(SQUARE + model)
        self.assert_clean(buffer)
        buffer.replace("%x, «%x»", "%missing")
        self.assertEqual([error["range"]["start"]["line"] for error in buffer.errors()], [1])

    def test_the_user_of_a_large_global_is_checked_against_its_type(self):
        weights = f'dense<"0x{"0000803F" * 9000}">'
        user = "func.func @f() {\n  %w = memref.get_global @w : memref<9000xf32>\n  return\n}\n"
        buffer = self.open(f"memref.global @w : memref<9000xf32> = {weights}\n{user}")
        self.assert_clean(buffer)
        buffer.replace("get_global @w : memref<«9000»", "90")
        self.assert_errors(buffer, ("get_global", "does not match type"))

    def test_many_open_files_share_a_few_workers(self):
        editor = self.start_editor()
        buffers = [editor.open(SQUARE.replace("%x, %x", f"%x, %v{n}") + TWICE) for n in range(300)]
        most_workers = 0
        for number, buffer in enumerate(buffers):
            self.assert_errors(buffer, (f"%v{number}", "undeclared"))
            if number % 20 == 0:
                most_workers = max(most_workers, len(descendants(self.client.process.pid)))
        self.assertIn(most_workers, range(1, 9))

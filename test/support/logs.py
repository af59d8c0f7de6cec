"""Dump logs of any size."""

from collections.abc import Iterator


def constants_log(steps: int, functions: int) -> Iterator[str]:
    """Each odd step sets the constant of the first function to the step's number. The even ones
    change nothing."""

    def function(index: int, constant: int) -> str:
        return (
            f"  func.func @f{index}(%arg0: i32) -> i32 {{\n"
            f"    %0 = arith.constant {constant} : i32\n"
            "    %1 = arith.addi %arg0, %0 : i32\n"
            "    return %1 : i32\n"
            "  }\n"
        )

    rest = "".join(function(index, 0) for index in range(1, functions))
    for step in range(1, steps + 1):
        yield f"// -----// IR Dump After Pass{step} (pass-{step}) //----- //\n"
        yield f"module {{\n{function(0, step - (step + 1) % 2)}{rest}}}\n\n\n"

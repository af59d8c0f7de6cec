-- A session in a real Neovim, set up with the snippet in docs/editors.md.
-- usage: nvim --clean --headless -l test/neovim/session.lua

local root = vim.fs.abspath(vim.fs.joinpath(vim.fs.dirname(arg[0]), "../.."))
vim.env.PATH = root .. "/build/bin:" .. vim.env.PATH

local function wait_for(what, is_done)
  assert(vim.wait(60000, is_done, 20), "gave up waiting for " .. what)
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n")
end

local function count(part)
  return #vim.split(text_of(0), part, { plain = true }) - 1
end

local function go_to(part)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V" .. part) > 0, "there is no " .. part)
end

--- The server answers with what it has after two seconds, so a busy machine may need more tries.
local function retry(what, attempt)
  for _ = 1, 30 do
    if attempt() then
      return
    end
  end
  error("gave up trying " .. what)
end

local function open_file()
  local manual = table.concat(vim.fn.readfile(root .. "/docs/editors.md"), "\n")
  assert(load(assert(manual:match("```lua\n(.-)```"))))()

  local path = vim.fn.tempname() .. " with spaces.mlir"
  vim.fn.writefile({
    "func.func @twice(%n: i64) -> i64 {",
    '  %first = arith.addi %n, %n {note = "é😀"} : i64 %second = arith.addi %n, %n {note = "é😀"} : i64',
    "  %both = arith.muli %first, %second : i64",
    "  return %both : i64",
    "}",
  }, path)
  vim.cmd.edit(vim.fn.fnameescape(path))
  wait_for("the server", function()
    return #vim.lsp.get_clients({ bufnr = 0, name = "mlir-lens" }) == 1
  end)
end

local function hover()
  go_to("%both")
  retry("to hover", function()
    vim.lsp.buf.hover()
    wait_for("a hover", function()
      return vim.api.nvim_win_is_valid(vim.b.lsp_floating_preview or -1)
    end)
    local window = vim.b.lsp_floating_preview
    local shown = text_of(vim.api.nvim_win_get_buf(window))
    vim.api.nvim_win_close(window, true)
    return shown:find("i64", 1, true)
  end)
end

local function rename()
  go_to("%second")
  vim.ui.input = function(prompt, answer)
    assert(prompt.default == "%second", prompt.default)
    answer("again")
  end
  vim.lsp.buf.rename()
  wait_for("the new name", function()
    return count("%again") == 2
  end)
  assert(count("%second") == 0 and count(": i64 %again = arith.addi") == 1, text_of(0))
end

local function apply_pass()
  local before = text_of(0)
  -- Neovim starts a new undo step when a key is typed, or this option is set.
  vim.o.undolevels = vim.o.undolevels
  go_to("arith.addi")
  retry("to apply cse", function()
    vim.lsp.buf.code_action({
      apply = true,
      filter = function(action)
        return action.title == "Apply pass: cse"
      end,
    })
    return vim.wait(5000, function()
      return count("arith.addi") == 1
    end)
  end)
  vim.cmd("silent undo")
  assert(text_of(0) == before, text_of(0))
end

open_file()
hover()
rename()
apply_pass()
print("Neovim hovered, renamed and applied a pass.\n")

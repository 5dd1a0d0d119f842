-- Shows claimant's findings as diagnostics and in the quickfix list. It needs Neovim 0.7 or later.
local M = {}

local namespace = vim.api.nvim_create_namespace("claimant")
local settings = {
  program = "claimant",
  -- What `:Claimant` runs when it is given no arguments.
  default = { "spec", "check" },
  -- Saving one of these runs the default. An empty list turns that off.
  on_save = { "*.md", "*.py", "*.rs", "*.js", "*.jsx", "*.ts", "*.tsx", "*.claims.yaml" },
}
local latest_job

local function show(found)
  local by_buffer, all = {}, {}
  for _, item in ipairs(found) do
    local buffer = vim.uri_to_bufnr(item.uri)
    local diagnostic = {
      bufnr = buffer,
      lnum = item.range.start.line,
      col = 0,
      severity = item.severity,
      message = item.message,
      source = "claimant",
      code = item.code,
    }
    by_buffer[buffer] = by_buffer[buffer] or {}
    table.insert(by_buffer[buffer], diagnostic)
    table.insert(all, diagnostic)
  end
  vim.diagnostic.reset(namespace)
  for buffer, diagnostics in pairs(by_buffer) do
    vim.diagnostic.set(namespace, buffer, diagnostics)
  end
  -- A list of our own is replaced, and any other stays in the history.
  local action = vim.fn.getqflist({ title = 0 }).title == "claimant" and "r" or " "
  vim.fn.setqflist({}, action, { title = "claimant", items = vim.diagnostic.toqflist(all) })
end

-- Runs a command that has findings, in the background. Returns the job's id.
function M.run(arguments, quietly)
  local command = vim.list_extend({ settings.program, "--format", "diagnostics" }, arguments)
  local output = { stdout_buffered = true, stderr_buffered = true }
  function output.on_stdout(_, lines)
    output.answer = table.concat(lines, "\n")
  end
  function output.on_stderr(_, lines)
    output.complaint = table.concat(lines, "\n")
  end
  function output.on_exit(job)
    if job ~= latest_job then
      return
    end
    local is_json, answer = pcall(vim.json.decode, output.answer)
    if is_json and answer.diagnostics then
      show(answer.diagnostics)
    elseif not quietly then
      vim.notify("claimant: " .. (is_json and answer.error or output.complaint), vim.log.levels.ERROR)
    end
  end
  latest_job = vim.fn.jobstart(command, output)
  return latest_job
end

function M.setup(overrides)
  settings = vim.tbl_extend("force", settings, overrides or {})
  vim.api.nvim_create_user_command("Claimant", function(call)
    M.run(call.args == "" and settings.default or call.fargs)
  end, { nargs = "*", desc = "Run claimant, and show what it finds" })
  local group = vim.api.nvim_create_augroup("claimant", {})
  if #settings.on_save > 0 then
    vim.api.nvim_create_autocmd("BufWritePost", {
      group = group,
      pattern = settings.on_save,
      -- Quietly, since most folders have no spec.
      callback = function()
        M.run(settings.default, true)
      end,
    })
  end
end

return M

-- Edits a project through Neovim's own client, and prints what it was shown.
local seen = {}
local PATIENCE = 120000

local function session()
  local id = vim.lsp.start_client({
    cmd = { vim.env.CLAIMANT, "lsp" },
    root_dir = vim.fn.getcwd(),
    handlers = { ["window/showMessage"] = function() end },
    on_exit = function(code) seen.exit = code end,
  })
  local function open(file)
    vim.cmd("silent hide edit " .. file)
    vim.lsp.buf_attach_client(0, id)
    return vim.api.nvim_get_current_buf()
  end
  local claims, source = open("all.claims.yaml"), open("fees.py")
  local client = vim.lsp.get_client_by_id(id)

  local function listed(buffer)
    local all = vim.tbl_map(function(it) return it.lnum .. " " .. it.code end, vim.diagnostic.get(buffer))
    table.sort(all)
    return #all > 0 and all or vim.empty_dict()
  end
  local function shown() return { claims = listed(claims), source = listed(source) } end
  local function ask(method, params)
    local answer = assert(client.request_sync(method, params, PATIENCE))
    return assert(answer.result, vim.inspect(answer))
  end
  local function at(buffer, line)
    local position = { line = line, character = 0 }
    return {
      textDocument = { uri = vim.uri_from_bufnr(buffer) },
      position = position,
      range = { start = position, ["end"] = position },
      context = { diagnostics = {}, triggerKind = 1 },
    }
  end
  local function save(buffer, line, text)
    vim.api.nvim_buf_set_lines(buffer, line, line + 1, false, { text })
    vim.api.nvim_buf_call(buffer, function() vim.cmd("silent write") end)
  end
  local function run(command)
    ask("workspace/executeCommand", command)
    vim.wait(50)
    return shown()
  end

  vim.wait(PATIENCE, function() return #listed(claims) > 0 and #listed(source) > 0 end)
  seen.before = shown()
  seen.keys = vim.tbl_map(function(it) return it.label end, ask("textDocument/completion", at(claims, 0)))
  local action = ask("textDocument/codeAction", at(source, 1))[1]
  seen.action = action.title
  seen.ran_unasked = #vim.fn.glob("{started,.claimant/records}", false, true) > 0

  os.remove("claimant.yaml")
  seen.after = run(action)
  seen.hovers = vim.tbl_map(
    function(place) return ask("textDocument/hover", place).contents.value end,
    { at(source, 1), at(claims, 2) }
  )
  save(source, 1, "    return abs(cents) // 10")
  seen.mended = run(action)

  save(claims, 1, "  claims: [")
  vim.wait(PATIENCE, function() return #listed(claims) > 0 end)
  seen.broken = listed(claims)
  client.stop()
  vim.wait(PATIENCE, function() return seen.exit ~= nil end)
end

seen.error = select(2, pcall(session))
io.stdout:write(vim.json.encode(seen))
vim.cmd("qall!")

//! The examples for Neovim, in Neovim.

use std::path::Path;

use super::*;
use crate::support::{Run, checkout};

const SESSION: &str = r#"
    local function say(...) io.stdout:write(table.concat({ ... }, " ") .. "\n") end
    local function say_list(label)
      for _, item in ipairs(vim.fn.getqflist()) do
        say(label, vim.fn.fnamemodify(vim.fn.bufname(item.bufnr), ":."), item.lnum, item.type)
      end
    end
    vim.cmd("source " .. vim.fn.fnameescape(vim.env.EXAMPLES .. "/quickfix.vim"))
    vim.cmd("silent make! spec check")
    say_list("\nmake")

    dofile(vim.env.EXAMPLES .. "/claimant.lua").setup()
    vim.cmd("edit tests/cart.test.ts | Claimant")
    assert(vim.wait(30000, function() return #vim.diagnostic.get(0) > 0 end))
    for _, it in ipairs(vim.diagnostic.get(0)) do say("diagnostic", it.lnum, it.code) end
    say_list("list")
    vim.cmd("silent %s/gratis/free/ | silent write")
    assert(vim.wait(30000, function() return #vim.diagnostic.get() == 0 end))
    say("left", #vim.fn.getqflist())"#;

#[test]
fn findings_reach_the_quickfix_list_and_the_diagnostics() {
    let repo = cart();
    repo.replace("tests/cart.test.ts", "cart is free", "cart is gratis").write("session.lua", SESSION);
    let binaries = Path::new(env!("CARGO_BIN_EXE_claimant")).parent().unwrap();
    let mut neovim = repo.program("nvim");
    neovim
        .args(["--headless", "--clean", "-n", "-c", "luafile session.lua", "-c", "quitall!"])
        .env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()))
        .env("EXAMPLES", checkout().join("examples/nvim"))
        .env("XDG_CACHE_HOME", repo.root.join(".cache"));
    Run::from(neovim.output().expect("run scripts/test, which installs Neovim")).shows(
        0,
        &[
            "make tests/cart.test.ts 9 E",
            "diagnostic 8 scenario-added",
            "list tests/cart.test.ts 9 E",
            "left 0",
        ],
    );
}

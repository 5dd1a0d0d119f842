" Makes `:make spec check`, `:make verify` and the like fill the quickfix list, in Vim or Neovim.
set makeprg=claimant\ --format\ quickfix
set errorformat=%f:%l:%t:\ %m

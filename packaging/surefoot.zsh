#compdef surefoot
# Completion for zsh. Commands and options come from surefoot's own help.
local program=$words[1]
if ((CURRENT == 2)); then
  compadd check ${(f)"$($program --help | sed -n '/^Other commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')"}
elif [[ $PREFIX == -* && $PREFIX != *=* ]]; then
  compadd -- ${(f)"$($program $words[2] --help | sed -n 's/^  \(-., \)\?\(--[a-z-]\+\).*/\2/p')"}
else
  compset -P '--*='
  _files
fi

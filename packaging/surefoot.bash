# Completion for bash. Commands, options and properties come from surefoot's own help.
_surefoot() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices='' start=''
  # Bash splits --option=value in three.
  if [[ $word == = ]]; then
    word=''
  elif [[ $before == = ]]; then
    before=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  if ((COMP_CWORD == 1)); then
    choices="check --help --version $("$1" --help | sed -n '/^Other commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')"
  elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
    choices=''
  elif [[ $before == --property ]]; then
    [[ $word == *,* ]] && start=${word%,*}, word=${word##*,}
    choices=$("$1" --help | sed -n '/^Properties/{n;s/,//gp}')
  elif [[ $before == --format ]]; then
    choices='text json sarif html'
  elif [[ $before == --to ]]; then
    choices='ocaml c'
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help | sed -n 's/^  \(-., \)\?\(--[a-z-]\+\).*/\2/p')
  fi
  mapfile -t COMPREPLY < <(compgen -P "$start" -W "$choices" -- "$word")
}
complete -o default -F _surefoot surefoot

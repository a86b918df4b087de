# Completes tilescope and tilescope-cli from their own --help.
_tilescope() {
  local program=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} command=() choices
  if [[ $program == *-cli ]]; then
    ((COMP_CWORD == 1)) || command=("${COMP_WORDS[1]}")
  fi
  if [[ $word == -* ]]; then
    choices=$("$program" "${command[@]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z0-9_-]*')
  elif [[ $program == *-cli ]] && ((COMP_CWORD == 1)); then
    choices=$("$program" --help 2>/dev/null | sed -nE '/^Subcommands:/,/^$/s/^  ([a-z-]+).*/\1/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "${choices:-}" -- "$word")
}
complete -o default -F _tilescope tilescope tilescope-cli

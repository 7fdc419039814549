# shellcheck shell=bash
# Completion for clscope. `clscope --bash-completion` fills the table in from the program's own declarations.

_clscope() {
  local -A known=(
    [table]=here
  )
  # shellcheck disable=SC2034 # _init_completion sets them all.
  local cur prev words cword split
  _init_completion -s || return

  local word command='' scenes=() offers=''
  for word in "${words[@]:1:cword-1}"; do
    if [[ -z $command && " ${known[commands]} " == *" $word "* ]]; then
      command=$word
    elif [[ " ${known[scenes]} " == *" $word "* ]]; then
      scenes+=("$word")
    fi
  done
  [[ $command == denoise ]] && scenes=(nlm)
  [[ $command == blur ]] && scenes=(volume)
  ((${#scenes[@]} > 0)) || read -ra scenes <<<"${known[scenes]}"

  local kind=${known["kind $command $prev"]-} arguments=${known["arguments $command"]-}
  if [[ $prev == --set && $cur == *=* ]]; then
    for word in "${scenes[@]}"; do offers+=" ${known["values ${cur%%=*} $word"]-}"; done
    cur=${cur#*=}
  elif [[ $prev == --set ]]; then
    for word in "${scenes[@]}"; do offers+=" ${known["parameters $word"]}"; done
    offers=${known["parameters $command"]-$offers}
    compopt -o nospace 2>/dev/null
  elif [[ $prev == --variant || $prev == --race ]]; then
    [[ $prev == --variant ]] && offers='auto all'
    for word in "${scenes[@]}"; do offers+=" ${known["variants $word"]}"; done
  elif [[ $prev == --tour && $cur != -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W all -- "$cur")
    _filedir json
    return
  elif [[ $kind == DIR ]]; then
    _filedir -d
    return
  elif [[ -n $kind && $kind != FILE* ]]; then
    offers=${known["choices $prev"]-}
  elif [[ -z $kind && $cur == -* ]]; then
    offers="--help ${known["options $command"]-}"
  elif [[ -z $kind && ($arguments == scene || $command == validate) ]]; then
    offers="${known[scenes]} ${known[sketches]} ${known["checks $command"]-}"
    ((cword > 1)) || offers+=" ${known[commands]}"
    mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$cur")
    _filedir cl
    return
  elif [[ -n $kind$arguments ]]; then
    _filedir
    return
  fi
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$cur" | sort -u)
}
complete -F _clscope clscope

# Completion for aicsim. It asks the program, so it knows every command, option, chip and bundled case.
# shellcheck shell=bash

# The strings of a key's value, or of its list, in the JSON on standard input.
_aicsim_strings() {
    sed -n "s/^[[:space:]]*\"$1\":[[:space:]]*//p" | grep -o '"[^"]*"' | tr -d '"'
}

_aicsim_cases() {
    local program=$1 word=$2 name
    if [[ $word == */* ]]; then
        for name in $("$program" list "${word%/*}" --json 2>/dev/null | _aicsim_strings cases); do
            echo "${word%/*}/$name"
        done
    fi
    "$program" list --json | _aicsim_strings name
}

_aicsim() {
    local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} choices=
    if ((COMP_CWORD == 1)); then
        choices=$("$program" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')
    elif [[ $previous == --chip || $previous == chip ]]; then
        choices=$("$program" chip | grep -o '^[A-Z][A-Za-z]*[0-9][^ ]*')
    elif [[ $previous == --l2 ]]; then
        choices='cold warm'
    elif [[ $previous == --set || $previous == --vary ]]; then
        choices=$("$program" list "${COMP_WORDS[2]%/*}" --json 2>/dev/null |
            sed -n '/"params":/,/}/s/^[[:space:]]*"\([^"]*\)":[[:space:]]*[^{[:space:]].*/\1=/p')
        compopt -o nospace 2>/dev/null
    elif [[ $word == -* ]]; then
        choices=$("$program" "$command" --help 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z0-9-]\+\).*/\2/p')
    elif [[ $previous =~ ^(run|sweep|tune|test|list)$ ]]; then
        choices=$(_aicsim_cases "$program" "$word")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _aicsim aicsim

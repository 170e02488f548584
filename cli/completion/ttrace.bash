# shellcheck shell=bash
# Completion of ttrace for bash. Where this offers nothing, bash offers files.

_ttrace_options() {
    local narrowing="--time --thread --ignore --under --categories --from --until --since"

    case $1 in
    report | callers) echo "--by --format $narrowing" ;;
    diff) echo "--by --fail-above --allow-incomplete --format $narrowing" ;;
    latency) echo "--name --since --format" ;;
    run) echo "--perf --categories --repeat -o --output" ;;
    save) echo "--for -o --output" ;;
    merge) echo "-o --output" ;;
    export) echo "--to --by -o --output $narrowing" ;;
    top) echo "--by --interval $narrowing" ;;
    esac
}

_ttrace_values() {
    case "$1 $2" in
    "callers --by") echo "category function wait interval" ;;
    "export --by") echo "wait" ;;
    *" --by") echo "category function file thread process detail wait interval" ;;
    *" --time") echo "wall cpu wait" ;;
    *" --format") echo "table json csv" ;;
    *" --to") echo "html pprof folded" ;;
    esac
}

_ttrace() {
    local command=${COMP_WORDS[1]} word=${COMP_WORDS[COMP_CWORD]}
    local previous=${COMP_WORDS[COMP_CWORD - 1]} choices

    # Bash splits --by=file into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if ((COMP_CWORD == 1)) && [[ $word == -* ]]; then
        choices="--help --version"
    elif ((COMP_CWORD == 1)); then
        choices="report callers latency diff run merge export top save pause resume init"
    elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
        choices=
    elif [[ $word == -* ]]; then
        choices="-h --help $(_ttrace_options "$command")"
    else
        choices=$(_ttrace_values "$command" "$previous")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _ttrace ttrace

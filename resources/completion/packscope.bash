# The programs themselves tell what may come next.
_packscope() {
  local cur words cword candidate
  _init_completion -n =: || return
  COMPREPLY=()
  while IFS= read -r candidate; do
    if [[ $candidate == '<file>' ]]; then _filedir; else COMPREPLY+=("$candidate"); fi
  done < <("${words[0]/#\~/$HOME}" --complete "${words[@]:1:cword}" 2>/dev/null)
  __ltrim_colon_completions "$cur"
}
complete -F _packscope packscope packscope-cli packscope-tensor

# The programs themselves tell what may come next.
function __packscope_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    for candidate in ($words[1] --complete $words[2..] "$typed" 2>/dev/null)
        if test "$candidate" = '<file>'
            __fish_complete_path "$typed"
        else
            printf '%s\n' $candidate
        end
    end
end
complete -c packscope -f -a '(__packscope_complete)'
complete -c packscope-cli -f -a '(__packscope_complete)'
complete -c packscope-tensor -f -a '(__packscope_complete)'

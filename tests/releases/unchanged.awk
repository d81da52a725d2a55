# Turns a release's headers into C that compiles only if the current headers still agree with them. The release's own
# names get the prefix old_ or OLD_, so that both can be in one file.
function old(text) {
    gsub(/horde_/, "old_horde_", text)
    gsub(/HORDE_/, "OLD_HORDE_", text)
    return text
}

function check(condition) {
    checks = checks "_Static_assert(" condition ", \"" condition "\");\n"
}

function check_field(field) {
    check("offsetof(" type ", " field ") == offsetof(old_" type ", " field ")")
    check("sizeof(((" type " *)0)->" field ") == sizeof(((old_" type " *)0)->" field ")")
}

BEGIN {
    # The library owns these and hands them out one at a time, so they may grow at the end.
    grows = "^horde_(clip|marker|draw_list|upload|pass|compute_pass|[a-z]+_stats|[a-z]+_info)$"
}

FNR == 1 {
    match(FILENAME, /horde\/[a-z]+\.h$/)
    print "#include <" substr(FILENAME, RSTART) ">"
}

{
    sub(/\/\*.*\*\//, "")
}

/\/\*/, /\*\// { next }
/^#if UINTPTR_MAX/, /^#endif/ { print old($0); next }
/^#define HORDE_(NONE|MAX_|LEVEL_|GAIT_)/ { print old($0); check($2 " == OLD_" $2) }
/^#|^extern|^}$/ { next }

# Declared again as it was: C refuses that if the type has changed, and the linker if it has gone.
/^HORDE_API/, /;/ {
    print
    if (match($0, /horde_[a-z_]+\(/)) {
        functions = functions "    (void (*)(void))" substr($0, RSTART, RLENGTH - 1) ",\n"
    }
    next
}

{ print old($0) }

/^    HORDE_[A-Z_0-9]+ = / { check("(int)" $1 " == (int)OLD_" $1) }
/^typedef struct [a-z_]+ \{/ { type = $3; next }
/^} / && type {
    check("sizeof(" type ") " (type ~ grows ? ">=" : "==") " sizeof(old_" type ")")
    type = ""
}

type && /;/ && !/reserved/ {
    if (match($0, /\(\*[a-z_]+\)/)) {
        check_field(substr($0, RSTART + 2, RLENGTH - 3))
        next
    }
    gsub(/\[[^]]*\]/, "")
    while (match($0, /[a-z_0-9]+[,;]/)) {
        check_field(substr($0, RSTART, RLENGTH - 1))
        $0 = substr($0, RSTART + RLENGTH)
    }
}

END {
    printf "%s", checks
    printf "void (*const old_functions[])(void) = {\n%s};\n", functions
}

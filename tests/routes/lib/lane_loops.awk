# Reads frustum.c and then its disassembly, and counts the `vector` and `scalar` instructions that came from each loop
# over lanes in cull_lanes and choose_lanes. Fails unless every loop has some of the first and none of the second.
NR == FNR {
    if (/^[a-z].*\(/) {
        name = match($0, /(cull|choose)_lanes/) ? substr($0, RSTART, RLENGTH) : ""
    }
    if (name && /for \(.* lane = /) {
        loop = FNR
        closing = substr($0, 1, index($0, "for") - 1) "}"
    } else if ($0 == closing) {
        loop = 0
    } else if (loop && !/ = [0-9]+;$/) { # a loop that only fills has no arithmetic to count
        loop_of[FNR] = loop
        function_of[loop] = name
    }
    next
}

/\.[ch]:[0-9]+/ {
    loop = match($0, /frustum\.c:[0-9]+/) ? loop_of[substr($0, RSTART + 10, RLENGTH - 10) + 0] : 0
}
loop && $0 ~ vector { vectors[loop]++ }
loop && $0 ~ scalar { scalars[loop]++ }

END {
    for (loop in function_of) {
        printf "  %s, line %d: %d vector, %d scalar\n", function_of[loop], loop, vectors[loop], scalars[loop]
        failed += !vectors[loop] || scalars[loop]
        found[function_of[loop]] = 1
    }
    exit failed || !found["cull_lanes"] || !found["choose_lanes"]
}

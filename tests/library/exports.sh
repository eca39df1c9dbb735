#!/usr/bin/env bash
# exports.sh NM INCLUDE SHARED STATIC: both libraries define the functions of the public headers, and nothing else.
set -euo pipefail
nm=$1

declared=$(grep -rhoP '^VB_API [^(]*?\K\w+(?=\()' "$2" | sort)
test -n "$declared"
defined() {
    "$nm" --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort
}
diff <(echo "$declared") <(defined --dynamic "$3")
diff <(echo "$declared") <(defined "$4")

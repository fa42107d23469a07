#!/usr/bin/env bash
# Keeps a folder on a branch of this repository, between runs of ocena.yml.
set -euo pipefail
action=$1 branch=$2 folder=$3

case $action in
restore)  # prints the commit, or nothing if there is no such branch yet
    mkdir -p "$folder"
    listed=$(git ls-remote origin "refs/heads/$branch")
    if [ -n "$listed" ]; then
        git fetch --quiet --depth=1 origin "refs/heads/$branch"
        git archive FETCH_HEAD | tar -x -C "$folder"
        git rev-parse FETCH_HEAD
    fi
    ;;
save)  # on top of the commit that was restored, so that a push made since then is never overwritten
    parent=$4
    [ -z "$parent" ] || git fetch --quiet --depth=1 origin "refs/heads/$branch"
    if [ -n "$parent" ] && [ "$parent" != "$(git rev-parse FETCH_HEAD)" ]; then
        echo "Gałąź $branch zmieniła się w trakcie oceny i zostaje taka, jaka jest. Uruchom ocenę ponownie." >&2
        exit 1
    fi
    echo '* -text' >"$folder/.gitattributes"
    echo '/.kata/' >"$folder/.gitignore"
    GIT_INDEX_FILE=$(mktemp -u)
    export GIT_INDEX_FILE
    git --work-tree="$folder" add --all
    tree=$(git write-tree)
    [ -z "$parent" ] || [ "$tree" != "$(git rev-parse "$parent^{tree}")" ] || exit 0
    commit=$(git -c user.name=kata -c user.email=kata@example.invalid commit-tree "$tree" ${parent:+-p "$parent"} -m Ocena)
    git push --quiet origin "$commit:refs/heads/$branch"
    ;;
esac

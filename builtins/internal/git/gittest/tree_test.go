package gittest

const treeScripts = `
git status
git status -sb --ignored
git status --porcelain=v2 -b --ignored=matching
git status -z -uall --ignored
git status -uno -v --show-stash
cd src && git status && git status -s . ../new/file && git status -s '*.log'
git diff
git diff --cached --stat --summary -p
git diff HEAD --raw --numstat
git diff -R HEAD~3 -U1
git diff -w v1 side
git diff -b --stat=60 HEAD~6 HEAD
git diff --compact-summary v1
git diff --name-status -C v1 HEAD
git diff --name-status -C -C v1 HEAD
git diff -M90% --name-only -z v1..HEAD
git diff --shortstat main...side -- src ':!*.txt'
git diff --check v1
git diff --quiet; echo $?; git diff --exit-code HEAD HEAD
git diff --diff-filter=ad --name-status --no-renames v1
git diff --word-diff v1 -- '*.c'
git diff -U0 --histogram --no-prefix v1
git diff -STODO --name-only v1; git diff -G'gam+a' --name-only v1
cd src && git diff --relative v1 --stat -- ':(glob)**/*.c'
git diff v1:src/keep.c HEAD:src/keep.c
git diff --no-index src docs
git diff --no-index --stat /dev/null src/keep.c; git diff --no-index --numstat src docs
git diff -W v1 HEAD; git diff --word-diff=porcelain v1 HEAD
git status -s --ignored build/out
git rev-parse --abbrev-ref --symbolic-full-name @{u}
git grep -InW 'TODO[0-4]'
git diff | git apply --check -Rv
git diff nothing
git diff-index --cached HEAD~2; git diff-files --name-status
git diff-tree HEAD; git diff-tree -r --no-commit-id --name-only HEAD~1; git diff-tree -p v1 side
git ls-files -s; git ls-files -m; git ls-files -d; git ls-files -o; git ls-files -t src
git ls-files -co --exclude-standard; git ls-files -oi --exclude-standard --directory
cd src && git ls-files && git ls-files --full-name .. && git ls-files --error-unmatch nope
git ls-tree HEAD; git ls-tree -rl v1; git ls-tree -rt --abbrev HEAD src/deep; git ls-tree -d HEAD src/ docs
cd src && git ls-tree --name-only HEAD && git ls-tree --full-tree HEAD src
git cat-file -p HEAD; git cat-file -p v1; git cat-file -p HEAD:src; git cat-file -s :src/keep.c; git cat-file -p HEAD:nope
printf 'HEAD\nnope\nv1:src/keep.c\n' | git cat-file --batch
git rev-parse HEAD~2 'HEAD~3^2' v1 'v1^{}' 'v1^{tree}' main...side @{u} ':/on side' 'HEAD^!' stash
git rev-parse @{1}
git rev-parse --short HEAD; git rev-parse --abbrev-ref HEAD @{u}; git rev-parse --symbolic-full-name side; git rev-parse -q --verify nope
git rev-parse --git-dir --show-toplevel; cd src; git rev-parse --git-dir --show-prefix --show-cdup --is-inside-work-tree --git-common-dir nope
git check-ignore -v a.log src/x.tmp src/wanted.log build/out src/keep.c; git check-ignore src/keep.c
git hash-object src/keep.c; echo x | git hash-object --stdin
git grep -n TODO
git grep -ic -e todo -e 'beta[0-9]' v1 -- src
git grep -In -C1 -w -E 'al(ph)a' -- '*.c'
git grep -l --cached -e TODO --and --not -e int; git grep -L delta; git grep -q nowhere
cd src && git grep -oh 'return [a-z]*' && git grep --heading --break -Inp gamma
git diff v1 HEAD | git apply --stat --summary; git diff v1 HEAD | git apply --numstat
`

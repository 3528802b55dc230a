package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestListingsAnswerAsTheDiskDoes(t *testing.T) {
	root := filepath.ToSlash(t.TempDir())
	files := []string{"a/x.hcl", "a/b/x.hcl", "a/b/.env", "a-b/x.hcl", "a/[c]/x.hcl", ".git/x.hcl", "a/.cache/b/x.hcl", "plain"}
	for i := range 2 * maxListed {
		files = append(files, fmt.Sprint("many/file-", i))
	}
	for _, file := range files {
		if err := os.MkdirAll(filepath.Dir(root+"/"+file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(root+"/"+file, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	_ = os.Symlink(root+"/a", root+"/link") // Windows may not allow it

	listed := &listedDisk{}
	for _, pattern := range []string{"*", "*/x.hcl", "*/*/x*", "*/*/.env*", ".*/*", "*/.cache/*/*", "many/file-3?", "*/*-7", "plain/*", "no/*", "*/[", "a/../*"} {
		pattern = root + "/" + pattern
		isHidden := func(file string) bool { return hasMoreHiddenParts(file, pattern) }
		if got, want := slices.DeleteFunc(listed.Glob(pattern), isHidden), slices.DeleteFunc(disk{}.Glob(pattern), isHidden); !slices.Equal(got, want) {
			t.Errorf("%s matches %q, not %q", pattern, got, want)
		}
	}
	for _, name := range append(files, "link", "link/b", "a/no", "many/no", "A/X.HCL") {
		_, got := listed.Stat(root + "/" + name)
		if _, want := os.Stat(root + "/" + name); (got == nil) != (want == nil) || listed.IsLink(root+"/"+name) != (disk{}).IsLink(root+"/"+name) {
			t.Errorf("the listings are wrong about %s", name)
		}
		if got, want := listed.RealPath(root+"/"+name), (disk{}).RealPath(root+"/"+name); got != want {
			t.Errorf("%s leads to %s, not %s", name, got, want)
		}
	}
}

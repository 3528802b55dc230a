package docs_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

var (
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	inlineCode  = regexp.MustCompile("`[^`\n]*`")
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// pages lists the repository's Markdown files, without those of installed tools and of builds.
func pages(t *testing.T) (names []string) {
	t.Helper()
	testkit.Must(t, fs.WalkDir(os.DirFS(testkit.Root(t)), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", ".tools", "dist"}, name):
			return fs.SkipDir
		case path.Ext(name) == ".md":
			names = append(names, name)
		}
		return nil
	}))
	return names
}

// linksOf gives the relative links of a page, each as a path from the repository's top with its anchor.
func linksOf(t *testing.T, page string) (targets []string) {
	t.Helper()
	prose := inlineCode.ReplaceAllString(withoutBlocks(read(t, page)), "")
	for _, match := range link.FindAllStringSubmatch(prose, -1) {
		switch target := match[1]; {
		case strings.HasPrefix(target, "#"):
			targets = append(targets, page+target)
		case !strings.Contains(target, ":"):
			targets = append(targets, path.Join(path.Dir(page), target))
		}
	}
	return targets
}

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(t *testing.T, page string) (anchors []string) {
	t.Helper()
	for _, match := range heading.FindAllStringSubmatch(withoutBlocks(read(t, page)), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return anchors
}

func TestEveryRelativeLinkResolves(t *testing.T) {
	for _, page := range pages(t) {
		for _, target := range linksOf(t, page) {
			file, anchor, _ := strings.Cut(target, "#")
			if _, err := fs.Stat(os.DirFS(testkit.Root(t)), file); err != nil {
				t.Errorf("%s links to %s: %v", page, target, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(t, file), anchor) {
				t.Errorf("%s links to %s, but that page has only %v", page, target, anchorsOf(t, file))
			}
		}
	}
}

func TestTheREADMELeadsToEveryPageOfTheManual(t *testing.T) {
	linked := linksOf(t, "README.md")
	for _, page := range pages(t) {
		if path.Dir(page) == "docs" && !slices.Contains(linked, page) {
			t.Errorf("the README's table of pages lacks %s", page)
		}
	}
}

func TestContributingShowsTheRowThatIsTested(t *testing.T) {
	row := blocksOf(read(t, "CONTRIBUTING.md"))[0].text
	if !strings.Contains(read(t, "pkg/guard/engine/engine_test.go"), row) {
		t.Errorf("the engine's test does not hold this row:\n%s", row)
	}
}

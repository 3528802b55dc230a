package textfile

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestDecode(t *testing.T) {
	for data, want := range map[string]string{
		"a\r\nb":                    "a\nb",
		"\xef\xbb\xbfa":             "a",
		"\xff\xfea\x00\r\x00\n\x00": "a\n",
		"\xfe\xff\x00a\x00\xe9":     "aé",
		"caf\xe9":                   "caf\xe9",
		"\xef":                      "\xef",
		"":                          "",
	} {
		if got := Decode([]byte(data)); got != want {
			t.Errorf("Decode(%q) = %q, want %q", data, got, want)
		}
	}
}

func TestRead(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	if _, err := Read(path, 4); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	if err := os.WriteFile(path, []byte("ab\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if text, err := Read(path, 4); text != "ab\n" || err != nil {
		t.Errorf("a file at the limit gave %q, %v", text, err)
	}
	if _, err := Read(path, 3); !errors.As(err, new(*TooLargeError)) {
		t.Errorf("a file past the limit gave %v", err)
	}
	if _, err := Read(dir, 4); !errors.Is(err, ErrNotRegular) {
		t.Errorf("a folder gave %v", err)
	}
}

func TestReadDoesNotWaitOnAFIFO(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fifo")
	if err := exec.Command("mkfifo", path).Run(); err != nil {
		t.Skip("cannot make a FIFO here:", err)
	}
	if _, err := Read(path, 4); !errors.Is(err, ErrNotRegular) {
		t.Errorf("a FIFO gave %v", err)
	}
}

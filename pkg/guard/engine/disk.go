package engine

import (
	"io/fs"
	"os"
	"path/filepath"

	"relaybay/pkg/guard/tamper"
	"relaybay/pkg/home"
	"relaybay/pkg/hostpath"
	"relaybay/pkg/textfile"
	"relaybay/pkg/toolconfig"
)

// ThisMachine is the Host that this process runs on.
func ThisMachine(clients tamper.Clients) Host {
	return Host{Files: disk{}, Env: os.LookupEnv, Environ: os.Environ, NameOnDisk: hostpath.NameOnDisk, Hook: hookProgram, Clients: clients}
}

func hookProgram() string {
	path, _ := home.Sibling(tamper.HookName) // without it, the hook is still known by its name
	return filepath.ToSlash(path)
}

type disk struct{}

func (disk) ReadFile(path string) (string, error) { return textfile.Read(path, toolconfig.MaxFileSize) }

func (disk) Stat(path string) (fs.FileInfo, error) { return os.Stat(path) }

func (disk) Glob(pattern string) []string { return toolconfig.Disk.Glob(pattern) }

func (disk) IsLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

func (disk) RealPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return filepath.ToSlash(target)
	}
	return path
}

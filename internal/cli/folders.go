package cli

import (
	"os"
	"path/filepath"

	"relaybay/pkg/config"
	"relaybay/pkg/toolconfig"
)

func workingFolder() string {
	dir, _ := os.Getwd() // a folder that is gone belongs to no project
	return dir
}

// checkout gives the top of the working tree that the person is in, or outside git the working folder.
func checkout() string {
	if repo := toolconfig.FindRepository(toolconfig.Disk, workingFolder()); repo != nil {
		return filepath.FromSlash(repo.Root)
	}
	return workingFolder()
}

// nearestProjectFile finds relaybay.toml in the working folder or above it, up to the top of the checkout.
func nearestProjectFile() (path string, found bool) {
	root, here := checkout(), workingFolder()
	for dir := range toolconfig.Upward(here) {
		path, _ = filepath.Rel(here, filepath.Join(dir, config.FileName)) // dir is above here
		if _, err := os.Lstat(path); err == nil {
			return path, true
		}
		if dir == root {
			break
		}
	}
	return config.FileName, false
}

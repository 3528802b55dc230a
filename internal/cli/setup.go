package cli

import (
	"github.com/spf13/cobra"

	"relaybay/pkg/guard/surroundings"
)

func (a *app) setupCommands() []*cobra.Command {
	return []*cobra.Command{a.initCommand(), a.doctorCommand(), a.installCommand(), a.uninstallCommand()}
}

// checkout gives the top of the working tree that the person is in, or outside git the working folder.
func checkout() string {
	if repo := surroundings.FindRepository(surroundings.Disk, workingFolder()); repo != nil {
		return repo.Root
	}
	return workingFolder()
}

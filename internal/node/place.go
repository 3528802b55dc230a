package node

import (
	"context"

	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/toolconfig"
)

// Place fills in where a project belongs, for someone in the folder from who applies its file in dir.
// Renamed says that the project's own folder has come to be dir, which the store takes as a move.
func (s *Session) Place(ctx context.Context, project *policy.Project, dir, from string) (renamed bool, err error) {
	if s.Node == nil {
		project.Root, project.Origin = snapshot.Place(dir) // a team's database has no snapshot to hold the folder against
		project.Folder = snapshot.FolderOf(dir)
		return false, nil
	}
	err = s.Node.WithSnapshot(ctx, func(snap *snapshot.Snapshot) {
		// A loose copy, such as an export, that is applied from inside its project does not move the project.
		if here := snap.Find(from); here.Project == project.Slug && !here.ByFileAlone && toolconfig.FindRepository(toolconfig.Disk, dir) == nil {
			return
		}
		project.Root, project.Origin, renamed = snap.PlaceFor(project.Slug, dir)
		project.Folder = snapshot.FolderOf(dir)
	})
	return renamed, err
}

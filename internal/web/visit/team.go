package visit

// ServesTeam reports whether the dashboard is a team server's.
func (v *Visit) ServesTeam() bool { return v.Store != nil && v.Store.Node == nil }

package pages

import (
	"cmp"
	"slices"

	"relaybay/internal/web/visit"
	"relaybay/pkg/store"
)

// machinesShown keeps the page light. Those that need looking at come first, and `relaybay machine list` has all.
const machinesShown = 300

var machinesByUrgency = []store.MachineState{
	store.MachineUnguarded, store.MachineSilent, store.MachineUnknown, store.MachineGuarded, store.MachineRevoked,
}

func machines(v *visit.Visit) error {
	all, err := v.Store.Machines(v.Context())
	if err != nil {
		return err
	}
	slices.SortStableFunc(all, func(a, b store.JoinedMachine) int {
		return cmp.Compare(slices.Index(machinesByUrgency, a.State), slices.Index(machinesByUrgency, b.State))
	})
	unguarded := 0
	for _, machine := range all {
		if machine.State == store.MachineUnguarded {
			unguarded++
		}
	}
	return v.Show("machines", "Machines", struct {
		Machines         []store.JoinedMachine
		Total, Unguarded int
	}{all[:min(len(all), machinesShown)], len(all), unguarded})
}

func revokeMachine(v *visit.Visit) error {
	name := v.PathValue("name")
	if err := v.Confirm(visit.Question{
		Title: "Revoke " + name + "?", Button: "Revoke",
		Text: "It keeps its last map, and can send and fetch nothing until its person joins it again.",
	}); err != nil {
		return err
	}
	return v.DoneUnless(v.Store.RevokeMachine(v.Context(), name), "Revoked "+name+".", "/machines")
}

//go:build unix

package faults_test

import "relaybay/internal/testkit"

func openActivity(s *testkit.Sandbox) func() error {
	return func() error { s.Run("relaybay", "journal"); return nil }
}

package recipe

// conditionStack follows nested if, else and end. A condition is evaluated only where its branch could be taken.
type conditionStack []branch

type branch struct{ active, done bool }

func (s *conditionStack) active() bool { return len(*s) == 0 || (*s)[len(*s)-1].active }

func (s *conditionStack) open(holds func() bool) {
	*s = append(*s, branch{done: !s.active()})
	s.otherwise(holds)
}

func (s *conditionStack) otherwise(holds func() bool) {
	if len(*s) > 0 {
		last := &(*s)[len(*s)-1]
		last.active = !last.done && holds()
		last.done = last.done || last.active
	}
}

func (s *conditionStack) close() { *s = (*s)[:max(len(*s)-1, 0)] }

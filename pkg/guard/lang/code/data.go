package code

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// dataCall notes what a call does to data, and gives its result, which is of the callee's family unless it is plain data.
func (r *reader) dataCall(c call) value {
	name, first := c.callee.name(), c.arguments.at(0)
	folded := lexicon.Fold(name)
	result := value{path: c.callee.path, family: c.callee.family}
	result.holdsWayIn = c.callee.family == foreign && (c.callee.holdsWayIn || r.isWayIn(c.arguments))
	switch family := c.callee.family; {
	case builtInMethods.Has(name) && c.receiver.exists() && r.language == JavaScript:
	case r.isLocalMethod(c):
	case lexicon.In("drizzle-orm.sql @prisma.client.Prisma.sql @prisma.client.Prisma.raw", c.callee.path):
		return first // a part of a statement, which counts when it is sent
	case family == offline && sqlMethods.Has(folded) && query.LooksLikeSQL(first.text): // SQLite
		r.runSQL(first.text)
	case family == offline || family == process:
	case r.language == PHP && lexicon.Set("pg_ mysqli_ fsockopen stream_socket_ ftp_ ssh2_").HasPrefixOf(c.callee.path):
		r.Connects = true
		if strings.Contains(name, "query") {
			r.runSQL(firstOf(c.arguments.at(1), first).String())
		}
	case family == redisClient:
		return r.redisCall(c, result)
	case family == mongoClient:
		return r.mongoCall(c, result)
	case family == cloudClient:
		r.cloudCall(c)
		if r.language == Python && givesPlainData(c.callee) {
			return value{family: offline}
		}
	case sqlMethods.Has(folded) && (family == sqlDriver || query.LooksLikeSQL(first.text) ||
		first.isText && family == ormClient && folded != "select"),
		family == sqlDriver && r.language == JavaScript && !r.tokens.At(c.open).Is("("):
		if sql := firstOf(c.arguments.option("text sql query"), first); c.arguments.items != nil && sql.family != sqlDriver &&
			len(c.arguments.items) > 0 {
			r.runSQL(sql.String())
		}
	case r.sendsUnseenStatement(c, folded):
		if given := r.givenStatement(); given != "" {
			r.runSQL(given)
		} else {
			r.raise(policy.Unknown)
		}
	case family == sqlDriver || family == network:
		if effect, known := driverMethods.Of(folded); known {
			r.raise(effect)
		} else if c.arguments.option("if_exists").text == "replace" {
			r.raise(policy.Destroy)
		}
	case family == unresolved && !r.inApplication:
		if effect, known := distinctMethods.Of(folded); known && c.receiver.exists() {
			r.raise(effect)
		} else if folded == "execute" && c.receiver.exists() && len(c.arguments.items) > 0 || r.mayChangeHandedClient(c, folded) ||
			storesRecord(c, folded) {
			r.raise(policy.Unknown)
		}
	default:
		r.modelCall(c, folded)
	}
	return result
}

// isLocalMethod tells the calls that are named like a change of data, and only close a client, build a condition or change a value at hand.
func (r *reader) isLocalMethod(c call) bool {
	root, rest, _ := strings.Cut(c.callee.path, ".")
	switch name := c.callee.name(); {
	case r.language == Python:
		return c.callee.family == unresolved && rest != "" && lexicon.In("open dict set list", root)
	case r.language != JavaScript:
		return false
	case name == "destroy":
		return len(c.arguments.items) == 0 && lexicon.In("knex db kysely datasource appdatasource", lexicon.Fold(c.receiver.name()))
	case name == "push":
		return c.callee.family != redisClient && !slices.ContainsFunc(lexicon.Words(c.callee.path), lexicon.Set("ref child queue").Has)
	}
	return root == "drizzle-orm" && rest != "sql" && !strings.Contains(rest, ".")
}

// storesRecord reports whether a call has the form in which an ORM's record is saved or deleted.
func storesRecord(c call, folded string) bool {
	return c.receiver.exists() && !c.bare && lexicon.In("save delete put commit", folded) &&
		!slices.ContainsFunc(c.arguments.items, func(one item) bool { return one.key == "" })
}

// sendsUnseenStatement reports whether a call hands text that cannot be seen to what may be the project's own connection.
func (r *reader) sendsUnseenStatement(c call, folded string) bool {
	mayBeConnection := c.callee.family == foreign || c.callee.family == unresolved && folded != "exec" // as a regular expression has
	takesText := lexicon.In("execute exec raw unsafe $executerawunsafe $queryrawunsafe", folded) || folded == "query" && r.language != Python
	return mayBeConnection && takesText && !r.inApplication && c.receiver.exists() &&
		len(c.arguments.items) > 0 && c.arguments.at(0).family != ormClient
}

// mayChangeHandedClient reports whether a call changes something on a parameter or a field, which another file may have given a client.
func (r *reader) mayChangeHandedClient(c call, folded string) bool {
	effect, known := modelMethods.Of(folded)
	isHanded := r.isModule || strings.HasPrefix(c.callee.path, "self.")
	return isHanded && c.receiver.exists() && (known && effect > policy.Read && !isInert(c.callee.name()) || folded == "commit")
}

// givenStatement gives the SQL among a run's arguments, which is taken to be the statement that its code does not show.
func (r *reader) givenStatement() string {
	return strings.Join(slices.DeleteFunc(slices.Clone(r.run.Args), func(arg string) bool { return !query.LooksLikeSQL(arg) }), ";")
}

func (r *reader) runSQL(sql string) {
	if sql == hole {
		sql = cmp.Or(r.givenStatement(), sql)
	}
	dialect := query.Postgres
	if r.usesMySQL || strings.Contains(sql, "`") {
		dialect = query.MySQL
	}
	if r.once("sql", r.charged(sql)) {
		r.raise(query.Gravest(query.SQL(sql, dialect)))
	}
}

func (r *reader) raiseByStage(key string) {
	if effect := query.MongoStage(key); effect > policy.Read {
		r.raise(effect)
	}
}

func (r *reader) redisCall(c call, result value) value {
	name := c.callee.name()
	if clientMethods.Has(lexicon.Fold(name)) || isClassName(name) && name != strings.ToUpper(name) {
		return result
	}
	name = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(name, "_iter"), "Iterator"), "Stream")
	words := strings.Split(strings.Replace(name, "delete", "del", 1), "_")
	arguments := c.arguments.items
	if lexicon.Set("executecommand sendcommand call").Has(lexicon.Fold(name)) {
		words = nil
		if c.arguments.at(0).items != nil {
			arguments = c.arguments.at(0).items
		}
	}
	for _, argument := range arguments {
		words = append(words, argument.String())
	}
	r.raise(query.Redis(words))
	return value{family: offline}
}

func (r *reader) mongoCall(c call, result value) value {
	name := c.callee.name()
	effect, known := query.MongoCall(name, r.tokens, c.open)
	if !known {
		effect, known = modelMethods.Of(lexicon.Fold(name))
	}
	switch {
	case known:
		r.raise(effect)
		if r.language == Python && effect == policy.Read {
			// What comes back is dictionaries, whose update and remove are their own.
			return value{family: offline}
		}
	case !isInert(name) && !isClassName(name) && c.receiver.exists():
		r.raise(policy.Unknown)
	}
	return result
}

// modelCall judges a method of an ORM, or of code that may be one.
func (r *reader) modelCall(c call, folded string) {
	effect, known := modelMethods.Of(folded)
	if !known {
		effect, known = distinctMethods.Of(folded)
	}
	if !known && !isInert(c.callee.name()) {
		effect, known = modelVerbs.OfPrefix(folded)
	}
	isFunction := !c.receiver.exists() && c.callee.family != ormClient
	r.notePackageChange(c, effect)
	switch {
	case r.changedRecord && (folded == "save" || folded == "commit"):
		r.raise(policy.Destroy)
	case folded == "commit" && r.DataEffect <= policy.Read: // it saves a change that was not seen
		r.raise(policy.Unknown)
	case known && !isFunction:
		r.raise(effect)
	case !c.receiver.exists() && c.callee.family == ormClient && lexicon.In("migrate seed reset upgrade downgrade", folded):
		r.raise(policy.Unknown)
	case r.run.IsPartial && c.callee.family == foreign && lexicon.In("execute exec setup", folded): // its class may not have been read
		r.called = append(r.called, c.callee.name())
	case isInert(c.callee.name()) || c.bare && isAttribute(c.callee.name()) && !isFunction:
	case folded == "new" || isFunction && c.callee.family == foreign && r.inApplication && isClassName(c.callee.name()):
	case r.inApplication || c.callee.family == ormClient && !isFunction && !isClassName(c.callee.name()):
		r.raise(policy.Unknown)
	case c.callee.family == foreign && !isClassName(c.callee.name()) && !r.isBystander(c) && r.once("call", c.callee.name()):
		r.called = append(r.called, c.callee.name())
	}
}

// isStoredRecord reports whether v was reached through a query, and is no new record.
func isStoredRecord(v value) bool {
	return v.family != offline && slices.ContainsFunc(strings.Split(v.path, "."),
		lexicon.Set("find first last get take where query").HasPrefixOf)
}

func isClassName(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

func isInert(name string) bool {
	folded := lexicon.Fold(name)
	return clientMethods.Has(folded) || plainMethods.Has(folded) || schemaMethods.Has(folded) ||
		query.InertMethod(name) && !strings.HasSuffix(name, "!")
}

// isAttribute guesses whether a Ruby method with no arguments only gives a value.
func isAttribute(name string) bool {
	const common lexicon.Set = `id email name title status state role plan slug total amount price value code type kind version
		token url body description username attributes errors env application config root orders users items user account
		customer`
	suffix := name[strings.LastIndexByte(name, '_')+1:]
	return strings.HasSuffix(name, "?") || common.Has(name) ||
		suffix != name && lexicon.Set("id ids at on count name names cents").Has(suffix)
}

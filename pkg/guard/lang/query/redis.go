package query

import (
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/guard/lang/scan"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// redisCommands sorts commands. A subcommand is written command|subcommand, and is looked up first.
var redisCommands = lexicon.Effects{
	Read: `get mget getrange substr strlen lcs getbit bitcount bitpos bitfield_ro exists type ttl pttl expiretime pexpiretime
		keys scan randomkey dump touch dbsize sort_ro object memory hget hmget hgetall hkeys hvals hlen hexists hscan hstrlen
		hrandfield httl hpttl hexpiretime hpexpiretime lindex llen lrange lpos scard sdiff sinter sintercard sismember
		smismember smembers srandmember sscan sunion zcard zcount zdiff zinter zintercard zlexcount zmscore zrandmember zrange
		zrangebylex zrangebyscore zrank zrevrange zrevrangebylex zrevrangebyscore zrevrank zscan zscore zunion pfcount geodist
		geohash geopos geosearch georadius_ro georadiusbymember_ro xinfo xlen xpending xrange xread xrevrange ping echo info
		time role lastsave lolwut command monitor auth hello select quit exit reset help clear readonly readwrite asking multi
		exec discard watch unwatch wait waitaof subscribe psubscribe ssubscribe unsubscribe punsubscribe sunsubscribe pubsub
		sync psync eval_ro evalsha_ro fcall_ro slowlog latency config|get client|list client|info client|id client|getname
		client|setname client|setinfo client|trackinginfo client|getredir acl|list acl|whoami acl|users acl|getuser acl|cat
		acl|log acl|genpass acl|dryrun script|exists function|list function|dump function|stats module|list debug|object
		cluster|info cluster|nodes cluster|slots cluster|shards cluster|myid cluster|keyslot cluster|countkeysinslot
		cluster|getkeysinslot cluster|replicas cluster|slaves cluster|links sentinel|masters sentinel|master sentinel|replicas
		sentinel|slaves sentinel|sentinels sentinel|get-master-addr-by-name sentinel|ckquorum json.get json.mget json.type
		json.strlen json.objkeys json.objlen json.arrlen json.arrindex json.resp json.debug ft.search ft.aggregate ft.info
		ft._list ft.explain ft.explaincli ft.profile ft.tagvals ft.spellcheck ft.sugget ft.suglen ft.syndump ft.dictdump ts.get
		ts.mget ts.range ts.revrange ts.mrange ts.mrevrange ts.info ts.queryindex bf.exists bf.mexists bf.info bf.card cf.exists
		cf.mexists cf.count cf.info cms.query cms.info topk.list topk.query topk.info graph.ro_query graph.list graph.explain
		vsim vcard vdim vemb vinfo vgetattr`,
	Write: `set setex psetex setnx mset msetnx getset getex append setrange setbit bitop bitfield incr incrby incrbyfloat decr
		decrby expire pexpire expireat pexpireat persist copy move renamenx restore restore-asking sort hset hsetnx hmset hsetex
		hgetex hincrby hincrbyfloat hexpire hpexpire hexpireat hpexpireat hpersist lpush lpushx rpush rpushx linsert lset lmove
		blmove rpoplpush brpoplpush sadd smove sdiffstore sinterstore sunionstore zadd zincrby zdiffstore zinterstore
		zunionstore zrangestore pfadd pfmerge pfdebug geoadd georadius georadiusbymember geosearchstore xadd xack xclaim
		xautoclaim xreadgroup xsetid xgroup publish spublish save bgsave bgrewriteaof shutdown failover config client acl script
		function module cluster sentinel slowlog|reset latency|reset memory|purge replicaof|no slaveof|no json.set json.mset
		json.merge json.arrappend json.arrinsert json.numincrby json.nummultby json.strappend json.toggle ft.create ft.alter
		ft.aliasadd ft.aliasupdate ft.sugadd ft.synupdate ft.dictadd ts.create ts.add ts.madd ts.alter ts.incrby ts.decrby
		ts.createrule bf.add bf.madd bf.insert bf.reserve cf.add cf.addnx cf.insert cf.reserve cms.incrby topk.add topk.reserve
		vadd vsetattr`,
	Destroy: `del delex unlink getdel flushdb flushall swapdb rename migrate hdel hgetdel lpop rpop blpop brpop lmpop blmpop
		lrem ltrim spop srem zrem zremrangebylex zremrangebyrank zremrangebyscore zpopmin zpopmax bzpopmin bzpopmax zmpop bzmpop
		xdel xdelex xackdel xtrim replicaof slaveof xgroup|destroy xgroup|delconsumer acl|deluser script|flush function|flush
		function|delete cluster|reset cluster|flushslots cluster|forget cluster|delslots cluster|replicate sentinel|remove
		shutdown|nosave json.del json.forget json.clear json.arrpop json.arrtrim ft.drop ft.dropindex ft.aliasdel ft.sugdel
		ft.dictdel ts.del ts.deleterule cf.del graph.delete vrem`,
}

// Redis gives the effect of one command with its arguments, or NoEffect if there are no words.
func Redis(words []string) policy.Effect {
	if len(words) == 0 {
		return policy.NoEffect
	}
	command := strings.ToLower(words[0])
	hasOption := func(option string) bool {
		return slices.ContainsFunc(words[min(len(words), 2):], func(word string) bool { return strings.EqualFold(word, option) })
	}
	switch {
	case command == "eval" && len(words) > 1:
		return luaEffect(words[1])
	case (command == "restore" || command == "copy") && hasOption("replace"),
		strings.Contains(command, "expire") && expiresAtOnce(words):
		return policy.Destroy
	case command == "migrate" && hasOption("copy"), command == "acl" && hasOption("reset"):
		return policy.Write
	case len(words) > 1:
		if effect, listed := redisCommands.Of(command + "|" + strings.ToLower(words[1])); listed {
			return effect
		}
	}
	effect, _ := redisCommands.Of(command)
	return effect
}

func expiresAtOnce(words []string) bool {
	if len(words) < 3 {
		return false
	}
	seconds, err := strconv.Atoi(words[2])
	return err == nil && seconds <= 0
}

// luaEffect gives the gravest command that a script calls. A use of the redis object that cannot be followed is Unknown.
func luaEffect(script string) policy.Effect {
	effect := policy.Read
	if strings.ContainsRune(script, Hole) || strings.Contains(script, "_G") || strings.Contains(script, "loadstring") {
		effect = policy.Unknown
	}
	// Lua's strings are near enough to JavaScript's. Its comments are not, and a quote in one reaches only to the end of the line.
	t := scan.Text(script, scan.JavaScript)
	for i := range t {
		switch member := t.At(i + 2); {
		case !t[i].Is("redis") && !t[i].Is("server"):
		case t.At(i+1).Is(".") && (member.Is("call") || member.Is("pcall")) && t.At(i+3).Is("(") && t.At(i+4).Kind == scan.String:
			words := []string{t[i+4].Text}
			if t.At(i+6).Kind == scan.String && !strings.EqualFold(words[0], "eval") {
				words = append(words, t[i+6].Text)
			}
			effect = max(effect, Redis(words))
		case !t.At(i+1).Is(".") || !lexicon.Set("log sha1hex status_reply error_reply setresp LOG_").HasPrefixOf(member.Text):
			effect = max(effect, policy.Unknown)
		}
	}
	return effect
}

package query

import (
	"strings"

	"relaybay/pkg/guard/lang/scan"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// overwrites are the operations of a bulkWrite that change what is there.
const overwrites lexicon.Set = "updateone updatemany replaceone deleteone deletemany"

// mongoMethods sorts the methods of mongosh and the drivers, and the server's commands, folded by lexicon.Fold.
var mongoMethods = lexicon.Effects{
	Read: `find findone aggregate count countdocuments estimateddocumentcount distinct explain stats datasize storagesize
		totalsize totalindexsize latencystats getindexes getindexkeys getindexspecs indexinformation indexes listindexes
		getsearchindexes listcollections listcollectionnames listdatabases listdatabasenames getcollectionnames
		getcollectioninfos getusers getuser getroles getrole getsharddistribution getprofilingstatus getreplicationinfo getlog
		getparameter getcmdlineopts getdbs getdbnames watch validate version serverstatus serverinfo serverbuildinfo buildinfo
		hostinfo hello ismaster ping currentop top dbstats collstats dbhash connectionstatus connpoolstats usersinfo rolesinfo
		listcommands listshards replsetgetstatus replsetgetconfig status conf config balancerstatus printreplicationinfo
		printsecondaryreplicationinfo printslavereplicationinfo printcollectionstats printshardingstatus`,
	Write: `insert insertone insertmany create createcollection createview createindex createindexes ensureindex
		createsearchindex hideindex unhideindex reindex renamecollection createuser createrole updateuser updaterole
		changeuserpassword grantrolestouser revokerolesfromuser grantprivilegestorole killop killsessions killallsessions
		setprofilinglevel profile setparameter setloglevel collmod compact fsync fsynclock fsyncunlock shutdown shutdownserver
		logrotate stepdown replsetstepdown reconfig replsetreconfig initiate freeze addarb enablesharding shardcollection
		addshard movechunk startbalancer stopbalancer setfeaturecompatibilityversion`,
	Unknown: "eval mapreduce applyops runcommand admincommand command",
	Destroy: `delete deleteone deletemany remove removeone update updateone updatemany replaceone save findandmodify
		findoneanddelete findoneandupdate findoneandreplace drop dropdatabase dropcollection dropindex dropindexes
		dropsearchindex dropuser dropallusers droprole dropallroles dropallusersfromdatabase removeuser removeshard
		converttocapped emptycapped`,
}

// mongoGlobals are the keywords and functions of mongosh that touch no data.
const mongoGlobals lexicon.Set = `if for while switch catch function return typeof await async of in else print printjson
	printjsononeline tojson quit exit sleep ObjectId ISODate Date UUID NumberInt NumberLong NumberDecimal Int32 Long Double
	Decimal128 Timestamp BinData RegExp Number String Boolean Array Object Set Map Error parseInt parseFloat isNaN bsonsize`

// javaScriptMethods are the methods of cursors, sessions and JavaScript itself, which add nothing to what a script does.
const javaScriptMethods lexicon.Set = `sort limit skip project projection pretty hint batchSize maxTimeMS collation comment
	readPref readConcern allowDiskUse noCursorTimeout hasNext next tryNext itcount size close forEach map flatMap flat filter
	reduce some every findIndex includes indexOf join slice splice concat push pop shift unshift reverse at keys values entries
	fromEntries from assign has set add split trim replace replaceAll match test substring substr startsWith endsWith padStart
	padEnd repeat localeCompare valueOf log error warn info table stringify parse serialize now round floor ceil abs min max pow
	random setDate setHours setUTCHours setMonth setFullYear hasOwnProperty equals then catch finally all auth db collection
	help secondaryOk setReadPref startSession endSession startTransaction commitTransaction abortTransaction withTransaction
	initializeOrderedBulkOp initializeUnorderedBulkOp upsert execute bsonsize createFromTime`

// MongoCall gives the effect of a method of mongosh or a driver, whose arguments open at t[open].
func MongoCall(method string, t scan.Tokens, open int) (effect policy.Effect, known bool) {
	method = lexicon.Fold(method)
	switch method {
	case "runcommand", "admincommand", "command":
		name := t.At(open + 1)
		if name.Is("{") {
			name = t.At(open + 2)
		}
		effect, _ = mongoMethods.Of(lexicon.Fold(name.Text))
		return effect, true
	case "bulkwrite":
		if !t.At(open + 1).Is("[") {
			return policy.Unknown, true
		}
		for i := open; i < t[open].Match; i++ {
			if i > open && t[i].Text == t[open-1].Text {
				return policy.Unknown, true // judged where it stands
			}
			if overwrites.Has(lexicon.Fold(t[i].Text)) {
				return policy.Destroy, true
			}
		}
		return policy.Write, true
	}
	return mongoMethods.Of(method)
}

// InertMethod reports whether a method of a cursor, a session or a plain value adds nothing to what a script does.
func InertMethod(name string) bool {
	firstWord := name[:len(name)-len(strings.TrimLeft(name, "abcdefghijklmnopqrstuvwxyz"))]
	return javaScriptMethods.Has(name) || mongoGlobals.Has(name) || lexicon.Set("get is to").Has(firstWord)
}

// MongoStage gives the effect of an aggregation stage: $out replaces a collection, and $merge overwrites what matches.
func MongoStage(name string) policy.Effect {
	if name == "$out" || name == "$merge" {
		return policy.Destroy
	}
	return policy.Read
}

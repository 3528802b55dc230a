package code

import "relaybay/pkg/guard/lexicon"

// The names in these tables are folded by lexicon.Fold.

// sqlMethods take a statement as their first argument.
const sqlMethods lexicon.Set = `execute executemany executescript exec execparams execquery execdriversql query prepare raw
	unsafe sql run fetch fetchrow fetchval copy copyexpert statement unprepared select selectall selectone selectvalue
	selectvalues selectrows any many none one oneornone $queryraw $executeraw $queryrawunsafe $executerawunsafe findbysql
	command readsql readsqlquery`

// driverMethods are the methods of SQL drivers and data frames that take no statement.
var driverMethods = lexicon.Effects{Read: "copyto readsqltable", Write: "copyfrom copyrecordstotable",
	Unknown: "callproc send sendall"}

// clientMethods make, configure and close a client.
const clientMethods lexicon.Set = `new connect disconnect $connect $disconnect close end quit on once client resource session
	redis ioredis createclient fromurl fromenv createengine createasyncengine createpool sessionmaker cursor connection
	establishconnection pipeline multi exec execute duplicate db database collection getdatabase getcollection model schema
	begin transaction $transaction atomic commit rollback setup initializeapp firestore promise paginate loadkubeconfig
	loadinclusterconfig loadfromdefault makeapiclient bucket blob file doc document declarativebase scopedsession
	asyncsessionmaker drizzle neon knex $extends initialize cert applicationdefault ref child topic dataset context batch runtransaction
	addfilter createconnection createqueryrunner createquerybuilder createlogger createtransport setadminauth`

// schemaMethods describe tables and columns to an ORM, and send nothing.
const schemaMethods lexicon.Set = `relationship mappedcolumn field relations pgtable pgenum mysqltable sqlitetable serial varchar integer bigint
	numeric timestamp text uuid boolean jsonb index uniqueindex primarykey foreignkey notnull default defaultnow defaultrandom references
	unique desc asc nullable nullish optional describe`

// plainMethods work on values that are already at hand.
const plainMethods lexicon.Set = `print len list dict set str int float repr sorted range enumerate zip sum type isinstance
	round any all each eachwithindex eachwithobject eachslice do collect reject inject tally uniq compact flatten sortby groupby
	transformvalues dig inspect asjson tojson toa toh tos toi tof tosql length first last append items lower upper strip format
	strftime isoformat dumps json present blank now today current zone ago day days hour hours minute minutes week weeks month
	months year years beginningofday subdays subday subhours timedelta class times tap q f config env collect implode jsonencode
	data val todict toobject decode result as between frommillis fromdate todate tomillis returning onconflict donothing onconflictdonothing`

// builtInMethods are those of JavaScript's own strings, numbers, lists and dates. No client has a change of such a name. They are not folded.
const builtInMethods lexicon.Set = `map forEach flatMap flat reduce some every slice concat indexOf lastIndexOf findIndex findLast at entries
	startsWith endsWith padStart padEnd repeat split substring trim trimStart trimEnd charAt match matchAll replaceAll localeCompare
	toLowerCase toUpperCase toString toFixed toLocaleString toLocaleDateString toISOString toSorted reverse has getTime getFullYear
	getMonth getDate then catch finally`

// distinctMethods mean the same on whatever they are called.
var distinctMethods = lexicon.Effects{
	Read:  "findone findmany findunique findfirst countdocuments fetchall fetchone",
	Write: "insertone insertmany createmany bulkcreate putobject putitem tosql",
	Destroy: `deleteone deletemany updateone updatemany replaceone findoneanddelete findoneandupdate dropdatabase dropcollection
		droptable dropall destroyall deleteall updateall bulkupdate flushall flushdb deleteobject deleteobjects deletebucket
		deletetable deleteitem`,
}

// modelMethods are those of Active Record, Django, SQLAlchemy, Eloquent, Prisma, Knex, Sequelize, Mongoose, Supabase and Firestore.
var modelMethods = lexicon.Effects{
	Read: `all where not or and filter filterby exclude get first last second take find select query from table objects count
		exists sum average avg minimum maximum min max pluck pick ids value values valueslist only defer distinct order orderby
		orderbydesc reorder latest earliest oldest limit offset group groupby having joins join leftjoin leftjoins innerjoin
		includes preload eagerload with withcount withtrashed selectrelated prefetchrelated annotate aggregate iterator
		inbatches chunk unscoped using reload explain scalar scalars one oneornone mappings single maybesingle eq neq gt gte lt
		lte like ilike in is range lean populate columns columnnames tables size any many none empty firstorfail sole stream
		read keys ttl throwonerror returns overridetypes contains textsearch abortsignal selectfrom selectall
		executetakefirst findall findbypk findbyid getmany getone listusers getuser getuserbyemail listdocuments listcollections
		collectiongroup getdocs getdoc startafter download`,
	Write: `create insert insertall insertinto insertgetid add addall save saveall flush push getorcreate findorcreate
		findorcreateby firstorcreate increment decrement touch attach createall createtable upload write performlater
		performasync dispatch delay delivernow deliverlater`,
	Unknown: "createapplicationcontext rpc call callcommand send publicsend invoke performnow perform sync",
	Destroy: `delete del destroy destroyby deleteby deletefrom forcedelete remove update updatecolumn updatecolumns
		updateattribute updateattributes updateorcreate updateorinsert upsert upsertall merge set truncate truncatetables drop
		dropifexists droptableifexists dropcolumn dropalltables removecolumn purge clear detach findbyidanddelete
		findbyidandremove findbyidandupdate`,
}

// modelVerbs sorts the methods that an ORM derives from column names, and an application's own, by how they start.
var modelVerbs = lexicon.Effects{Read: "find where orwhere", Write: "create insert findorcreate",
	Destroy: "delete destroy drop truncate purge wipe"}

// cloudVerbs sorts the methods of cloud clients by how they start.
var cloudVerbs = lexicon.Effects{
	Read: `get list describe head scan query search count read retrieve download filter lookup batchget select exists all limit
		fetch generatepresigned paginate autopaging transformto watch wait stream where`,
	Write: `put create update upload copy set add attach detach tag untag start stop reboot restart modify patch replace
		register enable disable publish send index insert batchwrite run change scale cancel bulkupdate save`,
	Unknown: "invoke execute connect",
	Destroy: "delete del batchdelete bulkdelete terminate remove purge destroy deregister restore flush empty schedulekeydeletion",
}

package code

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"relaybay/pkg/guard/lexicon"
)

// family says what a module, and all that comes from it, can do.
type family uint8

const (
	unresolved family = iota
	offline
	process
	network
	httpClient
	sshClient
	sqlDriver
	redisClient
	mongoClient
	// cloudClient names its methods verb first, as the clients of AWS, Kubernetes and Stripe do.
	cloudClient
	ormClient
	// foreign is third-party or local code that is not known.
	foreign
)

// families lists modules and global names of all four languages. A longer name, such as urllib.parse, is looked up first.
var families = [...]lexicon.Set{
	offline: `__future__ abc argparse array ast base64 binascii bisect calendar codecs collections colorsys configparser
		contextlib copy csv dataclasses datetime decimal difflib enum errno fileinput fnmatch fractions functools gc getopt
		getpass glob graphlib gzip hashlib heapq hmac html inspect io ipaddress itertools json locale logging math mimetypes
		numbers operator os pathlib pickle platform pprint queue random re secrets shlex shutil signal sqlite3 stat statistics
		string struct sys sysconfig tarfile tempfile textwrap threading time timeit tokenize tomllib traceback types typing
		unicodedata urllib.parse urllib.error uuid warnings xml zipfile zlib zoneinfo asyncio concurrent ssl yaml ruamel toml
		tomli numpy scipy matplotlib PIL jinja2 rich tqdm tabulate click typer colorama dateutil pytz pydantic jsonschema bs4
		lxml openpyxl markdown jwt bcrypt cryptography faker dotenv decouple environ bson certifi assert buffer crypto events fs
		path perf_hooks process querystring readline stream string_decoder timers url util v8 js-yaml lodash chalk commander
		yargs minimist dayjs moment date-fns semver zod ajv fs-extra fast-glob jsonwebtoken cheerio csv-parse papaparse
		better-sqlite3 dotenv-expand dotenv-flow @dotenvx @next/env date digest erb fileutils optparse ostruct pathname pp
		securerandom set shellwords stringio uri bundler logger bigdecimal console JSON Math Object Array String Number Boolean
		Date RegExp Map Set Promise Error Buffer URL URLSearchParams Intl File FileUtils Dir Pathname YAML CSV Time DateTime URI
		ENV ARGV ARGF STDIN STDOUT STDERR Base64 Digest SecureRandom ERB Hash Integer Float Struct Regexp StandardError
		Exception Logger Dotenv DateTimeImmutable Carbon Str Arr
		module test worker_threads async_hooks tty punycode vitest @vitest jest @jest mocha chai sinon ava tap @testing-library
		sqlite aiosqlite bun:test bun:sqlite bun:ffi @std typescript ts-morph @babel esbuild rollup vite prettier eslint @eslint
		postcss sass sharp svgo globby
		tinyglobby minimatch picomatch rimraf mkdirp chokidar picocolors kleur ora inquirer @inquirer prompts @clack cli-table3 cli-progress
		gray-matter marked markdown-it remark unified handlebars ejs mustache nanoid slugify ms luxon ramda lodash-es p-limit p-map p-queue
		sade cac meow mri arg readline-sync csv-writer csv-parser fast-csv p-all p-retry pretty-bytes @aws-sdk/util-dynamodb
		csv-stringify xlsx exceljs @faker-js bcryptjs argon2 jose valibot yup joi envalid @t3-oss pino winston debug consola server-only
		reflect-metadata react react-dom clsx json5 pathe drizzle-zod drizzle-orm/pg-core drizzle-orm/mysql-core drizzle-orm/sqlite-core
		pytest unittest hypothesis freezegun typing_extensions pydantic_settings pydantic_core attr attrs loguru structlog tenacity orjson
		importlib pkgutil atexit builtins contextvars multiprocessing weakref email sklearn seaborn plotly django.utils
		sitemap feed rss feedgen qrcode satori @resvg canvas jimp xml2js fast-xml-parser xmlbuilder xmlbuilder2 frontmatter glob
		rspec minitest rake thor active_support/core_ext nokogiri tmpdir forwardable PHPUnit Symfony\Component\Console Monolog`,
	process: "invoke nox subprocess pty child_process execa zx shelljs open3 Open3 Kernel IO Process Bun Deno bun",
	network: "socket smtplib ftplib imaplib net tls dgram dns ws websocket websockets TCPSocket Socket WebSocket pandas polars",
	httpClient: `requests niquests httpx aiohttp urllib urllib2 urllib3 http https fetch axios got ky node-fetch cross-fetch undici
		superagent ofetch net/http net/https open-uri faraday httparty rest-client Net Faraday HTTParty RestClient HTTP Excon
		@web-std/fetch isomorphic-fetch isomorphic-unfetch typhoeus Typhoeus HTTPX excon GuzzleHttp Http playwright playwright-core puppeteer puppeteer-core`,
	sshClient: "paramiko fabric asyncssh ssh2 node-ssh net/ssh Net.SSH",
	sqlDriver: `psycopg psycopg2 psycopg_pool asyncpg pg8000 pymysql MySQLdb mysql aiomysql mariadb pyodbc pymssql oracledb
		clickhouse_driver clickhouse_connect snowflake cassandra pg postgres pg-promise mysql2 mssql @neondatabase
		bun:sql libsql_client @vercel/postgres @planetscale @libsql @clickhouse PG Mysql2 PDO mysqli`,
	redisClient: "redis aioredis valkey ioredis @upstash/redis @vercel/kv Redis Predis",
	mongoClient: "pymongo motor mongodb mongoose mongo Mongo MongoDB",
	cloudClient: `boto3 botocore aioboto3 aws-sdk @aws-sdk Aws kubernetes @kubernetes google.cloud @google-cloud azure @azure
		bun:s3 stripe Stripe elasticsearch opensearchpy @elastic cloudflare minio`,
	ormClient: `sqlalchemy sqlmodel peewee django supabase @supabase firebase_admin firebase-admin @prisma prisma knex kysely
		tortoise flask_sqlalchemy dj_database_url alembic @mikro-orm @nestjs/typeorm objection slonik firebase convex Doctrine
		sequelize typeorm drizzle-orm active_record sequel ActiveRecord Sequel Illuminate DB Schema`,
}

// maxFamilySearches is how many names are looked for list by list. For more, as in a whole program, an index is cheaper.
const maxFamilySearches = 32

var familyIndex struct {
	searches atomic.Int64
	built    sync.Once
	byName   map[string]family
}

func listedFamily(name string) (f family, isListed bool) {
	if familyIndex.searches.Add(1) <= maxFamilySearches {
		at := slices.IndexFunc(families[:], func(names lexicon.Set) bool { return names.Has(name) })
		return family(max(at, 0)), at >= 0
	}
	familyIndex.built.Do(func() {
		familyIndex.byName = make(map[string]family, 1024)
		for f, names := range slices.Backward(families[:]) { // the first list wins
			for name := range strings.FieldsSeq(string(names)) {
				familyIndex.byName[name] = family(f)
			}
		}
	})
	f, isListed = familyIndex.byName[name]
	return f, isListed
}

// familyOf gives the family of a module, such as urllib.parse, fs/promises or GuzzleHttp\Client.
func familyOf(module string) family {
	for len(module) <= maxPath {
		if f, isListed := listedFamily(module); isListed {
			return f
		}
		end := strings.LastIndexAny(module, `./\`)
		if end <= 0 {
			break
		}
		module = module[:end]
	}
	if strings.HasPrefix(module, "aws-sdk-") {
		return cloudClient
	}
	return foreign
}

// dotted gives a module's name as the start of a path.
func dotted(module string) string {
	if strings.Contains(module, "/") {
		module = strings.TrimSuffix(strings.TrimSuffix(module, ".js"), ".ts")
	}
	return strings.ReplaceAll(strings.ReplaceAll(module, "/", "."), `\`, ".")
}

// load notes that a module is imported, and gives it as a value.
func (r *reader) load(module string, isLocal bool) value {
	module = strings.TrimPrefix(strings.TrimPrefix(module, "node:"), "npm:")
	v := value{path: dotted(module), family: familyOf(module), isImported: true}
	if isLocal {
		v.family = foreign
	}
	if strings.HasSuffix(module, ".json") && r.language == JavaScript {
		v.family = offline
	}
	r.usesMySQL = r.usesMySQL || strings.Contains(strings.ToLower(module), "mysql")
	r.LoadsDotenv = r.LoadsDotenv ||
		lexicon.Set("dotenv/config dotenv/load dotenv-flow/config @dotenvx/dotenvx/config decouple").Has(module)
	r.Connects = r.Connects || v.family != offline && v.family != foreign
	r.Opaque = r.Opaque || v.family == foreign
	r.hasImportedOwn = r.hasImportedOwn || v.family == foreign && !r.isFromPackage(v)
	return v
}

// lookup gives the value of a name: one of the program's own, or a global of the language.
func (r *reader) lookup(name string) value {
	v, bound := r.values[name]
	if isFabricEnv(v) {
		return r.withSettings(v)
	} else if !v.isGiven && r.isDrySwitch(name) {
		return givenTruth(true)
	} else if v.exists() {
		return v
	} else if own, isOwn := r.ownSetting(name); isOwn {
		return own
	} else if bound || r.functions[name] != nil || strings.HasPrefix(name, "$") && r.language == PHP || strings.HasPrefix(name, "@") {
		return value{path: name}
	}
	if r.language == Python && !r.inApplication {
		return value{path: name}
	}
	f, isLookedUp := r.globals[name]
	if !isLookedUp {
		f = familyOf(name)
		r.globals[name] = f
	}
	switch isClass := isClassName(name); {
	case f != foreign && (isClass || r.language == JavaScript || name == "mysqli"):
		// `node -e` has every built-in module as a global, but a program has its own url and path.
		r.Connects = r.Connects || f != offline && (isClass || r.peek(0).Is(".") || r.peek(0).Is("("))
		return value{path: strings.ReplaceAll(name, `\`, "."), family: f}
	case isClass && r.language != JavaScript && (r.peek(0).Is(".") || r.peek(0).Is("(")), name == "prisma":
		r.Opaque = true
		return value{path: name, family: foreign}
	}
	return value{path: name}
}

// member gives v.name or v["name"].
func (r *reader) member(v value, name string) value {
	switch {
	case isEnvironment(v.path) && !lexicon.Set("get set fetch copy items keys setdefault update merge! pop to_h each").Has(name):
		return r.variable(name)
	case r.isDrySwitch(name) && v.field(lexicon.Set(strings.ToLower(name))).path != "false":
		return givenTruth(true)
	case isSelf(v.path):
		return firstOf(r.values["self."+name], value{path: "self." + name})
	case v.items != nil && r.spend(len(v.items)):
		if field := v.field(lexicon.Set(strings.ToLower(name))); field.exists() {
			return field
		}
	case v.isText && lexicon.Set("href hostname host").Has(name):
		return v
	case v.isText && name == "parent":
		return textOf(r.charged(v.text + "/.."))
	}
	member := value{path: v.path[max(len(v.path)-maxPath, 0):] + "." + name, family: v.family, isImported: v.isImported, holdsWayIn: v.holdsWayIn}
	if own, isOwn := r.ownSetting(member.path); isOwn {
		return own
	} else if parsed, isParsed := r.parsedOption(v, name); isParsed {
		return parsed
	}
	if v.family == httpClient || v.family == sshClient {
		member.text = v.text
	}
	switch {
	case member.path == "urllib.parse" || member.path == "Net.SSH":
		member.family = familyOf(member.path)
	case lexicon.In("bun.sql bun.SQL Bun.sql Bun.SQL", member.path):
		member.family = sqlDriver
	case member.path == "sys.executable":
		return textOf("python3")
	case member.path == "process.execPath":
		return textOf("node")
	case v.family == httpClient && (name == "headers" || name == "cookies"):
		member.family = offline
	}
	return member
}
